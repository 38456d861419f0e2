// The data-source word of a record. Counting events see the true place; only this word strays or is spoiled.
#pragma once

#include "qemu/model/cpu.h"

uint64_t source_word(const struct cpu *cpu, const struct event *event, enum source_detail detail);
