#include "pebstool/baseline.h"

#include "pebstool/commands.h"
#include "pebstool/load.h"
#include "pebstool/output.h"
#include "pebstool/readings.h"
#include "pebstool/words.h"

#include <errno.h>

/* A failure's wrong codes are written from a far smaller share than is demanded, so that noise changes nothing. */
#define SHARE_WRITTEN  0.05
#define SHARE_DEMANDED 0.15

#define MALFORMED_RECORDS "malformed"

struct entry {
    const char *name;
    const char *verdicts_text;
    unsigned verdicts; /* bit n: enum verdict n is expected */
    unsigned first_code, code_count;
    bool malformed; /* with neither this nor a code, any failure will do */
};

struct baseline {
    GArray *entries;
    GArray *codes; /* of uint64_t */
    GHashTable *index_by_name;
    GStringChunk *store;
};

void baseline_free(struct baseline *baseline)
{
    g_array_unref(baseline->entries);
    g_array_unref(baseline->codes);
    g_hash_table_unref(baseline->index_by_name);
    g_string_chunk_free(baseline->store);
    g_free(baseline);
}

static bool parse_verdicts(struct entry *entry, const char *text)
{
    for (struct span rest = span_of(text); rest.length;) {
        enum verdict verdict;
        if (!log_parse_verdict(span_cut(&rest, '|'), &verdict))
            return false;
        entry->verdicts |= 1u << verdict;
    }
    return true;
}

static bool parse_code(struct baseline *baseline, struct entry *entry, const char *text)
{
    if (g_str_equal(text, MALFORMED_RECORDS))
        return entry->malformed = true;
    uint64_t code;
    if (!span_number(span_of(text), &code))
        return false;
    g_array_append_val(baseline->codes, code);
    entry->code_count++;
    return true;
}

/* Returns what is wrong with the line, or NULL. */
static const char *parse_line(struct baseline *baseline, char *line)
{
    static const char separators[] = " \t\r\n,";
    line[strcspn(line, "#")] = '\0';
    char *rest;
    const char *name = strtok_r(line, separators, &rest);
    if (!name)
        return NULL;
    g_autofree char *printable = cli_printable(name);
    char *kept_name = g_string_chunk_insert(baseline->store, printable);
    struct entry entry = {.name = kept_name, .first_code = baseline->codes->len};
    if (!g_hash_table_insert(baseline->index_by_name, kept_name, GUINT_TO_POINTER(baseline->entries->len)))
        return "this test is listed twice";
    const char *verdicts = strtok_r(NULL, separators, &rest);
    if (!verdicts || !parse_verdicts(&entry, verdicts))
        return "expected a test's name, then pass, fail, skip or inconclusive";
    entry.verdicts_text = g_string_chunk_insert_const(baseline->store, verdicts);
    for (const char *code; (code = strtok_r(NULL, separators, &rest));)
        if (!parse_code(baseline, &entry, code))
            return "expected codes such as 0x4 after the verdict, and # before a comment";
    g_array_append_val(baseline->entries, entry);
    return NULL;
}

struct baseline *baseline_read(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        cli_refuse("%s: %s", path, g_strerror(errno));
    struct baseline *baseline = g_new(struct baseline, 1);
    baseline->entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    baseline->codes = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    baseline->index_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    baseline->store = g_string_chunk_new(4096);
    char line[LOG_CAPTURED_LINE_LIMIT];
    for (unsigned number = 1; fgets(line, sizeof line, file); number++) {
        static const char byte_order_mark[] = "\xef\xbb\xbf";
        const char *mistake =
            !strchr(line, '\n') && !feof(file)
                ? "the line is too long, or is not UTF-8 text"
                : parse_line(baseline, line + (g_str_has_prefix(line, byte_order_mark) ? strlen(byte_order_mark) : 0));
        if (mistake)
            cli_refuse("%s:%u: %s", path, number, mistake);
    }
    if (ferror(file) || !baseline->entries->len)
        cli_refuse("%s: %s", path, ferror(file) ? g_strerror(errno) : "the baseline lists no test");
    fclose(file);
    return baseline;
}

/* The most frequent wrong code of a failure counts however rare it is. */
static bool is_main_code(const struct test *test, const struct seen_codes *codes, unsigned index, double least_share)
{
    if (share_of(codes->list[index].count, codes->records) >= least_share)
        return true;
    unsigned first_wrong = 0;
    while (first_wrong < codes->count && codes->list[first_wrong].class != WORD_CONTRADICTS)
        first_wrong++;
    return test->verdict == VERDICT_FAIL && index == first_wrong;
}

static bool lists_code(const struct baseline *baseline, const struct entry *entry, uint64_t code)
{
    for (unsigned i = 0; i < entry->code_count; i++)
        if (g_array_index(baseline->codes, uint64_t, entry->first_code + i) == code)
            return true;
    return false;
}

static const char *other_failure(const struct baseline *baseline, const struct entry *entry, struct run *run,
                                 const struct test *test, const struct reading *reading)
{
    struct measurement measurement;
    if ((!entry->code_count && !entry->malformed) || !test_measurement(test, &measurement))
        return NULL;
    if (measurement.trouble == TROUBLE_RECORDS)
        return entry->malformed ? NULL : "it fails in another way than in the baseline: records are malformed or lost";
    struct seen_codes codes;
    gather_codes(&measurement, reading, &codes);
    uint64_t wrong = 0;
    for (unsigned i = 0; i < codes.count; i++)
        wrong += codes.list[i].class == WORD_CONTRADICTS ? codes.list[i].count : 0;
    /* A test that fails over a flag has only stray wrong codes. */
    if (share_of(wrong, codes.records) < SHARE_DEMANDED)
        return NULL;
    for (unsigned i = 0; i < codes.count; i++) {
        const struct seen_code *code = &codes.list[i];
        if (code->class == WORD_CONTRADICTS && is_main_code(test, &codes, i, SHARE_DEMANDED) &&
            !lists_code(baseline, entry, code->value))
            return run_string(run, "it fails with another wrong code than in the baseline: 0x%" G_GINT64_MODIFIER "x",
                              code->value);
    }
    return NULL;
}

static void compare_test(const struct baseline *baseline, const struct entry *entry, struct run *run, struct test *test,
                         const struct reading *reading)
{
    if (entry->verdicts & 1u << test->verdict) {
        if (test->verdict == VERDICT_FAIL)
            test->objection = other_failure(baseline, entry, run, test, reading);
        test->known = test->verdict >= VERDICT_INCONCLUSIVE && !test->objection;
    } else if (test->verdict != VERDICT_INCONCLUSIVE) {
        const char *change = test->verdict == VERDICT_FAIL   ? "a new failure"
                             : test->verdict == VERDICT_PASS ? "an unexpected pass"
                                                             : "newly skipped";
        test->objection = run_string(run, "%s: the baseline says %s", change, entry->verdicts_text);
    }
}

void baseline_apply(const struct baseline *baseline, struct run *run, const struct reading *reading)
{
    bool *seen = g_new0(bool, baseline->entries->len);
    for (unsigned i = 0; i < run->tests->len; i++) {
        struct test *test = test_at(run, i);
        void *index;
        if (g_hash_table_lookup_extended(baseline->index_by_name, test->name, NULL, &index) && !test->damaged) {
            seen[GPOINTER_TO_UINT(index)] = true;
            compare_test(baseline, &g_array_index(baseline->entries, struct entry, GPOINTER_TO_UINT(index)), run, test,
                         reading);
        }
    }
    bool complete = run_is_complete(run);
    for (unsigned i = 0; complete && i < baseline->entries->len; i++) {
        const struct entry *entry = &g_array_index(baseline->entries, struct entry, i);
        if (seen[i])
            continue;
        struct test missing = {.name = g_string_chunk_insert(run->store, entry->name),
                               .reason = "",
                               .details = "",
                               .objection = run_string(run, "missing: the baseline says %s", entry->verdicts_text),
                               .verdict = VERDICT_SKIP};
        g_array_append_val(run->tests, missing);
    }
    g_free(seen);
}

static void write_entry(FILE *file, const struct test *test, const struct reading *reading)
{
    fprintf(file, "%-31s %s", test->name, verdict_name(test->verdict));
    struct measurement measurement;
    if (test_measurement(test, &measurement)) {
        struct seen_codes codes;
        gather_codes(&measurement, reading, &codes);
        for (unsigned i = 0; i < codes.count; i++) {
            bool explains_failure = test->verdict == VERDICT_FAIL && codes.list[i].class == WORD_CONTRADICTS;
            if (is_main_code(test, &codes, i, explains_failure ? SHARE_WRITTEN : SHARE_DEMANDED))
                fprintf(file, " 0x%" G_GINT64_MODIFIER "x", codes.list[i].value);
        }
        if (measurement.trouble == TROUBLE_RECORDS)
            fputs(" " MALFORMED_RECORDS, file);
    }
    fprintf(file, "%s%s\n", *test->reason ? "  # " : "", test->reason);
}

int command_baseline(int argc, char **argv)
{
    struct selection selection = {0};
    g_autofree char *output_path = NULL, *reading_name = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path, "Write to FILE, not to standard output", "FILE"},
        READING_OPTION(reading_name),
        SELECTION_OPTIONS(selection),
        G_OPTION_ENTRY_NULL,
    };
    const struct usage usage = {"LOG",
                                "Writes each test's verdict and main raw codes, for `pebstool check --expect`.\n"
                                "A log that is damaged, cut short or without measurements is refused (status 3).",
                                options, 1, 1};
    g_auto(GStrv) paths = cli_parse(argc, argv, &usage);
    const struct reading *reading = selection.reading = reading_name ? reading_open(reading_name) : &physical_reading;
    struct output *output = output_open_report(output_path ? output_path : "-");
    struct run *run = load_one_run(paths[0], &selection);
    bool usable = run_is_complete(run);
    if (usable) {
        g_autofree char *identity = run_identity(run);
        fprintf(output->file, "# Baseline for pebstool check --expect, from %s%s\n# test, verdict, main raw codes\n",
                identity, run_is_emulated(run) ? " (emulated)" : "");
        for (unsigned i = 0; i < run->tests->len; i++)
            write_entry(output->file, test_at(run, i), reading);
        output_commit(output);
    }
    run_free(run);
    return usable ? STATUS_PASSED : STATUS_NO_VERDICT;
}
