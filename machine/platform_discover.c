/* Finds ACPI and SMBIOS: through the loader, UEFI's configuration table, or the places where a BIOS leaves them. */
#include "machine/platform.h"

#include "lib/bits.h"
#include "machine/smbios.h"

#include <string.h>

/* Follows what may be a root pointer; false if it is none, or leads nowhere. */
typedef bool root_reader(struct platform *platform, const uint8_t *root, physical_reader *read);

enum { ROOT_SIZE = BOOT_RSDP_SIZE }; /* an SMBIOS entry point is shorter */

static void offer_table_at(struct platform *platform, uint64_t address, physical_reader *read)
{
    const uint8_t *header = address ? read(address, ACPI_HEADER_SIZE) : NULL;
    if (!header || acpi_identify(header) == ACPI_TABLES)
        return;
    const uint8_t *table = acpi_length(header) <= ACPI_LENGTH_LIMIT ? read(address, acpi_length(header)) : NULL;
    platform_offer_table(platform, table ? table : header, table ? acpi_length(header) : ACPI_HEADER_SIZE);
}

static bool read_table_list(struct platform *platform, uint64_t address, const char *signature, size_t pointer_size,
                            physical_reader *read)
{
    const uint8_t *list = read(address, ACPI_HEADER_SIZE);
    size_t length = list && memcmp(list, signature, ACPI_SIGNATURE_SIZE) == 0 ? acpi_length(list) : 0;
    if (length < ACPI_HEADER_SIZE || length > ACPI_LENGTH_LIMIT || !(list = read(address, length)) ||
        !checksum_holds(list, length)) {
        platform_add_problem(platform, signature, "damaged");
        return false;
    }
    for (size_t offset = ACPI_HEADER_SIZE; offset + pointer_size <= length; offset += pointer_size)
        offer_table_at(platform, read_field(list, offset, pointer_size), read);
    return true;
}

/* ACPI 6.5, section 5.2.5. */
static bool read_rsdp(struct platform *platform, const uint8_t *rsdp, physical_reader *read)
{
    enum { REVISION = 15, RSDT = 16, OLD_SIZE = 20, XSDT = 24 };
    if (read_field(rsdp, 0, 8) != read_field("RSD PTR ", 0, 8) || !checksum_holds(rsdp, OLD_SIZE))
        return false;
    uint64_t xsdt = rsdp[REVISION] >= 2 && checksum_holds(rsdp, BOOT_RSDP_SIZE) ? read_field(rsdp, XSDT, 8) : 0;
    return (xsdt && read_table_list(platform, xsdt, "XSDT", 8, read)) ||
           read_table_list(platform, read_field(rsdp, RSDT, 4), "RSDT", 4, read);
}

/* UEFI 2.10, sections 4.3 and 4.6. A GUID is given here as two little-endian halves. */
static bool search_efi(struct platform *platform, uint64_t system_table, const uint64_t guid[2], root_reader *follow,
                       physical_reader *read)
{
    enum {
        COUNT = 104,
        ENTRIES = 112,
        SYSTEM_TABLE_SIZE = 120,
        ENTRY_POINTER = 16,
        ENTRY_SIZE = 24,
        COUNT_LIMIT = 1024
    };
    const uint8_t *system = read(system_table, SYSTEM_TABLE_SIZE);
    if (!system || memcmp(system, "IBI SYST", 8) != 0)
        return false;
    size_t size = smaller(read_field(system, COUNT, 8), COUNT_LIMIT) * ENTRY_SIZE;
    const uint8_t *entries = read(read_field(system, ENTRIES, 8), size);
    for (size_t offset = 0; entries && offset < size; offset += ENTRY_SIZE) {
        if (read_field(entries, offset, 8) == guid[0] && read_field(entries, offset + 8, 8) == guid[1]) {
            const uint8_t *root = read(read_field(entries, offset + ENTRY_POINTER, 8), ROOT_SIZE);
            return root && follow(platform, root, read);
        }
    }
    return false;
}

static bool search_bios(struct platform *platform, uint64_t base, size_t size, root_reader *follow,
                        physical_reader *read)
{
    enum { PARAGRAPH = 16 };
    const uint8_t *area = read(base, size);
    for (size_t offset = 0; area && offset + ROOT_SIZE <= size; offset += PARAGRAPH)
        if (follow(platform, area + offset, read))
            return true;
    return false;
}

static bool find_acpi(struct platform *platform, const struct boot_info *boot, physical_reader *read)
{
    static const uint64_t acpi2_guid[] = {0x11d3e4f18868e871, 0x81883cc7800022bc};
    static const uint64_t acpi1_guid[] = {0x11d32d88eb9d2d30, 0x4dc13f279000169a};
    enum { EBDA_SEGMENT = 0x40e };
    if (read_rsdp(platform, boot->rsdp, read))
        return true;
    if (boot->efi_system_table)
        return search_efi(platform, boot->efi_system_table, acpi2_guid, read_rsdp, read) ||
               search_efi(platform, boot->efi_system_table, acpi1_guid, read_rsdp, read);
    const uint8_t *segment = read(EBDA_SEGMENT, 2);
    uint64_t ebda = segment ? read_field(segment, 0, 2) << 4 : 0;
    return (ebda >= 0x80000 && ebda < 0xa0000 && search_bios(platform, ebda, KIB, read_rsdp, read)) ||
           search_bios(platform, 0xe0000, 128 * KIB, read_rsdp, read);
}

static void find_smbios(struct platform *platform, const struct boot_info *boot, physical_reader *read)
{
    static const uint64_t smbios3_guid[] = {0x4a2c9794f2fd1544, 0x94e320cfbbe52e99};
    static const uint64_t smbios2_guid[] = {0x11d32d88eb9d2d31, 0x4dc13f279000169a};
    if (!boot->efi_system_table)
        search_bios(platform, 0xf0000, 64 * KIB, smbios_read, read);
    else if (!search_efi(platform, boot->efi_system_table, smbios3_guid, smbios_read, read))
        search_efi(platform, boot->efi_system_table, smbios2_guid, smbios_read, read);
}

void platform_discover(struct platform *platform, const struct boot_info *boot, physical_reader *read,
                       platform_allocator *allocate)
{
    if (!find_acpi(platform, boot, read))
        platform_add_problem(platform, "ACPI", "not found");
    find_smbios(platform, boot, read);
    platform_describe(platform, boot, allocate);
}
