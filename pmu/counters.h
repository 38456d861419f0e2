/* The counters of the calling CPU, numbered as in IA32_PERF_GLOBAL_CTRL. */
#pragma once

#include "machine/cpu.h"
#include "pmu/journal.h"

enum { NO_COUNTER = 63 };

uint32_t counter_value_msr(const struct cpu *cpu, unsigned counter);
uint32_t counter_select_msr(const struct cpu *cpu, unsigned counter);

/* CFG_C, which only architectural PEBS has. */
uint32_t counter_pebs_msr(unsigned counter);

/* The counters that have a CFG_C. */
uint64_t counters_with_pebs_msr(const struct cpu *cpu);

/* The value from which a general counter overflows after `period` events. */
uint64_t counter_start_value(const struct cpu *cpu, uint32_t period);

/* One of a bitmap of general counters; NO_COUNTER if it is empty. */
unsigned counter_choose(uint32_t allowed);

/* These leave the counter ready to count once its bit in IA32_PERF_GLOBAL_CTRL is set. */
void counter_program_general(struct journal *journal, const struct cpu *cpu, unsigned counter,
                             const struct event *event, uint64_t value);
void counter_program_fixed(struct journal *journal, const struct cpu *cpu, unsigned counter, uint64_t value);

/*
 * Stops all counting, PEBS and branch recording, and freezes the counters in SMM where the CPU can.
 * Returns the counters that were set up to count.
 */
uint64_t counters_silence(struct journal *journal, const struct cpu *cpu);

/* Clears IA32_PERF_GLOBAL_STATUS. */
void counters_acknowledge(void);
