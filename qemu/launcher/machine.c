#include "qemu/launcher/machine.h"

#include "qemu/launcher/board.h"

static char *machine_name;

GOptionGroup *machine_options(void)
{
    static const GOptionEntry entries[] = {
        {"machine", 0, 0, G_OPTION_ARG_FILENAME, &machine_name, "The machine to model, or none", "NAME"},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group = g_option_group_new("machine", "Machine options:", "Show machine options", NULL, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

gboolean machine_add_arguments(struct command *command, GError **error)
{
    if (g_strcmp0(machine_name, "none") != 0)
        return refuse(error, "there is no such machine");
    command_add(command, "-machine", "q35", "-cpu", "max,vendor=GenuineIntel", NULL);
    command_add_option(command, "-m", "%u", board_memory_mib() ? board_memory_mib() : 512);
    command_add_option(command, "-smp", "%u", board_cpu_count() ? board_cpu_count() : 2);
    return TRUE;
}
