/* Fits a scenario to a machine: which CPUs, which memory and how many lines, or why it cannot run there. */
#pragma once

#include "machine/machine.h"
#include "scenarios/scenario.h"

enum { NO_CPU = UINT32_MAX };

/* What the user knows better than CPUID; all zero for nothing. */
struct plan_overrides {
    bool has_peer;
    uint32_t peer;
    uint64_t l0_size, l1_size;
};

struct plan {
    char name[40]; /* the scenario's, such as "load.region.1" */
    char skip[96]; /* empty if it can run; otherwise what the machine lacks */
};

/* Visits every scenario in running order, planned for sampling on that CPU, which is supported. */
typedef void plan_visitor(void *context, const struct plan *plan);
void plan_each(const struct machine *machine, uint32_t cpu, const struct plan_overrides *overrides,
               plan_visitor *visit, void *context);
