/* The built-in readings, and what `disputes` makes of samples that no model machine gives. */
#include "pebstool/readings.h"
#include "pebstool/disputes.h"
#include "pebstool/words.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void assert_reads(const char *name, const char *variant, uint64_t raw, const char *expected)
{
    const struct reading *reading = reading_open(name);
    const struct meaning meaning = reading->meaning(reading, variant_named(variant), OPERATION_LOAD, raw);
    assert_string_equal(describe_meaning(&meaning).string, expected);
}

static void linux_is_taken_literally(void **state)
{
    (void)state;
    assert_reads("linux", "snb", 0xb, "remote-l3|remote-peer:clean");
    assert_reads("linux", "snb", 0xd, "remote-dram:none|miss");
    assert_reads("linux", "spr", 0x27, "l3|peer:dirty+locked");
    assert_reads("linux", "lnc", 0x1, "l1:none");
    assert_reads("linux", "lnc", 0x4, "unknown");
    assert_reads("linux", "spr", 0x0, "unknown");
    assert_reads("linux", "pnc", 0x107, "dram:none");
    assert_reads("linux", "pnc", 0x176, "remote-peer:dirty");
    assert_reads("linux", "pnc", 0x109, "dram|uc:none:region1");
}

static void older_readings_keep_their_faults_and_their_cores(void **state)
{
    (void)state;
    assert_reads("omr-first", "pnc", 0x1c2, "l3|peer:clean");
    assert_reads("omr-first", "arw", 0x129, "dram|uc:dirty:region1");
    assert_reads("omr-review", "pnc", 0x142, "l3|peer:clean");
    assert_reads("omr-review", "lnc", 0x8, "unjudged");
    assert_reads("sdm-2016", "snb", 0x6, "peer:dirty");
    assert_reads("sdm-2016", "snb", 0x9, "reserved");
    assert_reads("sdm-2016", "spr", 0x6, "unjudged");
    assert_reads("linux-pre-skylake", "skx", 0xd, "remote-dram:none|miss");
    assert_reads("linux-pre-lunarlake", "lnc", 0x5, "l3|peer:miss");
    assert_reads("linux-pre-lunarlake", "cmt", 0x3, "unjudged");
}

static void add_test(struct run *run, const char *name, const char *variant, struct source place, uint64_t raw,
                     uint32_t records, uint32_t witnessed_percent)
{
    const struct measurement measurement = {
        .variant = variant_named(variant),
        .expectation = {.outcomes = {place}, .outcome_count = 1},
        .histogram = {.words = {{raw, records, 100}}, .word_count = 1},
        .counted = {100, witnessed_percent},
    };
    struct test test = {.name = name};
    test_keep_measurement(run, &test, &measurement);
    g_array_append_val(run->tests, test);
}

static void assert_says(const struct run *run, const char *words)
{
    g_autofree char *text = disputes_text(run);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line; line++)
        assert_true(strlen(g_strchug(*line)) <= 72);
    g_autofree char *joined = g_strjoinv(" ", lines);
    if (!strstr(joined, words))
        fail_msg("'%s' is not in:\n%s", words, text);
}

static void a_misreport_needs_a_witnessed_placement_and_several_records(void **state)
{
    (void)state;
    const struct source remote_dram = SOURCE(PLACE_REMOTE_DRAM, SNOOP_NOT_DIRTY), l1 = SOURCE(PLACE_L1, SNOOP_ANY);
    struct run *run = run_new("made up");
    add_test(run, "snb.load.dram.remote.run1", "snb", remote_dram, 0xb, 80, 20);
    add_test(run, "snb.load.dram.remote.run2", "snb", remote_dram, 0xb, 1, 100);
    add_test(run, "snb.load.dram.remote.run3", "snb", remote_dram, 0xd, 80, 100);
    add_test(run, "snb.load.l1.run3", "snb", l1, 0xb, 80, 100);
    assert_int_equal(disputes_misreport_count(run), 0);
    assert_says(run, "Is code 0xB memory or a cache? Not settled: the codes that would tell were too rare.");

    add_test(run, "snb.load.dram.remote.run4", "snb", remote_dram, 0xb, 80, 100);
    add_test(run, "snb.load.dram.remote.run5", "snb", remote_dram, 0x1b, 80, 100);
    assert_int_equal(disputes_misreport_count(run), 1);
    assert_says(run, "Linux reports \"Remote L3 hit, snoop Hit\"");
    assert_says(run, "Supports the manual: remote DRAM. load.dram.remote*: 0xb in 161 of 241 records");
    assert_says(run, "Is code 9 in use? Not settled: no witnessed samples of load.remote.dirty.");
    run_free(run);
}

static void each_kind_of_core_answers_for_itself(void **state)
{
    (void)state;
    const struct source stale = SOURCE(PLACE_L3, SNOOP_NONE | SNOOP_MISS);
    struct run *run = run_new("made up");
    g_autofree char *long_brand = g_strnfill(200, 'x');
    run->header.brand = long_brand;
    add_test(run, "cyc.load.l3.stale.cpu0", "pnc", stale, 0x142, 80, 100);
    add_test(run, "arw.load.l3.stale.cpu9", "arw", stale, 0x182, 80, 100);
    assert_says(run, "cyc: Which is the high bit of an L3 hit's snoop number? Supports Linux: bit 7");
    assert_says(run, "arw: Which is the high bit of an L3 hit's snoop number? Supports the review");
    run_free(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linux_is_taken_literally),
        cmocka_unit_test(older_readings_keep_their_faults_and_their_cores),
        cmocka_unit_test(a_misreport_needs_a_witnessed_placement_and_several_records),
        cmocka_unit_test(each_kind_of_core_answers_for_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
