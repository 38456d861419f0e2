#include "pebstool/collect.h"

#include "pebstool/rejudge.h"

/* Details only illustrate, so those beyond these limits are dropped. */
enum { TEST_DETAILS_LIMIT = 64 * 1024, INPUT_DETAILS_LIMIT = 4 * 1024 * 1024, MOST_GAPS_NAMED = 20 };

struct collector {
    const char *input;
    const struct selection *selection;
    GPtrArray *runs;
    struct run *run; /* the one being read, if it is wanted */
    unsigned logs, tests, gaps;
    bool closed_one, damaged;
    const char *ending;
    GString *details;
    size_t details_kept;
    GPtrArray *records;
    struct log_reader reader;
};

static bool is_past_limits(const struct collector *collector)
{
    return collector->logs > MOST_LOGS || collector->tests > MOST_TESTS;
}

static void on_begin(void *context, const struct log_opening *opening)
{
    struct collector *collector = context;
    const char *tag = collector->selection->tag;
    if (collector_is_done(collector))
        return;
    collector->logs++;
    if ((tag && !g_str_equal(tag, opening->header.tag)) || is_past_limits(collector))
        return;
    if (collector->selection->last)
        g_ptr_array_set_size(collector->runs, 0);
    struct run *run = collector->run = run_new(collector->input);
    g_ptr_array_add(collector->runs, run);
    collector->gaps = 0;
    collector->damaged = opening->damaged;
    run->boot = collector->logs;
    run->planned = opening->planned;
    run->header = opening->header;
    for (size_t i = 0; i < LOG_HEADER_FIELDS; i++) {
        if (log_header_fields[i].type == LOG_FIELD_STRING) {
            const char **string = G_STRUCT_MEMBER_P(&run->header, log_header_fields[i].offset);
            *string = g_string_chunk_insert(run->store, *string);
        }
    }
    if (opening->format > LOG_FORMAT_VERSION)
        run_add_problem(run, run_string(run, "the log has format version %u, and this pebstool reads up to version %d",
                                        opening->format, LOG_FORMAT_VERSION));
    else if (opening->damaged)
        run_add_problem(run, "the log's header is damaged or missing");
}

static void on_detail(void *context, struct span detail)
{
    GString *details = ((struct collector *)context)->details;
    if (details->len < TEST_DETAILS_LIMIT)
        g_string_append_c(g_string_append_len(details, detail.start, (gssize)detail.length), '\n');
}

static void on_record(void *context, const struct log_raw_record *record)
{
    struct collector *collector = context;
    if (collector->selection->wants_records)
        g_ptr_array_add(collector->records, g_memdup2(record, offsetof(struct log_raw_record, bytes) + record->size));
}

static void forget_details(struct collector *collector)
{
    g_string_truncate(collector->details, 0);
    g_ptr_array_set_size(collector->records, 0);
}

static void add_test(struct collector *collector, const struct log_test *logged)
{
    struct run *run = collector->run;
    struct test test = {.name = g_string_chunk_insert(run->store, *logged->name ? logged->name : "unnamed"),
                        .reason = "its lines were lost, changed, repeated or reordered",
                        .details = "",
                        .number = logged->number,
                        .verdict = VERDICT_INCONCLUSIVE,
                        .logged = VERDICT_INCONCLUSIVE,
                        .damaged = logged->damaged};
    if (test.damaged) {
        collector->damaged = true;
        forget_details(collector);
    } else {
        rejudge(run, &test, logged, collector->selection->reading);
        if (logged->panicked)
            run_add_problem(run, run_string(run, "the kernel panicked in %s: %s", test.name, logged->reason));
    }
    if ((test.verdict >= VERDICT_INCONCLUSIVE || test.number == 1) && collector->details_kept < INPUT_DETAILS_LIMIT) {
        test.details = g_string_chunk_insert(run->store, collector->details->str);
        collector->details_kept += collector->details->len;
    }
    g_array_append_val(run->tests, test);
    if (collector->selection->on_test)
        collector->selection->on_test(run, &test, collector->records, collector->selection->context);
}

static void on_test(void *context, const struct log_test *logged)
{
    struct collector *collector = context;
    collector->tests++;
    if (collector->run)
        add_test(collector, logged);
    forget_details(collector);
}

static const char *last_test_name(const struct run *run)
{
    return run->tests->len ? test_at(run, run->tests->len - 1)->name : "the header";
}

static void on_lost(void *context, uint32_t first, uint32_t last)
{
    struct collector *collector = context;
    struct run *run = collector->run;
    collector->damaged = true;
    if (!run || ++collector->gaps > MOST_GAPS_NAMED)
        return;
    const char *after = last_test_name(run);
    run_add_problem(run, first == last ? run_string(run, "test %u is missing after %s", first, after)
                                       : run_string(run, "tests %u to %u are missing after %s", first, last, after));
}

/* Record checks alone make a verdict only where the kernel's options asked for nothing else. */
static bool measured_nothing(const struct run *run)
{
    bool planned_sources = false, checked_records = false;
    for (unsigned i = 1; i < run->tests->len; i++) {
        const struct test *test = test_at(run, i);
        bool decided = test->verdict == VERDICT_PASS || test->verdict == VERDICT_FAIL;
        bool is_record_check = strstr(test->name, ".record.");
        if (decided && !is_record_check)
            return false;
        planned_sources |= !is_record_check;
        checked_records |= decided;
    }
    return planned_sources || !checked_records;
}

static void finish_run(struct collector *collector, struct run *run, enum log_ending ending)
{
    if (run_counts(run).damaged)
        run_add_problem(run, "the log is damaged");
    if (ending == LOG_CUT_SHORT)
        run_add_problem(run, run_string(run, "the log is cut short after %s, with %u of %u tests%s%s",
                                        last_test_name(run), run->tests->len, run->planned,
                                        collector->ending ? ": " : "", collector->ending ? collector->ending : ""));
    else if (ending == LOG_CLOSED_DAMAGED && !collector->damaged)
        run_add_problem(run, "the log is damaged: its closing line does not match the lines before it");
    const struct reading *reading = collector->selection->reading;
    if (!run->problems->len && measured_nothing(run))
        run_add_problem(run, reading && reading != &physical_reading
                                 ? "no data source that this reading covers was measured"
                                 : "no data source was measured");
    collector->closed_one |= ending != LOG_CUT_SHORT;
}

static void on_end(void *context, enum log_ending ending)
{
    struct collector *collector = context;
    if (collector->run)
        finish_run(collector, collector->run, ending);
    collector->run = NULL;
    forget_details(collector);
}

struct collector *collector_new(const char *input, const struct selection *selection)
{
    static const struct log_listener listener = {on_begin, on_detail, on_record, on_test, on_lost, on_end};
    struct collector *collector = g_new0(struct collector, 1);
    collector->input = input;
    collector->selection = selection;
    collector->runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    collector->details = g_string_new(NULL);
    collector->records = g_ptr_array_new_with_free_func(g_free);
    log_reader_start(&collector->reader, &listener, collector);
    return collector;
}

bool collector_feed(struct collector *collector, const char *bytes, size_t length)
{
    log_reader_feed(&collector->reader, bytes, length);
    return !is_past_limits(collector);
}

void collector_add_unreadable(struct collector *collector, const char *problem)
{
    struct run *run = run_new(collector->input);
    g_autofree char *printable = cli_printable(problem);
    run_add_problem(run, printable);
    g_ptr_array_add(collector->runs, run);
}

bool collector_is_done(const struct collector *collector)
{
    return collector->selection->first && collector->runs->len && !collector->run;
}

bool collector_is_satisfied(const struct collector *collector)
{
    return collector->closed_one && collector->reader.state == READER_OUTSIDE;
}

static void add_stand_in(struct collector *collector)
{
    g_autoptr(GString) problem = g_string_new("no pebscheck log was found");
    if (collector->logs)
        g_string_printf(problem, "no log has the tag '%s' (%u found without it)", collector->selection->tag,
                        collector->logs);
    if (collector->ending)
        g_string_append_printf(problem, ": %s", collector->ending);
    collector_add_unreadable(collector, problem->str);
}

GPtrArray *collector_finish(struct collector *collector, const char *ending)
{
    collector->ending = ending;
    log_reader_finish(&collector->reader);
    GPtrArray *runs = collector->runs;
    if (!runs->len)
        add_stand_in(collector);
    if (collector->logs == 1)
        ((struct run *)runs->pdata[0])->boot = 0;
    g_string_free(collector->details, TRUE);
    g_ptr_array_unref(collector->records);
    g_free(collector);
    return runs;
}
