#include "scenarios/record_needs.h"

#include "decoder/record.h"
#include "lib/bits.h"

/* An optional group of the record. */
struct group_need {
    uint8_t first_format;
    uint32_t architectural; /* bits of CPUID.23H.4:EBX, all of them needed */
    const char *lack;
};

static const struct group_need needs[] = {
    [CHECK_TSC] = {RECORD_FORMAT_TSC, 0, "records before format 3 carry no TSC"},
    [CHECK_GPR] = {RECORD_FORMAT_MEMORY, BIT(29), "this core's records have no register group"},
    [CHECK_XMM] = {RECORD_FORMAT_ADAPTIVE, BIT(17), "this core's records have no XMM group"},
    [CHECK_LBR] = {RECORD_FORMAT_ADAPTIVE, BIT(8) | BIT(9), "this core's records have no LBR group"},
    [CHECK_COUNTERS] = {RECORD_FORMAT_COUNTERS, BIT(3) | BIT(4) | BIT(5), "this core's records have no counter group"},
};

const char *record_check_lacks(enum record_check check, const struct cpu *cpu)
{
    const struct pmu_features *pmu = &cpu->pmu;
    if (check >= COUNT_OF(needs))
        return NULL;
    const struct group_need *need = &needs[check];
    if (pmu->record_format < need->first_format)
        return need->lack;
    if (pmu->record_format == RECORD_FORMAT_ARCHITECTURAL && (need->architectural & ~pmu->architectural_groups))
        return need->lack;
    if (check == CHECK_LBR && pmu->lbr == LBR_NONE)
        return "this CPU offers no last-branch records";
    return NULL;
}
