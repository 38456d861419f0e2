#include "pebstool/disputes.h"
#include "pebstool/finding.h"
#include "pebstool/results.h"

/* For each log. Every CPU of a large machine may fail alike. */
enum { MOST_EXPLAINED = 20, MOST_NAMED = 200, MOST_EVIDENCE_LINES = 30 };

static void put_test_line(FILE *file, const struct test *test)
{
    g_autofree char *label = g_ascii_strup(finding_label(test), -1);
    const char *reason = finding_reason(test);
    fprintf(file, "%s %s%s%s\n", label, test->name, *reason ? ": " : "", reason);
}

static void put_evidence(FILE *file, const struct test *test, const struct reading *reading)
{
    g_autofree char *evidence = finding_evidence(test, reading);
    unsigned shown = 0;
    for (struct span rest = span_of(evidence); rest.length && shown < MOST_EVIDENCE_LINES;) {
        struct span line = span_cut(&rest, '\n');
        if (!span_is(log_leading_key(line), "cpuid")) {
            fprintf(file, "    %.*s\n", SPAN_ARGUMENTS(line));
            shown++;
        }
    }
}

static void put_findings(FILE *file, const struct results *results, const struct run *run, enum status status)
{
    unsigned count = 0;
    for (unsigned i = 0; i < run->tests->len; i++) {
        const struct test *test = test_at(run, i);
        if (test_status(test) != status)
            continue;
        if (!count++ && results->runs->len > 1) {
            g_autofree char *title = run_title(run);
            fprintf(file, "In %s:\n", title);
        }
        if (count <= MOST_NAMED)
            put_test_line(file, test);
        if (count <= MOST_EXPLAINED)
            put_evidence(file, test, results->reading);
    }
    if (count > MOST_NAMED)
        fprintf(file, "and %u more, which --json and --junit list\n", count - MOST_NAMED);
    if (count)
        fputc('\n', file);
}

static void put_count(FILE *file, unsigned count, const char *what)
{
    if (count)
        fprintf(file, ", %u %s", count, what);
}

/* What test 1 found amiss with the machine, which a pass must not hide. */
static void put_oddities(FILE *file, const struct run *run)
{
    static const struct {
        const char *key, *words;
    } oddities[] = {
        {"cpus_not_answering", "CPUs that do not answer"},
        {"refused_tables", "ACPI tables refused"},
        {"firmware-counters", "counters that firmware left running"},
        {"faulting-msrs", "MSRs that fault"},
        {"forced", "the kind of core was forced"},
        {"note", "note"},
    };
    if (!run->tests->len || test_at(run, 0)->verdict != VERDICT_PASS)
        return;
    for (struct span rest = span_of(test_at(run, 0)->details); rest.length;)
        for (struct span line = span_cut(&rest, '\n'), key, value; log_next_field(&line, &key, &value);)
            for (size_t i = 0; i < G_N_ELEMENTS(oddities); i++)
                if (span_is(key, oddities[i].key))
                    fprintf(file, "    %s: %.*s\n", oddities[i].words, SPAN_ARGUMENTS(value));
}

static void put_run(FILE *file, const struct run *run, bool every_test)
{
    for (unsigned i = 0; i < run->tests->len; i++) {
        const struct test *test = test_at(run, i);
        if (test_status(test) == STATUS_PASSED && (every_test || test->known || test->disputed))
            put_test_line(file, test);
    }

    g_autofree char *title = run_title(run), *status = g_ascii_strup(status_name(run_status(run)), -1);
    struct counts counts = run_counts(run);
    fprintf(file, "%s: %s: %u passed, %u failed", title, status, counts.passed, counts.failed);
    put_count(file, counts.known, "known from the baseline");
    put_count(file, counts.inconclusive, "inconclusive");
    put_count(file, counts.damaged, "damaged");
    fprintf(file, ", %u skipped\n", counts.skipped);
    for (unsigned i = 0; i < run->problems->len; i++)
        fprintf(file, "    %s\n", (const char *)run->problems->pdata[i]);
    if (run->header.signature) {
        g_autofree char *identity = run_identity(run);
        fprintf(file, "    %s\n", identity);
    }
    if (run_is_emulated(run))
        fprintf(file, "    emulated (%s): not a hardware result\n", run->header.hypervisor);
    put_oddities(file, run);
    unsigned misreports = disputes_misreport_count(run);
    if (misreports)
        fprintf(file, "    Linux misreports %u of the sources seen here: see `pebstool disputes`\n", misreports);
}

void write_summary(FILE *file, const struct results *results, bool every_test)
{
    const GPtrArray *runs = results->runs;
    for (unsigned i = 0; i < runs->len; i++)
        put_findings(file, results, runs->pdata[i], STATUS_FAILED);
    for (unsigned i = 0; i < runs->len; i++)
        put_findings(file, results, runs->pdata[i], STATUS_NO_VERDICT);

    unsigned logs[STATUS_NO_VERDICT + 1] = {0};
    for (unsigned i = 0; i < runs->len; i++) {
        put_run(file, runs->pdata[i], every_test);
        logs[run_status(runs->pdata[i])]++;
    }
    if (results->reading != &physical_reading) {
        g_autofree char *name = cli_printable(results->reading->name);
        fprintf(file, "Judged under the reading %s.\n", name);
    }
    if (runs->len > 1)
        fprintf(file, "%u logs: %u passed, %u failed, %u without a verdict\n", runs->len, logs[STATUS_PASSED],
                logs[STATUS_FAILED], logs[STATUS_NO_VERDICT]);
}
