#include "verdict/verdict.h"

#include "lib/bits.h"
#include "verdict/sequential.h"

enum {
    /* Contradicting words beyond the leakage: so many pass, and so many fail. */
    TOLERATED = 10 * PERCENT,
    INTOLERABLE = 30 * PERCENT,
    /* With more, a word for the place and a word for where the lines leak to could trade places unnoticed. */
    MOST_LEAKAGE = 35 * PERCENT,
    /* Timing shows where most lines were, not how many were elsewhere. */
    UNCOUNTED_LEAKAGE = 40 * PERCENT,
    /* Fewer words than this do not settle that most are of unknown origin. */
    UNKNOWN_PATIENCE = 256,
};

struct tally {
    uint64_t by_class[WORD_UNJUDGED + 1];
    uint64_t total;
    uint64_t flagged, unflagged;
};

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {[VERDICT_PASS] = "pass",
                                        [VERDICT_SKIP] = "skip",
                                        [VERDICT_INCONCLUSIVE] = "inconclusive",
                                        [VERDICT_FAIL] = "fail"};
    return names[verdict];
}

enum word_class classify_word(const struct expectation *expectation, const struct meaning *meaning)
{
    if (meaning->certainty == CERTAINTY_UNJUDGED)
        return WORD_UNJUDGED;
    if (meaning->certainty == CERTAINTY_RESERVED || meaning->operation != expectation->operation ||
        (meaning->flags & expectation->false_flags))
        return WORD_CONTRADICTS;
    if (meaning->certainty == CERTAINTY_UNKNOWN)
        return WORD_UNKNOWN;
    for (uint32_t i = 0; i < expectation->outcome_count; i++)
        if (sources_overlap(expectation->outcomes[i], meaning->source))
            return WORD_EVIDENCE;
    return WORD_CONTRADICTS;
}

uint32_t witnessed_share(struct counted_witness witness)
{
    return witness.accesses ? (uint32_t)(smaller(witness.hits, witness.accesses) * SHARE_WHOLE / witness.accesses) : 0;
}

static struct tally tally_words(const struct measurement *measurement, const struct histogram *histogram,
                                const struct reading *reading)
{
    const struct expectation *expectation = &measurement->expectation;
    struct tally tally = {.by_class[WORD_UNKNOWN] = histogram->unlisted, .total = histogram->unlisted};
    for (uint32_t i = 0; i < histogram->word_count; i++) {
        const struct word_count *word = &histogram->words[i];
        struct meaning meaning = reading->meaning(reading, measurement->variant, expectation->operation, word->raw);
        tally.by_class[classify_word(expectation, &meaning)] += word->count;
        tally.total += word->count;
        if (meaning.certainty != CERTAINTY_UNJUDGED)
            *(meaning.flags & expectation->raised_flag ? &tally.flagged : &tally.unflagged) += word->count;
    }
    return tally;
}

static struct judgement decided(enum verdict verdict, const char *reason)
{
    return (struct judgement){.verdict = verdict, .reason = reason};
}

static struct judgement undecided(const char *reason)
{
    return (struct judgement){.verdict = VERDICT_INCONCLUSIVE, .wants_samples = true, .reason = reason};
}

static bool timing_objects(struct timed_witness timed)
{
    return timed.ticks && (timed.ticks < timed.least || timed.ticks > timed.most);
}

const char *placement_doubt(const struct measurement *measurement)
{
    bool timing_agrees = measurement->timed.ticks && !timing_objects(measurement->timed);
    if (!measurement->counted.accesses)
        return timing_agrees || measurement->expectation.raised_flag
                   ? NULL
                   : "no counting event covers this place, and timing does not show the lines there";
    if (SHARE_WHOLE - witnessed_share(measurement->counted) <= MOST_LEAKAGE)
        return NULL;
    return timing_agrees ? "counting events found too many lines elsewhere, yet timing fits the place: "
                           "it is too coarse here, or the events share a fault with the data source"
                         : "counting events and timing found too many lines elsewhere";
}

static enum share_is contradiction_beyond(const struct tally *tally, uint32_t leakage)
{
    return sequential_test(tally->by_class[WORD_CONTRADICTS], tally->by_class[WORD_EVIDENCE], leakage + TOLERATED,
                           leakage + INTOLERABLE);
}

static struct judgement judge_source(const struct measurement *measurement, const struct tally *tally)
{
    uint64_t known = tally->by_class[WORD_EVIDENCE] + tally->by_class[WORD_CONTRADICTS];
    if (tally->total == 0)
        return undecided(measurement->foreign ? "every record named another instruction or address"
                                              : "no record was written");
    if (tally->by_class[WORD_UNJUDGED] * 2 > tally->total)
        return decided(VERDICT_SKIP, "the reading has no row for most of the words");

    /* Words of unknown origin may all stand for well-placed lines, which leaves the leaked ones a larger share. */
    bool counted = measurement->counted.accesses > 0;
    uint64_t leakage = counted ? SHARE_WHOLE - witnessed_share(measurement->counted) : 0;
    if (known * 2 <= tally->total || leakage * tally->total / known > MOST_LEAKAGE) {
        const char *reason = "too many words were of unknown origin";
        return tally->total < UNKNOWN_PATIENCE ? undecided(reason) : decided(VERDICT_INCONCLUSIVE, reason);
    }

    enum share_is contradiction = contradiction_beyond(tally, (uint32_t)(leakage * tally->total / known));
    if (contradiction == SHARE_LOW)
        return decided(VERDICT_PASS, "");
    if (contradiction == SHARE_HIGH && !counted) {
        contradiction = contradiction_beyond(tally, UNCOUNTED_LEAKAGE);
        if (contradiction == SHARE_LOW)
            return decided(VERDICT_INCONCLUSIVE,
                           "many words contradict, but no counting event tells leakage from fault");
    }
    if (contradiction == SHARE_UNDECIDED)
        return undecided("too few records to decide");
    if (timing_objects(measurement->timed))
        return decided(VERDICT_INCONCLUSIVE, "the words contradict the placement, but so does timing");
    return decided(VERDICT_FAIL, "the words contradict the placement");
}

/* The flag must be common where the control loop has it rarely, or nearly always there where the control has it often.
 */
static struct judgement judge_flag(const struct measurement *measurement, const struct tally *tally,
                                   const struct tally *control)
{
    static const struct {
        uint32_t low, high;
    } rises[] = {{10 * PERCENT, 30 * PERCENT}, {60 * PERCENT, 85 * PERCENT}};

    for (size_t i = 0; i < COUNT_OF(rises); i++) {
        enum share_is raised = sequential_test(tally->flagged, tally->unflagged, rises[i].low, rises[i].high);
        enum share_is usual = sequential_test(control->flagged, control->unflagged, rises[i].low, rises[i].high);
        if (raised == SHARE_LOW) {
            /* A LOCK prefix needs no witness. */
            bool happened = measurement->expectation.raised_flag == FLAG_LOCKED ||
                            witnessed_share(measurement->counted_flag) >= SHARE_WHOLE - MOST_LEAKAGE;
            return happened && i == 0
                       ? decided(VERDICT_FAIL, "the flag stays clear on accesses that should set it")
                       : decided(VERDICT_INCONCLUSIVE, "the flag does not rise, and no counting event shows it should");
        }
        if (raised == SHARE_UNDECIDED || usual == SHARE_UNDECIDED)
            return undecided("too few records to compare the flag with the control loop");
        if (usual == SHARE_LOW)
            return decided(VERDICT_PASS, "");
    }
    return decided(VERDICT_FAIL, "the flag is set in the control loop too");
}

static struct judgement judge_tally(const struct measurement *measurement, const struct tally *tally,
                                    const struct reading *reading)
{
    if (measurement->trouble == TROUBLE_RECORDS)
        return decided(VERDICT_FAIL, "records were malformed or lost");
    if (measurement->trouble == TROUBLE_DISTURBED)
        return decided(VERDICT_INCONCLUSIVE, "the measurement was disturbed");
    const char *doubt = placement_doubt(measurement);
    if (doubt)
        return decided(VERDICT_INCONCLUSIVE, doubt);

    struct judgement source = judge_source(measurement, tally);
    if (source.verdict != VERDICT_PASS || !measurement->expectation.raised_flag)
        return source;
    struct tally control = tally_words(measurement, &measurement->control, reading);
    return judge_flag(measurement, tally, &control);
}

struct judgement judge(const struct measurement *measurement, const struct reading *reading)
{
    struct tally tally = tally_words(measurement, &measurement->histogram, reading);
    struct judgement judgement = judge_tally(measurement, &tally, reading);
    judgement.evidence = (uint32_t)smaller(tally.by_class[WORD_EVIDENCE], UINT32_MAX);
    judgement.contradicting = (uint32_t)smaller(tally.by_class[WORD_CONTRADICTS], UINT32_MAX);
    judgement.unknown = (uint32_t)smaller(tally.by_class[WORD_UNKNOWN], UINT32_MAX);
    return judgement;
}
