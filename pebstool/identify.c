/* pebstool identify: the kernel's own detection and planning, run on a CPUID dump and on ACPI tables. */
#include "pebstool/identify.h"

#include "decoder/record.h"
#include "pebstool/cli.h"
#include "pebstool/commands.h"
#include "pebstool/cpuid_dump.h"
#include "pebstool/text_lines.h"

bool machine_is_supported(const struct machine *machine)
{
    for (uint32_t i = 0; i < machine->kind_count; i++)
        if (machine->cpus[machine->kinds[i].first_cpu].unsupported)
            return false;
    return true;
}

const char *pebs_interface_name(const struct cpu *cpu)
{
    if (cpu->pmu.record_format == RECORD_FORMAT_ARCHITECTURAL)
        return "architectural";
    return cpu->pmu.record_format >= RECORD_FORMAT_ADAPTIVE ? "adaptive" : "fixed";
}

static bool apic_ids_repeat(const struct machine *machine)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < machine->cpu_count; i++)
        if (!g_hash_table_add(seen, GUINT_TO_POINTER(machine->cpus[i].apic_id)))
            return true;
    return false;
}

static void list_assumptions(struct identification *found, bool from_log)
{
    const struct machine *machine = found->machine;
    const struct cpu *first = &machine->cpus[0];
    const bool plans = !first->unsupported;
    const struct {
        bool holds;
        const char *sentence;
    } assumptions[] = {
        {plans && first->pmu.format_assumed,
         "The dump lacks MSR 0x345 (IA32_PERF_CAPABILITIES), so the core's usual PEBS format is assumed."},
        {plans && first->hypervisor[0], "A hypervisor may list PEBS and still not provide it."},
        {plans && from_log, "A log holds the CPUID of one CPU, so scenarios that need others are shown as skipped."},
        {plans && !from_log && machine->cpu_count == 1,
         "The dump has one CPU, so scenarios that need others are shown as skipped. Take it without -1."},
        {apic_ids_repeat(machine), "Some CPUs have the same APIC ID: the file may hold more than one dump."},
        {plans && !found->platform,
         "Without --acpi, each socket is assumed to have memory of its own, and a device register to be listed."},
        {plans && found->platform, "The memory map is no ACPI table, so RAM is assumed wherever the SRAT has room."},
        {found->platform && found->platform->cpu_count != machine->cpu_count,
         "The MADT and the dump have different numbers of CPUs: they may be of different machines."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(assumptions); i++)
        if (assumptions[i].holds)
            g_ptr_array_add(found->assumptions, (char *)assumptions[i].sentence);
}

static struct cpuid_dump read_dump(const char *path, const char *kind)
{
    if (kind && !core_named(kind, 0))
        cli_refuse("no kind of core has the name '%s'", kind);
    FILE *file = text_open(path);
    struct cpuid_dump dump = cpuid_dump_read(file, kind ? kind : "");
    fclose(file);
    if (dump.problem[0])
        cli_refuse("%s: %s", path, dump.problem);
    return dump;
}

int command_identify(int argc, char **argv)
{
    gboolean as_json = FALSE;
    g_autofree char *acpi_folder = NULL, *kind = NULL;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL},
        {"acpi", 0, 0, G_OPTION_ARG_FILENAME, &acpi_folder, "Binary tables, as in /sys/firmware/acpi/tables", "DIR"},
        {"kind", 0, 0, G_OPTION_ARG_FILENAME, &kind, "As with the kernel option kind=NAME", "NAME"},
        G_OPTION_ENTRY_NULL,
    };
    const struct usage usage = {"[DUMP]",
                                "Says what pebscheck would find and run on a machine. DUMP is the output of\n"
                                "`cpuid -r`, - for standard input, or a log in which a test failed.\n"
                                "Exit status: 0 whether or not the machine is supported, or 2 for a bad input.",
                                options, 0, 1};
    g_auto(GStrv) paths = cli_parse(argc, argv, &usage);
    if (!paths[0] && !acpi_folder)
        cli_refuse("expected a DUMP, --acpi DIR or both (try --help)");

    g_autoptr(GPtrArray) assumptions = g_ptr_array_new();
    g_autoptr(GArray) cpus = NULL;
    struct machine machine;
    struct identification found = {NULL, acpi_folder ? identify_platform(acpi_folder) : NULL, assumptions};
    if (paths[0]) {
        const struct cpuid_dump dump = read_dump(paths[0], kind);
        cpus = dump.cpus;
        machine_describe(&machine, &g_array_index(cpus, struct cpu, 0), cpus->len, found.platform);
        found.machine = &machine;
        list_assumptions(&found, dump.from_log);
    }
    if (as_json)
        identify_print_json(&found);
    else
        identify_print_text(&found);
    return STATUS_PASSED;
}
