// Reads what `cpuid -r` prints, with any "msr 0xNUMBER: 0xVALUE" lines after a CPU's leaves.
#pragma once

#include "qemu/spec/leaves.h"

struct dumped_msr {
    uint32_t number;
    uint64_t value;
};

struct dumped_cpu {
    uint32_t apic_id;
    GArray *leaves, *msrs;
};

// A list of struct dumped_cpu by ascending APIC ID, never empty; or NULL and an error. Other lines are passed over.
GArray *dump_parse(const char *text, size_t size, GError **error);
GArray *dump_load(const char *path, GError **error);

// Some dumps list the MSRs once, under the first CPU; then any CPU's will do.
bool dump_find_msr(const GArray *dump, const struct dumped_cpu *cpu, uint32_t number, uint64_t *value);
