// Which MSRs software has left different from how it found them. Counts and clocks are not followed.
#pragma once

#include "qemu/model/cpu.h"

// Before each write.
void changes_note(struct cpu *cpu, uint32_t number);
// Such as "0x1a4,0x38d", or "none". The caller frees it.
char *changes_list(void);
