PACKAGES ?= DEB;RPM

.PHONY: package test-package

package: ## a .deb, an .rpm and a source tarball, in build/packages
	@tools/install-packages build package
	@test -e $(BUILD)/Makefile || $(call configure,$(BUILD),-DKPLAB_TESTS=OFF)
	@$(call configure,$(BUILD))
	@$(MAKE) all
	@rm -rf $(BUILD)/packages
	@cpack --config $(BUILD)/CPackConfig.cmake -G '$(PACKAGES)'
	@cpack --config $(BUILD)/CPackSourceConfig.cmake
	@rm -rf $(BUILD)/packages/_CPack_Packages

test-package: package ## use kplab as installed from each package, and from a fresh clone
	@tools/install-packages test
	KPLAB_BUILD=$(abspath $(BUILD)) /usr/bin/python3 -m pytest -q -p no:cacheprovider tests/package
