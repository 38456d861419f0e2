// The state of each logical CPU.
#pragma once

#include "qemu/model/branches.h"
#include "qemu/model/hierarchy.h"
#include "qemu/model/paging.h"
#include "qemu/model/pmu.h"

// Reasons to do more at the start of a block than let time pass.
enum attention {
    ATTENTION_RETIREMENT = 1, // instructions, cycles or branches are being counted or traced
    ATTENTION_SHAPED = 2,     // this block was cut short on purpose
    ATTENTION_RECORD = 4,     // a record waits for the registers
    ATTENTION_WAKING = 8,
    ATTENTION_EXCEPTION = 16,
    ATTENTION_MACHINE_CHECK = 32,
    ATTENTION_DEAD = 64,
};

struct cpu {
    struct core *core;
    unsigned attention;
    bool replaying;
    struct {
        uint64_t address, until; // until it has left the store buffer
        unsigned size;
    } last_store;
    uint64_t stores_done_at;
    struct {
        const struct instruction *instruction;
        uint64_t address;
    } compound; // the access of which QEMU may report more pieces
    struct pmu pmu;
    struct tlb tlb;
    struct branches branches;
    struct qemu_cpu *qemu;
    const struct cpu_spec *spec;
    const struct kind *kind;
    uint64_t tsc_auxiliary;
    GHashTable *plain_msrs;
};

extern struct cpu *cpus, *cpu_in_slot[CPU_LIMIT];

void cpus_init(void);

static inline unsigned cpu_index(const struct cpu *cpu)
{
    return (unsigned)(cpu - cpus);
}

// QEMU may run one translation at several linear addresses, which differ in their page.
static inline uint64_t cpu_address_of(const struct cpu *cpu, const struct instruction *instruction)
{
    return shim_registers(cpu->qemu)[RIP] / PAGE_BYTES * PAGE_BYTES + instruction->address % PAGE_BYTES;
}
