/* Takes the other CPUs from reset to C. For smp.c. */
#pragma once

#include "arch/x86/processor.h"

/*
 * Each of these CPUs that starts in time moves its state from STARTING to IDLE and calls `serve`, which must not
 * return. The rest end up STOPPED.
 */
void smp_start_processors(struct processor *processors, uint32_t count, void (*serve)(void));
