/* Finds CPUs and memory by how they stand to the sampling CPU: by cache, package and node IDs, never by number. */
#pragma once

#include "scenarios/plan.h"

/*
 * The best CPU in that relation to `cpu` that shares no L2 with `apart_from` (or NO_CPU); NO_CPU if there is none.
 * One that does not answer is the last choice.
 */
uint32_t find_related_cpu(const struct machine *machine, uint32_t cpu, enum relation relation, uint32_t apart_from);

enum locality { LOCALITY_UNKNOWN, LOCALITY_LOCAL, LOCALITY_REMOTE };

/* Whether the memory is in that CPU's socket. */
enum locality locality_of(const struct machine *machine, uint32_t cpu, const struct memory_range *range);

bool node_has_cpus(const struct machine *machine, int64_t node);

/* Whether a scenario's lines and their evictors have room there. */
bool range_is_roomy(const struct memory_range *range);

/* The largest range of that use and locality, on the CPU's own node if it has one; NULL if there is none. */
const struct memory_range *find_memory(const struct machine *machine, uint32_t cpu, enum memory_use use,
                                       enum locality locality);
