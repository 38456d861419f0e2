#include "qemu/launcher/board.h"

static int memory_mib;
static int cpu_count;
static char *serial_port;
static gboolean has_screen;
static char **extra_arguments;

GOptionGroup *board_options(void)
{
    static const GOptionEntry entries[] = {
        {"memory", 0, 0, G_OPTION_ARG_INT, &memory_mib, "RAM, in place of the machine's own amount", "MIB"},
        {"cpus", 0, 0, G_OPTION_ARG_INT, &cpu_count, "Logical CPUs, in place of the machine's own number", "N"},
        {"serial", 0, 0, G_OPTION_ARG_STRING, &serial_port, "The one UART: com1 (default) to com4, or none", "PORT"},
        {"screen", 0, 0, G_OPTION_ARG_NONE, &has_screen, "Add a display adapter, for QEMU's screendump or VNC", NULL},
        {"qemu-arg", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &extra_arguments, "One more argument for QEMU", "WORD"},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group = g_option_group_new("board", "Board options:", "Show board options", NULL, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

static gboolean add_uart(struct command *command, const char *port, GError **error)
{
    static const char *const names[] = {"com1", "com2", "com3", "com4"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_str_equal(port, names[i])) {
            command_add(command, "-chardev", "stdio,id=log", NULL);
            command_add_option(command, "-device", "isa-serial,chardev=log,index=%zu", i);
            return TRUE;
        }
    }
    return g_str_equal(port, "none") || refuse(error, "--serial takes com1 to com4, or none");
}

// The model skips the time in which all CPUs halt, but a page must stay on the screen for long enough to be seen.
static void add_screen(struct command *command)
{
    command_add(command, "-device", "VGA", NULL);
    if (g_ptr_array_find_with_equal_func(command->arguments, "-icount", g_str_equal, NULL))
        command_add(command, "-icount", "sleep=on", NULL);
}

gboolean board_add_arguments(struct command *command, GError **error)
{
    if (memory_mib < 0 || cpu_count < 0)
        return refuse(error, "--memory and --cpus take positive numbers");
    if (!add_uart(command, serial_port ? serial_port : "com1", error))
        return FALSE;
    if (has_screen)
        add_screen(command);
    command_add(command, "-display", "none", "-no-reboot", "-device", "isa-debug-exit,iobase=0xf4", NULL);
    for (char **argument = extra_arguments; argument && *argument; argument++)
        command_add(command, *argument, NULL);
    return TRUE;
}

unsigned board_memory_mib(void)
{
    return (unsigned)memory_mib;
}

unsigned board_cpu_count(void)
{
    return (unsigned)cpu_count;
}
