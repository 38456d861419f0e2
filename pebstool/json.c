/* Tests are written one at a time, each on its own line, since a log may hold hundreds of thousands. */
#include "pebstool/disputes.h"
#include "pebstool/results.h"
#include "pebstool/words.h"

#include <jansson.h>

enum { JSON_FORMAT_VERSION = 1 };

static json_t *integer(uint64_t value)
{
    return json_integer((json_int_t)value);
}

static json_t *string_list(char *const *strings, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_string(strings[i]));
    return list;
}

/* Raw words are strings, because many readers of JSON round numbers to 53 bits. */
static json_t *words_json(const struct measurement *measurement, const struct histogram *histogram,
                          const struct reading *reading)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < histogram->word_count; i++) {
        const struct word_count *word = &histogram->words[i];
        struct word_view view = view_word(measurement, reading, histogram, i);
        json_array_append_new(list, json_pack("{s:o,s:o,s:o,s:s,s:s}", "raw",
                                              json_sprintf("0x%" G_GINT64_MODIFIER "x", word->raw), "count",
                                              integer(word->count), "latency", integer(word->latency), "meaning",
                                              view.meaning.string, "class", word_class_name(view.class)));
    }
    return list;
}

static json_t *counted_json(struct counted_witness witness)
{
    if (!witness.accesses)
        return json_null();
    return json_pack("{s:o,s:o}", "hits", integer(witness.hits), "accesses", integer(witness.accesses));
}

static json_t *timed_json(struct timed_witness witness)
{
    if (!witness.ticks)
        return json_null();
    return json_pack("{s:o,s:o,s:o}", "ticks", integer(witness.ticks), "least", integer(witness.least), "most",
                     integer(witness.most));
}

static void add_measurement(json_t *object, const struct test *test, const struct reading *reading)
{
    struct measurement measurement;
    if (!test_measurement(test, &measurement))
        return;
    g_autofree char *expected = describe_expectation(&measurement.expectation);
    json_object_set_new(object, "variant", json_string(variant_name(measurement.variant)));
    json_object_set_new(object, "operation", json_string(log_operation_name(measurement.expectation.operation)));
    json_object_set_new(object, "expected", json_string(expected));
    json_object_set_new(object, "words", words_json(&measurement, &measurement.histogram, reading));
    json_object_set_new(object, "control", words_json(&measurement, &measurement.control, reading));
    json_object_set_new(object, "foreign", integer(measurement.foreign));
    json_object_set_new(object, "counted", counted_json(measurement.counted));
    json_object_set_new(object, "counted_flag", counted_json(measurement.counted_flag));
    json_object_set_new(object, "timed", timed_json(measurement.timed));
    if (test->verdict == VERDICT_FAIL) {
        g_auto(GStrv) fitting = fitting_readings(&measurement);
        json_object_set_new(object, "fitting_readings", string_list(fitting, g_strv_length(fitting)));
    }
}

static json_t *test_json(const struct test *test, const struct reading *reading)
{
    const char *logged = test->damaged || !test->number ? NULL : verdict_name(test->logged);
    json_t *object = json_pack("{s:o,s:s,s:s,s:s?,s:s,s:b,s:b,s:s?}", "number", integer(test->number), "name",
                               test->name, "verdict", verdict_name(test->verdict), "logged_verdict", logged, "reason",
                               test->reason, "damaged", test->damaged, "known", test->known, "change", test->objection);
    add_measurement(object, test, reading);
    if (*test->details) {
        g_auto(GStrv) lines = g_strsplit(test->details, "\n", -1);
        json_object_set_new(object, "details", string_list(lines, g_strv_length(lines) - 1));
    }
    return object;
}

static json_t *header_json(const struct run *run)
{
    json_t *object = json_object();
    for (size_t i = 0; i < LOG_HEADER_FIELDS; i++) {
        const struct log_header_field *field = &log_header_fields[i];
        g_autofree char *text = run_header_value(run, field);
        json_t *value = field->type == LOG_FIELD_DECIMAL ? integer(g_ascii_strtoull(text, NULL, 10))
                        : *text                          ? json_string(text)
                                                         : json_null();
        json_object_set_new(object, field->key, value);
    }
    return object;
}

static json_t *run_json(const struct run *run)
{
    struct counts counts = run_counts(run);
    json_t *by_kind =
        json_pack("{s:i,s:i,s:i,s:i,s:i,s:i}", "passed", counts.passed, "failed", counts.failed, "inconclusive",
                  counts.inconclusive, "skipped", counts.skipped, "damaged", counts.damaged, "known", counts.known);
    enum status status = run_status(run);
    return json_pack("{s:s,s:i,s:i,s:s,s:b,s:o,s:o,s:o,s:o,s:i}", "input", run->input, "boot", MAX(run->boot, 1),
                     "status", status, "result", status_name(status), "emulated", run_is_emulated(run), "header",
                     header_json(run), "problems", string_list((char **)run->problems->pdata, run->problems->len),
                     "planned", integer(run->planned), "counts", by_kind, "linux_misreports",
                     disputes_misreport_count(run));
}

/* Writes and frees an object, but leaves it open, with one more member begun: a list. */
static void open_list_in(FILE *file, json_t *object, const char *list_name)
{
    fputc('{', file);
    json_dumpf(object, file, JSON_EMBED);
    json_decref(object);
    fprintf(file, ", \"%s\": [", list_name);
}

void write_json(FILE *file, const struct results *results)
{
    g_autofree char *reading = cli_printable(results->reading->name);
    open_list_in(file,
                 json_pack("{s:i,s:i,s:s,s:s}", "format", JSON_FORMAT_VERSION, "status", results->status, "result",
                           status_name(results->status), "reading", reading),
                 "logs");
    for (unsigned i = 0; i < results->runs->len; i++) {
        const struct run *run = results->runs->pdata[i];
        fputs(i ? ",\n " : "\n ", file);
        open_list_in(file, run_json(run), "tests");
        for (unsigned j = 0; j < run->tests->len; j++) {
            fputs(j ? ",\n  " : "\n  ", file);
            json_t *test = test_json(test_at(run, j), results->reading);
            json_dumpf(test, file, 0);
            json_decref(test);
        }
        fputs("]}", file);
    }
    fputs("]}\n", file);
}
