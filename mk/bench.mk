.PHONY: bench

bench: ## time kplab beside its peers (about five minutes, on an idle machine)
	@tools/install-packages build bench
	@$(call configure,$(BUILD),-DKPLAB_BENCH=ON)
	@cmake --build $(BUILD) -j $(JOBS) --target kplab benchmarks >/dev/null
	@tests/bench/run $(BUILD)
