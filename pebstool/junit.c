/* JUnit XML as Jenkins and GitLab read it: a suite for each log. */
#include "pebstool/finding.h"
#include "pebstool/output.h"
#include "pebstool/results.h"

struct totals {
    unsigned tests, failures, errors, skipped;
};

static void put_attribute(FILE *file, const char *name, const char *value)
{
    fprintf(file, " %s=\"", name);
    put_escaped(file, value);
    fputc('"', file);
}

/* The problems of a log make one more test case, so that a log cut short never looks green. */
static void add_totals(struct totals *totals, const struct run *run)
{
    struct counts counts = run_counts(run);
    unsigned extra = run->problems->len > 0;
    totals->tests += run->tests->len + extra;
    totals->failures += counts.failed;
    totals->errors += counts.inconclusive + counts.damaged + extra;
    totals->skipped += counts.skipped + counts.known;
}

static void open_group(FILE *file, const char *element, const char *name, struct totals totals)
{
    fprintf(file, "<%s", element);
    put_attribute(file, "name", name);
    fprintf(file, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n", totals.tests, totals.failures,
            totals.errors, totals.skipped);
}

static void open_case(FILE *file, const char *class_name, const char *name)
{
    fputs("  <testcase", file);
    put_attribute(file, "classname", class_name);
    put_attribute(file, "name", name);
}

static void close_case(FILE *file, const char *element, const char *type, const char *message, const char *body)
{
    fprintf(file, "><%s", element);
    put_attribute(file, "type", type);
    put_attribute(file, "message", message);
    fputc('>', file);
    put_escaped(file, body);
    fprintf(file, "</%s></testcase>\n", element);
}

static void put_test(FILE *file, const char *class_name, const struct test *test, const struct reading *reading)
{
    open_case(file, class_name, test->name);
    enum status status = test_status(test);
    if (status == STATUS_PASSED && test->verdict == VERDICT_PASS) {
        fputs("/>\n", file);
        return;
    }
    const char *element = status == STATUS_FAILED ? "failure" : status == STATUS_NO_VERDICT ? "error" : "skipped";
    g_autofree char *message = g_strconcat(test->known ? "known from the baseline: " : "", finding_reason(test), NULL);
    g_autofree char *evidence = finding_evidence(test, reading);
    close_case(file, element, finding_label(test), message, evidence);
}

static void put_problems(FILE *file, const char *class_name, const struct run *run)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (unsigned i = 0; i < run->problems->len; i++)
        g_string_append_printf(all, "%s\n", (const char *)run->problems->pdata[i]);
    open_case(file, class_name, "pebscheck.log");
    close_case(file, "error", "log", run->problems->pdata[0], all->str);
}

static void put_properties(FILE *file, const struct run *run)
{
    fputs("  <properties>\n", file);
    for (size_t i = 0; i < LOG_HEADER_FIELDS; i++) {
        g_autofree char *value = run_header_value(run, &log_header_fields[i]);
        if (!*value)
            continue;
        fputs("    <property", file);
        put_attribute(file, "name", log_header_fields[i].key);
        put_attribute(file, "value", value);
        fputs("/>\n", file);
    }
    fputs("  </properties>\n", file);
}

static void put_suite(FILE *file, const struct run *run, const struct reading *reading)
{
    g_autofree char *title = run_title(run);
    g_autofree char *name = g_strconcat(title, run_is_emulated(run) ? " (emulated)" : "", NULL);
    /* Jenkins takes a class name's dots for packages, and GitLab merges cases of equal class and name. */
    g_autofree char *class_name = g_strconcat("pebscheck.", g_strdelimit(title, ".", '_'), NULL);
    struct totals totals = {0};
    add_totals(&totals, run);
    open_group(file, "testsuite", name, totals);
    put_properties(file, run);
    for (unsigned i = 0; i < run->tests->len; i++)
        put_test(file, class_name, test_at(run, i), reading);
    if (run->problems->len)
        put_problems(file, class_name, run);
    fputs("</testsuite>\n", file);
}

void write_junit(FILE *file, const struct results *results)
{
    struct totals totals = {0};
    for (unsigned i = 0; i < results->runs->len; i++)
        add_totals(&totals, results->runs->pdata[i]);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", file);
    open_group(file, "testsuites", "pebscheck", totals);
    for (unsigned i = 0; i < results->runs->len; i++)
        put_suite(file, results->runs->pdata[i], results->reading);
    fputs("</testsuites>\n", file);
}
