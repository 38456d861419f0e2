/* How many records come: the reload period and the latency threshold. */
#include "lib/bits.h"
#include "lib/median.h"
#include "measure/record/tests.h"

/* No lap counts so far, and the narrow counter register can still take it. */
enum { ENDLESS_PERIOD = 1 << 30 };

static uint64_t count_events(struct trial *trial, uint64_t turns)
{
    uint32_t period = trial->sampling.period;
    trial->sampling.period = ENDLESS_PERIOD;
    uint64_t events = trial_begin(trial) && trial_lap(trial, turns) ? pmu_sample_events(trial->pmu) : 0;
    trial_end(trial);
    trial->sampling.period = period;
    return events;
}

/*
 * A record comes every `period` events with precise distribution, and otherwise one event and some skid later. Tagged
 * loads vary by chance from lap to lap, so they get a quarter either way, and are too sparse to skid.
 */
static void judge_period(struct trial *trial, uint64_t turns, uint64_t events)
{
    uint32_t period = trial->sampling.period;
    bool loads = trial->sampling.operation == OPERATION_LOAD;
    uint64_t chance = loads ? events / 4 : 0, skid = loads ? 0 : PERIOD_SKID;
    uint64_t least = (events - chance) / (period + 1 + skid), most = (events + chance) / (period - skid);
    if (!trial_is_open(trial) || !trial_sample(trial, turns, NULL, NULL))
        return;
    text_add(&trial->details, " period-%u-records=%u", period, trial->records);
    if (trial->records < least || trial->records > most)
        trial_conclude(trial, VERDICT_FAIL, "%lu events at period %u gave %u records, expected %lu to %lu", events,
                       period, trial->records, least, most);
}

/* The same lap runs with no overflow, to learn how many events it has, and then at two periods. */
void test_period(struct trial *trial)
{
    enum { STORE_PERIOD = 521 }; /* a prime that dwarfs the skid */
    enum { MOST_RESCALING = 32 };
    enum { FEWEST_EVENTS = 1200 }; /* a quarter of them is six standard deviations of the difference between laps */
    trial_choose_cheapest(trial);
    if (trial->sampling.operation == OPERATION_STORE)
        trial->sampling.period = STORE_PERIOD;
    uint64_t spacing = trial->sampling.period + 1, wanted = larger(2 * RECORDS_PER_LAP * spacing, 2 * FEWEST_EVENTS);
    uint64_t turns = trial_turns(trial, (uint32_t)(wanted / spacing)), events = count_events(trial, turns);

    /* The share of loads that are tagged is only a guess, and too many records would fill the buffer. */
    if (events > wanted / MOST_RESCALING && (events < wanted / 2 || events > wanted * 2)) {
        turns = turns * wanted / events;
        events = count_events(trial, turns);
    }
    text_add(&trial->details, " events=%lu", events);
    if (events < FEWEST_EVENTS || events > wanted * 2)
        trial_conclude(trial, VERDICT_INCONCLUSIVE, "%lu %s events were counted, where about %lu were needed", events,
                       trial_operation_name(trial), wanted);
    judge_period(trial, turns, events);
    trial->sampling.period = 2 * trial->sampling.period + 1;
    judge_period(trial, turns, events);
}

enum { LATENCIES_KEPT = 64, FEWEST_LATENCIES = 12, MOST_THRESHOLD_LAPS = 16 };

/* No source says that the threshold tests the very number that the record reports. */
enum { LATENCY_SLACK = 4 };

struct latencies {
    struct trial *trial;
    uint32_t records, too_fast;
    uint32_t lower[LATENCIES_KEPT], higher[LATENCIES_KEPT]; /* of the cache's and the instruction's latency */
};

static void note_latency(void *context, const struct sample *sample)
{
    struct latencies *seen = context;
    uint32_t higher = (uint32_t)larger(sample->latency, sample->instruction_latency);
    if (seen->records < LATENCIES_KEPT) {
        seen->lower[seen->records] = (uint32_t)smaller(sample->latency, sample->instruction_latency);
        seen->higher[seen->records] = higher;
    }
    seen->records++;
    if (higher + LATENCY_SLACK <= seen->trial->sampling.latency_threshold && !seen->too_fast++)
        trial_keep_record(seen->trial, sample);
}

static bool sample_latencies(struct latencies *seen, uint32_t threshold, unsigned laps)
{
    struct trial *trial = seen->trial;
    trial->sampling.latency_threshold = (uint16_t)smaller(larger(threshold, LOWEST_LATENCY_THRESHOLD), UINT16_MAX);
    while (laps-- && trial_is_open(trial))
        trial_sample(trial, trial_turns(trial, RECORDS_PER_LAP), note_latency, seen);
    return trial_is_open(trial);
}

/*
 * At the lowest threshold the loop shows its usual latency. A threshold well above that must keep those loads out, and
 * one well below must still let them in. Slow outliers may come in any run.
 */
void test_threshold(struct trial *trial)
{
    struct latencies usual = {.trial = trial}, above = usual, below = usual;
    trial_choose(trial, OPERATION_LOAD);
    unsigned laps = 0;
    do
        laps++;
    while (sample_latencies(&usual, 0, 1) && trial->counted && usual.records < FEWEST_LATENCIES &&
           laps < MOST_THRESHOLD_LAPS);
    if (usual.records < FEWEST_LATENCIES) {
        trial_lacks_records(trial);
        return;
    }

    size_t kept = smaller(usual.records, LATENCIES_KEPT);
    uint32_t latency = median(usual.lower, kept), high = 2 * (median(usual.higher, kept) + LATENCY_SLACK);
    text_add(&trial->details, " records=%u median-latency=%u", usual.records, latency);

    /* Half of the usual records are on each side of the median; half of those again must show a fault. */
    if (!sample_latencies(&above, high, laps))
        return;
    text_add(&trial->details, " high-threshold=%u high-records=%u", high, above.records);
    if (above.too_fast * 4 >= usual.records)
        trial_conclude(trial, VERDICT_FAIL, "%u loads faster than the threshold of %u cycles were recorded",
                       above.too_fast, high);

    if (!sample_latencies(&below, latency / 2, laps))
        return;
    text_add(&trial->details, " low-threshold=%u low-records=%u", trial->sampling.latency_threshold, below.records);
    if (below.records * 4 < usual.records)
        trial_conclude(trial, VERDICT_FAIL, "a threshold of %u cycles left %u of %u loads that take %u",
                       trial->sampling.latency_threshold, below.records, usual.records, latency);
}
