#include "pebstool/rejudge.h"

void rejudge(struct run *run, struct test *test, const struct log_test *logged, const struct reading *reading)
{
    test->verdict = test->logged = logged->verdict;
    test->reason = *logged->reason ? g_string_chunk_insert_const(run->store, logged->reason) : "";
    if (!logged->logged.present || logged->panicked || logged->verdict == VERDICT_SKIP)
        return;

    const struct measurement *measurement = &logged->logged.measurement;
    if (!measurement->variant) {
        test->verdict = MAX(test->verdict, VERDICT_INCONCLUSIVE);
        test->reason = run_string(run, "the kernel said %s, but this pebstool has no decode table '%s'",
                                  verdict_name(test->logged), logged->logged.variant_name);
        return;
    }
    test_keep_measurement(run, test, measurement);

    struct judgement physical = judge(measurement, &physical_reading);
    struct judgement own = reading && reading != &physical_reading ? judge(measurement, reading) : physical;
    test->disputed = physical.verdict != test->logged;
    if (test->disputed) {
        test->verdict = MAX(test->logged, own.verdict);
        const char *reason = *physical.reason ? physical.reason : test->reason;
        test->reason = run_string(run, "the kernel said %s and pebstool says %s: they disagree (%s)",
                                  verdict_name(test->logged), verdict_name(physical.verdict), reason);
    } else if (own.verdict != test->logged) {
        test->verdict = own.verdict;
        test->reason = own.reason;
    }
}
