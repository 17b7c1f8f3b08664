# MKL is a peer on x86 only. `make bench MKL_LIBRARY=` goes without it.
ifeq ($(shell uname -m),x86_64)
MKL_LIBRARY ?= $$(tools/conda-environment mkl mkl mkl-include mkl-devel)/lib/libmkl_rt.so
endif

.PHONY: bench

bench: ## time kplab beside its peers (about ten minutes, on an idle machine)
	@tools/install-packages build bench
	@$(call configure,$(BUILD),-DKPLAB_BENCH=ON)
	@cmake --build $(BUILD) -j $(JOBS) --target kplab benchmarks >/dev/null
	@MKL_LIBRARY=$(MKL_LIBRARY) && export MKL_LIBRARY && tests/bench/run $(BUILD)
