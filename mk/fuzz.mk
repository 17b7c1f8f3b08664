FUZZ_SECONDS ?= 60
FUZZ_READERS ?= npy text mtx pgm png packed
FUZZ_BUILD = $(BUILD)-fuzz
fuzz_sources = $(wildcard src/io/*.cpp) $(addprefix src/core/,csr.cpp host.cpp matrix.cpp text.cpp) tests/fuzz/reader_fuzzer.cpp
fuzz_objects = $(fuzz_sources:%.cpp=$(FUZZ_BUILD)/%.o)
fuzz_compiler = clang++ -std=c++20 -O1 -g -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

.PHONY: fuzz

fuzz: ## run libFuzzer on each file reader, for FUZZ_SECONDS each
	@tools/install-packages build test fuzz
	@$(MAKE) -j $(JOBS) $(FUZZ_READERS:%=$(FUZZ_BUILD)/%_fuzzer)
	@/usr/bin/python3 tests/fuzz/seeds.py $(FUZZ_BUILD)/corpus
	@set -e; for reader in $(FUZZ_READERS); do \
	  echo "Fuzzing the $$reader reader"; \
	  $(FUZZ_BUILD)/$${reader}_fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=512 -timeout=10 -malloc_limit_mb=64 \
	    -verbosity=0 -print_funcs=0 -print_final_stats=1 -artifact_prefix=$(FUZZ_BUILD)/ $(FUZZ_BUILD)/corpus/$$reader; \
	done

.SECONDARY: $(fuzz_objects)

$(FUZZ_BUILD)/%_fuzzer: $(fuzz_objects)
	@$(fuzz_compiler) $^ -lfmt -lpng -lz -o $@

$(FUZZ_BUILD)/%.o: %.cpp $(wildcard src/io/*.hpp src/core/*.hpp)
	@mkdir -p $(@D)
	@$(fuzz_compiler) -Isrc -c $< -o $@
