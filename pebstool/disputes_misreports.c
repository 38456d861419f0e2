#include "pebstool/disputes_misreports.h"

#include "pebstool/readings.h"
#include "pebstool/words.h"

/* A rarer code may belong to lines that strayed, of which Linux's value is true. */
#define LEAST_TELLING_SHARE 0.05

bool placement_is_shown(const struct measurement *measurement)
{
    return measurement->trouble == TROUBLE_NONE && !placement_doubt(measurement);
}

static void keep(GArray *misreports, struct misreport found)
{
    for (unsigned i = 0; i < misreports->len; i++) {
        struct misreport *known = &g_array_index(misreports, struct misreport, i);
        if (known->variant == found.variant && known->operation == found.operation && known->code == found.code) {
            if (found.records > known->records)
                *known = found;
            return;
        }
    }
    g_array_append_val(misreports, found);
}

static void examine(GArray *misreports, const char *test, const struct measurement *measurement)
{
    const struct expectation *expectation = &measurement->expectation;
    const uint64_t records = records_in(&measurement->histogram);
    for (uint32_t i = 0; i < measurement->histogram.word_count; i++) {
        const struct word_count *word = &measurement->histogram.words[i];
        if (word->count < FEWEST_TELLING_RECORDS || share_of(word->count, records) < LEAST_TELLING_SHARE)
            continue;
        const struct variant *variant = measurement->variant;
        const struct meaning truth = variant_meaning(variant, expectation->operation, word->raw);
        const struct meaning told = linux_reading.meaning(&linux_reading, variant, expectation->operation, word->raw);
        if (classify_word(expectation, &truth) == WORD_EVIDENCE &&
            classify_word(expectation, &told) == WORD_CONTRADICTS)
            keep(misreports,
                 (struct misreport){variant, expectation->operation,
                                    variant_code(variant, expectation->operation, word->raw), test, word->count});
    }
}

GArray *find_misreports(const struct run *run)
{
    GArray *misreports = g_array_new(FALSE, FALSE, sizeof(struct misreport));
    struct measurement measurement;
    for (unsigned i = 0; i < run->tests->len; i++)
        if (test_measurement(test_at(run, i), &measurement) && placement_is_shown(&measurement))
            examine(misreports, test_at(run, i)->name, &measurement);
    return misreports;
}
