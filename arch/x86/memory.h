/*
 * RAM and device mappings. Every address is its own physical address. A page is mapped when it is first handed out and
 * never changes afterwards, so no CPU ever holds two memory types for it, or a stale translation. Accessed and dirty
 * bits are preset. Nothing is ever freed. Call these on the boot CPU only.
 */
#pragma once

#include "lib/bits.h"
#include "machine/platform.h"

#define PAGE_SIZE       (4 * KIB)
#define LARGE_PAGE_SIZE (2 * MIB)

/* Moves to page tables of our own. Panics if the map holds no RAM to use. */
void memory_init(const struct boot_info *boot);

enum memory_mapping {
    MAPPED_WRITE_BACK,  /* 2 MiB pages */
    MAPPED_SMALL_PAGES, /* write-back, 4 KiB pages */
    MAPPED_UNCACHED,    /* 2 MiB pages; flushed from every cache */
};

struct memory_request {
    uint64_t size;
    uint64_t alignment;                /* a power of two; at least 64 is always given */
    const struct memory_range *within; /* NULL for any ordinary RAM; may be MEMORY_SPECIAL */
    enum memory_mapping mapping;
    bool zeroed;
};

/*
 * NULL if there is no room. Never from the first 2 MiB. A request with `within` or another mapping than the first takes
 * whole 2 MiB pages.
 */
void *memory_allocate(const struct memory_request *request);

/* Zeroed ordinary RAM; NULL if there is no room. A platform_allocator. */
void *memory_zeroed(size_t size);

/* Each of these returns NULL if the addresses cannot be mapped. */
volatile void *memory_map_device(uint64_t address, size_t size);      /* uncached */
volatile void *memory_map_framebuffer(uint64_t address, size_t size); /* write-combining */
const void *memory_map_firmware(uint64_t address, size_t size);       /* read-only; a physical_reader */

/* The first `size` bytes at a 2 MiB boundary of a MEMORY_PERSISTENT range, write-back and read-only. */
const void *memory_map_persistent(const struct memory_range *range, uint64_t size);

/* Free pages below 1 MiB, for starting CPUs; always the same ones. NULL if firmware left none. */
void *memory_below_1mib(size_t size);
