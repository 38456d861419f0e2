/* docs/cpus.md describes the members. */
#include "pebstool/identify.h"

#include <inttypes.h>
#include <jansson.h>

static void add_scenario(void *scenarios, const struct plan *plan)
{
    json_array_append_new(scenarios, json_pack("{ss sb ss?}", "name", plan->name, "runs", !plan->skip[0], "reason",
                                               plan->skip[0] ? plan->skip : NULL));
}

static json_t *describe_pebs(const struct cpu *cpu)
{
    if (cpu->unsupported)
        return json_null();
    return json_pack("{ss si sb si}", "interface", pebs_interface_name(cpu), "format", cpu->pmu.record_format,
                     "assumed", cpu->pmu.format_assumed, "pmu_version", cpu->pmu.version);
}

static json_t *describe_kind(const struct machine *machine, const struct kind *kind)
{
    const struct cpu *cpu = &machine->cpus[kind->first_cpu];
    json_t *scenarios = json_array();
    if (!cpu->unsupported)
        plan_each(machine, kind->first_cpu, &(const struct plan_overrides){0}, add_scenario, scenarios);
    json_t *caches = json_pack("{sI sI sI sI}", "l0", (json_int_t)cpu->l0.size, "l1", (json_int_t)cpu->l1.size, "l2",
                               (json_int_t)cpu->l2.size, "l3", (json_int_t)cpu->l3.size);
    return json_pack("{ss ss? si si ss? sb ss? ss? so so so}", "name", kind->name, "variant",
                     cpu->core ? cpu->core->variant : NULL, "cpus", (int)kind->cpu_count, "first_cpu",
                     (int)kind->first_cpu, "core", cpu->core ? cpu->core->title : NULL, "supported", !cpu->unsupported,
                     "reason", cpu->unsupported, "note", cpu->note, "pebs", describe_pebs(cpu), "caches", caches,
                     "scenarios", scenarios);
}

static json_t *describe_machine(const struct machine *machine)
{
    const struct cpu *cpu = &machine->cpus[0];
    json_t *kinds = json_array();
    for (uint32_t i = 0; i < machine->kind_count; i++)
        json_array_append_new(kinds, describe_kind(machine, &machine->kinds[i]));
    return json_pack("{ss ss ss? so ss? si si sb so}", "brand", cpu->brand, "vendor", cpu->vendor, "product",
                     cpu->product, "signature", json_sprintf("0x%x", cpu->signature), "hypervisor",
                     cpu->hypervisor[0] ? cpu->hypervisor : NULL, "sockets", (int)machine->sockets, "logical_cpus",
                     (int)machine->cpu_count, "supported", machine_is_supported(machine), "kinds", kinds);
}

static json_t *describe_platform(const struct platform *platform)
{
    const struct serial_port *console = &platform->console;
    json_t *tables = json_array();
    for (enum acpi_table which = 0; which < ACPI_TABLES; which++)
        if (platform->tables[which])
            json_array_append_new(tables, json_string(acpi_signature(which)));
    return json_pack("{si si so so ss?}", "enabled_cpus", (int)platform->cpu_count, "numa_nodes",
                     (int)platform->node_count, "spcr_address",
                     console->space == SERIAL_NONE ? json_null() : json_sprintf("0x%" PRIx64, console->address),
                     "tables", tables, "refused", platform->problems[0] ? platform->problems : NULL);
}

void identify_print_json(const struct identification *found)
{
    json_t *root = found->machine ? describe_machine(found->machine) : json_object();
    if (found->platform)
        json_object_set_new(root, "acpi", describe_platform(found->platform));
    json_t *assumptions = json_array();
    for (unsigned i = 0; i < found->assumptions->len; i++)
        json_array_append_new(assumptions, json_string(found->assumptions->pdata[i]));
    json_object_set_new(root, "assumptions", assumptions);
    json_dumpf(root, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(root);
}
