#include "pebstool/finding.h"

#include "pebstool/words.h"

enum { MOST_WORDS_SHOWN = 6 };

const char *finding_label(const struct test *test)
{
    if (test->damaged)
        return "damaged";
    if (test->known)
        return "known";
    return test->objection && test->verdict != VERDICT_FAIL ? "changed" : verdict_name(test->verdict);
}

const char *finding_reason(const struct test *test)
{
    return test->objection ? test->objection : test->reason;
}

static void add_words(GString *out, const char *heading, const struct measurement *measurement,
                      const struct histogram *histogram, const struct reading *reading)
{
    for (uint32_t i = 0; i < MIN(histogram->word_count, MOST_WORDS_SHOWN); i++) {
        const struct word_count *word = &histogram->words[i];
        struct word_view view = view_word(measurement, reading, histogram, i);
        g_string_append_printf(out, "%-9s %s: raw 0x%" G_GINT64_MODIFIER "x, %.1f%% (%u), %u cycles%s\n",
                               i ? "" : heading, view.meaning.string, word->raw, 100 * view.share, word->count,
                               word->latency, view.class == WORD_CONTRADICTS ? ", contradicts" : "");
    }
    if (histogram->word_count > MOST_WORDS_SHOWN)
        g_string_append_printf(out, "%-9s and %u other words\n", "", histogram->word_count - MOST_WORDS_SHOWN);
}

static void add_witnesses(GString *out, const struct measurement *measurement)
{
    if (measurement->counted.accesses)
        g_string_append_printf(out, "counted   %u of %u accesses came from the expected place\n",
                               measurement->counted.hits, measurement->counted.accesses);
    if (measurement->counted_flag.accesses)
        g_string_append_printf(out, "counted   %u of %u accesses should have the flag\n",
                               measurement->counted_flag.hits, measurement->counted_flag.accesses);
    if (measurement->timed.ticks)
        g_string_append_printf(out, "timed     %u ticks, where the place allows %u to %u\n", measurement->timed.ticks,
                               measurement->timed.least, measurement->timed.most);
    if (measurement->foreign)
        g_string_append_printf(out, "foreign   %u records named another instruction or address\n",
                               measurement->foreign);
}

static void add_measurement(GString *out, const struct measurement *measurement, const struct reading *reading)
{
    const struct expectation *expectation = &measurement->expectation;
    g_autofree char *expected = describe_expectation(expectation);
    g_string_append_printf(out, "expected  %s (%s, decoded as %s%s)\n", expected,
                           log_operation_name(expectation->operation), variant_name(measurement->variant),
                           expectation->raised_flag ? "; its flag more often than in the control loop" : "");
    if (!measurement->histogram.word_count)
        g_string_append(out, "observed  no records\n");
    add_words(out, "observed", measurement, &measurement->histogram, reading);
    add_words(out, "control", measurement, &measurement->control, reading);
    add_witnesses(out, measurement);
}

char *finding_evidence(const struct test *test, const struct reading *reading)
{
    GString *out = g_string_new(NULL);
    if (test->objection && *test->reason)
        g_string_append_printf(out, "reason    %s\n", test->reason);
    struct measurement measurement;
    if (test_measurement(test, &measurement)) {
        add_measurement(out, &measurement, reading);
        if (test->verdict == VERDICT_FAIL) {
            g_auto(GStrv) fitting = fitting_readings(&measurement);
            g_autofree char *names = g_strjoinv(", ", fitting);
            g_string_append_printf(out, "readings  %s would have fitted\n", *names ? names : "none");
        }
    }
    return g_string_free(g_string_append(out, test->details), FALSE);
}
