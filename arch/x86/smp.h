/*
 * Starting the other CPUs and running functions on them. CPU 0 booted; the others follow in the MADT's order.
 *
 * A CPU with nothing to do halts (HLT, which keeps its caches) until an IPI wakes it. So does one that waits in this
 * module, and while it waits it runs the functions that are sent to it: the boot CPU can call a function on B, which
 * starts a helper on the boot CPU. Such a wait cannot end while the helper runs, so a helper that spins needs a
 * deadline of its own. Functions run with interrupts off, on a stack of 64 KiB.
 */
#pragma once

#include "machine/platform.h"

typedef void smp_function(void *argument);

/* Starts every CPU of the platform, in parallel and with a deadline. */
void smp_init(const struct platform *platform);

/* At least 1. It includes the CPUs that never started. */
uint32_t smp_cpu_count(void);
uint32_t smp_apic_id(uint32_t cpu);

/* It started, and has never missed a deadline. One that does is stopped for good, unless it is the boot CPU. */
bool smp_usable(uint32_t cpu);

/* The calling CPU; valid from traps_init() on. */
uint32_t smp_current(void);

/* Starts a function on another CPU. False if that CPU is unusable, still busy, or the caller. */
bool smp_start(uint32_t cpu, smp_function *function, void *argument);

/* Waits for the function that the caller started there. False if the time ran out, which makes that CPU unusable. */
bool smp_wait(uint32_t cpu, uint64_t microseconds);

/* Both in one. On the caller's own CPU it is a plain call, with no deadline. */
bool smp_call(uint32_t cpu, smp_function *function, void *argument, uint64_t microseconds);

/* On every usable CPU at once, the caller's included. smp_usable() then tells which of them finished. */
void smp_call_all(smp_function *function, void *argument, uint64_t microseconds);

/* Halts the calling CPU for that long. */
void smp_sleep(uint64_t microseconds);

/* For a panic: halts every other CPU for good. */
void smp_stop_others(void);
