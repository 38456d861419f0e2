/* What each record.* test needs of a CPU. */
#pragma once

#include "machine/cpu.h"
#include "scenarios/scenario.h"

/* NULL if the test can run on this supported CPU; otherwise what the CPU lacks, as the reason for a skip. */
const char *record_check_lacks(enum record_check check, const struct cpu *cpu);
