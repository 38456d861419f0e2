#include "pebstool/words.h"

#include "pebstool/readings.h"

#include <stdlib.h>

uint64_t records_in(const struct histogram *histogram)
{
    uint64_t records = histogram->unlisted;
    for (uint32_t i = 0; i < histogram->word_count; i++)
        records += histogram->words[i].count;
    return records;
}

const struct seen_code *find_seen_code(const struct seen_codes *codes, uint64_t value)
{
    for (unsigned i = 0; i < codes->count; i++)
        if (codes->list[i].value == value)
            return &codes->list[i];
    return NULL;
}

int order_seen_codes(const void *left, const void *right)
{
    const struct seen_code *a = left, *b = right;
    if (a->count != b->count)
        return a->count < b->count ? 1 : -1;
    return (a->value > b->value) - (a->value < b->value);
}

void gather_codes(const struct measurement *measurement, const struct reading *reading, struct seen_codes *codes)
{
    enum operation operation = measurement->expectation.operation;
    codes->count = 0;
    codes->records = records_in(&measurement->histogram);
    /* A log lists the most frequent words first. */
    for (uint32_t i = 0; i < measurement->histogram.word_count; i++) {
        const struct word_count *word = &measurement->histogram.words[i];
        uint64_t value = variant_code(measurement->variant, operation, word->raw);
        struct seen_code *code = (struct seen_code *)find_seen_code(codes, value);
        if (!code) {
            struct meaning meaning = reading->meaning(reading, measurement->variant, operation, word->raw);
            code = &codes->list[codes->count++];
            *code = (struct seen_code){.value = value,
                                       .latency = word->latency,
                                       .class = classify_word(&measurement->expectation, &meaning),
                                       .meaning = meaning};
            code->meaning.flags = 0;
        }
        code->count += word->count;
    }
    qsort(codes->list, codes->count, sizeof *codes->list, order_seen_codes);
}

struct word_view view_word(const struct measurement *measurement, const struct reading *reading,
                           const struct histogram *histogram, uint32_t index)
{
    const struct word_count *word = &histogram->words[index];
    struct meaning meaning =
        reading->meaning(reading, measurement->variant, measurement->expectation.operation, word->raw);
    return (struct word_view){.meaning = describe_meaning(&meaning),
                              .class = classify_word(&measurement->expectation, &meaning),
                              .share = share_of(word->count, records_in(histogram))};
}

const char *word_class_name(enum word_class class)
{
    static const char *const names[] = {[WORD_EVIDENCE] = "fits",
                                        [WORD_CONTRADICTS] = "contradicts",
                                        [WORD_UNKNOWN] = "unknown",
                                        [WORD_UNJUDGED] = "unjudged"};
    return names[class];
}

struct description describe_meaning(const struct meaning *meaning)
{
    struct description description;
    struct text text = TEXT_IN(description.string);
    meaning_describe(&text, meaning);
    return description;
}

char *describe_expectation(const struct expectation *expectation)
{
    char buffer[MAX_OUTCOMES * DESCRIPTION_SIZE];
    struct text text = TEXT_IN(buffer);
    for (uint32_t i = 0; i < expectation->outcome_count; i++) {
        text_add(&text, "%s", i ? " or " : "");
        source_describe(&text, expectation->outcomes[i]);
    }
    return g_strdup(buffer);
}

char **fitting_readings(const struct measurement *measurement)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    if (judge(measurement, &physical_reading).verdict == VERDICT_PASS)
        g_strv_builder_add(names, physical_reading.name);
    for (const struct reading *const *reading = readings_builtin(); *reading; reading++)
        if (judge(measurement, *reading).verdict == VERDICT_PASS)
            g_strv_builder_add(names, (*reading)->name);
    return g_strv_builder_end(names);
}
