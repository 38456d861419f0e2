#include "machine/machine.h"

/* The MADT's order is nearly always ours, so each search starts where the last one ended. */
static void assign_nodes(struct machine *machine)
{
    const struct platform *platform = machine->platform;
    uint32_t listed = 0;
    for (struct cpu *cpu = machine->cpus; cpu < machine->cpus + machine->cpu_count; cpu++) {
        cpu->node = NODE_UNKNOWN;
        for (uint32_t tried = 0; platform && tried < platform->cpu_count; tried++) {
            if (platform->cpus[listed].apic_id == cpu->apic_id) {
                cpu->node = platform->cpus[listed].node;
                break;
            }
            listed = (listed + 1) % platform->cpu_count;
        }
    }
}

/* So that the tests which need such a CPU are inconclusive, rather than skipped as if the machine had none. */
static void locate_silent_cpu(struct cpu *silent, const struct machine *machine)
{
    const struct cpu *nearest = NULL;
    for (const struct cpu *cpu = machine->cpus; cpu < machine->cpus + machine->cpu_count; cpu++)
        if (cpu->online && (!nearest || (cpu->apic_id ^ silent->apic_id) < (nearest->apic_id ^ silent->apic_id)))
            nearest = cpu;
    if (nearest)
        cpu_locate_like(silent, nearest);
}

static uint32_t count_sockets(const struct machine *machine)
{
    uint32_t count = 0;
    for (int64_t last = -1;; count++) {
        int64_t next = INT64_MAX;
        for (const struct cpu *cpu = machine->cpus; cpu < machine->cpus + machine->cpu_count; cpu++)
            if (cpu->socket > last && cpu->socket < next)
                next = cpu->socket;
        if (next == INT64_MAX)
            return count;
        last = next;
    }
}

static bool same_design(const struct cpu *a, const struct cpu *b)
{
    return a->core == b->core && (a->core || a->core_type == b->core_type);
}

static bool same_kind(const struct cpu *a, const struct cpu *b)
{
    return same_design(a, b) && !a->l3.size == !b->l3.size && !a->unsupported == !b->unsupported;
}

/* No part comes near MAX_KINDS; the CPUs of any further kind would count with the last. */
static void join_kind(struct machine *machine, uint32_t number)
{
    struct cpu *cpu = &machine->cpus[number];
    uint32_t index = 0;
    while (index < machine->kind_count && index < MAX_KINDS - 1 &&
           !same_kind(cpu, &machine->cpus[machine->kinds[index].first_cpu]))
        index++;
    if (index == machine->kind_count)
        machine->kinds[machine->kind_count++].first_cpu = number;
    machine->kinds[index].cpu_count++;
    cpu->kind = (uint8_t)(index + 1);
}

static void name_kind(struct machine *machine, uint32_t index)
{
    struct kind *kind = &machine->kinds[index];
    const struct cpu *cpu = &machine->cpus[kind->first_cpu];
    bool low_power = false, repeated = false;
    for (uint32_t i = 0; i < machine->kind_count; i++) {
        const struct cpu *other = &machine->cpus[machine->kinds[i].first_cpu];
        low_power |= cpu->core && same_design(cpu, other) && other->l3.size && !cpu->l3.size;
        repeated |= i < index && cpu->core == other->core && (!cpu->core || !cpu->l3.size == !other->l3.size);
    }
    struct text name = TEXT_IN(kind->name);
    text_add(&name, "%s%s", cpu->core ? cpu->core->name : "unknown", low_power ? "-lp" : "");
    if (repeated)
        text_add(&name, "-%u", index + 1);
}

void machine_describe(struct machine *machine, struct cpu *cpus, uint32_t cpu_count, const struct platform *platform)
{
    *machine = (struct machine){.cpus = cpus, .cpu_count = cpu_count, .platform = platform};
    assign_nodes(machine);
    for (uint32_t cpu = 0; cpu < cpu_count; cpu++)
        if (cpus[cpu].online)
            join_kind(machine, cpu);
        else
            locate_silent_cpu(&cpus[cpu], machine);
    machine->sockets = count_sockets(machine);
    for (uint32_t kind = 0; kind < machine->kind_count; kind++)
        name_kind(machine, kind);
}

const struct kind *machine_kind_of(const struct machine *machine, uint32_t cpu)
{
    return machine->cpus[cpu].kind ? &machine->kinds[machine->cpus[cpu].kind - 1] : NULL;
}

bool machine_may_hide_kind(const struct machine *machine, uint32_t cpu)
{
    if (!machine->cpus[0].hybrid || machine_kind_of(machine, cpu))
        return false;
    for (uint32_t other = 0; other < machine->cpu_count; other++)
        if (machine_kind_of(machine, other) && machine->cpus[other].l2.id == machine->cpus[cpu].l2.id)
            return false;
    return true;
}
