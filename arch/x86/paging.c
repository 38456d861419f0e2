/* SDM vol. 3A, "4-Level Paging and 5-Level Paging". */
#include "arch/x86/paging.h"

#include "arch/x86/image.h"
#include "arch/x86/instructions.h"
#include "arch/x86/memory.h"

#include <string.h>

enum { PRESENT = 1 << 0, ACCESSED = 1 << 5, DIRTY = 1 << 6 };
enum { PAGE_BITS = 12, INDEX_BITS = 9, ENTRIES = 1 << INDEX_BITS };

struct table {
    _Alignas(4096) uint64_t entries[ENTRIES];
};

/* The root; four levels for an image that may straddle a boundary in each; three for what paging_give() will bring. */
static struct table first_tables[1 + 2 * 4 + 3];
static struct table *spare, *spare_end;
static unsigned levels;
static uint64_t limit;

static unsigned shift_of(unsigned level)
{
    return PAGE_BITS + INDEX_BITS * (level - 1);
}

/* Returns the size of the page that now covers the address; 0 if the tables have run out. */
static uint64_t map_page(uint64_t address, unsigned leaf_level, uint64_t flags)
{
    struct table *table = &first_tables[0];
    for (unsigned level = levels;; level--) {
        uint64_t *entry = &table->entries[(address >> shift_of(level)) % ENTRIES];
        if (!*entry && level <= leaf_level) {
            *entry = address | PRESENT | ACCESSED | DIRTY | flags | (level > 1 ? PAGE_LARGE : 0);
        } else if (!*entry) {
            if (spare == spare_end)
                return 0;
            *entry = (uintptr_t)memset(spare++, 0, sizeof *spare) | PRESENT | PAGE_WRITABLE | ACCESSED;
        }
        if (level == 1 || *entry & PAGE_LARGE) {
            if (flags & ~*entry & PAGE_WRITABLE) {
                *entry |= PAGE_WRITABLE;
                invalidate_page((void *)address);
            }
            return BIT(shift_of(level));
        }
        table = (struct table *)(*entry & ~(PAGE_SIZE - 1));
    }
}

bool paging_map(uint64_t address, uint64_t size, uint64_t flags)
{
    if (address >= limit || size > limit - address)
        return false;
    uint64_t end = address + size;
    for (address &= ~(PAGE_SIZE - 1); address < end;) {
        bool large = flags & PAGE_LARGE && address % LARGE_PAGE_SIZE == 0 && end - address >= LARGE_PAGE_SIZE;
        uint64_t mapped = map_page(address, large ? 2 : 1, flags & ~(uint64_t)PAGE_LARGE);
        if (!mapped)
            return false;
        address = align_up(address + 1, mapped);
    }
    /* No TLB holds a page that was not present, so there is nothing to invalidate, here or on another CPU. */
    memory_fence();
    return true;
}

static unsigned physical_address_bits(void)
{
    const uint32_t highest_extended_leaf = 0x80000000, address_sizes = 0x80000008, bits_without_that_leaf = 36;
    uint32_t registers[4];
    cpuid(highest_extended_leaf, 0, registers);
    if (registers[EAX] < address_sizes)
        return bits_without_that_leaf;
    cpuid(address_sizes, 0, registers);
    return (unsigned)bits(registers[EAX], 7, 0);
}

void paging_init(void)
{
    levels = read_cr4() & CR4_LA57 ? 5 : 4;
    limit = BIT(smaller(physical_address_bits(), shift_of(levels + 1) - 1));
    paging_give(&first_tables[1], sizeof first_tables - sizeof first_tables[0]);
    paging_map((uintptr_t)image_start, (uintptr_t)image_end - (uintptr_t)image_start, PAGE_WRITABLE);
    write_cr3((uintptr_t)paging_root());
}

void paging_give(void *pages, size_t size)
{
    spare = pages;
    spare_end = spare + size / sizeof *spare;
}

uint64_t paging_limit(void)
{
    return limit;
}

const void *paging_root(void)
{
    return &first_tables[0];
}
