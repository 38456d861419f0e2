/*
 * The performance-monitoring unit of one logical CPU, with either sort of PEBS behind one interface.
 * Every call but pmu_create() runs on that CPU. Nothing here starts a counter: the measured loops write
 * `enable` to IA32_PERF_GLOBAL_CTRL themselves, and 0 when they are done, so that only their accesses count.
 */
#pragma once

#include "decoder/record.h"
#include "lib/text.h"
#include "machine/cpu.h"

struct pmu;

/* Takes the buffers from the memory map; NULL if there is no room. Runs on the boot CPU, once for each CPU. */
struct pmu *pmu_create(const struct cpu *cpu);

/*
 * Saves and stops what firmware left running, applies the errata and proves that a counter can be written.
 * Appends `key=value` notes on what it found; returns NULL or why the PMU cannot be used.
 */
const char *pmu_open(struct pmu *pmu, struct text *notes);
void pmu_close(struct pmu *pmu);

/* The shortest period that is allowed and prime. */
uint32_t pmu_shortest_period(const struct pmu *pmu, enum operation operation);

struct sampling {
    enum operation operation;
    uint32_t period;
    uint16_t latency_threshold;
};

/* Returns `enable`; 0 if a register refused its value. */
uint64_t pmu_sample_begin(struct pmu *pmu, const struct sampling *sampling);

/* Hands over every record written so far and empties the buffer. Sampling goes on afterwards. */
enum record_error pmu_drain(struct pmu *pmu, sample_handler *handle, void *context);

/* Since sampling began: nothing was counted; something was; the counter ran on past its overflow with no record. */
enum sampling_progress { PROGRESS_NONE, PROGRESS_COUNTING, PROGRESS_RECORD_LOST };
enum sampling_progress pmu_sample_progress(struct pmu *pmu);

/* Appends the registers as they stand, counter, status and index among them, as `key=value` words. */
void pmu_describe_registers(struct pmu *pmu, struct text *text);
void pmu_sample_end(struct pmu *pmu);

/* Counts one event, never while sampling. Returns `enable`; 0 if the event cannot be programmed. */
uint64_t pmu_count_begin(struct pmu *pmu, const struct event *event);
uint64_t pmu_count_end(struct pmu *pmu);

/* SMIs so far; always 0 where MSR_SMI_COUNT faults. */
uint64_t pmu_smi_count(void);
