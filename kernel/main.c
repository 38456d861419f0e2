/* The boot order. Every loader's entry code ends here. */
#include "arch/x86/clock.h"
#include "arch/x86/console.h"
#include "arch/x86/memory.h"
#include "arch/x86/power.h"
#include "arch/x86/screen.h"
#include "arch/x86/smp.h"
#include "arch/x86/traps.h"
#include "kernel/commands.h"
#include "kernel/run.h"

static struct platform platform;
static struct options options;

/* With exit=halt it returns. */
static void leave(void)
{
    if (options.ending == ENDING_REBOOT)
        power_reboot(&platform);
    if (options.ending == ENDING_QEMU)
        power_exit_qemu();
}

static void on_panic(const char *what, const char *registers)
{
    run_abort(what, registers);
    leave();
}

/* A second run keeps the console and the pace unless it names others. */
static void open_console(bool first_run)
{
    if (first_run || options.console.space != SERIAL_NONE)
        console_init(&options.console, &platform);
    if (options.pace)
        console_set_pace(options.pace);
}

void kernel_main(const struct boot_info *boot)
{
    traps_init(on_panic);
    options_parse(&options, boot->command_line);
    memory_init(boot);
    platform_discover(&platform, boot, memory_map_firmware, memory_zeroed);
    clock_init(&platform);
    open_console(true);
    screen_init(boot, &platform);
    screen_progress("Starting the CPUs");
    smp_init(&platform);

    for (;;) {
        run_tests(boot, &platform, &options);
        leave();
        options_parse(&options, await_run_command());
        open_console(false);
    }
}
