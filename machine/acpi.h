/* The framing of ACPI tables (ACPI 6.5, section 5.2): lengths, checksums and lists of entries. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The tables that are of use here. */
enum acpi_table { ACPI_MADT, ACPI_SRAT, ACPI_SLIT, ACPI_MCFG, ACPI_HPET, ACPI_SPCR, ACPI_FADT, ACPI_MRRM, ACPI_TABLES };

enum { ACPI_SIGNATURE_SIZE = 4, ACPI_REVISION = 8, ACPI_HEADER_SIZE = 36, ACPI_LENGTH_LIMIT = 4 << 20 };

/* By its signature; ACPI_TABLES for any other. */
enum acpi_table acpi_identify(const uint8_t *table);
const char *acpi_signature(enum acpi_table which);

/* As the header states it. */
size_t acpi_length(const uint8_t *table);

/* Whether the bytes add up to zero, as those of every ACPI and SMBIOS structure with a checksum must. */
bool checksum_holds(const uint8_t *bytes, size_t size);

/* NULL if the table lies within `size` bytes and its checksum and entries are sound; otherwise what is wrong. */
const char *acpi_check(enum acpi_table which, const uint8_t *table, size_t size);

/* The calls below take a table that acpi_check() accepted, or NULL for one that is absent. */

/* 0 for a field that the table is too short, and so too old, to have. */
uint64_t acpi_field(const uint8_t *table, size_t offset, size_t size);

/* An entry of the MADT, SRAT or MRRM. One of a type named below is long enough for all of that type's fields. */
struct acpi_entry {
    const uint8_t *bytes;
    size_t length;
    unsigned type;
};

enum { MADT_LOCAL_APIC = 0, MADT_IO_APIC = 1, MADT_LOCAL_X2APIC = 9 };
enum { SRAT_LOCAL_APIC = 0, SRAT_MEMORY = 1, SRAT_LOCAL_X2APIC = 2 };
enum { MRRM_MEMORY = 0 };

/* Steps on from `entry`, which starts out all zero. False after the last. */
bool acpi_next_entry(const uint8_t *table, struct acpi_entry *entry);

enum { SLIT_LOCALITIES = 36, SLIT_DISTANCES = 44 };

/* The proximity domain of an enabled SRAT entry for a CPU or for memory; -1 for any other entry. */
int64_t acpi_srat_node(const uint8_t *srat, const struct acpi_entry *entry);
