/* Last-branch recording, which feeds the LBR group of a record. */
#pragma once

#include "machine/cpu.h"
#include "pmu/journal.h"

/* Records every taken branch from now on, as deep as the core can. */
void branches_record(struct journal *journal, const struct cpu *cpu);
