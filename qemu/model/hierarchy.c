// Builds the caches from the sharing that CPUID reports.
#include "qemu/model/hierarchy.h"

#include "qemu/model/uncore.h"

static struct geometry real_geometry(struct geometry listed)
{
    if (injected(FAULT_SMALL_CACHES))
        listed.ways = (listed.ways + 3) / 4;
    return listed;
}

// The core of an earlier CPU whose APIC ID agrees above that bit, and which has an L3 if this one has.
static struct core *neighbour(struct core **cores, unsigned index, unsigned shift)
{
    const struct cpu_spec *cpu = &spec->cpus[index];
    for (unsigned other = index; other-- && !((spec->cpus[other].apic_id ^ cpu->apic_id) >> shift);)
        if (!spec->cpus[other].kind->l3.sets == !cpu->kind->l3.sets)
            return cores[other];
    return NULL;
}

static struct module *new_module(struct core **cores, unsigned index)
{
    const struct cpu_spec *cpu = &spec->cpus[index];
    const struct core *near = cpu->kind->l3.sets ? neighbour(cores, index, cpu->kind->l3.id_shift) : NULL;
    struct module *module = uncore_add_module();
    cache_init(&module->l2, real_geometry(cpu->kind->l2));
    module->kind = cpu->kind;
    module->node = cpu->node;
    module->agent = near ? near->module->agent : uncore_add_agent(real_geometry(cpu->kind->l3), cpu->socket);
    return module;
}

static struct core *new_core(struct core **cores, unsigned index)
{
    const struct kind *kind = spec->cpus[index].kind;
    struct core *core = g_new0(struct core, 1);
    core->nearest_place = kind->l0.sets ? PLACE_L0 : PLACE_L1;
    cache_init(&core->nearest, real_geometry(kind->l0.sets ? kind->l0 : kind->l1));
    if (kind->l0.sets)
        cache_init(&core->behind, real_geometry(kind->l1));
    core->latencies = kind->latencies;
    const struct core *near = neighbour(cores, index, kind->l2.id_shift);
    core->module = near ? near->module : new_module(cores, index);
    core->module_bit = (uint8_t)(1 << core->module->core_count);
    core->module->cores[core->module->core_count++] = core;
    prefetchers_init(&core->prefetchers, kind, injected(FAULT_PREFETCHERS_STAY_ON));
    return core;
}

void hierarchy_init(struct core **cores)
{
    uncore_init();
    for (unsigned index = 0; index < spec->cpu_count; index++) {
        struct core *sibling = neighbour(cores, index, leaves_thread_shift(spec->cpus[index].kind->leaves));
        cores[index] = sibling ? sibling : new_core(cores, index);
    }
}
