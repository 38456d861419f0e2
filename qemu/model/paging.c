#include "qemu/model/paging.h"

#include "qemu/model/chance.h"
#include "qemu/model/hazards.h"
#include "qemu/model/memory.h"

enum { PRESENT = 1, ACCESSED = 1 << 5, DIRTY = 1 << 6, LARGE = 1 << 7, INDEX_BITS = 9, CR4_LA57 = 1 << 12 };
enum { TABLE_ENTRIES = 1 << INDEX_BITS, GENERATION_STEP = 2, FIRST_MIB = 1 << 20 };
#define FRAME        UINT64_C(0x000FFFFFFFFFF000)
#define PAT_AT_RESET UINT64_C(0x0007040600070406)

static unsigned root_shift(const struct tlb *tlb)
{
    return shim_system_register(tlb->cpu, CR4) & CR4_LA57 ? 48 : 39;
}

static bool is_page(uint64_t entry, unsigned shift)
{
    return shift == PAGE_SHIFT || (entry & LARGE);
}

static struct mapping mapping_of(const struct tlb *tlb, uint64_t address, uint64_t entry, unsigned shift)
{
    uint64_t pat_index = (entry >> 3 & 3) | (entry >> (shift == PAGE_SHIFT ? 7 : 12) & 1) << 2;
    return (struct mapping){address >> shift << shift, (entry & FRAME) >> shift << shift, shift,
                            tlb->pat >> 8 * pat_index & 7, (entry & ACCESSED) && (entry & DIRTY)};
}

struct mapping paging_walk(const struct tlb *tlb, uint64_t address)
{
    uint64_t entry = shim_system_register(tlb->cpu, CR3);
    for (unsigned shift = root_shift(tlb);; shift -= INDEX_BITS) {
        shim_read(tlb->cpu, (entry & FRAME) + (address >> shift) % TABLE_ENTRIES * sizeof entry, &entry, sizeof entry);
        if (!(entry & PRESENT))
            return (struct mapping){0};
        if (is_page(entry, shift))
            return mapping_of(tlb, address, entry, shift);
    }
}

static struct mapping search_table(const struct tlb *tlb, uint64_t table, unsigned shift, uint64_t start,
                                   uint64_t physical)
{
    uint64_t entries[TABLE_ENTRIES];
    shim_read(tlb->cpu, table & FRAME, entries, sizeof entries);
    for (uint64_t i = 0; i < TABLE_ENTRIES; i++) {
        if (!(entries[i] & PRESENT))
            continue;
        uint64_t address = start + (i << shift);
        struct mapping found = is_page(entries[i], shift)
                                   ? mapping_of(tlb, address, entries[i], shift)
                                   : search_table(tlb, entries[i], shift - INDEX_BITS, address, physical);
        if (found.shift && found.type == TYPE_WRITE_BACK && !((found.physical ^ physical) >> found.shift))
            return found;
    }
    return (struct mapping){0};
}

struct mapping paging_find_write_back(const struct tlb *tlb, uint64_t physical)
{
    return search_table(tlb, shim_system_register(tlb->cpu, CR3), root_shift(tlb), 0, physical);
}

void tlb_init(struct tlb *tlb, struct qemu_cpu *cpu)
{
    tlb->cpu = cpu;
    tlb->pat = PAT_AT_RESET;
    tlb->generation = GENERATION_STEP;
}

void tlb_forget_all(struct tlb *tlb)
{
    tlb->generation += GENERATION_STEP;
    if (tlb->generation < PAGE_BYTES)
        return;
    tlb->generation = GENERATION_STEP;
    memset(tlb->near, 0, sizeof tlb->near);
    memset(tlb->second, 0, sizeof tlb->second);
}

static bool is_current(const struct tlb *tlb, const struct tlb_entry *entry)
{
    return (entry->tag & (PAGE_BYTES - GENERATION_STEP)) == tlb->generation;
}

static struct tlb_entry *find(const struct tlb *tlb, uint64_t address, unsigned shift)
{
    const struct tlb_entry *set = tlb->second[(address >> shift) % STLB_SETS];
    for (unsigned way = 0; way < STLB_WAYS; way++)
        if (set[way].tag == tlb_tag(tlb, address, shift))
            return (struct tlb_entry *)&set[way];
    return NULL;
}

static struct tlb_entry *find_any_size(const struct tlb *tlb, uint64_t address)
{
    struct tlb_entry *large = find(tlb, address, LARGE_PAGE_SHIFT);
    return large ? large : find(tlb, address, PAGE_SHIFT);
}

void tlb_forget_page(struct tlb *tlb, uint64_t address)
{
    for (struct tlb_entry *entry; (entry = find_any_size(tlb, address));)
        entry->tag = 0;
    for (struct tlb_entry *entry = tlb->near; entry < tlb->near + NEAR_ENTRIES; entry++)
        if (!((entry->tag ^ address) >> LARGE_PAGE_SHIFT))
            entry->tag = 0;
}

bool tlb_peek(const struct tlb *tlb, uint64_t address, struct translation *translation)
{
    const struct tlb_entry *entry = find_any_size(tlb, address);
    if (entry)
        *translation = (struct translation){address + (entry->offset & ~UINT64_C(1)), entry->offset & 1, NO_WALK};
    return entry;
}

bool tlb_caches_page(const struct tlb *tlb, uint64_t physical)
{
    for (unsigned set = 0; set < STLB_SETS; set++) {
        for (const struct tlb_entry *entry = tlb->second[set]; entry < tlb->second[set] + STLB_WAYS; entry++) {
            unsigned shift = entry->tag & 1 ? LARGE_PAGE_SHIFT : PAGE_SHIFT;
            if (is_current(tlb, entry) && !(entry->offset & 1) && !(((entry->tag + entry->offset) ^ physical) >> shift))
                return true;
        }
    }
    return false;
}

static struct tlb_entry *replaceable_entry(struct tlb *tlb, uint64_t address, unsigned shift)
{
    struct tlb_entry *set = tlb->second[(address >> shift) % STLB_SETS];
    for (unsigned way = 0; way < STLB_WAYS; way++)
        if (!is_current(tlb, &set[way]))
            return &set[way];
    return &set[chance_below(STLB_WAYS)];
}

// As on silicon, a large page is split where memory types mix, and 1 GiB pages take 2 MiB entries. The MTRRs are taken
// to make all but memory uncacheable.
static struct tlb_entry *walk_and_keep(struct tlb *tlb, uint64_t address)
{
    static struct tlb_entry unmapped = {.offset = 1};
    struct mapping mapping = paging_walk(tlb, address);
    if (!mapping.shift)
        return &unmapped;
    uint64_t offset = mapping.physical - mapping.address, physical = address + offset;
    bool is_memory = memory_range_at(physical);
    if (is_memory && physical >= FIRST_MIB)
        hazards_check_mapping(tlb, &mapping, physical);
    bool bypasses = mapping.type <= TYPE_WRITE_COMBINING || mapping.type == TYPE_UNCACHED || !is_memory;
    unsigned shift = mapping.shift > PAGE_SHIFT && physical >> LARGE_PAGE_SHIFT ? LARGE_PAGE_SHIFT : PAGE_SHIFT;
    struct tlb_entry *entry = replaceable_entry(tlb, address, shift);
    *entry = (struct tlb_entry){tlb_tag(tlb, address, shift), offset | bypasses};
    return entry;
}

enum walk tlb_refill(struct tlb *tlb, uint64_t address)
{
    enum { REFILLS_A_RESIZE = 1 << 14 };
    const struct tlb_entry *entry = find_any_size(tlb, address);
    enum walk walk = NO_WALK;
    if (!entry) {
        entry = walk_and_keep(tlb, address);
        walk = entry->tag & 1 ? LARGE_PAGE_WALK : SMALL_PAGE_WALK;
    }
    // Never on the way to a device: shim_access_device() needs QEMU's own entry for it.
    if (!(entry->offset & 1) && ++tlb->refills % REFILLS_A_RESIZE == 0)
        shim_let_tlb_grow(tlb->cpu);
    tlb->near[(address >> PAGE_SHIFT) % NEAR_ENTRIES] =
        (struct tlb_entry){entry->tag ? tlb_tag(tlb, address, PAGE_SHIFT) : 0, entry->offset};
    return walk;
}
