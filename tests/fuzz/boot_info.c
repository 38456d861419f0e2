/* libFuzzer target: the bytes are physical memory, with Multiboot information of either version at address 0. */
#include "tests/unit/support/firmware_memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint32_t magics[] = {MULTIBOOT1_MAGIC, MULTIBOOT2_MAGIC};
    static struct boot_info boot;
    for (size_t i = 0; size && i < COUNT_OF(magics); i++) {
        struct platform platform = {0};
        memset(&boot, 0, sizeof boot);
        firmware_use(data, size);
        multiboot_read(&boot, magics[i], 0, firmware_read);
        assert_sound_boot_info(&boot);
        platform_discover(&platform, &boot, firmware_read, firmware_allocate);
        assert_sound_platform(&platform, &boot);
    }
    return 0;
}
