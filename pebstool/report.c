/* pebstool report: one self-contained HTML page for a log or a fleet. */
#include "pebstool/commands.h"
#include "pebstool/load.h"
#include "pebstool/output.h"
#include "pebstool/page.h"
#include "pebstool/readings.h"

static void put_heading(FILE *file, const GPtrArray *runs, const struct reading *reading)
{
    unsigned logs[STATUS_NO_VERDICT + 1] = {0}, emulated = 0;
    for (unsigned i = 0; i < runs->len; i++) {
        logs[run_status(runs->pdata[i])]++;
        emulated += run_is_emulated(runs->pdata[i]);
    }
    g_autofree char *reading_name = cli_printable(reading->name);
    put_markup(file,
               "<h1>PEBS data sources</h1>\n<p>%u pebscheck log%s: %u passed, %u failed, %u without a verdict. "
               "<span class=\"note\">Reading of the codes: %s.</span></p>\n",
               runs->len, runs->len == 1 ? "" : "s", logs[STATUS_PASSED], logs[STATUS_FAILED], logs[STATUS_NO_VERDICT],
               reading_name);
    if (emulated)
        put_markup(file,
                   "<p class=\"emulated\"><b>Emulated:</b> %u of %u. A run under an emulator or hypervisor is not a "
                   "hardware result.</p>\n",
                   emulated, runs->len);
}

static void put_page(FILE *file, const GPtrArray *runs, const struct reading *reading)
{
    fprintf(file,
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/>\n"
            "<meta name=\"viewport\" content=\"width=device-width\"/>\n"
            "<title>pebscheck report</title><style>%s</style></head><body>\n",
            page_style);
    put_heading(file, runs, reading);
    struct page_log *logs = g_new(struct page_log, runs->len);
    for (unsigned i = 0; i < runs->len; i++)
        logs[i] = (struct page_log){runs->pdata[i], digest_run(runs->pdata[i], reading), i + 1};
    put_matrix(file, logs, runs->len);
    fputs("<h2>Machines</h2>\n", file);
    for (unsigned i = 0; i < runs->len; i++) {
        put_machine(file, &logs[i], reading, runs->len == 1 || run_status(logs[i].run) != STATUS_PASSED);
        g_ptr_array_unref(logs[i].kinds);
    }
    g_free(logs);
    fputs("</body></html>\n", file);
}

int command_report(int argc, char **argv)
{
    struct selection selection = {0};
    g_autofree char *path = NULL, *reading_name = NULL;
    const GOptionEntry options[] = {
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &path, "The page to write; - is standard output", "FILE"},
        READING_OPTION(reading_name),
        SELECTION_OPTIONS(selection),
        G_OPTION_ENTRY_NULL,
    };
    const struct usage usage = {"--html FILE LOG...",
                                "Writes one self-contained page: machines by scenarios, each scenario's sources,\n"
                                "latency by level, and disputes. It exits 0 whatever the verdicts.",
                                options, 1, G_MAXINT};
    g_auto(GStrv) paths = cli_parse(argc, argv, &usage);
    if (!path)
        cli_refuse("expected %s (try --help)", usage.operands);
    selection.reading = reading_name ? reading_open(reading_name) : &physical_reading;
    struct output *output = output_open_report(path);
    g_autoptr(GPtrArray) runs = load_runs(paths, &selection);
    for (unsigned i = 0; i < runs->len; i++)
        warn_of_problems(runs->pdata[i]);
    put_page(output->file, runs, selection.reading);
    output_commit(output);
    return STATUS_PASSED;
}
