// SPDX-License-Identifier: GPL-2.0
/*
 * Looks up the instruction set at an address in the ELF symbol table. perf's struct symbol
 * is unsuitable: it drops the Thumb bit, and omits the mapping symbols $a, $t and $d.
 *
 * Few symbols are ever looked up, so they are neither sorted nor validated in advance.
 */
#include "isa.h"

#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "image.h"

static Elf_Scn *find_section(Elf *elf, Elf32_Word type)
{
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(elf, section))) {
		const Elf32_Shdr *header = elf32_getshdr(section);

		if (header && header->sh_type == type)
			break;
	}
	return section;
}

static void find_code_range(struct ehabi_isa_map *map)
{
	Elf_Scn *section = NULL;
	u32 end = 0;

	map->start = UINT32_MAX;
	while ((section = elf_nextscn(map->elf, section))) {
		const Elf32_Shdr *header = elf32_getshdr(section);

		if (header && header->sh_flags & SHF_EXECINSTR) {
			map->start = min(map->start, header->sh_addr);
			end = max(end, header->sh_addr + header->sh_size);
		}
	}
	map->size = end > map->start ? end - map->start : 0;
}

static u32 get_symbol_start(const Elf32_Sym *sym)
{
	return sym->st_value & ~ARM32_THUMB;
}

/* Leave @map empty if the symbols cannot be read. */
void ehabi_isa_map__init(struct ehabi_isa_map *map, struct ehabi_image *image)
{
	Elf *elf = image->elf;
	Elf_Scn *section = find_section(elf, SHT_SYMTAB) ?: find_section(elf, SHT_DYNSYM);
	Elf_Data *data = elf_getdata(section, NULL);
	u32 nr_syms;

	*map = (struct ehabi_isa_map) { .elf = elf };
	if (!data || data->d_type != ELF_T_SYM || data->d_size < 2 * sizeof(Elf32_Sym))
		return;

	map->syms = data->d_buf;
	map->strtab_idx = elf32_getshdr(section)->sh_link;
	nr_syms = data->d_size / sizeof(Elf32_Sym);
	find_code_range(map);
	while (map->size >> map->bucket_shift >= nr_syms)
		map->bucket_shift++;

	map->bucket_heads = calloc(nr_syms, sizeof(*map->bucket_heads) + sizeof(*map->next));
	if (!map->bucket_heads)
		return;

	map->next = map->bucket_heads + nr_syms;
	for (u32 i = 1; i < nr_syms; i++) {
		u32 offset = get_symbol_start(&map->syms[i]) - map->start;

		if (offset < map->size && map->syms[i].st_shndx != SHN_UNDEF) {
			map->next[i] = map->bucket_heads[offset >> map->bucket_shift];
			map->bucket_heads[offset >> map->bucket_shift] = i;
		}
	}
}

void ehabi_isa_map__exit(struct ehabi_isa_map *map)
{
	zfree(&map->bucket_heads);
}

static bool is_mapping_symbol(const char *name)
{
	return name && name[0] == '$' && name[1] && strchr("atd", name[1]) &&
	       (!name[2] || name[2] == '.');
}

/*
 * Set @isa to the instruction set at @addr, assuming that @sym is the closest preceding
 * symbol. Return false unless @sym is a function with a size or a mapping symbol.
 */
static bool get_symbol_isa(const struct ehabi_isa_map *map, const Elf32_Sym *sym, u32 addr,
			   enum ehabi_isa *isa)
{
	const Elf32_Shdr *section = elf32_getshdr(elf_getscn(map->elf, sym->st_shndx));
	const char *name;

	if (!section || !(section->sh_flags & SHF_EXECINSTR))
		return false;

	if (ELF32_ST_TYPE(sym->st_info) == STT_FUNC) {
		if (!sym->st_size)
			return false;
		*isa = addr - get_symbol_start(sym) >= sym->st_size ? EHABI_ISA_EITHER :
		       sym->st_value & ARM32_THUMB ? EHABI_ISA_THUMB : EHABI_ISA_ARM;
		return true;
	}

	name = elf_strptr(map->elf, map->strtab_idx, sym->st_name);
	if (!is_mapping_symbol(name))
		return false;

	*isa = addr - section->sh_addr >= section->sh_size || name[1] == 'd' ? EHABI_ISA_EITHER :
	       name[1] == 't' ? EHABI_ISA_THUMB : EHABI_ISA_ARM;
	return true;
}

/* Use the last function or mapping symbol that starts at or before @addr. */
enum ehabi_isa ehabi_isa_map__find_isa(const struct ehabi_isa_map *map, u32 addr)
{
	enum ehabi_isa isa = EHABI_ISA_EITHER;
	const Elf32_Sym *closest = NULL;

	if (!map->bucket_heads || addr - map->start >= map->size)
		return isa;

	for (int bucket = (addr - map->start) >> map->bucket_shift; !closest &&
	     bucket >= 0; bucket--) {
		for (u32 i = map->bucket_heads[bucket]; i; i = map->next[i]) {
			const Elf32_Sym *sym = &map->syms[i];

			if (get_symbol_start(sym) <= addr &&
			    (!closest || get_symbol_start(sym) > get_symbol_start(closest)) &&
			    get_symbol_isa(map, sym, addr, &isa))
				closest = sym;
		}
	}
	return isa;
}
