#include "measure/sampling.h"

#include "arch/x86/clock.h"
#include "lib/bits.h"
#include "lib/median.h"

enum {
    /* About one load in this many is tagged. That sizes the pilot and the patience below, never a verdict. */
    LOADS_A_TAG = 100,
    PILOT_RECORDS = 16,
    /* Give up after the accesses that should have yielded this many. */
    BARREN_RECORDS = 100,
    FIRST_BATCH = 64,
    LATER_BATCH = 16,
    /* Wrong words fail a test sooner than right ones pass it, and the host must be able to pass them by another
       reading. */
    RECORDS_OF_A_FAILURE = 256,
    MOST_RECORDS = 2048,
    LATENCIES_KEPT = 63,
};

struct collector {
    struct stage *stage;
    enum role role;
    struct histogram *histogram; /* NULL in a pilot */
    uint32_t records;
};

/* Too large for a stack. Only one CPU samples at a time. */
static uint32_t latencies[2][MAX_WORDS][LATENCIES_KEPT];

static bool is_own(const struct collector *collector, const struct sample *sample)
{
    const struct measured_loop *loop = stage_loop(collector->stage, collector->role);
    struct lines lines = collector->stage->placement.lines;
    uint64_t offset = sample->address - lines.base;
    bool own_address =
        lines.stride ? offset / lines.stride < lines.count && offset % lines.stride < LINE_PAIR : !offset;
    return sample->has_memory && own_address &&
           sample->ip == (sample->has_eventing_ip ? loop->access_ip : loop->following_ip);
}

static void add_word(struct collector *collector, const struct sample *sample)
{
    struct histogram *histogram = collector->histogram;
    uint32_t index = 0;
    while (index < histogram->word_count && histogram->words[index].raw != sample->source)
        index++;
    if (index == MAX_WORDS) {
        histogram->unlisted++;
        return;
    }
    if (index == histogram->word_count)
        histogram->words[histogram->word_count++] = (struct word_count){.raw = sample->source};
    uint32_t seen = histogram->words[index].count++;
    if (seen < LATENCIES_KEPT)
        latencies[collector->role][index][seen] = sample->latency;
}

static void take_medians(struct histogram *histogram, enum role role)
{
    for (uint32_t i = 0; i < histogram->word_count; i++)
        histogram->words[i].latency = median(latencies[role][i], smaller(histogram->words[i].count, LATENCIES_KEPT));
}

static void take_sample(void *context, const struct sample *sample)
{
    struct collector *collector = context;
    struct result *result = collector->stage->result;
    bool own = is_own(collector, sample);
    collector->records += own;
    if (!collector->histogram)
        return;
    result_keep_record(result, sample->bytes, sample->size);
    if (own)
        add_word(collector, sample);
    else
        result->measurement.foreign++;
}

static uint64_t accesses_for(const struct stage *stage, uint32_t records)
{
    bool tagged = stage->plan->scenario->operation == OPERATION_LOAD;
    return (uint64_t)records * (stage->result->period + 1) * (tagged ? LOADS_A_TAG : 1);
}

static uint64_t begin_sampling(struct stage *stage)
{
    uint64_t enable = pmu_sample_begin(stage->pmu, &(struct sampling){.operation = stage->plan->scenario->operation,
                                                                      .period = stage->result->period,
                                                                      .latency_threshold = LOWEST_LATENCY_THRESHOLD});
    if (!enable)
        stage_give_up(stage, TROUBLE_DISTURBED, "a PEBS register refused its value");
    return enable;
}

/* Until it has that many records, or has made `patience` accesses since the last; in a pilot, since the start. */
static uint32_t collect(struct stage *stage, enum role role, struct histogram *histogram, uint32_t records,
                        uint64_t patience)
{
    if (stage_troubled(stage))
        return 0;
    struct collector collector = {.stage = stage, .role = role, .histogram = histogram};
    uint64_t enable = begin_sampling(stage), barren = 0;
    while (collector.records < records && barren < patience && !stage_troubled(stage) &&
           !deadline_passed(stage->deadline)) {
        struct round round = stage_round(stage, role, enable);
        /* Starting over drops the round's records, and whatever an SMI did to the counter. */
        if (!round.usable) {
            pmu_sample_end(stage->pmu);
            enable = begin_sampling(stage);
            continue;
        }
        uint32_t before = collector.records;
        enum record_error error = pmu_drain(stage->pmu, take_sample, &collector);
        if (error != RECORD_OK)
            stage_give_up(stage, TROUBLE_RECORDS, "%s", record_error_name(error));
        else if (collector.records == before && pmu_sample_progress(stage->pmu) == PROGRESS_RECORD_LOST &&
                 pmu_smi_count() == stage->smi_count)
            stage_give_up(stage, TROUBLE_RECORDS, "the counter overflowed and no record was written");
        barren = histogram && collector.records > before ? 0 : barren + round.accesses;
    }

    struct text registers = TEXT_IN(stage->result->registers);
    pmu_describe_registers(stage->pmu, &registers);
    pmu_sample_end(stage->pmu);
    return collector.records;
}

static uint32_t pilot(struct stage *stage, enum role role)
{
    return collect(stage, role, NULL, PILOT_RECORDS / 2, accesses_for(stage, PILOT_RECORDS));
}

/*
 * Where a hit in the nearest cache is too fast for the threshold, only the few slow loads are sampled, and they would
 * pass for the whole. A plain load that yields far fewer records than one that straddles two lines gives that away.
 */
static void lengthen_if_too_fast(struct stage *stage, enum role role)
{
    bool hits_nearest = stage->plan->layout.hot || (role == ROLE_CONTROL && stage->plan->scenario->fit == FIT_PAGES);
    stage->lengthened[role] = false;
    if (!hits_nearest || stage_loop(stage, role) != &plain_load_loop)
        return;
    uint32_t plain = pilot(stage, role);
    if (plain >= PILOT_RECORDS / 4)
        return;
    stage->lengthened[role] = true;
    stage->unsettled_rounds++;
    stage->lengthened[role] = pilot(stage, role) > 2 * plain + 1;
    stage->result->lengthened |= stage->lengthened[role];
}

static bool wants_more(const struct measurement *measurement, uint32_t records)
{
    const struct judgement judgement = judge(measurement, &physical_reading);
    return judgement.wants_samples || (judgement.verdict == VERDICT_FAIL && records < RECORDS_OF_A_FAILURE);
}

void sample_until_decided(struct stage *stage)
{
    struct measurement *measurement = &stage->result->measurement;
    struct histogram *const histograms[] = {
        [ROLE_MAIN] = &measurement->histogram, [ROLE_CONTROL] = &measurement->control};
    const enum role last_role = measurement->expectation.raised_flag ? ROLE_CONTROL : ROLE_MAIN;
    for (enum role role = ROLE_MAIN; role <= last_role; role++)
        lengthen_if_too_fast(stage, role);

    /* The first batch is taken even where the witnesses already deny a verdict: its words help to find out why. */
    bool flowing = true;
    uint32_t asked = 0;
    do {
        uint32_t batch = asked ? LATER_BATCH : FIRST_BATCH;
        for (enum role role = ROLE_MAIN; role <= last_role; role++)
            flowing &= collect(stage, role, histograms[role], batch, accesses_for(stage, BARREN_RECORDS)) >= batch;
        asked += batch;
    } while (flowing && asked < MOST_RECORDS && wants_more(measurement, asked));

    for (enum role role = ROLE_MAIN; role <= last_role; role++) {
        take_medians(histograms[role], role);
        stage->lengthened[role] = false;
    }
}
