#include "qemu/launcher/board.h"

static int memory_mib;
static int cpu_count;
static char **extra_arguments;

GOptionGroup *board_options(void)
{
    static const GOptionEntry entries[] = {
        {"memory", 0, 0, G_OPTION_ARG_INT, &memory_mib, "RAM, in place of the machine's own amount", "MIB"},
        {"cpus", 0, 0, G_OPTION_ARG_INT, &cpu_count, "Logical CPUs, in place of the machine's own number", "N"},
        {"qemu-arg", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &extra_arguments, "One more argument for QEMU", "WORD"},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group = g_option_group_new("board", "Board options:", "Show board options", NULL, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

gboolean board_add_arguments(struct command *command, GError **error)
{
    if (memory_mib < 0 || cpu_count < 0)
        return refuse(error, "--memory and --cpus take positive numbers");
    command_add(command, "-serial", "stdio", "-display", "none", "-no-reboot", NULL);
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
