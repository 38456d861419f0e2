// RDMSR and WRMSR. A register or bit that the part lacks raises #GP.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct cpu;

struct msr_access {
    uint32_t number;
    bool write;
    uint64_t value;
    bool runs_by_itself; // set by the access: it is a count, a clock or a trace
};

// QEMU gets the unknown ones, and never faults.
enum msr_result { MSR_UNKNOWN, MSR_DONE, MSR_FAULTS };

void msrs_init(struct cpu *cpu);
enum msr_result msr_access(struct cpu *cpu, struct msr_access *access);
// The value of a register that only keeps what is written.
uint64_t msr_plain_value(const struct cpu *cpu, uint32_t number);

enum msr_result msr_keep(struct msr_access *access, uint64_t *value, uint64_t writable);
enum msr_result msr_constant(struct msr_access *access, uint64_t value);

enum msr_result pmu_access_msr(struct cpu *cpu, struct msr_access *access);
// False if there is no such counter.
bool pmu_read_counter(struct cpu *cpu, uint32_t selector, uint64_t *value);

enum { MSR_SPECULATION_CONTROL = 0x48, MSR_BYPASS = 0x39C };
