/* The PMU's registers, as far as more than one file uses them (SDM vol. 4; Linux, asm/msr-index.h). */
#pragma once

#include "lib/bits.h"

enum {
    MSR_SMI_COUNT = 0x34,
    MSR_DEBUGCTL = 0x1d9,
    MSR_FIXED_CTR_CTRL = 0x38d,
    MSR_GLOBAL_STATUS = 0x38e,
    MSR_GLOBAL_CTRL = 0x38f,
    MSR_GLOBAL_STATUS_RESET = 0x390,
    MSR_PEBS_ENABLE = 0x3f1,
    MSR_LBR_CTL = 0x14ce,
};

/* Counters are numbered as in IA32_PERF_GLOBAL_CTRL throughout. */
enum { FIRST_FIXED_COUNTER = 32, METRICS_COUNTER = 48 };

#define SELECT_USER     BIT(16)
#define SELECT_KERNEL   BIT(17)
#define SELECT_ENABLE   BIT(22)
#define SELECT_ADAPTIVE BIT(34)
#define SELECT_COUNTING (SELECT_USER | SELECT_KERNEL | SELECT_ENABLE)

#define CAPABILITY_SMM_FREEZE BIT(12)
#define CAPABILITY_FULL_WIDTH BIT(13)
#define CAPABILITY_METRICS    BIT(15)

#define DEBUGCTL_LBR BIT(0)
#define LBR_ENABLE   BIT(0)
