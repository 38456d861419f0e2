#include "measure/record/check.h"

#include "measure/record/tests.h"

enum { MOST_ATTEMPTS = 4 };

static void (*const tests[])(struct trial *trial) = {
    [CHECK_IP] = test_ip,
    [CHECK_ADDRESS] = test_address,
    [CHECK_TSC] = test_tsc,
    [CHECK_GPR] = test_gpr,
    [CHECK_XMM] = test_xmm,
    [CHECK_LBR] = test_lbr,
    [CHECK_COUNTERS] = test_counters,
    [CHECK_PERIOD] = test_period,
    [CHECK_THRESHOLD] = test_threshold,
    [CHECK_PMI] = test_pmi,
    [CHECK_FULL] = test_full,
};

/* An SMI adds events, drops records and can start the counters, so only an undisturbed attempt may fail. */
void record_check_run(enum record_check check, const struct cpu *cpu, struct pmu *pmu, struct check_result *result)
{
    for (unsigned attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        struct trial trial;
        trial_init(&trial, cpu, pmu, result);
        text_add(&trial.details, "attempts=%u", attempt + 1);
        uint64_t smi_count = pmu_smi_count();
        tests[check](&trial);
        if (result->verdict == VERDICT_PASS)
            result->registers[0] = '\0';
        if (result->verdict == VERDICT_PASS || trial.malformed || pmu_smi_count() == smi_count)
            return;
    }
    result->verdict = VERDICT_INCONCLUSIVE;
    TEXT_SET(result->reason, "SMIs disturbed all %u attempts", MOST_ATTEMPTS);
}
