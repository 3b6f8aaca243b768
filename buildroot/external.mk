# SPDX-License-Identifier: GPL-2.0
#
# Adds hooks to Buildroot's linux package. The linux-tools package builds perf in the same
# directory, and so gets the backend.

ifeq ($(BR2_PERF_THUMB),y)

PERF_THUMB_ROOT = $(realpath $(BR2_EXTERNAL_PERF_THUMB_PATH)/..)
PERF_THUMB_SERIES = $(if $(BR2_PERF_THUMB_WALKER),kernel) perf
PERF_THUMB_APPLY = $(PERF_THUMB_ROOT)/scripts/apply $(if $(BR2_PERF_THUMB_WALKER),,--only perf)
PERF_THUMB_SOURCE_DIRS = $(if $(BR2_PERF_THUMB_WALKER),lib/arm32_unwind) tools/perf/util/ehabi

# Buildroot reads this file after linux.mk, so this hook follows all of the user's patches.
# With --only, a kernel that is too old for the perf series is an error.
define PERF_THUMB_PATCH_LINUX
	set -e; for series in $(PERF_THUMB_SERIES); do \
		$(PERF_THUMB_ROOT)/scripts/apply --only $$series $(LINUX_DIR); \
	done
endef
LINUX_POST_PATCH_HOOKS += PERF_THUMB_PATCH_LINUX

# Buildroot skips the patch step with LINUX_OVERRIDE_SRCDIR, and does not repeat it when an option
# changes. Patching the copy of an override would hide the user's edits from "rsync --update".
PERF_THUMB_PATCH_COMMAND = $(strip $(if $(LINUX_OVERRIDE_SRCDIR), \
	$(PERF_THUMB_APPLY) $(LINUX_OVERRIDE_SRCDIR) && make linux-reconfigure all, \
	make linux-dirclean linux-tools-dirclean all))

define PERF_THUMB_CHECK_SOURCE
	@for directory in $(PERF_THUMB_SOURCE_DIRS); do \
		test -d $(LINUX_DIR)/$$directory && continue; \
		echo "perf-thumb: $(LINUX_DIR) is not patched: $$directory is missing." >&2; \
		echo "Run: $(PERF_THUMB_PATCH_COMMAND)" >&2; \
		exit 1; \
	done
endef
LINUX_PRE_BUILD_HOOKS += PERF_THUMB_CHECK_SOURCE

# legal-info saves only the patches that Buildroot applied itself, and all of an override's source.
define PERF_THUMB_SAVE_PATCHES
	set -e; cd $(LINUX_REDIST_SOURCES_DIR); \
	for series in $(PERF_THUMB_SERIES); do \
		rm -rf perf-thumb-$$series; \
		$(PERF_THUMB_ROOT)/scripts/select-patches $$series $(LINUX_DIR) perf-thumb-$$series; \
		printf '%s\n' perf-thumb-$$series/*.patch >>series; \
	done
endef
ifeq ($(LINUX_OVERRIDE_SRCDIR),)
LINUX_POST_LEGAL_INFO_HOOKS += PERF_THUMB_SAVE_PATCHES
endif

ifeq ($(BR2_PERF_THUMB_WALKER),y)

PERF_THUMB_OPTIONS = $(shell sed -n 's/^\(CONFIG_.*\)=y$$/\1/p' $(PERF_THUMB_ROOT)/Kconfig.fragment)

# An entry in LINUX_KCONFIG_FRAGMENT_FILES would disable "make linux-update-defconfig".
PACKAGES_LINUX_CONFIG_FIXUPS += \
	$(foreach option,$(PERF_THUMB_OPTIONS),$(call KCONFIG_ENABLE_OPT,$(option))$(sep))

# Kconfig silently drops an option whose dependencies are unmet.
define PERF_THUMB_CHECK_CONFIG
	@for option in $(PERF_THUMB_OPTIONS); do \
		grep -qx $$option=y $(LINUX_DIR)/.config && continue; \
		echo "perf-thumb: $$option=y is missing from $(LINUX_DIR)/.config." >&2; \
		echo "The walker needs ARMv7 with CONFIG_MMU, or arm64 with CONFIG_COMPAT." >&2; \
		echo "Change the kernel's configuration and run 'make linux-reconfigure all'," \
			"or disable BR2_PERF_THUMB_WALKER." >&2; \
		exit 1; \
	done
endef
LINUX_PRE_BUILD_HOOKS += PERF_THUMB_CHECK_CONFIG

endif # BR2_PERF_THUMB_WALKER

endif # BR2_PERF_THUMB
