/* The verdict rules, on a made-up encoding, and their error bounds. */
#include "verdict/verdict.h"
#include "lib/bits.h"
#include "lib/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { UNKNOWN, L2, DRAM, UNASSIGNED, STORE_L2, NO_ROW, LOCKED = 0x10, BLOCKED = 0x20 };

static struct meaning toy_meaning(const struct reading *reading, const struct variant *variant,
                                  enum operation operation, uint64_t raw)
{
    static const enum certainty certainties[] = {
        [UNKNOWN] = CERTAINTY_UNKNOWN, [UNASSIGNED] = CERTAINTY_RESERVED, [NO_ROW] = CERTAINTY_UNJUDGED};
    (void)reading;
    (void)variant;
    uint64_t code = raw & 0xf;
    return (struct meaning){
        .certainty = certainties[code],
        .operation = code == STORE_L2 ? OPERATION_STORE : operation,
        .source = {code == DRAM ? PLACE_DRAM : PLACE_L2, SNOOP_ANY, REGION_ANY},
        .flags = (uint8_t)((raw & LOCKED ? FLAG_LOCKED : 0) | (raw & BLOCKED ? FLAG_BLOCK_DATA : 0)),
    };
}

static const struct reading toy = {.name = "toy", .meaning = toy_meaning};

/* Lines in L2, as both witnesses confirm: so many words say so, and so many are `other`. */
static struct measurement in_l2(uint32_t right, uint64_t other, uint32_t others)
{
    return (struct measurement){
        .expectation = {.outcomes = {{PLACE_L2, SNOOP_ANY, REGION_ANY}},
                        .outcome_count = 1,
                        .false_flags = FLAG_LOCKED},
        .histogram = {.words = {{.raw = L2, .count = right}, {.raw = other, .count = others}}, .word_count = 2},
        .counted = {8192, 8192},
        .timed = {.ticks = 250, .least = 150, .most = 1000},
    };
}

static enum verdict verdict_of(struct measurement measurement)
{
    return judge(&measurement, &toy).verdict;
}

static void anything_false_in_a_word_contradicts(void **state)
{
    (void)state;
    assert_int_equal(verdict_of(in_l2(100, DRAM, 3)), VERDICT_PASS);
    assert_int_equal(verdict_of(in_l2(0, L2 | BLOCKED, 100)), VERDICT_PASS);
    const uint64_t false_words[] = {DRAM, UNASSIGNED, STORE_L2, L2 | LOCKED, UNKNOWN | LOCKED};
    for (size_t i = 0; i < COUNT_OF(false_words); i++)
        assert_int_equal(verdict_of(in_l2(50, false_words[i], 50)), VERDICT_FAIL);
}

static void few_or_unknown_words_give_no_verdict(void **state)
{
    (void)state;
    struct measurement few = in_l2(20, DRAM, 0), unknown = in_l2(200, UNKNOWN, 300);
    assert_int_equal(verdict_of(in_l2(0, DRAM, 0)), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_of(few), VERDICT_INCONCLUSIVE);
    assert_true(judge(&few, &toy).wants_samples);
    assert_int_equal(verdict_of(unknown), VERDICT_INCONCLUSIVE);
    assert_false(judge(&unknown, &toy).wants_samples);
    assert_int_equal(verdict_of(in_l2(200, UNKNOWN, 100)), VERDICT_PASS);
    assert_int_equal(verdict_of(in_l2(3, NO_ROW, 100)), VERDICT_SKIP);
}

static void witnesses_tell_a_wrong_placement_from_a_wrong_source(void **state)
{
    (void)state;
    struct measurement leaky = in_l2(700, DRAM, 300);
    assert_int_equal(verdict_of(leaky), VERDICT_FAIL);
    leaky.counted.hits = 8192 * 7 / 10;
    assert_int_equal(verdict_of(leaky), VERDICT_PASS);

    struct measurement misplaced = in_l2(0, DRAM, 100), slow = misplaced;
    misplaced.counted.hits = 100;
    assert_int_equal(verdict_of(misplaced), VERDICT_INCONCLUSIVE);
    slow.timed.ticks = 4000;
    assert_int_equal(verdict_of(slow), VERDICT_INCONCLUSIVE);
}

static enum verdict timed_only(uint32_t right, uint32_t wrong, uint32_t ticks)
{
    struct measurement measurement = in_l2(right, DRAM, wrong);
    measurement.counted = (struct counted_witness){0};
    measurement.timed.ticks = ticks;
    return verdict_of(measurement);
}

static void timing_alone_fails_only_a_clear_majority(void **state)
{
    (void)state;
    assert_int_equal(timed_only(100, 2, 250), VERDICT_PASS);
    assert_int_equal(timed_only(600, 400, 250), VERDICT_INCONCLUSIVE);
    assert_int_equal(timed_only(2, 100, 250), VERDICT_FAIL);
    assert_int_equal(timed_only(100, 2, 4000), VERDICT_INCONCLUSIVE);
    assert_int_equal(timed_only(100, 2, 0), VERDICT_INCONCLUSIVE);
}

static void trouble_outranks_the_words(void **state)
{
    (void)state;
    struct measurement measurement = in_l2(100, DRAM, 0);
    measurement.trouble = TROUBLE_RECORDS;
    assert_int_equal(verdict_of(measurement), VERDICT_FAIL);
    measurement.trouble = TROUBLE_DISTURBED;
    assert_int_equal(verdict_of(measurement), VERDICT_INCONCLUSIVE);
}

/* Each figure is a percentage. */
static enum verdict blocked(uint32_t flagged, uint32_t flagged_in_control, uint32_t witnessed)
{
    struct measurement measurement = in_l2(1000 - 10 * flagged, L2 | BLOCKED, 10 * flagged);
    measurement.control = in_l2(1000 - 10 * flagged_in_control, L2 | BLOCKED, 10 * flagged_in_control).histogram;
    measurement.expectation.raised_flag = FLAG_BLOCK_DATA;
    measurement.counted_flag = (struct counted_witness){100, witnessed};
    return verdict_of(measurement);
}

static void a_flag_must_rise_over_its_control(void **state)
{
    (void)state;
    assert_int_equal(blocked(95, 2, 100), VERDICT_PASS);
    assert_int_equal(blocked(35, 2, 40), VERDICT_PASS);
    assert_int_equal(blocked(95, 40, 100), VERDICT_PASS);
    assert_int_equal(blocked(0, 0, 100), VERDICT_FAIL);
    assert_int_equal(blocked(100, 100, 100), VERDICT_FAIL);
    assert_int_equal(blocked(0, 0, 0), VERDICT_INCONCLUSIVE);
    assert_int_equal(blocked(40, 40, 100), VERDICT_INCONCLUSIVE);
}

enum { HORIZON = 700 };

/* The exact chance of ever reaching `wrong`, looking after every record, when `share` of the words contradict. */
static double chance_of(enum verdict wrong, double share, uint32_t witness_hits)
{
    double reaching[HORIZON + 2] = {1}, chance = 0;
    for (uint32_t records = 1; records <= HORIZON; records++) {
        for (uint32_t bad = records + 1; bad-- > 0;) {
            reaching[bad] = reaching[bad] * (1 - share) + (bad ? reaching[bad - 1] * share : 0);
            if (reaching[bad] == 0)
                continue;
            struct measurement measurement = in_l2(records - bad, DRAM, bad);
            measurement.counted.hits = witness_hits;
            struct judgement judgement = judge(&measurement, &toy);
            chance += judgement.verdict == wrong ? reaching[bad] : 0;
            if (!judgement.wants_samples)
                reaching[bad] = 0;
        }
    }
    return chance;
}

static void errors_stay_below_one_in_a_million(void **state)
{
    (void)state;
    /* With leakage the witness is itself a sample: it is set two standard errors off, in the direction that hurts. */
    const struct {
        double leakage;
        uint32_t witness_error;
    } cases[] = {{0, 0}, {0.05, 40}, {0.15, 65}, {0.30, 83}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t hits = (uint32_t)(8192 * (1 - cases[i].leakage));
        double false_alarm = chance_of(VERDICT_FAIL, cases[i].leakage + 0.10, hits + cases[i].witness_error);
        double false_pass = chance_of(VERDICT_PASS, cases[i].leakage + 0.30, hits - cases[i].witness_error);
        print_message("# leakage %.2f: false alarm %.2g, false pass %.2g\n", cases[i].leakage, false_alarm, false_pass);
        assert_true(false_alarm > 0 && false_alarm < 1e-6);
        assert_true(false_pass > 0 && false_pass < 1e-6);
    }
}

static void simulated_runs_decide_rightly_and_soon(void **state)
{
    (void)state;
    enum { RUNS = 2000 };
    const struct {
        uint32_t percent;
        enum verdict verdict;
        uint32_t mean_records;
    } cases[] = {{3, VERDICT_PASS, 80}, {10, VERDICT_PASS, 145}, {30, VERDICT_FAIL, 110}, {97, VERDICT_FAIL, 20}};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t records = 0;
        for (unsigned run = 0; run < RUNS; run++) {
            struct measurement measurement = in_l2(0, DRAM, 0);
            for (; judge(&measurement, &toy).wants_samples; records++)
                measurement.histogram.words[random_next(&seed) % 100 < cases[i].percent].count++;
            assert_int_equal(verdict_of(measurement), cases[i].verdict);
        }
        print_message("# %u%% wrong: %.0f records\n", cases[i].percent, (double)records / RUNS);
        assert_in_range(records / RUNS, 1, cases[i].mean_records);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(anything_false_in_a_word_contradicts),
        cmocka_unit_test(few_or_unknown_words_give_no_verdict),
        cmocka_unit_test(witnesses_tell_a_wrong_placement_from_a_wrong_source),
        cmocka_unit_test(timing_alone_fails_only_a_clear_majority),
        cmocka_unit_test(trouble_outranks_the_words),
        cmocka_unit_test(a_flag_must_rise_over_its_control),
        cmocka_unit_test(errors_stay_below_one_in_a_million),
        cmocka_unit_test(simulated_runs_decide_rightly_and_soon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
