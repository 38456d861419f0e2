/*
 * Takes the PMUs of the whole machine from firmware for one run. A CPU that is not sampling matters too: on Sandy
 * Bridge to Haswell its counters leak into its sibling's (BJ122, BV98, HSD29), and Sandy Bridge-EP needs a workaround
 * in every core and in the uncore. Both calls run on the boot CPU, and leave unsupported CPUs alone.
 */
#pragma once

#include "lib/text.h"
#include "machine/machine.h"

/* Before the first test. Appends ` key=value` words on running counters, MSRs that fault and workarounds, if any. */
void pmu_take_over(const struct machine *machine, struct text *notes);

/* After the last: every register is as firmware left it. */
void pmu_hand_back(void);
