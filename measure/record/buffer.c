/* What happens as the buffer fills: the threshold interrupt, and the end of the buffer. */
#include "arch/x86/clock.h"
#include "arch/x86/instructions.h"
#include "arch/x86/pmi.h"
#include "measure/record/tests.h"

/* The buffer fills by about a record a step, so that a CPU that ignores its end does no harm. */
enum { MOST_STEPS = 256 };

enum { INTERRUPT_RECORDS = 4, SMALL_BUFFER_RECORDS = 8, SURPLUS_RECORDS = 4 };

/* False once the trial has its verdict. */
static bool step(struct trial *trial, unsigned *steps, struct buffer_state *state)
{
    if (++*steps > MOST_STEPS)
        trial_lacks_records(trial);
    else
        trial_lap(trial, trial_turns(trial, 1));
    *state = pmu_buffer_state(trial->pmu);
    return trial_is_open(trial);
}

static void await_interrupt(uint64_t count_before)
{
    for (uint64_t deadline = deadline_in(10 * MILLISECOND); pmi_count() == count_before && !deadline_passed(deadline);)
        spin_pause();
}

/* Architectural PEBS is not known to signal at the threshold itself, so that one point is not judged. */
static void cross_threshold(struct trial *trial)
{
    uint64_t before = pmi_count();
    struct buffer_state state = {0};
    for (unsigned steps = 0; state.used <= state.threshold;) {
        if (!step(trial, &steps, &state))
            return;
        if (state.used < state.threshold && (state.threshold_signalled || pmi_count() != before))
            trial_conclude(trial, VERDICT_FAIL, "the threshold of %lu bytes was signalled at %lu", state.threshold,
                           state.used);
    }
    await_interrupt(before);
    text_add(&trial->details, " threshold=%lu used=%lu interrupts=%lu", state.threshold, state.used,
             pmi_count() - before);
    if (!trial_drain(trial, NULL, NULL))
        return;
    if (!state.threshold_signalled)
        trial_conclude(trial, VERDICT_FAIL, "the buffer passed its threshold and the status bit stayed clear");
    if (pmi_count() == before)
        trial_conclude(trial, VERDICT_FAIL, "the buffer passed its threshold and no interrupt came");
}

/* No interrupt and no status bit below the threshold; both beyond it. */
void test_pmi(struct trial *trial)
{
    trial_choose_cheapest(trial);
    trial->sampling.interrupt_records = INTERRUPT_RECORDS;
    if (trial_begin(trial)) {
        pmi_arm();
        cross_threshold(trial);
        pmi_disarm();
    }
    trial_end(trial);
}

/* Changes if a later record takes the place of the first, since no two records are of the same turn and time. */
static uint64_t digest_of_first_record(const struct trial *trial, const struct buffer_state *state)
{
    uint64_t digest = 0;
    for (size_t offset = 0; offset < plain_record_size(trial->cpu->pmu.record_format); offset++)
        digest = digest * 31 + state->bytes[offset];
    return digest;
}

static bool overfill(struct trial *trial)
{
    struct buffer_state state = {0};
    for (unsigned steps = 0; !state.full && state.used <= state.capacity;) {
        uint64_t before = state.used;
        if (!step(trial, &steps, &state))
            return false;
        if (state.used < before)
            trial_conclude(trial, VERDICT_FAIL, "the index went back from %lu bytes to %lu", before, state.used);
    }

    uint64_t digest = digest_of_first_record(trial, &state);
    if (!trial_lap(trial, trial_turns(trial, SURPLUS_RECORDS)))
        return false;
    struct buffer_state after = pmu_buffer_state(trial->pmu);
    text_add(&trial->details, " capacity=%lu used=%lu", after.capacity, after.used);
    if (after.used < state.used || digest_of_first_record(trial, &after) != digest)
        trial_conclude(trial, VERDICT_FAIL, "the full buffer wrapped around");
    if (after.used < after.capacity / 2)
        trial_conclude(trial, VERDICT_FAIL, "the buffer was full at %lu of %lu bytes", after.used, after.capacity);
    return trial_is_open(trial) && trial_drain(trial, NULL, NULL);
}

static void resume(struct trial *trial)
{
    text_add(&trial->details, " records=%u", trial->records);
    struct buffer_state state = {0};
    for (unsigned steps = 0; !state.used && steps < MOST_STEPS;)
        if (!step(trial, &steps, &state))
            return;
    if (!state.used)
        trial_conclude(trial, VERDICT_FAIL, "no record came after the full buffer was emptied");
    trial_drain(trial, NULL, NULL);
}

/* A full buffer keeps its records, takes no more, is not written past its end, and works again once emptied. */
void test_full(struct trial *trial)
{
    trial_choose_cheapest(trial);
    trial->sampling.buffer_records = SMALL_BUFFER_RECORDS;
    if (trial_begin(trial) && overfill(trial))
        resume(trial);
    trial_end(trial);
}
