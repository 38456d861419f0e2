/* Fits a scenario to a machine: which CPUs, which memory and how many lines, or why it cannot run there. */
#pragma once

#include "machine/machine.h"
#include "scenarios/scenario.h"

#define NO_CPU UINT32_MAX

/* Scenarios use one line of each pair, for the adjacent-line prefetcher fetches the other. */
enum { LINE = 64, LINE_PAIR = 2 * LINE };

/* What the user knows better than CPUID; all zero for nothing. */
struct plan_overrides {
    bool has_peer;
    uint32_t peer;
    uint64_t l0_size, l1_size;
};

/*
 * Lines lie one stride apart. If address bits 11:6 index a cache as they are, whatever it does with the higher ones,
 * then with a stride of up to 4 KiB, lines spread over N bytes fill their sets as N contiguous bytes would fill all
 * sets. That makes an eviction cheap. Intel does not promise it, so measure/ can fall back on evicting every set.
 */
struct layout {
    uint32_t count; /* a power of two */
    uint32_t stride;
    bool hot; /* the lines stay in the nearest cache, so a round may go over them many times */
    /* Of the core that evicts, in bytes. */
    uint64_t l0_size, l1_size, l2_size;
};

enum { MAX_HOMES = 2 };

struct plan {
    char name[40]; /* the scenario's, such as "load.region.1" */
    char skip[96]; /* empty if it can run; otherwise what the machine lacks */
    const struct scenario *scenario;
    uint32_t cpus[ACTOR_COUNT]; /* NO_CPU for an actor that takes no step */
    /* The memory to use, then NULL or another to try. All NULL for a device, or with only a CPUID dump. */
    const struct memory_range *homes[MAX_HOMES];
    const struct memory_range *nearby; /* where timing finds its references; NULL for anywhere */
    struct layout layout;
    bool rotates; /* each round takes new lines */
    struct expectation expectation;
    struct source alternative; /* no places if there is none on this machine */
    uint32_t places;           /* all that this CPU has */
    enum basis basis;
};

/* Visits every scenario in running order, planned for sampling on that CPU, which is supported. */
typedef void plan_visitor(void *context, const struct plan *plan);
void plan_each(const struct machine *machine, uint32_t cpu, const struct plan_overrides *overrides, plan_visitor *visit,
               void *context);
