/* What the writer writes, the reader reads. */
#include "lib/bits.h"
#include "lib/random.h"
#include "log/reader.h"
#include "tests/unit/support/written_log.h"

#include <setjmp.h>

#include <cmocka.h>
#include <zlib.h>

static struct heard {
    unsigned logs, tests, damaged, records;
    enum log_ending ending;
    char tag[LOG_STRING_LIMIT + 1];
    char detail[LOG_LINE_LIMIT];
    struct log_test test;
    struct log_raw_record record;
} heard;

static void on_begin(G_GNUC_UNUSED void *context, const struct log_opening *opening)
{
    heard.logs++;
    heard.damaged += opening->damaged;
    TEXT_SET(heard.tag, "%s", opening->header.tag);
}

static void on_detail(G_GNUC_UNUSED void *context, struct span detail)
{
    log_copy(heard.detail, sizeof heard.detail, detail);
}

static void on_record(G_GNUC_UNUSED void *context, const struct log_raw_record *record)
{
    heard.records++;
    heard.record = *record;
}

static void on_test(G_GNUC_UNUSED void *context, const struct log_test *test)
{
    heard.tests++;
    heard.damaged += test->damaged;
    heard.test = *test;
}

static void on_lost(G_GNUC_UNUSED void *context, uint32_t first, uint32_t last)
{
    heard.damaged += last - first + 1;
}

static void on_end(G_GNUC_UNUSED void *context, enum log_ending ending)
{
    heard.ending = ending;
}

static void read_intact(const char *text)
{
    static const struct log_listener listener = {on_begin, on_detail, on_record, on_test, on_lost, on_end};
    static struct log_reader reader;
    memset(&heard, 0, sizeof heard);
    log_reader_start(&reader, &listener, NULL);
    log_reader_feed(&reader, text, strlen(text));
    log_reader_finish(&reader);
    assert_int_equal(heard.damaged, 0);
    assert_int_equal(heard.ending, LOG_CLOSED);
}

static void read_written(void)
{
    g_autofree char *text = written_log_take();
    read_intact(text);
}

static void checksum_is_that_of_zlib(G_GNUC_UNUSED void **state)
{
    const char lines[] = "TAP version 13\n1..2\n";
    assert_int_equal(log_checksum_line(log_checksum_line(0, span_of("TAP version 13")), span_of("1..2")),
                     crc32(0, (const Bytef *)lines, sizeof lines - 1));
}

static uint32_t below(uint64_t *seed, uint32_t limit)
{
    return (uint32_t)(random_next(seed) % limit);
}

/* In falling order of counts, which is how the writer sorts. */
static void fill_histogram(struct histogram *histogram, uint64_t *seed)
{
    histogram->word_count = below(seed, MAX_WORDS + 1);
    histogram->unlisted = below(seed, 3);
    uint32_t count = below(seed, 100000);
    for (uint32_t i = 0; i < histogram->word_count; i++, count -= below(seed, count + 1))
        histogram->words[i] = (struct word_count){random_next(seed) >> below(seed, 64), count, below(seed, 70000)};
}

static void fill_measurement(struct measurement *measurement, uint64_t *seed)
{
    memset(measurement, 0, sizeof *measurement);
    measurement->variant = variant_named(below(seed, 2) ? "pnc" : "spr");
    struct expectation *expectation = &measurement->expectation;
    expectation->operation = below(seed, 2);
    expectation->outcome_count = below(seed, MAX_OUTCOMES + 1);
    for (uint32_t i = 0; i < expectation->outcome_count; i++) {
        expectation->outcomes[i].places = below(seed, PLACE_ANY + 1);
        expectation->outcomes[i].snoops = (uint8_t)below(seed, SNOOP_ANY + 1);
        expectation->outcomes[i].regions = below(seed, 2) ? REGION_ANY : (uint8_t)below(seed, 256);
    }
    expectation->false_flags = (uint8_t)below(seed, 16);
    expectation->raised_flag = (uint8_t)(below(seed, 2) << below(seed, 4));
    fill_histogram(&measurement->histogram, seed);
    fill_histogram(&measurement->control, seed);
    measurement->foreign = below(seed, 3);
    measurement->counted = (struct counted_witness){below(seed, 3), below(seed, UINT32_MAX)};
    measurement->counted_flag = (struct counted_witness){below(seed, 3), below(seed, 3)};
    measurement->timed = (struct timed_witness){below(seed, 3), below(seed, 3), below(seed, 2) * UINT32_MAX};
    measurement->trouble = below(seed, TROUBLE_DISTURBED + 1);
}

static void any_measurement_comes_back_whole(G_GNUC_UNUSED void **state)
{
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        struct measurement measurement;
        fill_measurement(&measurement, &seed);
        struct log_writer *log = written_log_begin(NULL, 1);
        log_judged(log, "pnc.load.l2", &measurement);
        log_end(log);
        read_written();
        assert_true(heard.test.logged.present);
        assert_memory_equal(&heard.test.logged.measurement, &measurement, sizeof measurement);
    }
}

static void a_wrong_word_stands_beside_the_expectation(G_GNUC_UNUSED void **state)
{
    struct measurement measurement = measurement_of(PLACE_L0, 0x4);
    log_judged(written_log_begin(NULL, 1), "pnc.load.l0", &measurement);
    g_autofree char *text = written_log_take();
    assert_true(g_regex_match_simple("\n# expect=l0 .*\n# raw=0x4 n=400 latency=20 means=l2\\S* fits=no\n"
                                     "# rare=0x0:9@31\n.*\n# verdict=fail .*\nnot ok 1 pnc.load.l0\n$",
                                     text, 0, 0));
}

static void records_come_back_whole(G_GNUC_UNUSED void **state)
{
    static const size_t sizes[] = {1, 47, 48, 49, 4096};
    uint8_t bytes[4096];
    uint64_t seed = 2;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)random_next(&seed);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct log_writer *log = written_log_begin(NULL, 1);
        log_record(log, variant_named("spr"), OPERATION_STORE, (struct record_layout){4, true}, bytes, sizes[i]);
        log_result(log, "glc.store.l1", VERDICT_PASS, NULL);
        log_end(log);
        read_written();
        assert_int_equal(heard.records, 1);
        assert_string_equal(heard.record.variant_name, "spr");
        assert_true(heard.record.operation == OPERATION_STORE && heard.record.layout.format == 4 &&
                    heard.record.layout.split_latency);
        assert_int_equal(heard.record.size, sizes[i]);
        assert_memory_equal(heard.record.bytes, bytes, sizes[i]);
    }
}

static void no_text_breaks_the_log(G_GNUC_UNUSED void **state)
{
    static const char *const pieces[] = {"\n",   "\r",       "\"",       " ",     "#",          "\033[2J",
                                         "\xff", "ok 9 a.b", "verdict=", " crc=", LOG_END_LINE, LOG_VERSION_LINE,
                                         "raw=", "bytes=",   "%s",       ".",     "\\"};
    uint64_t seed = 3;
    for (int round = 0; round < 500; round++) {
        g_autoptr(GString) odd = g_string_new(NULL);
        for (uint32_t count = below(&seed, round % 10 ? 6 : 600); count; count--)
            g_string_append(odd, pieces[below(&seed, COUNT_OF(pieces))]);
        struct log_writer *log = written_log_begin(odd->str, 2);
        log_detail(log, "%s", odd->str);
        log_result(log, odd->str, VERDICT_SKIP, odd->str);
        log_result(log, odd->str, VERDICT_FAIL, odd->str);
        log_end(log);
        g_autofree char *text = written_log_take();
        read_intact(text);
        assert_true(heard.logs == 1 && heard.tests == 2 && heard.test.verdict == VERDICT_FAIL);
        assert_true(g_regex_match_simple("^[ -~\n]*$", text, 0, 0));
        assert_ptr_equal(strstr(text, LOG_END_LINE), g_strrstr(text, LOG_END_LINE));
    }
}

static void a_detail_cannot_pose_as_a_verdict(G_GNUC_UNUSED void **state)
{
    struct log_writer *log = written_log_begin("a \"b\"\t", 1);
    log_detail(log, "verdict=%s", "pass");
    log_result(log, "a.b", VERDICT_FAIL, "why");
    log_end(log);
    read_written();
    assert_string_equal(heard.detail, "note=verdict=pass");
    assert_string_equal(heard.tag, "a 'b'?");
    assert_string_equal(heard.test.reason, "why");
}

static void assert_panicked_in(const char *name, unsigned logs)
{
    read_written();
    assert_int_equal(heard.logs, logs);
    assert_true(heard.test.panicked && heard.test.verdict == VERDICT_INCONCLUSIVE);
    assert_string_equal(heard.test.name, name);
    assert_string_equal(heard.test.reason, "#GP at 0x1000");
}

static void a_panic_closes_a_log_at_any_point(G_GNUC_UNUSED void **state)
{
    log_panic(written_log_unopened(), NULL, "#GP at 0x1000");
    assert_panicked_in("pebs.available", 1);

    struct log_writer *log = written_log_begin(NULL, 50);
    log_result(log, "pebs.available", VERDICT_PASS, NULL);
    log_detail(log, "cpu=3");
    log_panic(log, "pnc.load.l2", "#GP at 0x1000");
    assert_panicked_in("pnc.load.l2", 1);

    for (unsigned logs = 1; logs <= 2; logs++) {
        log = written_log_begin(NULL, 1);
        log_result(log, "pebs.available", VERDICT_PASS, NULL);
        if (logs == 2)
            log_end(log);
        log_panic(log, NULL, "#GP at 0x1000");
        assert_panicked_in(logs == 2 ? "pebs.available" : "kernel.panic", logs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checksum_is_that_of_zlib),
        cmocka_unit_test(any_measurement_comes_back_whole),
        cmocka_unit_test(a_wrong_word_stands_beside_the_expectation),
        cmocka_unit_test(records_come_back_whole),
        cmocka_unit_test(no_text_breaks_the_log),
        cmocka_unit_test(a_detail_cannot_pose_as_a_verdict),
        cmocka_unit_test(a_panic_closes_a_log_at_any_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
