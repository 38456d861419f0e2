#include "qemu/model/cpu.h"

enum {
    MSR_LBR_SELECT = 0x1C8,
    MSR_LBR_TOP = 0x1C9,
    MSR_LEGACY_FROM = 0x680,
    MSR_LEGACY_TO = 0x6C0,
    MSR_LEGACY_INFORMATION = 0xDC0,
    MSR_INFORMATION = 0x1200,
    MSR_CONTROL = 0x14CE,
    MSR_DEPTH = 0x14CF,
    MSR_FROM = 0x1500,
    MSR_TO = 0x1600,
};
enum { CONTROL_ENABLE = 1, CONTROL_KERNEL = 2, CONTROL_USER = 4, CONTROL_BITS = 0x7F000F };
enum { SELECT_NO_KERNEL = 1, SELECT_NO_USER = 2, SELECT_BITS = 0x3FF, LONGEST_CYCLES = 0xFFFF };
#define CYCLES_VALID BIT(60)

void branches_init(struct cpu *cpu)
{
    const struct pmu_design *design = &cpu->kind->pmu;
    cpu->branches.depth = design->has_architectural_lbr ? BRANCH_LIMIT : design->legacy_lbr_depth;
}

bool branches_recording(const struct cpu *cpu)
{
    if (!cpu->branches.depth || cpu->pmu.global_status & STATUS_BRANCHES_FROZEN)
        return false;
    return cpu->kind->pmu.has_architectural_lbr ? cpu->branches.control & CONTROL_ENABLE
                                                : cpu->pmu.debug_control & DEBUGCTL_LBR;
}

struct branch_record *branches_entry(struct cpu *cpu, uint64_t age)
{
    return &cpu->branches.ring[(cpu->branches.top - age) % MAX(cpu->branches.depth, 1)];
}

void branches_record(struct cpu *cpu, uint64_t from, uint64_t to, unsigned ring)
{
    struct branches *branches = &cpu->branches;
    bool architectural = cpu->kind->pmu.has_architectural_lbr;
    bool wanted = architectural ? branches->control & (ring == RING_USER ? CONTROL_USER : CONTROL_KERNEL)
                                : !(branches->select & (ring == RING_USER ? SELECT_NO_USER : SELECT_NO_KERNEL));
    if (!wanted || !branches_recording(cpu))
        return;
    branches->top = (branches->top + 1) % branches->depth;
    uint64_t cycles = MIN(clock_now - branches->last_at, LONGEST_CYCLES);
    branches->ring[branches->top] = (struct branch_record){from, to, cycles | (architectural ? CYCLES_VALID : 0)};
    branches->last_at = clock_now;
}

static enum msr_result access_entry(struct cpu *cpu, struct msr_access *access, const uint32_t firsts[3], bool exists)
{
    for (unsigned field = 0; field < 3; field++) {
        uint32_t number = access->number - firsts[field];
        if (number >= BRANCH_LIMIT)
            continue;
        if (!exists || number >= cpu->branches.depth)
            return MSR_FAULTS;
        access->runs_by_itself = true;
        struct branch_record *entry =
            cpu->kind->pmu.has_architectural_lbr ? branches_entry(cpu, number) : &cpu->branches.ring[number];
        return msr_keep(access, field == 0 ? &entry->from : field == 1 ? &entry->to : &entry->information, UINT64_MAX);
    }
    return MSR_UNKNOWN;
}

// CPUID.1CH:EAX has a bit for each depth in eights. Writing one clears the records.
static enum msr_result access_depth(struct cpu *cpu, struct msr_access *access)
{
    uint32_t depths = leaves_get(cpu->kind->leaves, LEAF_LBR, 0).eax;
    uint64_t depth = access->value;
    if (access->write && (!depth || depth % 8 || depth > BRANCH_LIMIT || !(depths >> (depth / 8 - 1) & 1)))
        return MSR_FAULTS;
    if (access->write)
        memset(cpu->branches.ring, 0, sizeof cpu->branches.ring);
    return msr_keep(access, &cpu->branches.depth, UINT64_MAX);
}

enum msr_result branches_access_msr(struct cpu *cpu, struct msr_access *access)
{
    static const uint32_t legacy_firsts[] = {MSR_LEGACY_FROM, MSR_LEGACY_TO, MSR_LEGACY_INFORMATION};
    static const uint32_t firsts[] = {MSR_FROM, MSR_TO, MSR_INFORMATION};
    struct branches *branches = &cpu->branches;
    bool architectural = cpu->kind->pmu.has_architectural_lbr, legacy = !architectural && branches->depth;
    switch (access->number) {
    case MSR_LBR_SELECT:
        return legacy ? msr_keep(access, &branches->select, SELECT_BITS) : MSR_FAULTS;
    case MSR_LBR_TOP:
        return legacy ? msr_keep(access, &branches->top, branches->depth - 1) : MSR_FAULTS;
    case MSR_CONTROL:
        return architectural ? msr_keep(access, &branches->control, CONTROL_BITS) : MSR_FAULTS;
    case MSR_DEPTH:
        return architectural ? access_depth(cpu, access) : MSR_FAULTS;
    default: {
        enum msr_result result = access_entry(cpu, access, legacy_firsts, legacy);
        return result == MSR_UNKNOWN ? access_entry(cpu, access, firsts, architectural) : result;
    }
    }
}
