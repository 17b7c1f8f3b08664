.PHONY: gpu-programs test-gpu bench-gpu

gpu-programs:
	@tools/install-packages build test cuda
	@$(call configure,$(BUILD),-DKPLAB_TESTS=ON -DKPLAB_CUDA=ON)
	@cmake --build $(BUILD) -j $(JOBS) --target kplab gpu_tests gpu_bench

test-gpu: gpu-programs ## test the GPU implementations, also under compute-sanitizer
	@tests/gpu/run $(BUILD)

bench-gpu: gpu-programs ## time the GPU implementations beside cuBLAS, CUB and cuSPARSE
	@$(BUILD)/tests/gpu/gpu_bench
