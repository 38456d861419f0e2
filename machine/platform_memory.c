/* The usable memory of the firmware's map, cut wherever its SRAT node or its MRRM regions change. */
#include "machine/platform_parts.h"

#include "lib/bits.h"

enum { ENTRY_BASE = 8, ENTRY_SIZE = 16 }; /* in both tables */

/* Whether an entry covers the range's start. Either way, the range is cut at the entry's next edge. */
static bool cut_at_entry(struct memory_range *range, const struct acpi_entry *entry)
{
    uint64_t base = read_field(entry->bytes, ENTRY_BASE, 8), size = read_field(entry->bytes, ENTRY_SIZE, 8);
    if (base > range->base && size) {
        range->size = smaller(range->size, base - range->base);
    } else if (base <= range->base && range->base - base < size) {
        range->size = smaller(range->size, size - (range->base - base));
        return true;
    }
    return false;
}

/* Firmware may lay one entry for future hot-plugging over the modules that are present, so the narrowest counts. */
static void find_node(struct memory_range *range, const uint8_t *srat)
{
    enum { FLAGS = 28, NON_VOLATILE = 1 << 2 };
    uint64_t narrowest = UINT64_MAX;
    for (struct acpi_entry entry = {0}; acpi_next_entry(srat, &entry);) {
        if (entry.type != SRAT_MEMORY || acpi_srat_node(srat, &entry) < 0 || !cut_at_entry(range, &entry) ||
            read_field(entry.bytes, ENTRY_SIZE, 8) > narrowest)
            continue;
        narrowest = read_field(entry.bytes, ENTRY_SIZE, 8);
        range->node = acpi_srat_node(srat, &entry);
        if (range->use == MEMORY_SPECIAL && entry.bytes[FLAGS] & NON_VOLATILE)
            range->use = MEMORY_PERSISTENT;
    }
}

/* Linux's include/acpi/actbl2.h and drivers/acpi/acpi_mrrm.c. IDs that the OS is to assign say nothing yet. */
static void find_regions(struct memory_range *range, const uint8_t *mrrm)
{
    enum { TABLE_FLAGS = 37, ASSIGNED_BY_OS = 1 };
    enum { FLAGS = 24, LOCAL_ID = 26, REMOTE_ID = 27, LOCAL_VALID = 1, REMOTE_VALID = 2 };
    if (acpi_field(mrrm, ACPI_REVISION, 1) != 1 || mrrm[TABLE_FLAGS] & ASSIGNED_BY_OS)
        return;
    for (struct acpi_entry entry = {0}; acpi_next_entry(mrrm, &entry);) {
        if (entry.type != MRRM_MEMORY || !cut_at_entry(range, &entry))
            continue;
        if (entry.bytes[FLAGS] & LOCAL_VALID)
            range->local_region = entry.bytes[LOCAL_ID];
        if (entry.bytes[FLAGS] & REMOTE_VALID)
            range->remote_region = entry.bytes[REMOTE_ID];
    }
}

/* Only counts them if `ranges` is NULL. */
static uint32_t list_ranges(const struct platform *platform, const struct boot_info *boot, struct memory_range *ranges)
{
    uint32_t count = 0;
    for (uint64_t address = 0; address < UINT64_MAX;) {
        struct boot_memory stretch = boot_memory_at(boot, address);
        struct memory_range range = {.base = address,
                                     .size = stretch.end - address,
                                     .node = -1,
                                     .local_region = REGION_UNKNOWN,
                                     .remote_region = REGION_UNKNOWN};
        if (stretch.kind == BOOT_MEMORY_SPECIAL)
            range.use = MEMORY_SPECIAL;
        else if (stretch.kind == BOOT_MEMORY_PERSISTENT)
            range.use = MEMORY_PERSISTENT;
        if (stretch.kind == BOOT_MEMORY_FREE || range.use != MEMORY_FREE) {
            find_node(&range, platform->tables[ACPI_SRAT]);
            find_regions(&range, platform->tables[ACPI_MRRM]);
            if (ranges)
                ranges[count] = range;
            count++;
        }
        address += range.size;
    }
    return count;
}

bool platform_describe_memory(struct platform *platform, const struct boot_info *boot, platform_allocator *allocate)
{
    platform->memory = allocate((list_ranges(platform, boot, NULL) + 1) * sizeof *platform->memory);
    if (platform->memory)
        platform->memory_count = list_ranges(platform, boot, platform->memory);
    return platform->memory != NULL;
}
