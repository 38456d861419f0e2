/* The steps of cpu_identify(). Leaves and bits: Intel SDM vol. 2A, CPUID. */
#pragma once

#include "lib/bits.h"
#include "machine/cpu.h"

struct leaf {
    uint32_t eax, ebx, ecx, edx;
};

/* A basic leaf. Past the last one it is all zero, where Intel's CPUs would repeat the last. */
struct leaf cpu_leaf(const struct cpu_probe *probe, uint32_t number, uint32_t subleaf);

/* Its APIC ID, core, socket and caches. The core's design is already known. */
void cpu_locate(struct cpu *cpu, const struct cpu_probe *probe);

/* Fills in `cpu->pmu`. Returns NULL, or why PEBS cannot give data sources here. */
const char *cpu_examine_pmu(struct cpu *cpu, const struct cpu_probe *probe);
