/* The decoder's two results for a word: Linux's value, and the physical meaning. */
#include "decoder/data_src_meaning.h"
#include "lib/random.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { CODES = 0x200 };

static const char *meaning_of(const char *variant, enum operation operation, uint64_t raw)
{
    static char buffer[256];
    struct text text = TEXT_IN(buffer);
    const struct meaning meaning = variant_meaning(variant_named(variant), operation, raw);
    meaning_describe(&text, &meaning);
    return buffer;
}

static const char *as_perf_prints(uint64_t data_src)
{
    static char buffer[256];
    struct text text = TEXT_IN(buffer);
    data_src_describe(&text, data_src);
    return buffer;
}

/* The bits that Linux reads, from its ds.c. */
static const struct {
    const char *variant;
    uint64_t bits[2];
} read_bits[] = {
    {"nhm", {0xf, 0}},         {"wsm", {0x3f, 0}},        {"snb", {0x3f, 0x31}}, {"hsw", {0x3f, 1}},
    {"skl", {0x3f, 1}},        {"skx", {0x3f, 1}},        {"icl", {0x3f, 1}},    {"icx", {0x3f, 1}},
    {"glc", {0xff, 0x3f}},     {"spr", {0xff, 0x3f}},     {"rwc", {0xff, 0x3f}}, {"gnr", {0xff, 0x3f}},
    {"grt", {0x7f, 0x7f}},     {"cmt", {0xef, 0xef}},     {"datala", {0, 1}},    {"lnc", {0x3cff, 0x3cff}},
    {"pnc", {0x79ff, 0x79ff}}, {"arw", {0x79ff, 0x79ff}},
};

static void any_word_decodes_by_the_bits_that_linux_reads(void **state)
{
    (void)state;
    uint64_t seed = 1;
    assert_null(variant_at(COUNT_OF(read_bits)));
    for (size_t i = 0; i < 2 * COUNT_OF(read_bits); i++) {
        const struct variant *variant = variant_named(read_bits[i / 2].variant);
        const enum operation operation = i % 2;
        struct data_src_table table;
        variant_tabulate(variant, operation, &table);
        for (int round = 0; round < 20000; round++) {
            const uint64_t raw = random_next(&seed);
            const uint64_t expected = variant_data_src(variant, operation, raw & read_bits[i / 2].bits[operation]);
            assert_int_equal(variant_data_src(variant, operation, raw), expected);
            assert_int_equal(data_src_look_up(&table, raw), expected);
        }
    }
}

/* Values that perf printed on real machines: from LKML, and from perf_data_converter's tests. */
static void values_print_as_perf_prints_them(void **state)
{
    (void)state;
    assert_int_equal(variant_data_src(variant_named("glc"), OPERATION_LOAD, 0x1), 0x10268100142);
    assert_int_equal(variant_data_src(variant_named("skx"), OPERATION_LOAD, 0x14), 0x10650100842);
    assert_int_equal(variant_data_src(variant_named("pnc"), OPERATION_LOAD, 0x1001), 0x10e6a100042);
    assert_int_equal(variant_data_src(variant_named("pnc"), OPERATION_LOAD, 0x126), 0x1810668800842);
    assert_string_equal(as_perf_prints(0x10268100142), "|OP LOAD|LVL L1 hit|SNP None|TLB L1 or L2 hit|LCK No|BLK  N/A");
    assert_string_equal(as_perf_prints(0x10650100842), "|OP LOAD|LVL L3 hit|SNP None|TLB L2 miss|LCK No|BLK  N/A");
    assert_string_equal(as_perf_prints(0x1e05080021), "|OP N/A|LVL N/A|SNP N/A|TLB N/A|LCK N/A|BLK  N/A");
    assert_string_equal(as_perf_prints(0x2011a68101042),
                        "|OP LOAD|LVL RAM hit|SNP None|TLB L1 or L2 hit|LCK No|BLK  N/A|Region Mem-0");
}

static void any_value_can_be_printed_and_taken_literally(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        const uint64_t data_src = random_next(&seed) & (round % 2 ? random_next(&seed) : UINT64_MAX);
        assert_non_null(strstr(as_perf_prints(data_src), "|BLK "));
        const struct meaning meaning = data_src_meaning(data_src, variant_named("pnc"), OPERATION_LOAD, 0);
        assert_false(meaning.source.places & ~(uint32_t)PLACE_ANY);
    }
}

static void a_reserved_code_is_never_taken_for_a_valid_one(void **state)
{
    (void)state;
    assert_string_equal(meaning_of("pnc", OPERATION_LOAD, 0x11), "reserved");
    assert_string_equal(meaning_of("pnc", OPERATION_LOAD, 0x101), "reserved");
    assert_string_equal(meaning_of("arw", OPERATION_STORE, 0x7), "reserved");
    assert_string_equal(meaning_of("cmt", OPERATION_LOAD, 0x11), "reserved");
    assert_string_equal(meaning_of("lnc", OPERATION_LOAD, 0x305), "l2");
    assert_string_equal(meaning_of("spr", OPERATION_LOAD, BIT(40) | 1), "reserved");
    assert_string_equal(meaning_of("icl", OPERATION_LOAD, 0xc1), "l1");
    assert_string_equal(meaning_of("pnc", OPERATION_LOAD, 0x8602), "l1");
}

static void each_family_keeps_its_flags_in_its_own_bits(void **state)
{
    (void)state;
    assert_string_equal(meaning_of("glc", OPERATION_LOAD, 0x11), "l1+stlb-miss");
    assert_string_equal(meaning_of("grt", OPERATION_LOAD, 0x11), "l1+locked");
    assert_string_equal(meaning_of("cmt", OPERATION_LOAD, 0xc1), "l1+stlb-miss+block-data");
    assert_string_equal(meaning_of("lnc", OPERATION_STORE, 0x801), "l0+locked");
    assert_string_equal(meaning_of("pnc", OPERATION_LOAD, 0x4119),
                        "remote-dram|remote-pmem|uc:not-dirty:region1+block-addr");
    assert_string_equal(meaning_of("snb", OPERATION_STORE, 0x20), "not-l0|l1+locked");
    assert_int_equal(variant_flags(variant_named("nhm"), OPERATION_LOAD), 0);
}

/* Lists the load codes of which Linux, taken literally, denies some outcome that they stand for. */
static const char *codes_that_linux_gets_wrong(const char *name)
{
    static char buffer[256];
    struct text text = TEXT_IN(buffer);
    const struct variant *variant = variant_named(name);
    for (uint64_t raw = 0; raw < CODES; raw++) {
        const struct meaning truth = variant_meaning(variant, OPERATION_LOAD, raw);
        const struct meaning told =
            data_src_meaning(variant_data_src(variant, OPERATION_LOAD, raw), variant, OPERATION_LOAD, raw);
        const bool plain = variant_code(variant, OPERATION_LOAD, raw) == raw;
        if (plain && truth.certainty == CERTAINTY_KNOWN && !sources_overlap(truth.source, told.source) &&
            (raw < 0x100 || raw == (raw & 0x11f)))
            text_add(&text, "%s%" PRIx64, text.length ? " " : "", raw);
    }
    return buffer;
}

/* The two columns of each table are written apart, so a slip in either shows here. */
static void meanings_follow_linux_but_for_the_known_disputes(void **state)
{
    (void)state;
    assert_string_equal(codes_that_linux_gets_wrong("nhm"), "b");
    assert_string_equal(codes_that_linux_gets_wrong("hsw"), "b");
    assert_string_equal(codes_that_linux_gets_wrong("grt"), "b");
    assert_string_equal(codes_that_linux_gets_wrong("skl"), "");
    assert_string_equal(codes_that_linux_gets_wrong("skx"), "");
    assert_string_equal(codes_that_linux_gets_wrong("glc"), "");
    assert_string_equal(codes_that_linux_gets_wrong("gnr"), "");
    assert_string_equal(codes_that_linux_gets_wrong("cmt"), "c d");
    assert_string_equal(codes_that_linux_gets_wrong("lnc"), "1");
    assert_string_equal(codes_that_linux_gets_wrong("pnc"), "107 117");
    assert_string_equal(codes_that_linux_gets_wrong("arw"), "107 117");
}

static void a_place_has_its_own_code_only_where_a_source_names_one(void **state)
{
    (void)state;
    assert_true(variant_has_own_code(variant_named("lnc"), OPERATION_LOAD, PLACE_L2_MHB));
    assert_false(variant_has_own_code(variant_named("lnc"), OPERATION_LOAD, PLACE_L2_PREFETCH));
    assert_true(variant_has_own_code(variant_named("pnc"), OPERATION_LOAD, PLACE_L2_PREFETCH));
    assert_false(variant_has_own_code(variant_named("pnc"), OPERATION_LOAD, PLACE_L2_MHB));
    assert_false(variant_has_own_code(variant_named("cmt"), OPERATION_LOAD, PLACE_MSC));

    enum basis basis;
    const struct source module = SOURCE(PLACE_MODULE, SNOOP_DIRTY), uncached = SOURCE(PLACE_UC, SNOOP_ANY);
    assert_true(variant_reports(variant_named("cmt"), OPERATION_LOAD, module, &basis));
    assert_int_equal(basis, BASIS_INFERRED);
    assert_true(variant_reports(variant_named("hsw"), OPERATION_LOAD, uncached, &basis));
    assert_int_equal(basis, BASIS_MANUAL);
    assert_false(variant_reports(variant_named("lnc"), OPERATION_LOAD, uncached, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_word_decodes_by_the_bits_that_linux_reads),
        cmocka_unit_test(values_print_as_perf_prints_them),
        cmocka_unit_test(any_value_can_be_printed_and_taken_literally),
        cmocka_unit_test(a_reserved_code_is_never_taken_for_a_valid_one),
        cmocka_unit_test(each_family_keeps_its_flags_in_its_own_bits),
        cmocka_unit_test(meanings_follow_linux_but_for_the_known_disputes),
        cmocka_unit_test(a_place_has_its_own_code_only_where_a_source_names_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
