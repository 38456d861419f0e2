// The machine's time, in core cycles, which are also TSC ticks. CPUs take turns, so one count serves them all.
// QEMU's timers run on a clock of their own, one nanosecond an instruction. Wherever software could compare the two,
// the one that lags catches up.
#pragma once

#include "qemu/model/shim.h"

extern uint64_t clock_now;

void clock_init(uint64_t khz);
uint64_t clock_cycles(uint64_t microseconds);

void clock_synchronise(struct qemu_cpu *cpu);
// What RDTSC reads.
uint64_t clock_stamp(struct qemu_cpu *cpu);
// PAUSE. `work` is any count that grows as the CPUs get something done.
void clock_pause(struct qemu_cpu *cpu, uint64_t work);
