/* Samples this process on one CPU through perf_event_open(2), with the events that Linux names in sysfs. */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>

struct sampler {
    int leader, event; /* the same, unless Linux wants its auxiliary event */
    struct perf_event_attr attributes;
    struct perf_event_mmap_page *ring;
};

struct request {
    const char *pmu; /* "cpu", or on a hybrid part "cpu_core" and the like */
    int cpu;
    bool stores;
    bool eventing_ip;
    bool registers;
    bool adaptive_groups; /* XMM and LBR */
};

/* False if Linux has no such event on this PMU. */
bool sampler_start(struct sampler *sampler, const struct request *request);

/* Prints the samples that have come, a line each, and returns their number. */
unsigned sampler_print(struct sampler *sampler);

void sampler_close(struct sampler *sampler);

/* So many accesses should give a sample. */
unsigned long sampler_accesses_per_sample(const struct sampler *sampler);
