/* Where a CPU stands among the others: Intel SDM vol. 3A, "Hierarchical Mapping of CPUID Extended Topology Leaf". */
#include "machine/cpu_parts.h"

enum { MOST_SUBLEAVES = 16, LEVEL_THREAD = 1, CACHE_INSTRUCTIONS = 2 };

/* How many low bits of the APIC ID number so many IDs. */
static unsigned width_of(uint64_t ids)
{
    return ids > 1 ? floor_log2(ids - 1) + 1 : 0;
}

/* The widths differ between the cores of a hybrid part, so a group goes by its lowest ID and not by its number. */
static uint32_t first_id_of_group(uint32_t apic_id, unsigned width)
{
    return (uint32_t)(apic_id & ~(BIT(width) - 1));
}

static void place(struct cpu *cpu, uint32_t apic_id, unsigned thread_width, unsigned socket_width)
{
    cpu->apic_id = apic_id;
    cpu->core_id = first_id_of_group(apic_id, thread_width);
    cpu->socket = apic_id >> socket_width;
    cpu->id_widths.core = (uint8_t)thread_width;
    cpu->id_widths.socket = (uint8_t)socket_width;
}

static bool place_by_levels(struct cpu *cpu, const struct cpu_probe *probe, uint32_t number)
{
    unsigned thread_width = 0;
    bool placed = false;
    for (uint32_t subleaf = 0; subleaf < MOST_SUBLEAVES; subleaf++) {
        const struct leaf level = cpu_leaf(probe, number, subleaf);
        const unsigned type = (unsigned)bits(level.ecx, 15, 8), width = (unsigned)bits(level.eax, 4, 0);
        if (type == 0)
            break;
        if (type == LEVEL_THREAD) {
            thread_width = width;
        } else {
            place(cpu, level.edx, thread_width, width);
            placed = true;
        }
    }
    return placed;
}

static void place_by_counts(struct cpu *cpu, const struct cpu_probe *probe)
{
    const struct leaf basic = cpu_leaf(probe, 1, 0);
    const uint64_t threads = basic.edx & BIT(28) ? bits(basic.ebx, 23, 16) : 1;
    const uint64_t cores = bits(cpu_leaf(probe, 4, 0).eax, 31, 26) + 1;
    place(cpu, (uint32_t)bits(basic.ebx, 31, 24), width_of(threads / cores), width_of(threads));
}

static void read_caches(struct cpu *cpu, const struct cpu_probe *probe)
{
    struct cache *const levels[8] = {[1] = &cpu->l1, [2] = &cpu->l2, [3] = &cpu->l3};
    for (uint32_t subleaf = 0; subleaf < MOST_SUBLEAVES; subleaf++) {
        const struct leaf cache = cpu_leaf(probe, 4, subleaf);
        const uint64_t type = bits(cache.eax, 4, 0), level = bits(cache.eax, 7, 5), ways = bits(cache.ebx, 31, 22) + 1;
        if (type == 0)
            break;
        cpu->has_edram |= level == 4;
        const unsigned width = width_of(bits(cache.eax, 25, 14) + 1);
        if (level == 2 || level == 3)
            *(level == 2 ? &cpu->id_widths.l2 : &cpu->id_widths.l3) = (uint8_t)width;
        if (type != CACHE_INSTRUCTIONS && levels[level])
            *levels[level] = (struct cache){
                .size = ways * (bits(cache.ebx, 21, 12) + 1) * (bits(cache.ebx, 11, 0) + 1) * (cache.ecx + UINT64_C(1)),
                .ways = (uint32_t)ways,
                .id = first_id_of_group(cpu->apic_id, width),
                .inclusive = cache.edx & BIT(1),
            };
    }
    if (cpu->core && cpu->core->unlisted_l1_size && cpu->l1.size) {
        cpu->l0 = cpu->l1;
        cpu->l1.size = cpu->core->unlisted_l1_size;
    }
}

void cpu_locate(struct cpu *cpu, const struct cpu_probe *probe)
{
    if (!place_by_levels(cpu, probe, 0x1f) && !place_by_levels(cpu, probe, 0xb))
        place_by_counts(cpu, probe);
    read_caches(cpu, probe);
}

void cpu_locate_like(struct cpu *cpu, const struct cpu *neighbour)
{
    place(cpu, cpu->apic_id, neighbour->id_widths.core, neighbour->id_widths.socket);
    cpu->l2 = (struct cache){neighbour->l2.size, .id = first_id_of_group(cpu->apic_id, neighbour->id_widths.l2)};
    cpu->l3 = (struct cache){neighbour->l3.size, .id = first_id_of_group(cpu->apic_id, neighbour->id_widths.l3)};
}
