/* Shows where the lines are by two means that never read the data-source word: counting events and timed chains. */
#pragma once

#include "measure/stage.h"

/* Tries the homes and efforts that bear on the scenario until counting events confirm one, and keeps the best. */
void tune_placement(struct stage *stage, const struct supply *supplies, size_t supply_count);

/* Settles the expectation and fills in both witnesses, from rounds of their own. */
void witness_placement(struct stage *stage);
