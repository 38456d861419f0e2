/* The identity map's page tables, with four or five levels as the loader left CR4.LA57. For use inside arch/x86. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The PAT's value at reset, but with write-combining in entry 1 in place of write-through. */
#define PAGE_ATTRIBUTE_TABLE UINT64_C(0x0007040600070106)

/* Bits of an entry. Without a memory type a page is write-back. */
enum { PAGE_WRITABLE = 1 << 1, PAGE_WRITE_COMBINING = 1 << 3, PAGE_UNCACHED = 1 << 3 | 1 << 4, PAGE_LARGE = 1 << 7 };

/* Maps the kernel's image, and nothing else, and switches to those tables. */
void paging_init(void);

/* Hands over mapped RAM to make further tables of. Until then there are only enough for one more mapping. */
void paging_give(void *pages, size_t size);

/* The first address that cannot be mapped. */
uint64_t paging_limit(void);

/*
 * Maps the pages that the range touches; PAGE_LARGE allows 2 MiB pages where they fit. A page that is mapped already
 * keeps its memory type.
 */
bool paging_map(uint64_t address, uint64_t size, uint64_t flags);

/* The top table, which is one page. */
const void *paging_root(void);
