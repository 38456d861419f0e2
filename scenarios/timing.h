/* How long an access to each place may take, on a scale that the machine itself sets. */
#pragma once

#include "verdict/measurement.h"

/* `hot` and `cold` are the same loop's ticks on lines in the nearest cache, and on flushed lines in nearby memory. */
struct timed_witness timed_witness_for(const struct expectation *expectation, uint32_t ticks, uint32_t hot,
                                       uint32_t cold);
