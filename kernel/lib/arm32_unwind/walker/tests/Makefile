# SPDX-License-Identifier: GPL-2.0

obj-y += cache_kunit.o fixture.o program.o walker_kunit.o

ifdef CONFIG_ARM64
# The 32-bit program is only data, with no relocations, so its object can be relabelled.
cc-compat := $(if $(CONFIG_CC_IS_CLANG),$(CC) --target=arm-linux-gnueabi,$(CROSS_COMPILE_COMPAT)gcc)

quiet_cmd_as32 = AS32    $@
      cmd_as32 = $(cc-compat) -c -o $@ $<; \
		 $(OBJCOPY) -I elf32-little -B aarch64 -O elf64-littleaarch64 -R .ARM.attributes $@

$(obj)/program.o: $(src)/program.S FORCE
	$(call if_changed,as32)
endif
