/* One attempt at a record test: runs laps of a loop under sampling, and collects the result. */
#pragma once

#include "measure/record/check.h"
#include "measure/record/loops.h"

/* Enough for a lap's records, with every group, to fit the buffer. */
enum { RECORDS_PER_LAP = 16 };

/*
 * How far the stores between two records may stray from the period. Without precise distribution some pass uncounted
 * before the reload, and no source says that the stores which write a record are never counted.
 */
enum { PERIOD_SKID = 32 };

struct trial {
    const struct cpu *cpu;
    struct pmu *pmu;
    struct check_result *result; /* its verdict is a pass until something speaks against it */
    struct text details;
    bool malformed; /* a failure that no SMI explains */

    struct sampling sampling;
    const struct marked_loop *loop;
    struct lap lap;
    uint64_t lap_began, lap_ended; /* the TSC */
    uint32_t records;              /* drained since trial_begin() */
    bool counted;                  /* the counter has moved since then */
};

void trial_init(struct trial *trial, const struct cpu *cpu, struct pmu *pmu, struct check_result *result);

/* Sets `sampling` to plain records of the core's data-source event at a short period, for the caller to refine. */
void trial_choose(struct trial *trial, enum operation operation);

/* The same with the cheapest event whose record shows the moment of retirement: all stores, or on Nehalem loads. */
void trial_choose_cheapest(struct trial *trial);

bool trial_can_sample_stores(const struct trial *trial);

/* The turns that should yield so many records. */
uint64_t trial_turns(const struct trial *trial, uint32_t records);

/* Those that return a bool return whether the trial may go on. Every trial_begin() is followed by a trial_end(). */
bool trial_begin(struct trial *trial);
bool trial_lap(struct trial *trial, uint64_t turns);
bool trial_drain(struct trial *trial, sample_handler *handle, void *context); /* `handle` may be NULL */
void trial_end(struct trial *trial);

/* All four. */
bool trial_sample(struct trial *trial, uint64_t turns, sample_handler *handle, void *context);

bool trial_is_open(const struct trial *trial);

/* The first conclusion stands. */
PRINTF_LIKE(3) void trial_conclude(struct trial *trial, enum verdict verdict, const char *format, ...);
void trial_lacks_records(struct trial *trial);

/* Shows this record in the log, instead of the first. */
void trial_keep_record(struct trial *trial, const struct sample *sample);

/* "load" or "store". */
const char *trial_operation_name(const struct trial *trial);
