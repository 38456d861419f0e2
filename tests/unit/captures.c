/* Damage never turns into a pass, and harmless noise changes nothing. */
#include "lib/bits.h"
#include "lib/random.h"
#include "pebstool/collect.h"
#include "pebstool/results.h"
#include "tests/unit/support/written_log.h"

#include <setjmp.h>

#include <cmocka.h>

static const struct selection every_log;

static GPtrArray *collect(const char *bytes, size_t length, size_t piece, const struct selection *selection)
{
    struct collector *collector = collector_new("capture", selection);
    for (size_t at = 0; at < length; at += piece)
        assert_true(collector_feed(collector, bytes + at, MIN(piece, length - at)));
    return collector_finish(collector, NULL);
}

static enum status status_under(const char *text, const struct selection *selection)
{
    g_autoptr(GPtrArray) runs = collect(text, strlen(text), 4096, selection);
    enum status status = STATUS_PASSED;
    for (unsigned i = 0; i < runs->len; i++)
        status = worse_status(status, run_status(runs->pdata[i]));
    return status;
}

static enum status status_of(const char *text)
{
    return status_under(text, &every_log);
}

static char *json_of(const char *bytes, size_t length, size_t piece)
{
    g_autoptr(GPtrArray) runs = collect(bytes, length, piece, &every_log);
    char *json;
    size_t size;
    FILE *file = open_memstream(&json, &size);
    write_json(file, &(struct results){.runs = runs, .reading = &physical_reading});
    fclose(file);
    return json;
}

static GPtrArray *lines_of(const char *text)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (struct span rest = span_of(text + 1); rest.length;) {
        struct span line = span_cut(&rest, '\n');
        g_ptr_array_add(lines, g_strndup(line.start, line.length));
    }
    return lines;
}

/* The lines, less the one at `removed`, with the one at `copied` put in before `at`. Any index may be out of range. */
static char *edited(const GPtrArray *lines, unsigned removed, unsigned copied, unsigned at)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i <= lines->len; i++) {
        if (i == at)
            g_string_append_printf(text, "%s\n", (char *)lines->pdata[copied]);
        if (i != removed && i < lines->len)
            g_string_append_printf(text, "%s\n", (char *)lines->pdata[i]);
    }
    return g_string_free(text, FALSE);
}

/* Nor may a good boot on either side hide it. */
static void assert_no_verdict(const char *damaged, const char *good)
{
    g_autofree char *after = g_strconcat(good, damaged, NULL), *before = g_strconcat(damaged, good, NULL);
    if (status_of(damaged) != STATUS_NO_VERDICT || status_of(after) != STATUS_NO_VERDICT ||
        status_of(before) != STATUS_NO_VERDICT)
        fail_msg("not noticed:\n%s", damaged);
}

static void lost_repeated_and_moved_lines_are_noticed(G_GNUC_UNUSED void **state)
{
    g_autofree char *good = passing_log(NULL);
    g_autoptr(GPtrArray) lines = lines_of(good);
    assert_int_equal(status_of(good), STATUS_PASSED);
    for (unsigned line = 0; line < lines->len; line++) {
        g_autofree char *lost = edited(lines, line, 0, UINT_MAX);
        assert_no_verdict(lost, good);
        for (unsigned at = 1; at < lines->len; at++) {
            g_autofree char *repeated = edited(lines, UINT_MAX, line, at), *moved = edited(lines, line, line, at);
            assert_int_equal(status_of(repeated), STATUS_NO_VERDICT);
            if (at != line && at != line + 1)
                assert_int_equal(status_of(moved), STATUS_NO_VERDICT);
        }
        g_autofree char *doubled = edited(lines, UINT_MAX, line, line);
        assert_no_verdict(doubled, good);
    }
}

static void any_lost_stretch_of_lines_is_noticed(G_GNUC_UNUSED void **state)
{
    g_autofree char *good = passing_log(NULL);
    for (const char *from = good; from[1]; from = strchr(from + 1, '\n')) {
        for (const char *to = from; (to = strchr(to + 1, '\n'));) {
            g_autofree char *damaged = g_strdup_printf("%.*s%s", (int)(from - good), good, to);
            assert_int_equal(status_of(damaged), STATUS_NO_VERDICT);
        }
    }
}

static void changed_and_lost_characters_are_noticed(G_GNUC_UNUSED void **state)
{
    g_autofree char *good = passing_log(NULL);
    uint64_t seed = 1;
    for (size_t at = 0; good[at]; at++) {
        if (good[at] == '\n')
            continue;
        const char others[] = {' ', (char)(good[at] ^ 0x20), (char)(good[at] + 1),
                               (char)('!' + random_next(&seed) % 94)};
        g_autofree char *damaged = g_strdup(good);
        for (size_t i = 0; i < COUNT_OF(others); i++) {
            damaged[at] = others[i];
            if (others[i] && others[i] != good[at])
                assert_int_equal(status_of(damaged), STATUS_NO_VERDICT);
        }
        memmove(damaged + at, damaged + at + 1, strlen(good) - at);
        assert_int_equal(status_of(damaged), STATUS_NO_VERDICT);
    }
}

static void every_truncation_is_noticed(G_GNUC_UNUSED void **state)
{
    g_autofree char *good = passing_log(NULL);
    for (size_t length = 0; length < strlen(good) - 1; length++) {
        g_autofree char *damaged = g_strndup(good, length);
        assert_int_equal(status_of(damaged), STATUS_NO_VERDICT);
        if (length > strlen(LOG_VERSION_LINE))
            assert_no_verdict(damaged, good);
    }
}

static void the_halves_of_two_boots_make_no_log(G_GNUC_UNUSED void **state)
{
    g_autofree char *first = passing_log("monday"), *second = passing_log("friday");
    const char *seam = strstr(first, "# cpu=0");
    g_autofree char *spliced = g_strdup_printf("%.*s%s", (int)(seam - first), first, strstr(second, "# cpu=0"));
    assert_int_equal(status_of(spliced), STATUS_NO_VERDICT);
}

static void damage_costs_only_its_own_test(G_GNUC_UNUSED void **state)
{
    g_autofree char *good = passing_log(NULL);
    g_autoptr(GPtrArray) lines = lines_of(good);
    bool inside = false;
    for (unsigned line = 0; !g_str_equal(line ? lines->pdata[line - 1] : "", "ok 3 pnc.load.l2"); line++) {
        g_autofree char *damaged = edited(lines, line, 0, UINT_MAX);
        g_autoptr(GPtrArray) runs = collect(damaged, strlen(damaged), 4096, &every_log);
        const struct run *run = runs->pdata[0];
        if (inside) {
            assert_true(test_at(run, 2)->damaged);
            assert_string_equal(test_at(run, 2)->name, "pnc.load.l2");
            assert_true(run_counts(run).passed >= 3);
        }
        inside |= g_str_equal(lines->pdata[line], "ok 2 pnc.load.l0");
    }
}

#define BYTES(literal)                                                                                                 \
    {                                                                                                                  \
        literal, sizeof(literal) - 1                                                                                   \
    }

static const struct span prefixes[] = {
    BYTES(""),
    BYTES("[2027-01-02 18:04:05.123] "),               /* minicom */
    BYTES("[Sat Jan  2 18:04:05 2027]"),               /* conserver */
    BYTES("Jan 02 18:04:05 "),                         /* ts */
    BYTES("1798913045.000001 "),                       /* ts %.s */
    BYTES("\033[8mha:////4Ab1==\033[0m18:04:05  "),    /* Jenkins */
    BYTES("job\tstep\t2027-01-02T18:04:05.1234567Z "), /* GitHub Actions */
    BYTES("\033[0m\033[37m\033[40m\033(B"),
    BYTES("\xef\xbb\xbf"),
    BYTES("\0\0"),
};
static const struct span endings[] = {BYTES("\n"), BYTES("\r\n"),   BYTES("\r\r\n"), BYTES("\n\r"),
                                      BYTES("\r"), BYTES("\r\0\n"), BYTES("  \n"),   BYTES("\033[K\n\n")};
static const struct span insertions[] = {BYTES("\0"),       BYTES("\033[1;32m"), BYTES("\033[?25h"),
                                         BYTES("\x11\x13"), BYTES("\0337"),      BYTES("\033]0;title\a")};
static const char *const strangers[] = {
    "[SOL Session operational.  Use ~? for help]",
    "Error sending SOL data: FAIL",
    "[-- MARK -- Sat Jan  2 18:00:00 2027]",
    "root@lab:~# ipmitool sol activate",
    "iPXE: pebscheck.efi... ok",
    "# a comment",
    "\033[2J\033[01;01HGNU GRUB  version 2.06",
    "\xfe\x80 took 12 ms \033",
};
static const char other_tap[] = "TAP version 13\n1..2\n# timeout=45\nok 1 selftests: a\nnot ok 2 b.c\nKTAP version 1\n";

static void append_span(GString *text, struct span span)
{
    g_string_append_len(text, span.start, (gssize)span.length);
}

static GString *captured(const GPtrArray *lines, struct span prefix, struct span ending, uint64_t *seed)
{
    GString *text = g_string_new(other_tap);
    for (unsigned i = 0; i < lines->len; i++) {
        if (random_next(seed) % 3 == 0) {
            append_span(text, prefix);
            g_string_append(text, strangers[random_next(seed) % COUNT_OF(strangers)]);
            append_span(text, ending);
        }
        append_span(text, prefix);
        for (const char *character = lines->pdata[i]; *character; character++) {
            g_string_append_c(text, *character);
            if (random_next(seed) % 40 == 0)
                append_span(text, insertions[random_next(seed) % COUNT_OF(insertions)]);
        }
        append_span(text, ending);
    }
    return g_string_append(text, other_tap);
}

static void harmless_noise_changes_nothing(G_GNUC_UNUSED void **state)
{
    g_autofree char *good = passing_log("nightly");
    g_autofree char *expected = json_of(good, strlen(good), 4096);
    g_autoptr(GPtrArray) lines = lines_of(good);
    uint64_t seed = 2;
    for (size_t prefix = 0; prefix < COUNT_OF(prefixes); prefix++) {
        for (size_t ending = 0; ending < COUNT_OF(endings); ending++) {
            g_autoptr(GString) text = captured(lines, prefixes[prefix], endings[ending], &seed);
            g_autofree char *json = json_of(text->str, text->len, 1 + random_next(&seed) % 100);
            assert_string_equal(json, expected);
        }
    }
}

static void the_log_of_a_lava_job_reads_like_the_console(G_GNUC_UNUSED void **state)
{
    g_autofree char *good = passing_log("nightly");
    g_autofree char *expected = json_of(good, strlen(good), 4096);
    g_autoptr(GPtrArray) lines = lines_of(good);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < lines->len; i++) {
        g_autoptr(GString) line = g_string_new(lines->pdata[i]);
        g_string_replace(line, "\"", "\\\\\\\"", 0);
        bool late = g_str_has_prefix(line->str, "# pebscheck end");
        for (const char *const *level = (const char *const[]){late ? "feedback" : "target", "debug", NULL}; *level;
             level++)
            g_string_append_printf(text,
                                   "- {\"dt\": \"2027-01-02T18:04:05.123456\", \"lvl\": \"%s\", \"msg\": \"%s\"%s}\n",
                                   *level, line->str, late ? ", \"ns\": \"common\"" : "");
    }
    g_autofree char *json = json_of(text->str, text->len, 4096);
    assert_string_equal(json, expected);
}

static void an_overlong_line_is_passed_over(G_GNUC_UNUSED void **state)
{
    g_autofree char *good = passing_log(NULL), *noise = g_strnfill(100000, '#');
    g_autofree char *text = g_strconcat(noise, good, noise, NULL);
    assert_int_equal(status_of(text), STATUS_PASSED);
}

static char *log_of_one(const char *name, const struct measurement *measurement, enum verdict verdict)
{
    struct log_writer *log = written_log_begin("other", 2);
    log_result(log, FIRST_TEST, VERDICT_PASS, NULL);
    if (measurement)
        log_measurement(log, measurement);
    log_result(log, name, verdict, NULL);
    log_end(log);
    return written_log_take();
}

static void the_worst_boot_decides_unless_one_is_picked(G_GNUC_UNUSED void **state)
{
    struct measurement wrong = measurement_of(PLACE_L0, 0x4);
    g_autofree char *failing = log_of_one("pnc.load.l0", &wrong, VERDICT_FAIL), *good = passing_log("tonight");
    g_autofree char *all = g_strdup_printf("%.300s%s%s", good, failing, good);
    char tonight[] = "tonight", other[] = "other", absent[] = "tonigh";
    assert_int_equal(status_of(all), STATUS_FAILED);
    assert_int_equal(status_under(all, &(struct selection){.last = true}), STATUS_PASSED);
    assert_int_equal(status_under(all, &(struct selection){.first = true}), STATUS_NO_VERDICT);
    assert_int_equal(status_under(all, &(struct selection){.tag = other, .first = true}), STATUS_FAILED);
    assert_int_equal(status_under(all, &(struct selection){.tag = tonight}), STATUS_NO_VERDICT);
    assert_int_equal(status_under(all, &(struct selection){.tag = tonight, .last = true}), STATUS_PASSED);
    assert_int_equal(status_under(all, &(struct selection){.tag = other, .last = true}), STATUS_FAILED);
    assert_int_equal(status_under(all, &(struct selection){.tag = absent}), STATUS_NO_VERDICT);
}

static void a_verdict_that_the_figures_deny_is_disputed(G_GNUC_UNUSED void **state)
{
    struct measurement wrong = measurement_of(PLACE_L0, 0x4), right = measurement_of(PLACE_L0, 0x1);
    g_autofree char *lenient = log_of_one("pnc.load.l0", &wrong, VERDICT_PASS);
    g_autofree char *harsh = log_of_one("pnc.load.l0", &right, VERDICT_FAIL);
    assert_int_equal(status_of(lenient), STATUS_FAILED);
    assert_int_equal(status_of(harsh), STATUS_FAILED);
    g_autofree char *json = json_of(lenient, strlen(lenient), 4096);
    assert_non_null(strstr(json, "the kernel said pass and pebstool says fail"));
}

static void a_pass_needs_something_measured(G_GNUC_UNUSED void **state)
{
    g_autofree char *skipped = log_of_one("pnc.load.l4", NULL, VERDICT_SKIP);
    g_autofree char *only_records = log_of_one("pnc.record.ip", NULL, VERDICT_PASS);
    struct log_writer *log = written_log_begin(NULL, 3);
    log_result(log, FIRST_TEST, VERDICT_PASS, NULL);
    log_result(log, "pnc.load.l2", VERDICT_SKIP, "no event");
    log_result(log, "pnc.record.ip", VERDICT_PASS, NULL);
    log_end(log);
    g_autofree char *sources_skipped = written_log_take();
    assert_int_equal(status_of(skipped), STATUS_NO_VERDICT);
    assert_int_equal(status_of(sources_skipped), STATUS_NO_VERDICT);
    assert_int_equal(status_of(only_records), STATUS_PASSED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lost_repeated_and_moved_lines_are_noticed),
        cmocka_unit_test(any_lost_stretch_of_lines_is_noticed),
        cmocka_unit_test(changed_and_lost_characters_are_noticed),
        cmocka_unit_test(every_truncation_is_noticed),
        cmocka_unit_test(the_halves_of_two_boots_make_no_log),
        cmocka_unit_test(damage_costs_only_its_own_test),
        cmocka_unit_test(harmless_noise_changes_nothing),
        cmocka_unit_test(the_log_of_a_lava_job_reads_like_the_console),
        cmocka_unit_test(an_overlong_line_is_passed_over),
        cmocka_unit_test(the_worst_boot_decides_unless_one_is_picked),
        cmocka_unit_test(a_verdict_that_the_figures_deny_is_disputed),
        cmocka_unit_test(a_pass_needs_something_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
