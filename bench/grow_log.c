/* Usage: grow_log MEGABYTES <LOG >LARGE
 * Enlarges one intact log as the options cpu=all and repeat= would, and adds what a console adds: CRLF, firmware's
 * output, and messages between the lines. Tests are copied, so the verdicts stay. `prove` can read the result. */
#include "log/reader.h"
#include "log/writer.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

enum { CPUS = 64, LINES_BETWEEN_MESSAGES = 10, FIRMWARE_LINES = 200 };

static struct log_writer writer;
static unsigned tests_in_log, pass, passes;
static size_t written;
static bool rehearsing, past_first_test, ended;

static _Noreturn void refuse(const char *message)
{
    fprintf(stderr, "grow_log: %s\n", message);
    exit(2);
}

static void put(const char *bytes, size_t length)
{
    written += rehearsing ? length : fwrite(bytes, 1, length, stdout);
}

static void put_on_console(const char *bytes, size_t length)
{
    static const char message[] = "\033[0m\033[37m[SOL Session operational.  Use ~? for help]\r\n";
    static unsigned lines;
    if (*bytes != '\n') {
        put(bytes, length);
        return;
    }
    put("\r\n", 2);
    if (++lines % LINES_BETWEEN_MESSAGES == 0)
        put(message, sizeof message - 1);
}

static void on_begin(G_GNUC_UNUSED void *context, const struct log_opening *opening)
{
    if (opening->damaged || ended)
        refuse("expected one intact log");
    tests_in_log = opening->planned;
    past_first_test = false;
    if (pass == 0)
        log_begin(&writer, put_on_console, &opening->header, 1 + (tests_in_log - 1) * passes);
}

static void on_detail(G_GNUC_UNUSED void *context, struct span detail)
{
    if (past_first_test || pass == 0)
        log_detail(&writer, "%.*s", SPAN_ARGUMENTS(detail));
}

static void on_record(G_GNUC_UNUSED void *context, const struct log_raw_record *record)
{
    const struct variant *variant = variant_named(record->variant_name);
    if (!variant)
        refuse("the log names an unknown decode table");
    log_record(&writer, variant, record->operation, record->layout, record->bytes, record->size);
}

static void on_test(G_GNUC_UNUSED void *context, const struct log_test *test)
{
    if (test->damaged || test->panicked || (test->logged.present && !test->logged.measurement.variant))
        refuse("expected one intact log");
    if (test->logged.present)
        log_measurement(&writer, &test->logged.measurement);
    g_autofree char *name = g_strdup_printf("%s.cpu%u.run%u", test->name, pass % CPUS, pass / CPUS + 1);
    if (past_first_test || pass == 0)
        log_result(&writer, past_first_test ? name : test->name, test->verdict, test->reason);
    past_first_test = true;
}

static void on_lost(G_GNUC_UNUSED void *context, G_GNUC_UNUSED uint32_t first, G_GNUC_UNUSED uint32_t last)
{
    refuse("expected one intact log");
}

static void on_end(G_GNUC_UNUSED void *context, enum log_ending ending)
{
    ended = ending == LOG_CLOSED;
}

static void copy_tests(const char *log, size_t length)
{
    static const struct log_listener listener = {on_begin, on_detail, on_record, on_test, on_lost, on_end};
    static struct log_reader reader;
    ended = false;
    log_reader_start(&reader, &listener, NULL);
    log_reader_feed(&reader, log, length);
    log_reader_finish(&reader);
    if (!ended || tests_in_log < 2)
        refuse("expected one intact log with tests");
}

int main(int argc, char **argv)
{
    double megabytes = argc == 2 ? g_ascii_strtod(argv[1], NULL) : 0;
    g_autofree char *log = NULL;
    size_t length;
    if (!(megabytes > 0 && megabytes <= 10000) || !g_file_get_contents("/dev/stdin", &log, &length, NULL))
        refuse("usage: grow_log MEGABYTES <LOG >LARGE");

    /* The plan comes first, so a rehearsal finds the size of one pass. */
    rehearsing = true;
    for (pass = 0; pass < 2; pass++) {
        written = 0;
        copy_tests(log, length);
    }
    passes = (unsigned)(megabytes * 1e6 / (double)written) + 1;
    rehearsing = false;

    for (unsigned line = 0; line < FIRMWARE_LINES; line++)
        printf("\033[%u;1H\033[1;33mTraining memory, step %u\033[0m\r\n", line % 25 + 1, line);
    for (pass = 0; pass < passes; pass++)
        copy_tests(log, length);
    log_end(&writer);
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
