/* The CPUs of the MADT (ACPI 6.5, section 5.2.12), each with its node from the SRAT. */
#include "machine/platform_parts.h"

#include "lib/bits.h"
#include "lib/random.h"

/* Gives each distinct ID the next number from 1 on: a hash table, since machines have thousands of CPUs. */
struct numbering {
    struct numbered {
        uint32_t id, number;
    } * slots;
    size_t slot_count;
    uint32_t count;
};

static size_t count_entries(const uint8_t *table)
{
    size_t count = 0;
    for (struct acpi_entry entry = {0}; acpi_next_entry(table, &entry);)
        count++;
    return count;
}

static struct numbering new_numbering(const uint8_t *table, platform_allocator *allocate)
{
    size_t slot_count = 2 * count_entries(table) + 1;
    return (struct numbering){.slots = allocate(slot_count * sizeof(struct numbered)), .slot_count = slot_count};
}

static struct numbered *slot_of(const struct numbering *numbering, uint32_t id)
{
    uint64_t seed = id;
    size_t index = random_next(&seed) % numbering->slot_count;
    while (numbering->slots[index].number && numbering->slots[index].id != id)
        index = (index + 1) % numbering->slot_count;
    return &numbering->slots[index];
}

/* False if the ID has a number already. */
static bool add_id(struct numbering *numbering, uint32_t id)
{
    struct numbered *slot = slot_of(numbering, id);
    if (slot->number)
        return false;
    *slot = (struct numbered){.id = id, .number = ++numbering->count};
    return true;
}

#define NO_APIC_ID UINT32_MAX

/* All ones is the broadcast address in either mode, and marks an unused entry. */
static uint32_t enabled_apic_id(const struct acpi_entry *entry)
{
    enum { ENABLED = 1 };
    if (entry->type == MADT_LOCAL_APIC && entry->bytes[4] & ENABLED && entry->bytes[3] != UINT8_MAX)
        return entry->bytes[3];
    if (entry->type == MADT_LOCAL_X2APIC && entry->bytes[8] & ENABLED)
        return (uint32_t)read_field(entry->bytes, 4, 4);
    return NO_APIC_ID;
}

bool platform_describe_cpus(struct platform *platform, platform_allocator *allocate)
{
    const uint8_t *madt = platform->tables[ACPI_MADT], *srat = platform->tables[ACPI_SRAT];
    struct numbering cpus = new_numbering(madt, allocate), nodes = new_numbering(srat, allocate);
    platform->cpus = allocate((count_entries(madt) + 1) * sizeof *platform->cpus);
    platform->node_count = 1;
    if (!cpus.slots || !nodes.slots || !platform->cpus)
        return false;

    for (struct acpi_entry entry = {0}; acpi_next_entry(madt, &entry);) {
        uint32_t apic_id = enabled_apic_id(&entry);
        if (apic_id != NO_APIC_ID && add_id(&cpus, apic_id))
            platform->cpus[platform->cpu_count++] = (struct platform_cpu){.apic_id = apic_id, .node = -1};
    }
    for (struct acpi_entry entry = {0}; acpi_next_entry(srat, &entry);) {
        int64_t node = acpi_srat_node(srat, &entry);
        if (node < 0)
            continue;
        add_id(&nodes, (uint32_t)node);
        if (entry.type == SRAT_MEMORY)
            continue;
        uint32_t apic_id = entry.type == SRAT_LOCAL_APIC ? entry.bytes[3] : (uint32_t)read_field(entry.bytes, 8, 4);
        uint32_t number = slot_of(&cpus, apic_id)->number;
        if (number)
            platform->cpus[number - 1].node = node;
    }
    platform->node_count = (uint32_t)larger(nodes.count, 1);
    return true;
}
