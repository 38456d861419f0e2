/* Carries out one planned test on its sampling CPU, and prints nothing. */
#pragma once

#include "pmu/pmu.h"
#include "scenarios/plan.h"
#include "scenarios/witnesses.h"
#include "verdict/verdict.h"

enum { MOST_KEPT_RECORDS = 64 };

struct result {
    enum verdict verdict;
    char reason[160];

    /* Of a scenario. A record.* test has only `details`. */
    struct measurement measurement;
    struct witness_choice events;
    int64_t node;
    uint32_t period, effort, smi_repeats;
    bool lengthened, prefetchers_off;
    bool confirmed; /* it failed on fresh lines too; these are their figures */

    char details[256];
    char pmu_notes[256];
    char registers[512];
    enum operation record_operation;
    uint32_t record_count;
    size_t record_ends[MOST_KEPT_RECORDS];
    uint8_t record_bytes[MOST_KEPT_RECORDS * 256];
};

/* Call it on the boot CPU. It returns within a minute, unless the boot CPU itself stops. */
void measure(const struct machine *machine, const struct plan *plan, uint64_t seed, struct result *result);

/* Keeps the first records, as far as they have room. */
void result_keep_record(struct result *result, const uint8_t *bytes, size_t size);

/* Opens and closes that CPU's PMU. Returns NULL or why it cannot be used, and what it found there in `notes`. */
const char *measure_probe(const struct machine *machine, uint32_t cpu, const char **notes);
