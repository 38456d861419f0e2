#include "pmu/branches.h"

#include "pmu/registers.h"

enum { MSR_LBR_SELECT = 0x1c8, MSR_LBR_DEPTH = 0x14cf };

#define LBR_ALL_RINGS    (BIT(1) | BIT(2))
#define LBR_ALL_BRANCHES (UINT64_C(0x7f) << 16)

void branches_record(struct journal *journal, const struct cpu *cpu)
{
    if (cpu->pmu.lbr == LBR_ARCHITECTURAL) {
        journal_write(journal, MSR_LBR_DEPTH, cpu->pmu.lbr_depth);
        journal_write(journal, MSR_LBR_CTL, LBR_ENABLE | LBR_ALL_RINGS | LBR_ALL_BRANCHES);
    } else {
        /* Here a set bit leaves a sort of branch out. */
        journal_write(journal, MSR_LBR_SELECT, 0);
        journal_change(journal, MSR_DEBUGCTL, 0, DEBUGCTL_LBR);
    }
}
