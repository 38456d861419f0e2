/* Asks every CPU what it is. */
#pragma once

#include "kernel/options.h"

/* Applies kind=, or refuses it. The machine stays valid until the next call. */
struct machine *survey_machine(const struct platform *platform, struct options *options);

/* Marks the CPUs that have missed a deadline since. */
void survey_note_silent_cpus(struct machine *machine);

/* That CPU's leaves as `LEAF.SUBLEAF:EAX,EBX,ECX,EDX` words in hexadecimal; empty if it does not answer. */
const char *survey_cpuid_dump(uint32_t cpu);
