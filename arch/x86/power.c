#include "arch/x86/power.h"

#include "arch/x86/clock.h"
#include "arch/x86/instructions.h"
#include "arch/x86/memory.h"
#include "arch/x86/processor.h"

void power_halt(void)
{
    for (;;)
        __asm__ volatile("cli; hlt");
}

static void write_reset_register(const struct platform *platform)
{
    volatile uint8_t *mapped;
    if (!platform->reset.in_memory)
        port_write8((uint16_t)platform->reset.address, platform->reset_value);
    else if ((mapped = memory_map_device(platform->reset.address, 1)))
        *mapped = platform->reset_value;
}

void power_reboot(const struct platform *platform)
{
    enum { RESET_CONTROL = 0xcf9, SYSTEM_RESET = 1 << 1, RESET_CPU = 1 << 2, TIME_TO_ACT = 500 * MILLISECOND };
    if (platform->reset.address) {
        write_reset_register(platform);
        clock_delay(TIME_TO_ACT);
    }
    port_write8(RESET_CONTROL, SYSTEM_RESET);
    port_write8(RESET_CONTROL, SYSTEM_RESET | RESET_CPU);
    clock_delay(TIME_TO_ACT);
    __asm__ volatile("lidt %0; ud2" : : "m"((struct table_pointer){0}));
    power_halt();
}

void power_exit_qemu(void)
{
    enum { DEBUG_EXIT_PORT = 0xf4 };
    port_write8(DEBUG_EXIT_PORT, 0);
    power_halt();
}
