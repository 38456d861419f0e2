/* Sizes a scenario's lines from the caches that the machine reports. */
#pragma once

#include "scenarios/plan.h"

/* `holder` is the CPU whose caches the lines are put in. */
struct layout layout_for(const struct scenario *scenario, const struct cpu *holder,
                         const struct plan_overrides *overrides);
