/* libFuzzer target: the bytes are SMBIOS structures, behind a sound entry point. */
#include "machine/smbios.h"
#include "tests/unit/support/firmware_memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { CHECKSUM = 5, LENGTH = 24, TABLE_SIZE = 12 };
    uint8_t entry_point[SMBIOS_ENTRY_POINT_SIZE] = {'_', 'S', 'M', '3', '_', 0, LENGTH};
    memcpy(entry_point + TABLE_SIZE, &size, 4);
    firmware_seal(entry_point, LENGTH, CHECKSUM);
    struct platform platform = {0};
    firmware_use(data, size);
    g_assert_true(smbios_read(&platform, entry_point, firmware_read));
    g_assert_true(is_printable_string(platform.product) && is_printable_string(platform.firmware));
    return 0;
}
