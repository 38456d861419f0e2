/* libFuzzer target: ACPI tables. Each is a byte for its signature, two for its size, and all that follows its length.
 */
#include "tests/unit/support/firmware_memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { PREFIX = 3, SUPPLIED = 8 };
    static const struct boot_info boot = {.memory = {{0, 2 * GIB, BOOT_MEMORY_FREE},
                                                     {4 * GIB, 8 * GIB, BOOT_MEMORY_SPECIAL},
                                                     {8 * GIB, 9 * GIB, BOOT_MEMORY_PERSISTENT}},
                                          .memory_count = 3};
    struct platform platform = {0};
    firmware_use(NULL, 0);
    while (size > PREFIX) {
        size_t given = smaller(read_field(data, 1, 2), size - PREFIX), length = SUPPLIED + given;
        uint8_t *table = firmware_allocate(length);
        memcpy(table, acpi_signature(data[0] % ACPI_TABLES), ACPI_SIGNATURE_SIZE);
        memcpy(table + ACPI_SIGNATURE_SIZE, &length, 4);
        memcpy(table + SUPPLIED, data + PREFIX, given);
        if (length > ACPI_CHECKSUM)
            firmware_seal(table, length, ACPI_CHECKSUM);
        platform_offer_table(&platform, table, length);
        data += PREFIX + given;
        size -= PREFIX + given;
    }
    platform_describe(&platform, &boot, firmware_allocate);
    assert_sound_platform(&platform, &boot);
    return 0;
}
