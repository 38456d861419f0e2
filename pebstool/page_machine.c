#include "pebstool/disputes.h"
#include "pebstool/finding.h"
#include "pebstool/page.h"

#include <math.h>

enum { MOST_FINDINGS = 50, LONGEST_LEVEL_PERCENT = 80 };

static void put_finding(FILE *file, const struct test *test, const struct reading *reading)
{
    g_autofree char *evidence = finding_evidence(test, reading);
    put_markup(file,
               "<details><summary><span class=\"badge %s\">%s</span> <b>%s</b>: %s</summary><pre>%s</pre></details>\n",
               verdict_name(test->verdict), finding_label(test), test->name, finding_reason(test), evidence);
}

static void put_findings(FILE *file, const struct run *run, const struct reading *reading)
{
    for (unsigned i = 0; i < run->problems->len; i++)
        put_markup(file, "<p><span class=\"badge inconclusive\">log</span> %s</p>\n",
                   (const char *)run->problems->pdata[i]);
    unsigned count = 0;
    for (enum verdict verdict = VERDICT_FAIL; verdict >= VERDICT_INCONCLUSIVE; verdict--)
        for (unsigned i = 0; i < run->tests->len; i++)
            if (test_at(run, i)->verdict == verdict && ++count <= MOST_FINDINGS)
                put_finding(file, test_at(run, i), reading);
    if (count > MOST_FINDINGS)
        put_markup(file, "<p>and %u more</p>\n", count - MOST_FINDINGS);
}

static void put_bar(FILE *file, const struct digest_row *row)
{
    fputs("<div class=\"bar\">", file);
    for (unsigned i = 0; i < row->codes->len; i++) {
        const struct seen_code *code = &g_array_index(row->codes, struct seen_code, i);
        double percent = 100 * share_of(code->count, row->records);
        g_autofree char *label =
            g_strdup_printf("0x%" G_GINT64_MODIFIER "x %s", code->value, describe_meaning(&code->meaning).string);
        put_markup(file, "<span class=\"%s\" style=\"width:%.2f%%\" title=\"%s: %.1f%%, %u cycles\">%s</span>",
                   word_class_name(code->class), percent, label, percent, code->latency, percent >= 10 ? label : "");
    }
    fputs("</div>", file);
}

static void put_source_row(FILE *file, const struct digest_row *row)
{
    const struct test *test = row->worst;
    struct measurement measurement;
    if (!test_measurement(test, &measurement))
        return;
    g_autofree char *expected = describe_expectation(&measurement.expectation);
    put_markup(file, "<tr><td class=\"sign %s\">%s</td><th>%s", verdict_name(test->verdict),
               verdict_sign(test->verdict), row->scenario);
    if (row->tests > 1)
        put_markup(file, " <small>\u00d7%u</small>", row->tests);
    put_markup(file, "</th><td class=\"note\">%s</td><td class=\"wide\">", expected);
    put_bar(file, row);
    fputs("</td></tr>\n", file);
}

static void put_sources(FILE *file, const struct digest_kind *kind)
{
    put_markup(file,
               "<div><h3>Data sources on %s</h3><table class=\"rows\"><thead><tr><td></td><td></td><td>expected</td>"
               "<td>observed: <span class=\"badge fits\">fits</span> <span class=\"badge contradicts\">contradicts"
               "</span> <span class=\"badge unknown\">unknown</span></td></tr></thead>\n",
               kind->name);
    for (unsigned i = 0; i < kind->rows->len; i++)
        put_source_row(file, kind->rows->pdata[i]);
    fputs("</table></div>\n", file);
}

static uint32_t latency_of(const struct digest_row *row)
{
    return row->codes->len ? g_array_index(row->codes, struct seen_code, 0).latency : 0;
}

static int by_latency(const void *left, const void *right)
{
    uint32_t a = latency_of(*(void *const *)left), b = latency_of(*(void *const *)right);
    return (a > b) - (a < b);
}

/* Only loads whose lines were shown to be in place, and that stand for a level and not for a flag. */
static bool shows_a_level(const struct digest_row *row)
{
    struct measurement measurement;
    return latency_of(row) && test_measurement(row->worst, &measurement) && !placement_doubt(&measurement) &&
           measurement.expectation.operation == OPERATION_LOAD && !measurement.expectation.raised_flag;
}

static void put_latencies(FILE *file, const struct digest_kind *kind)
{
    g_autoptr(GPtrArray) levels = g_ptr_array_new();
    for (unsigned i = 0; i < kind->rows->len; i++)
        if (shows_a_level(kind->rows->pdata[i]))
            g_ptr_array_add(levels, kind->rows->pdata[i]);
    if (!levels->len)
        return;
    g_ptr_array_sort(levels, by_latency);
    double longest = log1p(latency_of(levels->pdata[levels->len - 1]));
    fputs("<div><h3>Latency by level</h3><table class=\"rows\"><thead><tr><td></td>"
          "<td>median core cycles, on a logarithmic scale</td></tr></thead>\n",
          file);
    for (unsigned i = 0; i < levels->len; i++) {
        const struct digest_row *row = levels->pdata[i];
        put_markup(file, "<tr><th>%s</th><td><span class=\"level\" style=\"width:%.1f%%\"></span>%u</td></tr>\n",
                   row->scenario, LONGEST_LEVEL_PERCENT * log1p(latency_of(row)) / longest, latency_of(row));
    }
    fputs("</table></div>\n", file);
}

static bool has_sources(const struct digest_kind *kind)
{
    for (unsigned i = 0; i < kind->rows->len; i++)
        if (((const struct digest_row *)kind->rows->pdata[i])->worst->packed)
            return true;
    return false;
}

static void put_header(FILE *file, const struct run *run)
{
    fputs("<p class=\"note\">", file);
    const char *separator = "";
    for (size_t i = 0; i < LOG_HEADER_FIELDS; i++) {
        g_autofree char *value = run_header_value(run, &log_header_fields[i]);
        if (*value) {
            put_markup(file, "%s%s: %s", separator, log_header_fields[i].key, value);
            separator = " \u00b7 ";
        }
    }
    fputs("</p>\n", file);
}

void put_machine(FILE *file, const struct page_log *log, const struct reading *reading, bool unfolded)
{
    const struct run *run = log->run;
    g_autofree char *title = run_title(run);
    fprintf(file, "<details class=\"log\" id=\"log%u\"%s>", log->index, unfolded ? " open=\"\"" : "");
    put_markup(file, "<summary><b>%s</b> ", title);
    put_badges(file, run);
    put_markup(file, " <span class=\"note\">%s</span></summary>\n", run->header.brand);
    if (run->tests->len)
        put_header(file, run);
    put_findings(file, run, reading);
    bool measured = false;
    for (unsigned i = 0; i < log->kinds->len; i++) {
        if (!has_sources(log->kinds->pdata[i]))
            continue;
        measured = true;
        fputs("<div class=\"columns\">", file);
        put_sources(file, log->kinds->pdata[i]);
        put_latencies(file, log->kinds->pdata[i]);
        fputs("</div>\n", file);
    }
    if (measured) {
        g_autofree char *disputes = disputes_text(run);
        put_markup(file, "<h3>Disputes</h3><pre>%s</pre>\n", disputes);
    }
    fputs("</details>\n", file);
}
