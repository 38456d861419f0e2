/* The whole machine: its CPUs, grouped by kind of core, and what firmware says of its memory. */
#pragma once

#include "machine/cpu.h"
#include "machine/platform.h"

enum { MAX_KINDS = 8 };

struct kind {
    char name[16]; /* "pnc", "skt-lp" */
    uint32_t first_cpu;
    uint32_t cpu_count;
};

struct machine {
    struct cpu *cpus; /* numbered as the user sees them; CPU 0 booted */
    uint32_t cpu_count;
    uint32_t sockets;
    struct kind kinds[MAX_KINDS];
    uint32_t kind_count;
    const struct platform *platform; /* NULL where only a CPUID dump is at hand */
};

/* Gives the identified CPUs their nodes and kinds. */
void machine_describe(struct machine *machine, struct cpu *cpus, uint32_t cpu_count, const struct platform *platform);

/* NULL for a CPU that never started. */
const struct kind *machine_kind_of(const struct machine *machine, uint32_t cpu);

/* Whether that CPU never started and may be of a kind that no other shows. Cores on one L2 are of one kind. */
bool machine_may_hide_kind(const struct machine *machine, uint32_t cpu);
