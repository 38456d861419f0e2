/* Plain access patterns, as any program might have them: the prefetchers are on and the pages are Linux's. */
#pragma once

#include "machine/cpu.h"

/* Samples on one CPU each pattern whose name matches the extended glob `only`, or all if that is NULL. */
void patterns_sample(const char *pmu, int cpu, const struct cpu *identity, const char *only);
