#include "measure/record/inspection.h"

#include "verdict/sequential.h"

enum { MOST_LAPS = 32 };

/* The shares of wrong records that pass and that fail. A load's record costs a hundred times a store's. */
enum { PASSING_SHARE = 10 * PERCENT, FAILING_SHARE_OF_STORES = 30 * PERCENT, FAILING_SHARE_OF_LOADS = 50 * PERCENT };

/* Returns whether this is the first complaint of all, which is the one to report. */
static bool mark_wrong(struct inspection *inspection)
{
    inspection->is_wrong = true;
    return !inspection->complaint[0];
}

bool expect_present(struct inspection *inspection, const char *group, bool present)
{
    if (!present && mark_wrong(inspection))
        TEXT_SET(inspection->complaint, "no %s", group);
    return present;
}

bool expect_equal(struct inspection *inspection, const char *field, uint64_t seen, uint64_t expected)
{
    if (seen != expected && mark_wrong(inspection))
        TEXT_SET(inspection->complaint, "%s 0x%lx, expected 0x%lx", field, seen, expected);
    return seen == expected;
}

bool expect_within(struct inspection *inspection, const char *field, uint64_t seen, uint64_t least, uint64_t most)
{
    bool within = seen >= least && seen <= most;
    if (!within && mark_wrong(inspection))
        TEXT_SET(inspection->complaint, "%s 0x%lx, expected 0x%lx to 0x%lx", field, seen, least, most);
    return within;
}

static void inspect_one(void *context, const struct sample *sample)
{
    struct inspection *inspection = context;
    inspection->is_wrong = false;
    inspection->test->inspect(inspection, sample);
    if (!inspection->is_wrong)
        inspection->right++;
    else if (!inspection->wrong++)
        trial_keep_record(inspection->trial, sample);
}

void inspect_records(struct trial *trial, const struct field_test *test)
{
    struct inspection inspection = {.trial = trial, .test = test};
    uint32_t failing = trial->sampling.operation == OPERATION_LOAD ? FAILING_SHARE_OF_LOADS : FAILING_SHARE_OF_STORES;
    enum share_is share = SHARE_UNDECIDED;
    for (unsigned lap = 0; lap < MOST_LAPS && share == SHARE_UNDECIDED; lap++) {
        inspection.previous = 0;
        if (test->prepare)
            test->prepare(trial);
        if (!trial_sample(trial, trial_turns(trial, RECORDS_PER_LAP), inspect_one, &inspection) || !trial->counted)
            break;
        share = sequential_test(inspection.wrong, inspection.right, PASSING_SHARE, failing);
    }

    const char *name = trial_operation_name(trial);
    uint32_t all = inspection.right + inspection.wrong;
    text_add(&trial->details, " %s-records=%u %s-wrong=%u", name, all, name, inspection.wrong);
    if (share == SHARE_LOW)
        return;
    if (!inspection.wrong)
        trial_lacks_records(trial);
    trial_conclude(trial, share == SHARE_HIGH ? VERDICT_FAIL : VERDICT_INCONCLUSIVE, "%u of %u %s records wrong: %s",
                   inspection.wrong, all, name, inspection.complaint);
}
