#include "machine/acpi.h"

#include "lib/bits.h"

#include <string.h>

static const struct layout {
    const char *signature;
    uint8_t fixed_size;      /* of the oldest revision; entries follow it */
    uint8_t type_size;       /* of an entry's type, and of the length after it; 0 without such entries */
    uint8_t entry_sizes[10]; /* by type */
} layouts[ACPI_TABLES] = {
    [ACPI_MADT] = {"APIC", 44, 1, {[MADT_LOCAL_APIC] = 8, [MADT_IO_APIC] = 12, [MADT_LOCAL_X2APIC] = 16}},
    [ACPI_SRAT] = {"SRAT", 48, 1, {[SRAT_LOCAL_APIC] = 16, [SRAT_MEMORY] = 40, [SRAT_LOCAL_X2APIC] = 24}},
    [ACPI_MRRM] = {"MRRM", 64, 2, {[MRRM_MEMORY] = 32}},
    [ACPI_SLIT] = {.signature = "SLIT", .fixed_size = 44},
    [ACPI_MCFG] = {.signature = "MCFG", .fixed_size = 44},
    [ACPI_HPET] = {.signature = "HPET", .fixed_size = 56},
    [ACPI_SPCR] = {.signature = "SPCR", .fixed_size = 80},
    [ACPI_FADT] = {.signature = "FACP", .fixed_size = 116},
};

enum acpi_table acpi_identify(const uint8_t *table)
{
    enum acpi_table which = 0;
    while (which < ACPI_TABLES && memcmp(table, layouts[which].signature, ACPI_SIGNATURE_SIZE) != 0)
        which++;
    return which;
}

const char *acpi_signature(enum acpi_table which)
{
    return layouts[which].signature;
}

size_t acpi_length(const uint8_t *table)
{
    return read_field(table, ACPI_SIGNATURE_SIZE, 4);
}

bool checksum_holds(const uint8_t *bytes, size_t size)
{
    uint8_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += bytes[i];
    return sum == 0;
}

uint64_t acpi_field(const uint8_t *table, size_t offset, size_t size)
{
    return table && offset + size <= acpi_length(table) ? read_field(table, offset, size) : 0;
}

bool acpi_next_entry(const uint8_t *table, struct acpi_entry *entry)
{
    if (!table)
        return false;
    const struct layout *layout = &layouts[acpi_identify(table)];
    entry->bytes = entry->bytes ? entry->bytes + entry->length : table + layout->fixed_size;
    size_t room = acpi_length(table) - (size_t)(entry->bytes - table), header_size = 2U * layout->type_size;
    if (room < header_size)
        return false;
    entry->type = (unsigned)read_field(entry->bytes, 0, layout->type_size);
    entry->length = read_field(entry->bytes, layout->type_size, layout->type_size);
    size_t known_size = entry->type < COUNT_OF(layout->entry_sizes) ? layout->entry_sizes[entry->type] : 0;
    return entry->length >= larger(header_size, known_size) && entry->length <= room;
}

static bool entries_fill(const uint8_t *table)
{
    struct acpi_entry entry = {0};
    while (acpi_next_entry(table, &entry))
        continue;
    return entry.bytes == table + acpi_length(table);
}

static bool distances_fit(const uint8_t *slit)
{
    uint64_t count = read_field(slit, SLIT_LOCALITIES, 8);
    return count <= UINT16_MAX && count * count <= acpi_length(slit) - SLIT_DISTANCES;
}

const char *acpi_check(enum acpi_table which, const uint8_t *table, size_t size)
{
    if (size < ACPI_HEADER_SIZE)
        return "cut short";
    if (acpi_length(table) < layouts[which].fixed_size || acpi_length(table) > ACPI_LENGTH_LIMIT)
        return "impossible length";
    if (acpi_length(table) > size)
        return "cut short";
    if (!checksum_holds(table, acpi_length(table)))
        return "wrong checksum";
    if ((layouts[which].type_size && !entries_fill(table)) || (which == ACPI_SLIT && !distances_fit(table)))
        return "malformed entries";
    return NULL;
}

/* ACPI 6.5, section 5.2.16. Before revision 2 a domain had 8 bits, and the others may hold anything. */
int64_t acpi_srat_node(const uint8_t *srat, const struct acpi_entry *entry)
{
    enum { ENABLED = 1 };
    uint64_t mask = srat[ACPI_REVISION] < 2 ? UINT8_MAX : UINT32_MAX;
    if (entry->type == SRAT_LOCAL_APIC && entry->bytes[4] & ENABLED)
        return (int64_t)((read_field(entry->bytes, 9, 3) << 8 | entry->bytes[2]) & mask);
    if (entry->type == SRAT_MEMORY && entry->bytes[28] & ENABLED)
        return (int64_t)(read_field(entry->bytes, 2, 4) & mask);
    if (entry->type == SRAT_LOCAL_X2APIC && entry->bytes[12] & ENABLED)
        return (int64_t)read_field(entry->bytes, 4, 4);
    return -1;
}
