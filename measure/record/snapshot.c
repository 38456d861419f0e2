/*
 * The counter group. Beside the sampled stores, counters count the loop's branches, instructions and cycles, each from
 * a start of its own so that a value in the wrong place shows. Two more count but are not to be captured. The bitmaps
 * must list exactly the captured ones, the branches must fit the period, and the instructions must fit the branches.
 */
#include "measure/record/inspection.h"
#include "measure/record/tests.h"
#include "pmu/registers.h"

enum { FIXED_INSTRUCTIONS = FIRST_FIXED_COUNTER, FIXED_CYCLES, FIXED_REFERENCE_CYCLES, FIXED_SLOTS };

/* Every core with this group has eight general counters, and any can count the architectural events. */
enum { BRANCH_COUNTER = 4, UNCAPTURED_COUNTER, INSTRUCTION_COUNTER };
enum { EVENT_INSTRUCTIONS = 0xc0, EVENT_BRANCHES = 0xc4 };

#define ARCHITECTURAL_METRICS BIT(6) /* of CPUID.23H.4:EBX */

/* The four top-level metrics are rounded shares of this. */
enum { METRICS_WHOLE = 0xff, METRICS_ROUNDING = 8 };

static uint64_t start_of(unsigned counter)
{
    return (counter + UINT64_C(1)) << 40;
}

static bool has_metrics(const struct pmu_features *pmu)
{
    return (pmu->capabilities & CAPABILITY_METRICS) && (pmu->fixed_counters & BIT(FIXED_SLOTS - FIRST_FIXED_COUNTER)) &&
           (pmu->record_format != RECORD_FORMAT_ARCHITECTURAL || (pmu->architectural_groups & ARCHITECTURAL_METRICS));
}

static void add_general(struct trial *trial, unsigned counter, uint64_t select)
{
    pmu_add_general(trial->pmu, &(struct event){.select = select, .counters = (uint16_t)BIT(counter)},
                    start_of(counter));
}

static void start_companions(struct trial *trial)
{
    add_general(trial, BRANCH_COUNTER, EVENT_BRANCHES);
    add_general(trial, UNCAPTURED_COUNTER, EVENT_BRANCHES);
    add_general(trial, INSTRUCTION_COUNTER, EVENT_INSTRUCTIONS);
    for (unsigned counter = FIXED_INSTRUCTIONS; counter <= FIXED_REFERENCE_CYCLES; counter++)
        pmu_add_fixed(trial->pmu, counter, start_of(counter));
    /* The metrics are shares of the slots, so both start from zero. */
    if (trial->sampling.captured & BIT(METRICS_COUNTER)) {
        pmu_add_fixed(trial->pmu, FIXED_SLOTS, 0);
        pmu_add_fixed(trial->pmu, METRICS_COUNTER, 0);
    }
}

/*
 * No source says how exact a snapshot is, nor that writing a record counts as no branch or instruction. So each count
 * may be a turn away from another, and drift by one more with each record.
 */
static void inspect_counts(struct inspection *inspection, const struct counter_snapshot *snapshot)
{
    const struct marked_loop *loop = inspection->trial->loop;
    uint64_t period = inspection->trial->sampling.period, before = start_of(BRANCH_COUNTER) + inspection->previous;
    uint64_t branches = snapshot_value(snapshot, BRANCH_COUNTER);
    inspection->previous = branches - start_of(BRANCH_COUNTER);
    if (!expect_within(inspection, "branches", branches, before + (period - PERIOD_SKID) * BRANCHES_PER_TURN,
                       before + (period + 1 + PERIOD_SKID) * BRANCHES_PER_TURN))
        return;

    uint64_t turns = inspection->previous / BRANCHES_PER_TURN;
    uint64_t slack = (1 + turns / period) * loop->instructions_per_turn;
    uint64_t instructions = turns * loop->instructions_per_turn + loop->instructions_to_access;
    uint64_t general = start_of(INSTRUCTION_COUNTER) + instructions,
             fixed = start_of(FIXED_INSTRUCTIONS) + instructions;
    expect_within(inspection, "instructions", snapshot_value(snapshot, INSTRUCTION_COUNTER), general - slack,
                  general + slack);
    expect_within(inspection, "fixed counter 0", snapshot_value(snapshot, FIXED_INSTRUCTIONS), fixed - slack,
                  fixed + slack);

    /* A turn takes at least a cycle, and no core runs at sixteen times the TSC's rate. */
    uint64_t lap_ticks = inspection->trial->lap_ended - inspection->trial->lap_began;
    expect_within(inspection, "fixed counter 1", snapshot_value(snapshot, FIXED_CYCLES), start_of(FIXED_CYCLES) + turns,
                  start_of(FIXED_CYCLES) + 16 * lap_ticks);
}

static void inspect_metrics(struct inspection *inspection, const struct counter_snapshot *snapshot)
{
    uint64_t sum = 0;
    for (unsigned low = 0; low < 32; low += 8)
        sum += bits(snapshot->metrics, low + 7, low);
    expect_within(inspection, "sum of metrics", sum, METRICS_WHOLE - METRICS_ROUNDING,
                  METRICS_WHOLE + METRICS_ROUNDING);
    expect_within(inspection, "slots", snapshot->slots, inspection->trial->sampling.period, start_of(0) - 1);
}

static void inspect_snapshot(struct inspection *inspection, const struct sample *sample)
{
    const struct trial *trial = inspection->trial;
    const struct counter_snapshot *snapshot = &sample->counters;
    uint64_t listed = snapshot_counters(snapshot) | (snapshot->has_metrics ? BIT(METRICS_COUNTER) : 0);
    if (!expect_present(inspection, "counter group", sample->has_counters) ||
        !expect_equal(inspection, "counter bitmap", listed,
                      trial->sampling.captured | BIT(pmu_sample_counter(trial->pmu))))
        return;
    inspect_counts(inspection, snapshot);
    if (snapshot->has_metrics)
        inspect_metrics(inspection, snapshot);
}

void test_counters(struct trial *trial)
{
    bool metrics = has_metrics(&trial->cpu->pmu);
    trial_choose_cheapest(trial);
    trial->sampling.captured = BIT(BRANCH_COUNTER) | BIT(INSTRUCTION_COUNTER) | BIT(FIXED_INSTRUCTIONS) |
                               BIT(FIXED_CYCLES) | (metrics ? BIT(FIXED_SLOTS) | BIT(METRICS_COUNTER) : 0);
    text_add(&trial->details, " metrics=%s", metrics ? "yes" : "no");
    inspect_records(trial, &(struct field_test){start_companions, inspect_snapshot});
}
