# SPDX-License-Identifier: GPL-2.0
#
# The interface of Buildroot's linux package that external.mk uses, as Debian has no Buildroot.
# Each target is one step of that package, reduced to its hooks.

define sep


endef

KCONFIG_ENABLE_OPT = echo $(1)=y >>$(LINUX_DIR)/.config
run_hooks = $(foreach hook,$(LINUX_$(1)_HOOKS),$($(hook))$(sep))

include $(BR2_EXTERNAL_PERF_THUMB_PATH)/external.mk

.PHONY: patch configure build legal-info

patch:
	$(call run_hooks,POST_PATCH)

configure:
	$(PACKAGES_LINUX_CONFIG_FIXUPS)

build:
	$(call run_hooks,PRE_BUILD)

legal-info:
	$(call run_hooks,POST_LEGAL_INFO)
