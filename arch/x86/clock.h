/* Time, from the time-stamp counter. A deadline holds only on the CPU that set it. */
#pragma once

#include "machine/platform.h"

enum { MILLISECOND = 1000, SECOND = 1000 * MILLISECOND }; /* in microseconds */

/* Finds the TSC's rate. Until then, and where nothing tells it, a high one is assumed, so that no wait is cut short. */
void clock_init(const struct platform *platform);

uint64_t clock_hz(void);

/* "cpuid-15h", "cpuid-16h", "pm-timer" or "assumed". */
const char *clock_source(void);

/* RDTSC, unfenced. */
static inline uint64_t clock_now(void)
{
    return __builtin_ia32_rdtsc();
}

uint64_t deadline_in(uint64_t microseconds);

static inline bool deadline_passed(uint64_t deadline)
{
    return clock_now() >= deadline;
}

/* Spins. */
void clock_delay(uint64_t microseconds);
