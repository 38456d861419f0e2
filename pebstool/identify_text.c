#include "pebstool/identify.h"

#include "decoder/record.h"
#include "lib/bits.h"

#include <inttypes.h>
#include <stdio.h>

enum { COLUMNS = 100, LABEL_WIDTH = 12 };

struct scenario_lists {
    GString *running, *skipped;
    size_t column;
    unsigned running_count;
};

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void list_scenario(void *context, const struct plan *plan)
{
    struct scenario_lists *lists = context;
    if (plan->skip[0]) {
        g_string_append_printf(lists->skipped, "  %-*s %s: %s\n", LABEL_WIDTH - 3, lists->skipped->len ? "" : "skips",
                               plan->name, plan->skip);
        return;
    }
    if (lists->column + 1 + strlen(plan->name) > COLUMNS - LABEL_WIDTH) {
        g_string_append_printf(lists->running, "\n%*s", LABEL_WIDTH - 1, "");
        lists->column = 0;
    }
    g_string_append_printf(lists->running, " %s", plan->name);
    lists->column += 1 + strlen(plan->name);
    lists->running_count++;
}

static void print_scenarios(const struct machine *machine, uint32_t cpu)
{
    g_autoptr(GString) running = g_string_new(NULL), skipped = g_string_new(NULL);
    struct scenario_lists lists = {.running = running, .skipped = skipped};
    plan_each(machine, cpu, &(const struct plan_overrides){0}, list_scenario, &lists);
    printf("  runs %-4u%s\n%s", lists.running_count, running->str, skipped->str);
}

static void print_caches(const struct cpu *cpu)
{
    const struct cache *const caches[] = {&cpu->l0, &cpu->l1, &cpu->l2, &cpu->l3};
    if (!cpu->l1.size)
        return;
    const char *before = "  caches    ";
    for (size_t level = 0; level < COUNT_OF(caches); level++) {
        const uint64_t size = caches[level]->size;
        if (!size)
            continue;
        printf("%sL%zu %" PRIu64 " %s%s", before, level, size / (size % MIB ? KIB : MIB), size % MIB ? "KiB" : "MiB",
               level == 3 && caches[level]->inclusive ? " (inclusive)" : "");
        before = ", ";
    }
    printf("%s%s%s\n", cpu->l3.size ? "" : ", no L3", cpu->has_edram ? ", eDRAM" : "",
           cpu->has_memory_side_cache ? ", a memory-side cache" : "");
}

static void print_kind(const struct machine *machine, const struct kind *kind)
{
    const struct cpu *cpu = &machine->cpus[kind->first_cpu];
    printf("\n%s: ", kind->name);
    if (cpu->core)
        printf("%s%s, variant %s, ", cpu->core->title, cpu->forced ? " (forced)" : "", cpu->core->variant);
    printf("%u CPU%s from CPU %u", kind->cpu_count, plural(kind->cpu_count), kind->first_cpu);
    if (cpu->core_type)
        printf(", core type 0x%x", cpu->core_type);
    putchar('\n');
    print_caches(cpu);
    if (cpu->note)
        printf("  note      %s\n", cpu->note);
    if (cpu->unsupported) {
        printf("  not supported: %s\n", cpu->unsupported);
        return;
    }
    printf("  PEBS      %s", pebs_interface_name(cpu));
    if (cpu->pmu.record_format != RECORD_FORMAT_ARCHITECTURAL)
        printf(" records in a debug store, format %u", cpu->pmu.record_format);
    printf("%s; PMU version %u, %u general counters\n", cpu->pmu.format_assumed ? " (assumed)" : "", cpu->pmu.version,
           count_bits(cpu->pmu.general_counters));
    print_scenarios(machine, kind->first_cpu);
}

static void print_identity(const struct machine *machine)
{
    const struct cpu *cpu = &machine->cpus[0];
    printf("%s\n", cpu->brand[0] ? cpu->brand : "An unnamed processor");
    printf("%s: %s, family 0x%x, model 0x%x, stepping %u (signature 0x%x)",
           cpu->product ? cpu->product : "Unknown model", cpu->vendor, signature_family(cpu->signature),
           signature_model(cpu->signature), cpu->signature & 0xf, cpu->signature);
    if (cpu->microcode)
        printf(", microcode 0x%x", cpu->microcode);
    printf("\n%u socket%s, %u logical CPU%s", machine->sockets, plural(machine->sockets), machine->cpu_count,
           plural(machine->cpu_count));
    if (cpu->hypervisor[0])
        printf(", under a hypervisor (%s)", cpu->hypervisor);
    printf(": %s\n", machine_is_supported(machine) ? "supported" : "not supported");
}

static void print_platform(const struct platform *platform)
{
    printf("ACPI:");
    for (enum acpi_table which = 0; which < ACPI_TABLES; which++)
        if (platform->tables[which])
            printf(" %s", acpi_signature(which));
    printf("\n  %u enabled CPU%s, %u NUMA node%s\n", platform->cpu_count, plural(platform->cpu_count),
           platform->node_count, plural(platform->node_count));

    const struct serial_port *console = &platform->console;
    if (console->space == SERIAL_NONE)
        printf("  console   no usable SPCR: every legacy serial port that answers\n");
    else
        printf("  console   %s 0x%" PRIx64 ", from the SPCR\n", console->space == SERIAL_IO ? "port" : "memory at",
               console->address);
    if (platform->safe_register)
        printf("  load.mmio %s at 0x%" PRIx64 "\n", platform->safe_register_name, platform->safe_register);
    if (platform->problems[0])
        printf("  refused   %s\n", platform->problems);
}

void identify_print_text(const struct identification *found)
{
    if (found->machine) {
        print_identity(found->machine);
        for (uint32_t i = 0; i < found->machine->kind_count; i++)
            print_kind(found->machine, &found->machine->kinds[i]);
    }
    if (found->platform) {
        printf("%s", found->machine ? "\n" : "");
        print_platform(found->platform);
    }
    for (unsigned i = 0; i < found->assumptions->len; i++)
        printf("%s%s\n", i ? "" : "\n", (const char *)found->assumptions->pdata[i]);
}
