#include "scenarios/plan.h"

#include "lib/bits.h"
#include "scenarios/layout.h"
#include "scenarios/record_needs.h"
#include "scenarios/topology.h"

#include <inttypes.h>

struct planner {
    const struct machine *machine;
    uint32_t cpu;
    const struct cpu *sampler;
    const struct plan_overrides *overrides;
    uint32_t places;
    plan_visitor *visit;
    void *context;
};

enum { REGIONS_IN_A_WORD = 8 };

static uint32_t places_of(const struct machine *machine, const struct cpu *cpu, const struct plan_overrides *overrides)
{
    uint32_t absent = PLACE_OTHER_IO;
    if (!cpu->l0.size && !overrides->l0_size)
        absent |= PLACE_L0;
    if (!cpu->l3.size)
        absent |= PLACE_L3 | PLACE_PEER;
    if (!cpu->has_edram)
        absent |= PLACE_L4;
    if (!cpu->has_memory_side_cache)
        absent |= PLACE_MSC;
    if (machine->sockets == 1)
        absent |= PLACE_REMOTE_L3 | PLACE_REMOTE_PEER | PLACE_REMOTE_DRAM | PLACE_REMOTE_PMEM;
    return PLACE_ANY & ~absent;
}

static const char *lacks_place(uint32_t place)
{
    switch (place) {
    case PLACE_L0:
        return "this core has no L0 cache";
    case PLACE_L3:
    case PLACE_PEER:
        return "this core has no L3";
    case PLACE_L4:
        return "no eDRAM";
    case PLACE_MSC:
        return "no memory-side cache";
    default:
        return "one socket";
    }
}

static bool acts(const struct scenario *scenario, enum actor actor)
{
    for (size_t i = 0; i < MAX_STEPS; i++)
        if (scenario->steps[i].action != NO_ACTION && scenario->steps[i].actor == actor)
            return true;
    return false;
}

static const char *choose_cpus(const struct planner *planner, struct plan *plan)
{
    static const char *const lacks[] = {
        [RELATION_MODULE] = "no other core shares this L2",
        [RELATION_PEER] = "no other L2 under this L3",
        [RELATION_OTHER_CA] = "no other caching agent in this socket",
        [RELATION_REMOTE] = "one socket",
    };
    const struct plan_overrides *overrides = planner->overrides;
    enum relation relation = plan->scenario->relation;
    if (relation == RELATION_NONE)
        return NULL;

    plan->cpus[A] = relation == RELATION_PEER && overrides->has_peer && overrides->peer != planner->cpu
                        ? overrides->peer
                        : find_related_cpu(planner->machine, planner->cpu, relation, NO_CPU);
    if (plan->cpus[A] == NO_CPU)
        return lacks[relation];
    if (!acts(plan->scenario, C))
        return NULL;
    plan->cpus[C] = find_related_cpu(planner->machine, planner->cpu, relation, plan->cpus[A]);
    return plan->cpus[C] == NO_CPU ? "too few L2 caches there for two holders" : NULL;
}

/* Where firmware does not say whose memory is whose, it may be interleaved across the sockets. */
static const char *choose_local_home(const struct planner *planner, struct plan *plan)
{
    const struct machine *machine = planner->machine;
    plan->homes[0] = plan->nearby;
    if (plan->homes[0]) {
        /* An L3 slice may follow the address instead of the core. */
        const struct memory_range *beside_holder =
            plan->scenario->relation == RELATION_OTHER_CA
                ? find_memory(machine, plan->cpus[A], MEMORY_FREE, LOCALITY_LOCAL)
                : NULL;
        plan->homes[1] = beside_holder == plan->homes[0] ? NULL : beside_holder;
        return NULL;
    }
    if (plan->scenario->relation == RELATION_REMOTE)
        return "the SRAT shows no memory in this socket";

    struct source *outcome = &plan->expectation.outcomes[0];
    plan->homes[0] = find_memory(machine, planner->cpu, MEMORY_FREE, LOCALITY_UNKNOWN);
    if (!plan->homes[0] && (outcome->places & PLACE_DRAM))
        return "the SRAT shows no memory in this socket";
    if (!plan->homes[0])
        plan->homes[0] = find_memory(machine, planner->cpu, MEMORY_FREE, LOCALITY_REMOTE);
    if (outcome->places & PLACE_DRAM)
        outcome->places |= PLACE_REMOTE_DRAM;
    if (plan->alternative.places & PLACE_DRAM)
        plan->alternative.places |= PLACE_REMOTE_DRAM;
    return plan->homes[0] ? NULL : "no free stretch of 16 MiB in the memory map";
}

static const char *choose_home(const struct planner *planner, struct plan *plan)
{
    const struct machine *machine = planner->machine;
    enum home home = plan->scenario->home;
    bool persistent = home == HOME_LOCAL_PMEM || home == HOME_REMOTE_PMEM;
    if (!machine->platform)
        return persistent || home == HOME_EACH_REGION ? "depends on ACPI tables, which a CPUID dump lacks" : NULL;

    plan->nearby = find_memory(machine, planner->cpu, MEMORY_FREE, LOCALITY_LOCAL);
    switch (home) {
    case HOME_DEVICE:
        return machine->platform->safe_register ? NULL : "ACPI names no device register that is safe to read";
    case HOME_EACH_REGION:
        return plan->homes[0] ? NULL : "no MRRM region, and no node without CPUs";
    case HOME_REMOTE:
        plan->homes[0] = find_memory(machine, planner->cpu, MEMORY_FREE, LOCALITY_REMOTE);
        return plan->homes[0] ? NULL : "the SRAT shows no memory in another socket";
    case HOME_LOCAL_PMEM:
        plan->homes[0] = find_memory(machine, planner->cpu, MEMORY_PERSISTENT, LOCALITY_LOCAL);
        return plan->homes[0] ? NULL : "no persistent memory in this socket";
    case HOME_REMOTE_PMEM:
        plan->homes[0] = find_memory(machine, planner->cpu, MEMORY_PERSISTENT, LOCALITY_REMOTE);
        return plan->homes[0] ? NULL : "no persistent memory in another socket";
    default:
        return choose_local_home(planner, plan);
    }
}

static const char *check_reporting(const struct planner *planner, struct plan *plan)
{
    const struct scenario *scenario = plan->scenario;
    const struct variant *variant = planner->sampler->variant;
    struct source point = plan->expectation.outcomes[0];
    if (scenario->raised_flag & ~variant_flags(variant, scenario->operation))
        return "this core's word has no such flag";
    if (!variant_reports(variant, scenario->operation, point, &plan->basis) ||
        (scenario->needs_own_code && !variant_has_own_code(variant, scenario->operation, point.places)))
        return "this core has no code for that place";
    /* That the word's region number is the MRRM's is unconfirmed. */
    if (point.regions != REGION_ANY)
        plan->basis = BASIS_INFERRED;
    return NULL;
}

static const char *fit_to_machine(const struct planner *planner, struct plan *plan)
{
    const struct scenario *scenario = plan->scenario;
    if (scenario->check != CHECK_NONE)
        return record_check_lacks(scenario->check, planner->sampler);
    if (!planner->sampler->core->sampled[scenario->operation].select)
        return "this core cannot sample stores";
    if (!plan->expectation.outcomes[0].places)
        return lacks_place(scenario->outcomes[0].places);

    const char *lacks = choose_cpus(planner, plan);
    if (!lacks)
        lacks = choose_home(planner, plan);
    if (!lacks)
        lacks = check_reporting(planner, plan);
    uint32_t holder = plan->cpus[A] == NO_CPU ? planner->cpu : plan->cpus[A];
    plan->layout = layout_for(scenario, &planner->machine->cpus[holder], planner->overrides);
    plan->rotates = plan->alternative.places & (PLACE_L4 | PLACE_MSC);
    return lacks;
}

static struct plan draft(const struct planner *planner, const struct scenario *scenario)
{
    struct plan plan = {
        .scenario = scenario,
        .cpus = {[B] = planner->cpu, [A] = NO_CPU, [C] = NO_CPU},
        .expectation = {.operation = scenario->operation, .raised_flag = scenario->raised_flag},
        .alternative = scenario->alternative,
        .places = planner->places,
    };
    TEXT_SET(plan.name, "%s", scenario->name);
    plan.alternative.places &= planner->places;
    for (size_t i = 0; i < MAX_DECLARED_OUTCOMES && scenario->outcomes[i].places; i++) {
        plan.expectation.outcomes[i] = scenario->outcomes[i];
        plan.expectation.outcomes[i].places &= planner->places;
        plan.expectation.outcome_count++;
    }
    /* Any recent store can block a load through 4 KiB aliasing, so the block flags are never false. */
    bool warm_large_pages = scenario->home != HOME_SMALL_PAGES && scenario->home != HOME_DEVICE;
    plan.expectation.false_flags = (FLAG_LOCKED | (warm_large_pages ? FLAG_STLB_MISS : 0)) & ~scenario->raised_flag;
    return plan;
}

static void finish(const struct planner *planner, struct plan *plan)
{
    const char *lacks = fit_to_machine(planner, plan);
    if (lacks)
        TEXT_SET(plan->skip, "%s", lacks);
    planner->visit(planner->context, plan);
}

static uint8_t region_mask(int region)
{
    return (uint8_t)(region >= 0 && region < REGIONS_IN_A_WORD ? BIT(region) : REGION_ANY);
}

/* The region that the sampling CPU sees the range as, or without an MRRM its node if that has no CPUs; otherwise -1. */
static int64_t region_number(const struct planner *planner, const struct memory_range *range)
{
    if (range->use == MEMORY_PERSISTENT || !range_is_roomy(range))
        return -1;
    if (range->local_region == REGION_UNKNOWN)
        return range->node == NODE_UNKNOWN || node_has_cpus(planner->machine, range->node) ? -1 : range->node;
    bool remote = locality_of(planner->machine, planner->cpu, range) == LOCALITY_REMOTE;
    int region = remote ? range->remote_region : range->local_region;
    return region_mask(region) == REGION_ANY ? -1 : region;
}

static void plan_region(const struct planner *planner, const struct scenario *scenario, int64_t number,
                        const struct memory_range *range)
{
    struct plan plan = draft(planner, scenario);
    TEXT_SET(plan.name, "%s.%" PRId64, scenario->name, number);
    plan.homes[0] = range;
    if (range) {
        /* Memory with no CPU beside it may be reported as far memory, which is the code of persistent memory. */
        bool far = !node_has_cpus(planner->machine, range->node);
        enum locality locality = locality_of(planner->machine, planner->cpu, range);
        struct expectation *expectation = &plan.expectation;
        expectation->outcome_count = 0;
        if (locality != LOCALITY_REMOTE)
            expectation->outcomes[expectation->outcome_count++] =
                (struct source){PLACE_DRAM | (far ? PLACE_PMEM : 0), SNOOP_NOT_DIRTY, region_mask(range->local_region)};
        /* Some parts count a CXL device of the same socket as remote (unconfirmed). */
        if (locality != LOCALITY_LOCAL || (far && range->local_region == REGION_UNKNOWN))
            expectation->outcomes[expectation->outcome_count++] = (struct source){
                PLACE_REMOTE_DRAM | (far ? PLACE_REMOTE_PMEM : 0), SNOOP_NOT_DIRTY, region_mask(range->remote_region)};
    }
    finish(planner, &plan);
}

static void plan_regions(const struct planner *planner, const struct scenario *scenario)
{
    const struct platform *platform = planner->machine->platform;
    for (int64_t last = -1;;) {
        const struct memory_range *next = NULL;
        int64_t next_number = INT64_MAX;
        for (uint32_t i = 0; platform && i < platform->memory_count; i++) {
            const struct memory_range *range = &platform->memory[i];
            int64_t number = region_number(planner, range);
            if (number > last &&
                (!next || number < next_number || (number == next_number && range->size > next->size))) {
                next = range;
                next_number = number;
            }
        }
        if (next || last < 0)
            plan_region(planner, scenario, next ? next_number : 0, next);
        if (!next)
            return;
        last = next_number;
    }
}

void plan_each(const struct machine *machine, uint32_t cpu, const struct plan_overrides *overrides, plan_visitor *visit,
               void *context)
{
    static const struct scenario *const lists[] = {own_cache_scenarios, other_core_scenarios, memory_scenarios,
                                                   flag_scenarios,      store_scenarios,      record_scenarios};
    const struct cpu *sampler = &machine->cpus[cpu];
    const struct planner planner = {
        machine, cpu, sampler, overrides, places_of(machine, sampler, overrides), visit, context,
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const struct scenario *scenario = lists[i]; scenario->name; scenario++) {
            if (scenario->home == HOME_EACH_REGION) {
                plan_regions(&planner, scenario);
            } else {
                struct plan plan = draft(&planner, scenario);
                finish(&planner, &plan);
            }
        }
    }
}
