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
 * Stops what firmware has started again since pmu_take_over(), and proves that a counter can be written.
 * Appends ` key=value` notes on what it found; returns NULL or why the PMU cannot be used. Close it either way.
 */
const char *pmu_open(struct pmu *pmu, struct text *notes);
void pmu_close(struct pmu *pmu);

/* The shortest period that is allowed and prime. */
uint32_t pmu_shortest_period(const struct pmu *pmu, enum operation operation);

struct record_layout pmu_record_layout(const struct cpu *cpu);

/* The least that the manual allows; only slower loads count. */
enum { LOWEST_LATENCY_THRESHOLD = 3 };

enum sampled_group { GROUP_REGISTERS = 1 << 0, GROUP_XMM = 1 << 1, GROUP_BRANCHES = 1 << 2 };

struct sampling {
    enum operation operation;
    uint32_t period;
    uint16_t latency_threshold;

    /* The rest is for tests of the record itself, and otherwise zero. */
    const struct event *event;  /* instead of the core's own event for the operation */
    unsigned groups;            /* enum sampled_group; the core must have them */
    uint64_t captured;          /* companions for the counter group, which then holds the sampling counter too */
    uint32_t buffer_records;    /* a buffer for as few plain records as possible, but this many (at most 64) */
    uint32_t interrupt_records; /* raise a PMI once the buffer holds so many */
};

/* Returns `enable`; 0 if a register refused its value, which pmu_describe_registers() names until the end. */
uint64_t pmu_sample_begin(struct pmu *pmu, const struct sampling *sampling);

/* Hands over every record written so far and empties the buffer. Sampling goes on afterwards. */
enum record_error pmu_drain(struct pmu *pmu, sample_handler *handle, void *context);

struct buffer_state {
    const uint8_t *bytes;
    uint64_t used, threshold, capacity; /* in bytes */
    bool full;
    bool threshold_signalled; /* in IA32_PERF_GLOBAL_STATUS */
};

/* Looks without draining. */
struct buffer_state pmu_buffer_state(struct pmu *pmu);

/* The number of the sampling counter, and the events that it has counted since it was last loaded. */
unsigned pmu_sample_counter(const struct pmu *pmu);
uint64_t pmu_sample_events(struct pmu *pmu);

/* Since sampling began: nothing was counted; something was; the counter ran on past its overflow with no record. */
enum sampling_progress { PROGRESS_NONE, PROGRESS_COUNTING, PROGRESS_RECORD_LOST };
enum sampling_progress pmu_sample_progress(struct pmu *pmu);

/* Appends the registers as they stand, counter, status and index among them, as `key=value` words. */
void pmu_describe_registers(struct pmu *pmu, struct text *text);
void pmu_sample_end(struct pmu *pmu);

/*
 * Ahead of pmu_sample_begin(): a counter that runs beside the sampling one, from `value`. Counters are numbered as in
 * IA32_PERF_GLOBAL_CTRL. The first returns the one it chose; if there is none, pmu_sample_begin() fails.
 */
unsigned pmu_add_general(struct pmu *pmu, const struct event *event, uint64_t value);
void pmu_add_fixed(struct pmu *pmu, unsigned counter, uint64_t value);

/* Counts one event, never while sampling. Returns `enable`; 0 if the event cannot be programmed. */
uint64_t pmu_count_begin(struct pmu *pmu, const struct event *event);
uint64_t pmu_count_end(struct pmu *pmu);

/* SMIs so far; always 0 where MSR_SMI_COUNT faults. */
uint64_t pmu_smi_count(void);
