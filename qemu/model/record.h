// The bytes of a PEBS record, in the format of the part.
#pragma once

#include "qemu/model/cpu.h"

enum { RECORD_LIMIT = 8192 };

struct record {
    size_t size;
    uint8_t bytes[RECORD_LIMIT];
};

// Both are of the CPU's waiting sample.
void record_build(struct cpu *cpu, struct record *record);
bool record_holds_registers(const struct cpu *cpu);
