/* The kernel's command line. */
#include "kernel/options.h"
#include "lib/bits.h"
#include "lib/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>
#include <glib.h>

static void every_option_is_read(void **state)
{
    (void)state;
    struct options options;
    options_parse(&options, "only=load.*,store.l1  skip=*.l3 cpu=1,0x10 repeat=3 seed=18446744073709551615 tag=night-7 "
                            "dump=2 console=ttyS1,9600 pace=2000 exit=reboot kind=pnc peer=4 size.l0=48K size.l1=1m");
    assert_string_equal(options.problem, "");
    assert_true(span_is(options.only, "load.*,store.l1") && span_is(options.skip, "*.l3"));
    assert_true(span_is(options.cpus, "1,0x10"));
    assert_true(options.repeat == 3 && options.seed == UINT64_MAX && options.dump == 2 && options.pace == 2000);
    assert_string_equal(options.tag, "night-7");
    assert_string_equal(options.kind, "pnc");
    assert_true(options.console.address == 0x2f8 && options.console.baud == 9600 && options.ending == ENDING_REBOOT);
    assert_true(options.overrides.has_peer && options.overrides.peer == 4);
    assert_true(options.overrides.l0_size == 48 * KIB && options.overrides.l1_size == MIB);
}

static void a_bad_word_is_named_and_later_ones_still_count(void **state)
{
    (void)state;
    static const char *const words[] = {
        "onyl=load.l2", "verbose",  "only=",      "only=a,,b",   "only=a,",     "cpu=x",
        "cpu=1,all",    "repeat=0", "repeat=1e3", "dump=65",     "exit=never",  "seed=18446744073709551616",
        "tag=",         "peer=-1",  "size.l0=1K", "size.l1=64G", "console=lp0", "=",
    };
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        g_autofree char *line = g_strconcat(words[i], " exit=qemu", NULL);
        struct options options;
        options_parse(&options, line);
        assert_non_null(strstr(options.problem, words[i]));
        assert_int_equal(options.ending, ENDING_QEMU);
    }
    struct options options;
    options_parse(&options, "only=a only=b");
    assert_non_null(strstr(options.problem, "twice"));
}

static void any_line_gives_values_in_range_or_a_problem(void **state)
{
    (void)state;
    static const char *const pieces[] = {"only", "cpu", "repeat", "dump", "size.l0", "tag",   "console", "=", "=",
                                         " ",    ",",   "0x",     "9",    "64",      "99999", "k",       "*", "ttyS"};
    uint64_t seed = 1;
    for (unsigned round = 0; round < 20000; round++) {
        g_autoptr(GString) built = g_string_new("");
        for (uint64_t count = random_next(&seed) % 8; count > 0; count--)
            g_string_append(built, pieces[random_next(&seed) % COUNT_OF(pieces)]);
        g_autofree char *line = g_strdup(built->str);
        struct options options;
        options_parse(&options, line);
        if (!options.problem[0])
            assert_true(options.repeat <= MOST_REPEATS && options.dump <= MOST_DUMPED &&
                        options.overrides.l0_size <= MIB);
    }
}

static void globs_match_as_glib_does(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (unsigned round = 0; round < 20000; round++) {
        char pattern[7] = "", name[7] = "";
        for (size_t i = random_next(&seed) % sizeof(pattern); i-- > 0;)
            pattern[i] = "ab*?"[random_next(&seed) % 4];
        for (size_t i = random_next(&seed) % sizeof(name); i-- > 0;)
            name[i] = "ab"[random_next(&seed) % 2];
        assert_int_equal(span_matches(span_of(pattern), name), g_pattern_match_simple(pattern, name));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_option_is_read),
        cmocka_unit_test(a_bad_word_is_named_and_later_ones_still_count),
        cmocka_unit_test(any_line_gives_values_in_range_or_a_problem),
        cmocka_unit_test(globs_match_as_glib_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
