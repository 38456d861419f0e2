#include "scenarios/topology.h"

#include "lib/bits.h"

static enum relation relation_between(const struct cpu *a, const struct cpu *b)
{
    if (a->socket != b->socket)
        return RELATION_REMOTE;
    if (a->core_id == b->core_id)
        return RELATION_NONE;
    if (a->l2.id == b->l2.id)
        return RELATION_MODULE;
    if (!a->l3.size || !b->l3.size)
        return RELATION_NONE;
    return a->l3.id == b->l3.id ? RELATION_PEER : RELATION_OTHER_CA;
}

uint32_t find_related_cpu(const struct machine *machine, uint32_t cpu, enum relation relation, uint32_t apart_from)
{
    const struct cpu *self = &machine->cpus[cpu];
    uint32_t best = NO_CPU;
    int best_likeness = -1;
    for (uint32_t i = 0; i < machine->cpu_count; i++) {
        const struct cpu *other = &machine->cpus[i];
        if ((other->online && !other->core) || relation_between(self, other) != relation ||
            (apart_from != NO_CPU && other->l2.id == machine->cpus[apart_from].l2.id))
            continue;
        int likeness = 4 * other->online + 2 * (other->node == self->node) + (other->core == self->core);
        if (likeness > best_likeness) {
            best = i;
            best_likeness = likeness;
        }
    }
    return best;
}

static const struct cpu *cpu_of_node(const struct machine *machine, int64_t node)
{
    for (uint32_t i = 0; i < machine->cpu_count && node != NODE_UNKNOWN; i++)
        if (machine->cpus[i].node == node)
            return &machine->cpus[i];
    return NULL;
}

bool node_has_cpus(const struct machine *machine, int64_t node)
{
    for (uint32_t i = 0; i < machine->platform->cpu_count; i++)
        if (machine->platform->cpus[i].node == node)
            return true;
    return false;
}

/* A node without CPUs belongs to the socket that the SLIT puts nearest to it. */
static enum locality locality_by_distance(const struct machine *machine, uint32_t socket, int64_t node)
{
    uint64_t nearest_local = UINT64_MAX, nearest_remote = UINT64_MAX;
    for (uint32_t i = 0; i < machine->cpu_count; i++) {
        unsigned distance = platform_distance(machine->platform, machine->cpus[i].node, node);
        uint64_t *nearest = machine->cpus[i].socket == socket ? &nearest_local : &nearest_remote;
        if (distance)
            *nearest = smaller(*nearest, distance);
    }
    if (nearest_local == nearest_remote)
        return LOCALITY_UNKNOWN;
    return nearest_local < nearest_remote ? LOCALITY_LOCAL : LOCALITY_REMOTE;
}

/* Firmware that interleaves memory across sockets lists them all as one node. */
static bool node_spans_sockets(const struct machine *machine, const struct cpu *member)
{
    for (uint32_t i = 0; i < machine->cpu_count; i++)
        if (machine->cpus[i].node == member->node && machine->cpus[i].socket != member->socket)
            return true;
    return false;
}

enum locality locality_of(const struct machine *machine, uint32_t cpu, const struct memory_range *range)
{
    uint32_t socket = machine->cpus[cpu].socket;
    const struct cpu *member = cpu_of_node(machine, range->node);
    if (member && node_spans_sockets(machine, member))
        return LOCALITY_UNKNOWN;
    if (member)
        return member->socket == socket ? LOCALITY_LOCAL : LOCALITY_REMOTE;
    if (range->node != NODE_UNKNOWN && node_has_cpus(machine, range->node))
        return LOCALITY_UNKNOWN; /* none of them can be addressed */
    return machine->sockets == 1 ? LOCALITY_LOCAL : locality_by_distance(machine, socket, range->node);
}

bool range_is_roomy(const struct memory_range *range)
{
    return range->size >= 16 * MIB;
}

const struct memory_range *find_memory(const struct machine *machine, uint32_t cpu, enum memory_use use,
                                       enum locality locality)
{
    const struct memory_range *best = NULL;
    uint64_t best_rank = 0;
    for (uint32_t i = 0; i < machine->platform->memory_count; i++) {
        const struct memory_range *range = &machine->platform->memory[i];
        if (range->use != use || !range_is_roomy(range))
            continue;
        /* RAM in a node without CPUs may be CXL or HBM, which is not what a DRAM scenario asks for. */
        bool other_sort = use == MEMORY_FREE && range->node != NODE_UNKNOWN && !node_has_cpus(machine, range->node);
        uint64_t rank = range->size | (range->node == machine->cpus[cpu].node ? BIT(63) : 0);
        if (!other_sort && rank > best_rank && locality_of(machine, cpu, range) == locality) {
            best = range;
            best_rank = rank;
        }
    }
    return best;
}
