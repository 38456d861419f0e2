#include "measure/witness.h"

#include "lib/bits.h"
#include "lib/median.h"
#include "scenarios/timing.h"
#include "verdict/sequential.h"

enum {
    PILOT_ACCESSES = 1024,
    /* Keeps the sampling error of a share below 0.55 points, which the sequential test has a margin for. */
    WITNESS_ACCESSES = 8192,
    TIMED_ROUNDS = 5,
    TIMED_CHAIN = 16,
    WELL_PLACED = 85 * PERCENT,
    /* Up to here the rest counts as leakage, so that a word which claims the alternative too often is noticed. */
    JUDGED_ALONE = 75 * PERCENT,
};

/* The first suits most parts. Less eviction suits an L3 barely larger than L2, more a stubborn replacement policy. */
static const struct effort efforts[] = {
    {.eviction_halves = 4, .delay = 12},
    {.eviction_halves = 2 * LARGEST_EVICTION, .delay = 24},
    {.eviction_halves = 3, .delay = 5},
    {.eviction_halves = 4, .delay = 48, .every_set = true},
};

/* The events take turns, so that no two compete for a counter or a response register. */
static struct counted_witness count(struct stage *stage, const struct witness_choice *choice, uint32_t at_least)
{
    uint64_t hits = 0;
    uint32_t accesses = 0;
    for (uint32_t i = 0; i < choice->count; i++) {
        for (accesses = 0; accesses < at_least && !stage_troubled(stage);) {
            uint64_t enable = pmu_count_begin(stage->pmu, &choice->events[i]->event);
            if (!enable)
                return (struct counted_witness){0};
            struct round round = stage_round(stage, ROLE_MAIN, enable);
            uint64_t counted = pmu_count_end(stage->pmu);
            if (round.usable) {
                accesses += round.accesses;
                hits += counted;
            }
        }
    }
    hits = smaller(hits, accesses);
    return (struct counted_witness){accesses, (uint32_t)(choice->complement ? accesses - hits : hits)};
}

void tune_placement(struct stage *stage, const struct supply *supplies, size_t supply_count)
{
    const struct plan *plan = stage->plan;
    enum loop loop = plan->scenario->loop;
    bool effort_matters = scenario_evicts(plan->scenario) || loop == LOOP_RACE_L1 || loop == LOOP_RACE_L2;
    size_t candidates = supply_count * (effort_matters ? COUNT_OF(efforts) : 1), best_supply = 0, best_effort = 0;
    struct witness_choice choice = choose_place_witness(stage->cpu->core, &plan->expectation, plan->places);

    uint32_t best_share = 0;
    for (size_t i = 0; i < candidates && candidates > 1 && choice.count && best_share < WELL_PLACED; i++) {
        stage_take_lines(stage, &supplies[i % supply_count], efforts[i / supply_count]);
        uint32_t share = witnessed_share(count(stage, &choice, PILOT_ACCESSES));
        /* A dearer effort has to earn its place. */
        if (i == 0 || share > best_share + 5 * PERCENT) {
            best_supply = i % supply_count;
            best_effort = i / supply_count;
            best_share = share;
        }
    }
    stage->result->effort = (uint32_t)best_effort;
    stage_take_lines(stage, &supplies[best_supply], efforts[best_effort]);
}

enum timed_lines { TIMED_TARGETS, TIMED_HOT, TIMED_COLD };

static uint32_t median_ticks(struct stage *stage, enum timed_lines lines)
{
    uint32_t ticks[TIMED_ROUNDS];
    size_t timed = 0;
    while (timed < TIMED_ROUNDS && !stage_troubled(stage)) {
        struct round round = lines == TIMED_TARGETS ? stage_round(stage, ROLE_MAIN, 0)
                                                    : stage_reference_round(stage, lines == TIMED_COLD);
        if (round.usable)
            ticks[timed++] = (uint32_t)smaller(round.ticks * TIMED_CHAIN / round.accesses, UINT32_MAX);
    }
    return median(ticks, timed);
}

static void count_placement(struct stage *stage)
{
    struct result *result = stage->result;
    result->events = choose_place_witness(stage->cpu->core, &result->measurement.expectation, stage->plan->places);
    result->measurement.counted = count(stage, &result->events, WITNESS_ACCESSES);
}

void witness_placement(struct stage *stage)
{
    struct measurement *measurement = &stage->result->measurement;
    struct expectation *expectation = &measurement->expectation;
    /* Locked and blocked loads upset both place witnesses, and the flag is what such a scenario is about. */
    if (expectation->raised_flag) {
        stage->result->events = choose_flag_witness(stage->cpu->core, expectation);
        measurement->counted_flag = count(stage, &stage->result->events, PILOT_ACCESSES);
        return;
    }

    count_placement(stage);
    if (stage->plan->alternative.places && witnessed_share(measurement->counted) < JUDGED_ALONE) {
        expectation->outcomes[expectation->outcome_count++] = stage->plan->alternative;
        count_placement(stage);
    }
    uint32_t ticks = median_ticks(stage, TIMED_TARGETS);
    uint32_t hot = median_ticks(stage, TIMED_HOT);
    measurement->timed = timed_witness_for(expectation, ticks, hot, median_ticks(stage, TIMED_COLD));
    /* The references may have displaced the targets. */
    stage->unsettled_rounds++;
}
