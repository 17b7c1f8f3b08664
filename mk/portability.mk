ARM_SYSROOT ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kplab/arm64-sysroot
ARM_GCC10 ?= $(dir $(ARM_SYSROOT))arm64-gcc10
# Under a sanitizer, GCC gives that warning falsely inside <regex>. Every other build keeps it.
SANITIZE_FLAGS = -O1 -Wno-maybe-uninitialized

.PHONY: test-sanitize test-arm test-arm-loops test-gcc10

test-sanitize: ## the unit tests under AddressSanitizer and UBSan
	@tools/install-packages build test
	@$(call configure,$(BUILD)-sanitize,-DKPLAB_SANITIZE=ON -DKPLAB_CUDA=OFF -DCMAKE_CXX_FLAGS_RELEASE='$(SANITIZE_FLAGS)')
	@cmake --build $(BUILD)-sanitize -j $(JOBS) --target unit_tests
	ctest --test-dir $(BUILD)-sanitize --output-on-failure --no-tests=error -R '^unit$$'

test-arm-loops: ## model the NEON kernels' innermost loops with llvm-mca, as GCC 12 and GCC 10 compile them
	@tools/install-packages build arm
	@tools/arm-sysroot $(ARM_SYSROOT)
	@$(call configure,$(BUILD)-arm,--toolchain cmake/Aarch64.cmake -DCMAKE_SYSROOT=$(ARM_SYSROOT) -DKPLAB_CUDA=OFF)
	@gcc10=$$(tools/arm-gcc10 $(ARM_GCC10)) && tests/arm/hot_loops.py $(BUILD)-arm aarch64-linux-gnu-g++ $$gcc10

test-arm: test-arm-loops ## that, then cross-build for aarch64, and run the NEON kernels under qemu
	@cmake --build $(BUILD)-arm -j $(JOBS) --target kplab unit_tests
	tests/arm/run $(BUILD)-arm $(ARM_SYSROOT)

BOARD_VERSIONS = gxx_linux-64=10 cmake=3.22 mpich=4.2.2 fmt=8 boost-cpp=1.78 gtest=1.11 gmock=1.11 nlohmann_json gmp libpng zlib \
  'openblas=*=*openmp*'

test-gcc10: ## build with the boards' GCC 10, CMake 3.22, fmt 8 and MPICH 4.2.2, and run the C++ tests
	@set -e; prefix=$$(tools/conda-environment boards $(BOARD_VERSIONS)); export PATH=$$prefix/bin:$$PATH; \
	$(call configure,$(BUILD)-gcc10,-DCMAKE_CXX_COMPILER=x86_64-conda-linux-gnu-g++ -DCMAKE_PREFIX_PATH=$$prefix -DKPLAB_CUDA=OFF); \
	cmake --build $(BUILD)-gcc10 -j $(JOBS) --target kplab unit_tests mpi_tests; \
	ctest --test-dir $(BUILD)-gcc10 --output-on-failure --no-tests=error -R '^(unit|mpi_[13]_ranks)$$'
