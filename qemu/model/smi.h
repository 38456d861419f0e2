// System management interrupts: now and then every CPU loses some time, and the running one part of its caches.
#pragma once

#include "qemu/model/cpu.h"

// On the model's clock.
extern uint64_t smi_due;

void smi_init(void);
uint64_t smi_count(void);
// `next` is the instruction that it interrupts.
void smi_take(struct cpu *cpu, const struct instruction *next);
