#include "boot/handover.h"
#include "lib/bits.h"
#include "machine/multiboot.h"

/* Called by multiboot_header.asm, which has mapped the low 4 GiB. */
_Noreturn void multiboot_main(uint32_t magic, uint32_t information);

static const void *read_low_memory(uint64_t address, size_t size)
{
    return address + size <= 4 * GIB ? (const void *)address : NULL;
}

void multiboot_main(uint32_t magic, uint32_t information)
{
    static struct boot_info boot;
    multiboot_read(&boot, magic, information, read_low_memory);
    hand_over(&boot);
}
