// Last branch records, model-specific and architectural (SDM vol. 3B, "Last Branch Records"). Of the filters, only
// those on privilege level work.
#pragma once

#include "qemu/model/msr.h"

enum { BRANCH_LIMIT = 32 };

struct branch_record {
    uint64_t from, to, information;
};

struct branches {
    struct branch_record ring[BRANCH_LIMIT];
    uint64_t top, depth, control, select;
    uint64_t last_at;
};

void branches_init(struct cpu *cpu);
bool branches_recording(const struct cpu *cpu);
void branches_record(struct cpu *cpu, uint64_t from, uint64_t to, unsigned ring);
// Age 0 is the most recent.
struct branch_record *branches_entry(struct cpu *cpu, uint64_t age);

enum msr_result branches_access_msr(struct cpu *cpu, struct msr_access *access);
