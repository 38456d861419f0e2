/* pebstool diff: what moved between two logs of one machine. */
#include "pebstool/commands.h"
#include "pebstool/load.h"
#include "pebstool/words.h"

#include <math.h>

/* As diff(1) has them. */
enum { SAME, DIFFERENT, TROUBLE };

/* A code's share has moved if it changed by this much, and by so many standard errors. */
#define LEAST_SHARE_MOVE 0.15
#define STANDARD_ERRORS  5.0

/* The log has no spread for its medians, so the allowance assumes a wide one, and shrinks with the sample. */
#define LATENCY_DRIFT  0.10
#define LATENCY_SPREAD 1.5
enum { LEAST_LATENCY_MOVE = 3, LEAST_LATENCY_RECORDS = 16 };

static bool share_moved(uint64_t count_a, uint64_t total_a, uint64_t count_b, uint64_t total_b)
{
    if (!total_a || !total_b)
        return false;
    double move = fabs(share_of(count_a, total_a) - share_of(count_b, total_b));
    double pooled = share_of(count_a + count_b, total_a + total_b);
    double error = sqrt(pooled * (1 - pooled) * (1 / (double)total_a + 1 / (double)total_b));
    return move >= LEAST_SHARE_MOVE && move >= STANDARD_ERRORS * error;
}

static bool latency_moved(const struct seen_code *a, const struct seen_code *b)
{
    uint64_t records = MIN(a->count, b->count);
    uint32_t lower = MIN(a->latency, b->latency), move = MAX(a->latency, b->latency) - lower;
    return records >= LEAST_LATENCY_RECORDS && move >= LEAST_LATENCY_MOVE &&
           move > lower * (LATENCY_DRIFT + LATENCY_SPREAD / sqrt((double)records));
}

static void name_code(const char *test, const struct seen_code *code)
{
    printf("%s: code 0x%" G_GINT64_MODIFIER "x (%s) ", test, code->value, describe_meaning(&code->meaning).string);
}

static bool compare_share(const char *test, const struct seen_code *code, const struct seen_codes *a,
                          const struct seen_codes *b)
{
    const struct seen_code *in_a = find_seen_code(a, code->value), *in_b = find_seen_code(b, code->value);
    uint64_t count_a = in_a ? in_a->count : 0, count_b = in_b ? in_b->count : 0;
    if (!share_moved(count_a, a->records, count_b, b->records))
        return false;
    name_code(test, code);
    printf("share %.0f%% -> %.0f%%\n", 100 * share_of(count_a, a->records), 100 * share_of(count_b, b->records));
    return true;
}

/* Stray codes come from anywhere, so only the latencies of main codes mean something. */
static bool compare_latency(const char *test, const struct seen_code *in_a, const struct seen_codes *a,
                            const struct seen_codes *b)
{
    const struct seen_code *in_b = find_seen_code(b, in_a->value);
    if (!in_b || MIN(share_of(in_a->count, a->records), share_of(in_b->count, b->records)) < LEAST_SHARE_MOVE ||
        !latency_moved(in_a, in_b))
        return false;
    name_code(test, in_a);
    printf("latency %u -> %u cycles\n", in_a->latency, in_b->latency);
    return true;
}

static bool read_codes(const struct test *test, struct seen_codes *codes)
{
    struct measurement measurement;
    if (!test_measurement(test, &measurement))
        return false;
    gather_codes(&measurement, &physical_reading, codes);
    return true;
}

static bool compare_tests(const struct test *before, const struct test *after)
{
    if (before->damaged || after->damaged)
        return false;
    bool moved = before->verdict != after->verdict;
    if (moved)
        printf("%s: %s -> %s%s%s\n", before->name, verdict_name(before->verdict), verdict_name(after->verdict),
               *after->reason ? ": " : "", after->reason);
    struct seen_codes a, b;
    if (!read_codes(before, &a) || !read_codes(after, &b))
        return moved;
    for (unsigned i = 0; i < a.count; i++) {
        moved |= compare_share(before->name, &a.list[i], &a, &b);
        moved |= compare_latency(before->name, &a.list[i], &a, &b);
    }
    for (unsigned i = 0; i < b.count; i++)
        if (!find_seen_code(&a, b.list[i].value))
            moved |= compare_share(before->name, &b.list[i], &a, &b);
    return moved;
}

static bool compare_runs(const struct run *a, const struct run *b)
{
    g_autoptr(GHashTable) unmatched = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < b->tests->len; i++)
        g_hash_table_insert(unmatched, (char *)test_at(b, i)->name, test_at(b, i));
    bool moved = false;
    for (unsigned i = 0; i < a->tests->len; i++) {
        const struct test *test = test_at(a, i);
        void *counterpart;
        if (g_hash_table_steal_extended(unmatched, test->name, NULL, &counterpart)) {
            moved |= compare_tests(test, counterpart);
        } else {
            printf("%s: only in %s\n", test->name, a->input);
            moved = true;
        }
    }
    for (unsigned i = 0; i < b->tests->len; i++)
        if (g_hash_table_contains(unmatched, test_at(b, i)->name))
            printf("%s: only in %s\n", test_at(b, i)->name, b->input);
    return moved || g_hash_table_size(unmatched);
}

/* These may explain a difference, but are none themselves. */
static void compare_headers(const struct run *a, const struct run *b)
{
    for (size_t i = 0; i < LOG_HEADER_FIELDS; i++) {
        const struct log_header_field *field = &log_header_fields[i];
        g_autofree char *before = run_header_value(a, field), *after = run_header_value(b, field);
        if (!g_str_equal(before, after))
            printf("(%s: %s -> %s)\n", field->key, *before ? before : "none", *after ? after : "none");
    }
    if (run_is_emulated(a) && run_is_emulated(b))
        puts("(both runs are emulated: not hardware results)");
}

int command_diff(int argc, char **argv)
{
    struct selection selection = {0};
    const GOptionEntry options[] = {SELECTION_OPTIONS(selection), G_OPTION_ENTRY_NULL};
    const struct usage usage = {"LOG LOG",
                                "Shows the verdicts, raw codes and latencies that moved by more than sampling\n"
                                "noise. Exit status: 0 nothing moved, 1 something did, 2 a log is unreadable,\n"
                                "damaged or cut short.",
                                options, 2, 2};
    g_auto(GStrv) paths = cli_parse(argc, argv, &usage);
    struct run *a = load_one_run(paths[0], &selection), *b = load_one_run(paths[1], &selection);
    bool moved = a->tests->len && b->tests->len && compare_runs(a, b);
    if (moved)
        compare_headers(a, b);
    int status = a->problems->len || b->problems->len ? TROUBLE : moved ? DIFFERENT : SAME;
    run_free(a);
    run_free(b);
    return status;
}
