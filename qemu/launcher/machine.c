#include "qemu/launcher/machine.h"

#include "qemu/launcher/board.h"
#include "qemu/launcher/dump.h"
#include "qemu/launcher/hardware.h"
#include "qemu/launcher/machine_file.h"
#include "qemu/launcher/paths.h"
#include "qemu/launcher/pose.h"

#include <stdio.h>
#include <stdlib.h>

static char *machine_name;
static char *dump_path;
static char **faults;
static char *seed;
static char *records_path;
static gboolean print_settings, x2apic, late_caches, statistics;

GOptionGroup *machine_options(void)
{
    static const GOptionEntry entries[] = {
        {"machine", 0, 0, G_OPTION_ARG_FILENAME, &machine_name,
         "A machine from the list below (default dmr), a machine file, or none for plain QEMU", "NAME"},
        {"cpuid", 0, 0, G_OPTION_ARG_FILENAME, &dump_path, "Pose as the machine of this `cpuid -r` dump", "DUMP"},
        {"fault", 0, 0, G_OPTION_ARG_STRING_ARRAY, &faults, "Inject a fault from the list below; may be repeated",
         "FAULT"},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &seed, "The model's random numbers follow this (default 1)", "N"},
        {"x2apic", 0, 0, G_OPTION_ARG_NONE, &x2apic, "x2APIC is locked on, with APIC IDs above 255", NULL},
        {"late-caches", 0, 0, G_OPTION_ARG_NONE, &late_caches,
         "Model no cache until a memory event is counted, so that Linux boots faster", NULL},
        {"records", 0, 0, G_OPTION_ARG_FILENAME, &records_path, "Copy every byte written to a PEBS buffer here",
         "FILE"},
        {"statistics", 0, 0, G_OPTION_ARG_NONE, &statistics, "Show the model's accesses, speed and cycles", NULL},
        {"print-settings", 0, 0, G_OPTION_ARG_NONE, &print_settings,
         "Print the file that the plugin would get, and stop", NULL},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group = g_option_group_new("machine", "Machine options:", "Show machine options", NULL, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

char *machine_help(void)
{
    g_auto(GStrv) names = machine_file_names();
    g_autofree char *list = g_strjoinv(" ", names);
    g_autofree char *fault_lines = faults_help();
    return g_strdup_printf("Machines:\n  %s\n\n%s", list, fault_lines);
}

static gboolean add_plain_machine(struct command *command, GError **error)
{
    if (dump_path || faults || records_path || x2apic || late_caches || statistics || print_settings)
        return refuse(error, "--machine none is plain QEMU, and takes none of the model's options");
    command_add(command, "-machine", "q35", "-cpu", "max,vendor=GenuineIntel", NULL);
    command_add_option(command, "-m", "%u", board_memory_mib() ? board_memory_mib() : 512);
    command_add_option(command, "-smp", "%u", board_cpu_count() ? board_cpu_count() : 2);
    return TRUE;
}

static void add_run_section(GKeyFile *settings)
{
    g_autofree char *fault_list = faults ? g_strjoinv(" ", faults) : g_strdup("");
    g_key_file_set_string(settings, "run", "faults", fault_list);
    g_key_file_set_string(settings, "run", "seed", seed ? seed : "");
    g_key_file_set_integer(settings, "run", "x2apic", x2apic);
    g_key_file_set_integer(settings, "run", "late-caches", late_caches);
    g_key_file_set_integer(settings, "run", "statistics", statistics);
    if (records_path)
        g_key_file_set_string(settings, "run", "records", records_path);
    if (board_cpu_count())
        g_key_file_set_uint64(settings, "run", "cpus", board_cpu_count());
    if (board_memory_mib())
        g_key_file_set_uint64(settings, "run", "memory-mib", board_memory_mib());
}

// One thread and instruction-counted time make a run depend on nothing but its seed.
static gboolean add_plugin(struct command *command, GKeyFile *settings, const struct spec *spec, GError **error)
{
    gsize size;
    g_autofree char *text = g_key_file_to_data(settings, &size, NULL);
    if (print_settings)
        exit(fputs(text, stdout) >= 0 && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_WRONG_CALL);
    g_autofree char *plugin = paths_find("pebscheck-model.so", error);
    g_autofree char *path = plugin ? command_temporary_file(command, "settings", text, size, error) : NULL;
    if (!path)
        return FALSE;
    g_autofree char *escaped_plugin = command_escape(plugin);
    g_autofree char *escaped_path = command_escape(path);
    command_add_option(command, "-plugin", "file=%s,settings=%s", escaped_plugin, escaped_path);
    command_add(command, "-icount", "shift=0,sleep=off", "-rtc", "base=2026-01-01T00:00:00,clock=vm", NULL);
    command_add_option(command, "-seed", "%lu", spec->seed);
    return TRUE;
}

static GKeyFile *load_settings(GError **error)
{
    if (!dump_path)
        return machine_file_load(machine_name ? machine_name : "dmr", error);
    g_autoptr(GArray) dump = dump_load(dump_path, error);
    GKeyFile *settings = dump ? pose_load(machine_name, dump, error) : NULL;
    if (!settings)
        g_prefix_error(error, "%s: ", dump_path);
    return settings;
}

gboolean machine_add_arguments(struct command *command, GError **error)
{
    if (g_strcmp0(machine_name, "none") == 0)
        return add_plain_machine(command, error);
    g_autoptr(GKeyFile) settings = load_settings(error);
    if (!settings)
        return FALSE;
    add_run_section(settings);
    const struct spec *spec = spec_read(settings, error);
    return spec && add_plugin(command, settings, spec, error) && hardware_add_arguments(command, spec, error);
}
