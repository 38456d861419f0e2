/* pebstool check: the verdict on one or more logs. */
#include "pebstool/baseline.h"
#include "pebstool/commands.h"
#include "pebstool/load.h"
#include "pebstool/output.h"
#include "pebstool/readings.h"
#include "pebstool/results.h"

#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

enum { LONGEST_TIMEOUT = 365 * 24 * 3600 };

struct call {
    char **paths;
    char **command; /* NULL, or what follows "--" */
    char *junit, *json, *save, *expect, *reading;
    int baud;
    double timeout;
    gboolean verbose, no_progress;
    struct selection selection;
};

static void parse_call(int argc, char **argv, struct call *call)
{
    const GOptionEntry options[] = {
        {"junit", 0, 0, G_OPTION_ARG_FILENAME, &call->junit, "Write JUnit XML", "FILE"},
        {"json", 0, 0, G_OPTION_ARG_FILENAME, &call->json, "Write JSON; - is standard output", "FILE"},
        {"expect", 0, 0, G_OPTION_ARG_FILENAME, &call->expect, "Compare with a file from `pebstool baseline`", "FILE"},
        READING_OPTION(call->reading),
        SELECTION_OPTIONS(call->selection),
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &call->timeout, "Give up on live input (default 3600; 0: never)",
         "SECONDS"},
        {"baud", 0, 0, G_OPTION_ARG_INT, &call->baud, "The speed of a serial port (default 115200)", "RATE"},
        {"save", 0, 0, G_OPTION_ARG_FILENAME, &call->save, "Keep the bytes that were read", "FILE"},
        {"verbose", 'v', 0, G_OPTION_ARG_NONE, &call->verbose, "List passed and skipped tests too", NULL},
        {"no-progress", 0, 0, G_OPTION_ARG_NONE, &call->no_progress, "Show no progress on a terminal", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const struct usage usage = {"LOG... | - | -- COMMAND...",
                                "Judges the logs in console captures: files, standard input, a serial port, or what\n"
                                "a command such as `ipmitool sol activate` prints. Live input is read up to the\n"
                                "log's closing line.\n\n"
                                "Exit status: 0 passed, 1 a test failed, 2 wrong call or unreadable file, 3 no\n"
                                "verdict (cut short, damaged, inconclusive, panic, or nothing measured).",
                                options, 0, G_MAXINT};
    int own = 1;
    while (own < argc && !g_str_equal(argv[own], "--"))
        own++;
    call->command = own + 1 < argc ? argv + own + 1 : NULL;
    call->paths = cli_parse(own, argv, &usage);
    if (!*call->paths == !call->command)
        cli_refuse("expected %s (try --help)", usage.operands);
    if (call->save && g_strv_length(call->paths) > 1)
        cli_refuse("--save takes a single input");
    if (!(call->timeout >= 0 && call->timeout <= LONGEST_TIMEOUT))
        cli_refuse("--timeout takes a number of seconds, up to a year's");
}

static void show_progress(const struct run *run, const struct test *test, G_GNUC_UNUSED const GPtrArray *records,
                          G_GNUC_UNUSED void *context)
{
    fprintf(stderr, CLEAR_LINE "%u of %u: %.50s %s", run->tests->len, run->planned, test->name,
            verdict_name(test->verdict));
}

static void read_input(const struct call *call, struct stream stream, FILE *save, GPtrArray *runs)
{
    struct selection selection = call->selection;
    if (stream.live && !call->no_progress && isatty(STDERR_FILENO)) {
        selection.on_test = show_progress;
        fputs("waiting for a log", stderr);
    }
    g_ptr_array_extend_and_steal(runs, load_stream(&stream, &selection, call->timeout, save));
    if (selection.on_test)
        fputs(CLEAR_LINE, stderr);
}

static GPtrArray *read_inputs(const struct call *call)
{
    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    struct output *save = call->save ? output_open(call->save) : NULL;
    if (call->command)
        read_input(call, stream_spawn(call->command), save ? save->file : NULL, runs);
    for (char **path = call->paths; *path; path++)
        read_input(call, stream_open(*path, call->baud), save ? save->file : NULL, runs);
    if (save)
        output_commit(save);
    return runs;
}

/* Returns whether it went to standard output. */
static bool deliver(struct output *output, void (*write)(FILE *, const struct results *), const struct results *results)
{
    if (!output)
        return false;
    bool standard = output->file == stdout;
    write(output->file, results);
    output_commit(output);
    return standard;
}

int command_check(int argc, char **argv)
{
    static struct call call = {.baud = DEFAULT_BAUD, .timeout = DEFAULT_TIMEOUT};
    parse_call(argc, argv, &call);

    /* Whatever can be refused is refused before a machine's one boot is spent. */
    struct results results = {.reading = call.reading ? reading_open(call.reading) : &physical_reading};
    struct baseline *baseline = call.expect ? baseline_read(call.expect) : NULL;
    struct output *junit = output_open_report(call.junit), *json = output_open_report(call.json);

    call.selection.reading = results.reading;
    g_autoptr(GPtrArray) runs = read_inputs(&call);
    results.runs = runs;
    for (unsigned i = 0; i < runs->len; i++) {
        if (baseline)
            baseline_apply(baseline, runs->pdata[i], results.reading);
        results.status = worse_status(results.status, run_status(runs->pdata[i]));
    }
    g_clear_pointer(&baseline, baseline_free);

    bool standard_taken = deliver(junit, write_junit, &results);
    standard_taken |= deliver(json, write_json, &results);
    write_summary(standard_taken ? stderr : stdout, &results, call.verbose);
    return (int)results.status;
}
