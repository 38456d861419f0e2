/*
 * One scenario under way on its sampling CPU. Work goes in rounds: take the steps, then run the loop over the lines
 * once. Witnesses and samples come from rounds of their own, since load latency tolerates no other event beside it.
 */
#pragma once

#include "measure/loops.h"
#include "measure/measure.h"
#include "measure/placement.h"

enum role { ROLE_MAIN, ROLE_CONTROL };

struct stage {
    const struct plan *plan;
    const struct cpu *cpu;
    struct pmu *pmu;
    struct result *result;
    const struct supply *supply;
    struct pool *references;
    struct placement placement;
    uint64_t random;
    uint64_t deadline;
    uint64_t smi_count;
    uint32_t unsettled_rounds; /* still to be thrown away */
    uint32_t rounds_lost;      /* in a row */
    bool lengthened[2];        /* by role: each load straddles two lines */
};

struct round {
    bool usable; /* not a warm-up, and no SMI came */
    uint32_t accesses;
    uint64_t ticks;
};

/* Moves to other lines, in no cache. */
void stage_take_lines(struct stage *stage, const struct supply *supply, struct effort effort);

const struct measured_loop *stage_loop(const struct stage *stage, enum role role);

/* Counters in `enable` count during the loop alone. */
struct round stage_round(struct stage *stage, enum role role, uint64_t enable);

/* The plain loop over other lines, hot or flushed: the references that timing is held against. */
struct round stage_reference_round(struct stage *stage, bool flushed);

/* Ends the measurement. Only the first cause is kept. */
PRINTF_LIKE(3) void stage_give_up(struct stage *stage, enum trouble trouble, const char *format, ...);
void stage_note_silence(struct stage *stage, uint32_t cpu);
bool stage_troubled(const struct stage *stage);
