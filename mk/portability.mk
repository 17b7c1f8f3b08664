ARM_SYSROOT ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kplab/arm64-sysroot

.PHONY: test-sanitize test-arm

test-sanitize: ## the unit tests under AddressSanitizer and UBSan
	@tools/install-packages build test
	@$(call configure,$(BUILD)-sanitize,-DKPLAB_SANITIZE=ON -DKPLAB_CUDA=OFF -DCMAKE_CXX_FLAGS_RELEASE=-O1)
	@cmake --build $(BUILD)-sanitize -j $(JOBS) --target unit_tests
	ctest --test-dir $(BUILD)-sanitize --output-on-failure --no-tests=error -R '^unit$$'

test-arm: ## cross-build for aarch64, and run the NEON kernels under qemu
	@tools/install-packages build arm
	@tools/arm-sysroot $(ARM_SYSROOT)
	@$(call configure,$(BUILD)-arm,--toolchain cmake/Aarch64.cmake -DCMAKE_SYSROOT=$(ARM_SYSROOT) -DKPLAB_CUDA=OFF)
	@cmake --build $(BUILD)-arm -j $(JOBS) --target kplab unit_tests
	tests/arm/run $(BUILD)-arm $(ARM_SYSROOT)
