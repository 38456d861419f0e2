/* Chooses the counting events that can show a placement, from the core's table. */
#pragma once

#include "machine/core.h"
#include "verdict/measurement.h"

enum { MAX_WITNESS_EVENTS = 4 };

struct witness_choice {
    const struct witness_event *events[MAX_WITNESS_EVENTS]; /* their counts add up */
    uint32_t count;                                         /* 0: the core has none that would do */
    bool complement;                                        /* they count the accesses from everywhere else */
};

/* `places` are those that the sampling CPU has. */
struct witness_choice choose_place_witness(const struct core *core, const struct expectation *expectation,
                                           uint32_t places);
struct witness_choice choose_flag_witness(const struct core *core, const struct expectation *expectation);
