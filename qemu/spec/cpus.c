#include "qemu/spec/cpus.h"

#include <stdlib.h>

// Under x2APIC every ID is moved up by this much, out of reach of software that keeps only eight bits.
enum { X2APIC_ID_OFFSET = 0x100 };

static void add_cpu(struct spec *spec, struct settings *settings, const struct kind *kind, uint64_t apic_id)
{
    if (spec->cpu_count == CPU_LIMIT)
        settings_refuse(settings, "QEMU takes at most %d CPUs", CPU_LIMIT);
    else
        spec->cpus[spec->cpu_count++] = (struct cpu_spec){.kind = kind, .apic_id = (uint32_t)apic_id};
}

static void add_kind(struct spec *spec, struct settings *settings, const char *name)
{
    g_autofree char *section = g_strconcat("kind ", name, NULL);
    g_auto(GStrv) ids = settings_words(settings_required(settings, section, "apic-ids"));
    const struct kind *kind = kind_read(settings, section);
    uint64_t sockets = settings_number(settings, "machine", "sockets", 1);
    for (uint64_t socket = 0; socket < sockets && !settings->error; socket++)
        for (char **id = ids; *id; id++)
            add_cpu(spec, settings, kind,
                    socket << leaves_socket_shift(kind->leaves) | settings_parse_number(settings, *id));
}

static int by_apic_id(const void *left, const void *right)
{
    uint32_t first = ((const struct cpu_spec *)left)->apic_id, second = ((const struct cpu_spec *)right)->apic_id;
    return (first > second) - (first < second);
}

// More CPUs fill the gaps between APIC IDs from the lowest up, each like the CPU before it. Fewer are the first ones.
static void resize(struct spec *spec, struct settings *settings, uint64_t count)
{
    for (unsigned i = 1; spec->cpu_count < count && !settings->error; i++) {
        uint32_t apic_id = spec->cpus[i - 1].apic_id + 1;
        if (i < spec->cpu_count && spec->cpus[i].apic_id == apic_id)
            continue;
        add_cpu(spec, settings, spec->cpus[i - 1].kind, apic_id);
        qsort(spec->cpus, spec->cpu_count, sizeof spec->cpus[0], by_apic_id);
    }
    spec->cpu_count = (unsigned)MIN(spec->cpu_count, count);
}

static void assign_nodes(struct spec *spec, struct settings *settings)
{
    unsigned socket_shift = leaves_socket_shift(spec->cpus[0].kind->leaves);
    unsigned node_shift = (unsigned)MIN(settings_number(settings, "machine", "cluster-id-bits", 31), socket_shift);
    for (unsigned i = 0; i < spec->cpu_count; i++) {
        struct cpu_spec *cpu = &spec->cpus[i];
        uint32_t change = i ? cpu->apic_id ^ cpu[-1].apic_id : UINT32_MAX;
        if (!change)
            settings_refuse(settings, "two CPUs have APIC ID %u", cpu->apic_id);
        spec->socket_count += change >> socket_shift != 0;
        if (change >> node_shift && spec->node_count < RANGE_LIMIT)
            spec->nodes[spec->node_count++] = (struct node_spec){.socket = spec->socket_count - 1, .has_cpus = true};
        cpu->socket = spec->socket_count - 1;
        cpu->node = spec->node_count - 1;
    }
}

static void check_sharing(const struct spec *spec, struct settings *settings)
{
    unsigned l3_count = 0, module_cores = 0;
    for (unsigned i = 0; i < spec->cpu_count; i++) {
        const struct cpu_spec *cpu = &spec->cpus[i];
        uint32_t change = i ? cpu->apic_id ^ cpu[-1].apic_id : UINT32_MAX;
        l3_count += cpu->kind->l3.sets && change >> cpu->kind->l3.id_shift;
        if (change >> cpu->kind->l2.id_shift)
            module_cores = 0;
        module_cores += change >> leaves_thread_shift(cpu->kind->leaves) != 0;
        if (l3_count > L3_LIMIT || module_cores > MODULE_CORE_LIMIT)
            settings_refuse(settings, "the model takes at most %d L3 caches, and %d cores on one L2", L3_LIMIT,
                            MODULE_CORE_LIMIT);
    }
}

void cpus_read(struct spec *spec, struct settings *settings)
{
    g_auto(GStrv) names = settings_words(settings_required(settings, "machine", "kinds"));
    for (char **name = names; *name; name++)
        add_kind(spec, settings, *name);
    qsort(spec->cpus, spec->cpu_count, sizeof spec->cpus[0], by_apic_id);
    if (!spec->cpu_count || spec->cpus[0].apic_id != 0)
        settings_refuse(settings, "QEMU needs a CPU with APIC ID 0");
    if (settings->error)
        return;
    resize(spec, settings, MAX(settings_number(settings, "run", "cpus", spec->cpu_count), 1));
    assign_nodes(spec, settings);
    check_sharing(spec, settings);

    uint32_t offset = 0;
    if (spec->x2apic)
        offset = MAX(X2APIC_ID_OFFSET, 1U << leaves_socket_shift(spec->cpus[0].kind->leaves));
    spec->x2apic |= spec->cpus[spec->cpu_count - 1].apic_id >= CPU_LIMIT;
    for (unsigned i = 0; i < spec->cpu_count; i++) {
        spec->cpus[i].slot = spec->x2apic ? i : spec->cpus[i].apic_id;
        spec->cpus[i].apic_id += offset;
    }
}
