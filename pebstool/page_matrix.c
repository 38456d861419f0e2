#include "pebstool/page.h"

/* pebscheck has about sixty scenarios. The limit keeps the table linear in logs that claim more. */
enum { MOST_COLUMNS = 200 };

static GPtrArray *list_scenarios(const struct page_log *logs, unsigned count)
{
    GPtrArray *scenarios = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const struct page_log *log = logs; log < logs + count; log++) {
        for (unsigned i = 0; i < log->kinds->len; i++) {
            const struct digest_kind *kind = log->kinds->pdata[i];
            for (unsigned j = 0; j < kind->rows->len && scenarios->len < MOST_COLUMNS; j++) {
                char *scenario = (char *)((const struct digest_row *)kind->rows->pdata[j])->scenario;
                if (g_hash_table_add(seen, scenario))
                    g_ptr_array_add(scenarios, scenario);
            }
        }
    }
    return scenarios;
}

static void put_cells(FILE *file, const struct digest_kind *kind, const GPtrArray *scenarios)
{
    put_markup(file, "<th>%s</th>", kind->name);
    for (unsigned i = 0; i < scenarios->len; i++) {
        const struct digest_row *row = g_hash_table_lookup(kind->by_scenario, scenarios->pdata[i]);
        if (!row) {
            fputs("<td></td>", file);
            continue;
        }
        const struct test *test = row->worst;
        put_markup(file, "<td class=\"%s\" title=\"%s: %s\">%s</td>", verdict_name(test->verdict), test->name,
                   *test->reason ? test->reason : verdict_name(test->verdict), verdict_sign(test->verdict));
    }
}

static void put_rows(FILE *file, const struct page_log *log, const GPtrArray *scenarios)
{
    g_autofree char *title = run_title(log->run);
    unsigned rows = MAX(log->kinds->len, 1);
    put_markup(file, "<tr><th rowspan=\"%u\"><a href=\"#log%u\">%s</a></th><th rowspan=\"%u\">", rows, log->index,
               title, rows);
    put_badges(file, log->run);
    fputs("</th>", file);
    for (unsigned i = 0; i < log->kinds->len; i++) {
        fputs(i ? "</tr>\n<tr>" : "", file);
        put_cells(file, log->kinds->pdata[i], scenarios);
    }
    fputs("</tr>\n", file);
}

void put_matrix(FILE *file, const struct page_log *logs, unsigned count)
{
    g_autoptr(GPtrArray) scenarios = list_scenarios(logs, count);
    fputs("<div class=\"scroll\"><table class=\"matrix\"><thead><tr><th></th><th></th><th></th>", file);
    for (unsigned i = 0; i < scenarios->len; i++)
        put_markup(file, "<th><span>%s</span></th>", (const char *)scenarios->pdata[i]);
    fputs("</tr></thead><tbody>\n", file);
    for (unsigned i = 0; i < count; i++)
        put_rows(file, &logs[i], scenarios);
    fputs("</tbody></table></div>\n<p>", file);
    for (enum verdict verdict = VERDICT_PASS; verdict <= VERDICT_FAIL; verdict++)
        put_markup(file, "<span class=\"badge %s\">%s %s</span> ", verdict_name(verdict), verdict_sign(verdict),
                   verdict_name(verdict));
    fputs("</p>\n", file);
}
