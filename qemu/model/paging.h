// Page tables (SDM vol. 3A, "4-Level Paging and 5-Level Paging") and the TLB. QEMU tells a plugin neither the memory
// type of an access nor, reliably, its physical address, so the model walks the tables itself.
#pragma once

#include "qemu/model/shim.h"

enum { PAGE_SHIFT = 12, PAGE_BYTES = 1 << PAGE_SHIFT, LARGE_PAGE_SHIFT = 21 };
enum { NEAR_ENTRIES = 64, STLB_SETS = 256, STLB_WAYS = 8 };

// As the PAT numbers them.
enum memory_type { TYPE_UNCACHEABLE = 0, TYPE_WRITE_COMBINING = 1, TYPE_WRITE_BACK = 6, TYPE_UNCACHED = 7 };

struct mapping {
    uint64_t address, physical; // of the page
    unsigned shift;             // zero if nothing is mapped
    enum memory_type type;
    bool accessed_and_dirty;
};

struct tlb_entry {
    uint64_t tag;
    uint64_t offset; // physical less linear; the low bit is set if accesses bypass the caches
};

struct tlb {
    struct tlb_entry near[NEAR_ENTRIES]; // each for 4 KiB, whatever the page's size
    uint64_t generation;                 // in every tag, so that a flush need not visit them
    struct tlb_entry second[STLB_SETS][STLB_WAYS];
    uint64_t pat, refills;
    struct qemu_cpu *cpu;
};

enum walk { NO_WALK, SMALL_PAGE_WALK, LARGE_PAGE_WALK };

struct translation {
    uint64_t physical;
    bool uncached;
    enum walk walk;
};

struct mapping paging_walk(const struct tlb *tlb, uint64_t address);
// Any write-back mapping of that physical address in the CPU's tables.
struct mapping paging_find_write_back(const struct tlb *tlb, uint64_t physical);

void tlb_init(struct tlb *tlb, struct qemu_cpu *cpu);
void tlb_forget_all(struct tlb *tlb);
void tlb_forget_page(struct tlb *tlb, uint64_t address);
// Looks in the STLB alone and changes nothing. False on a miss.
bool tlb_peek(const struct tlb *tlb, uint64_t address, struct translation *translation);
bool tlb_caches_page(const struct tlb *tlb, uint64_t physical);

enum walk tlb_refill(struct tlb *tlb, uint64_t address);

static inline uint64_t tlb_tag(const struct tlb *tlb, uint64_t address, unsigned shift)
{
    return (address >> shift << shift) | tlb->generation | (shift == LARGE_PAGE_SHIFT);
}

static inline struct translation tlb_translate(struct tlb *tlb, uint64_t address)
{
    const struct tlb_entry *entry = &tlb->near[(address >> PAGE_SHIFT) % NEAR_ENTRIES];
    enum walk walk = entry->tag == tlb_tag(tlb, address, PAGE_SHIFT) ? NO_WALK : tlb_refill(tlb, address);
    return (struct translation){address + (entry->offset & ~UINT64_C(1)), entry->offset & 1, walk};
}
