#include "log/measurement.h"

#include "lib/bits.h"

/* A word with less than this part of the records gets no line of its own. */
enum { COMMON_SHARE = 16, LIST_WIDTH = 100 };

/* Sums of counts stay far from overflow, whatever a log claims. */
enum { COUNT_LIMIT = 1 << 25 };

static const char *const trouble_names[] = {
    [TROUBLE_NONE] = "none", [TROUBLE_RECORDS] = "records", [TROUBLE_DISTURBED] = "disturbed"};

struct output {
    struct text line;
    log_line_sink *sink;
    void *context;
};

static void finish_line(struct output *output)
{
    if (output->line.length)
        output->sink(output->context, &output->line);
}

/* The names are for people. A host reads the numbers, which do not change when a name does. */
static void format_expectation(struct text *line, const struct measurement *measurement)
{
    const struct expectation *expectation = &measurement->expectation;
    text_add(line, "# expect=");
    for (uint32_t i = 0; i < expectation->outcome_count; i++) {
        text_add(line, "%s", i ? "," : "");
        source_describe(line, expectation->outcomes[i]);
    }
    text_add(line, " op=%s decode=%s sets=", log_operation_name(expectation->operation),
             variant_name(measurement->variant));
    for (uint32_t i = 0; i < expectation->outcome_count; i++) {
        const struct source *outcome = &expectation->outcomes[i];
        text_add(line, "%s0x%x", i ? "," : "", outcome->places);
        if (outcome->snoops != SNOOP_ANY || outcome->regions != REGION_ANY)
            text_add(line, "/%u", outcome->snoops);
        if (outcome->regions != REGION_ANY)
            text_add(line, "/%u", outcome->regions);
    }
    if (expectation->false_flags)
        text_add(line, " never=%u", expectation->false_flags);
    if (expectation->raised_flag)
        text_add(line, " raised=%u", expectation->raised_flag);
}

static void format_common_word(struct text *line, const struct measurement *measurement, const struct word_count *word)
{
    struct meaning meaning = variant_meaning(measurement->variant, measurement->expectation.operation, word->raw);
    text_add(line, "# raw=0x%llx n=%u latency=%u means=", (unsigned long long)word->raw, word->count, word->latency);
    meaning_describe(line, &meaning);
    if (classify_word(&measurement->expectation, &meaning) == WORD_CONTRADICTS)
        text_add(line, " fits=no");
}

static void list_word(struct output *output, const char *key, const struct word_count *word)
{
    if (output->line.length > LIST_WIDTH)
        finish_line(output);
    if (output->line.length)
        text_add(&output->line, ",");
    else
        text_add(&output->line, "# %s=", key);
    text_add(&output->line, "0x%llx:%u@%u", (unsigned long long)word->raw, word->count, word->latency);
}

static void format_histogram(struct output *output, const struct measurement *measurement)
{
    const struct histogram *histogram = &measurement->histogram;
    const struct word_count *by_count[MAX_WORDS];
    uint64_t total = 0;
    for (uint32_t i = 0; i < histogram->word_count; i++) {
        uint32_t at = i;
        for (; at > 0 && by_count[at - 1]->count < histogram->words[i].count; at--)
            by_count[at] = by_count[at - 1];
        by_count[at] = &histogram->words[i];
        total += histogram->words[i].count;
    }
    for (uint32_t i = 0; i < histogram->word_count; i++) {
        if (i == 0 || by_count[i]->count >= total / COMMON_SHARE) {
            format_common_word(&output->line, measurement, by_count[i]);
            finish_line(output);
        } else {
            list_word(output, "rare", by_count[i]);
        }
    }
    finish_line(output);
}

static void add_count(struct text *line, const char *key, uint32_t count)
{
    if (count)
        text_add(line, " %s=%u", key, count);
}

static void format_witnesses(struct text *line, const struct measurement *measurement)
{
    const struct timed_witness *timed = &measurement->timed;
    text_add(line, "# witness=%u/%u", measurement->counted.hits, measurement->counted.accesses);
    if (measurement->counted_flag.accesses || measurement->counted_flag.hits)
        text_add(line, " flagged=%u/%u", measurement->counted_flag.hits, measurement->counted_flag.accesses);
    add_count(line, "ticks", timed->ticks);
    if (timed->least || timed->most)
        text_add(line, " range=%u-%u", timed->least, timed->most);
    add_count(line, "foreign", measurement->foreign);
    add_count(line, "unlisted", measurement->histogram.unlisted);
    add_count(line, "control-unlisted", measurement->control.unlisted);
    if (measurement->trouble != TROUBLE_NONE)
        text_add(line, " trouble=%s", trouble_names[measurement->trouble]);
}

void log_format_measurement(const struct measurement *measurement, log_line_sink *sink, void *context)
{
    char buffer[LOG_LINE_LIMIT + 1];
    struct output output = {TEXT_IN(buffer), sink, context};
    format_expectation(&output.line, measurement);
    finish_line(&output);
    format_histogram(&output, measurement);
    for (uint32_t i = 0; i < measurement->control.word_count; i++)
        list_word(&output, "control", &measurement->control.words[i]);
    finish_line(&output);
    format_witnesses(&output.line, measurement);
    finish_line(&output);
}

static bool parse_byte(struct span text, uint8_t *byte)
{
    uint32_t number = 0;
    bool valid = log_number(text, &number) && number <= UINT8_MAX;
    *byte = (uint8_t)number;
    return valid;
}

static bool parse_count(struct span text, uint32_t *count)
{
    return log_number(text, count) && *count <= COUNT_LIMIT;
}

static bool parse_pair(struct span text, char separator, uint32_t *first, uint32_t *second)
{
    return log_number(span_cut(&text, separator), first) && log_number(text, second);
}

static bool parse_outcomes(struct span list, struct expectation *expectation)
{
    while (list.length) {
        if (expectation->outcome_count == MAX_OUTCOMES)
            return false;
        struct span item = span_cut(&list, ',');
        struct source *outcome = &expectation->outcomes[expectation->outcome_count++];
        *outcome = (struct source){.snoops = SNOOP_ANY, .regions = REGION_ANY};
        if (!log_number(span_cut(&item, '/'), &outcome->places) ||
            (item.length && !parse_byte(span_cut(&item, '/'), &outcome->snoops)) ||
            (item.length && !parse_byte(item, &outcome->regions)))
            return false;
    }
    return true;
}

static bool parse_expectation_field(struct logged_measurement *logged, struct span key, struct span value)
{
    struct expectation *expectation = &logged->measurement.expectation;
    if (span_is(key, "op"))
        return log_parse_operation(value, &expectation->operation);
    if (span_is(key, "decode")) {
        log_copy(logged->variant_name, sizeof logged->variant_name, value);
        logged->measurement.variant = variant_named(logged->variant_name);
        logged->present = true;
    }
    if (span_is(key, "sets"))
        return parse_outcomes(value, expectation);
    if (span_is(key, "never"))
        return parse_byte(value, &expectation->false_flags);
    if (span_is(key, "raised"))
        return parse_byte(value, &expectation->raised_flag);
    return true;
}

static struct word_count *add_word(struct histogram *histogram)
{
    return histogram->word_count < MAX_WORDS ? &histogram->words[histogram->word_count++] : NULL;
}

static bool parse_word_field(struct logged_measurement *logged, struct span key, struct span value)
{
    struct histogram *histogram = &logged->measurement.histogram;
    if (span_is(key, "raw")) {
        struct word_count *word = add_word(histogram);
        return word && span_number(value, &word->raw);
    }
    struct word_count *word = &histogram->words[histogram->word_count - 1];
    if (span_is(key, "n"))
        return parse_count(value, &word->count);
    return !span_is(key, "latency") || log_number(value, &word->latency);
}

static bool parse_list_field(struct logged_measurement *logged, struct span key, struct span list)
{
    bool is_control = span_is(key, "control");
    if (!is_control && !span_is(key, "rare"))
        return true;
    while (list.length) {
        struct span item = span_cut(&list, ',');
        struct word_count *word = add_word(is_control ? &logged->measurement.control : &logged->measurement.histogram);
        if (!word || !span_number(span_cut(&item, ':'), &word->raw) ||
            !parse_count(span_cut(&item, '@'), &word->count) || !log_number(item, &word->latency))
            return false;
    }
    return true;
}

static bool parse_trouble(struct span name, enum trouble *trouble)
{
    for (*trouble = TROUBLE_NONE; *trouble < COUNT_OF(trouble_names); ++*trouble)
        if (span_is(name, trouble_names[*trouble]))
            return true;
    return false;
}

static bool parse_witness_field(struct logged_measurement *logged, struct span key, struct span value)
{
    struct measurement *measurement = &logged->measurement;
    if (span_is(key, "witness"))
        return parse_pair(value, '/', &measurement->counted.hits, &measurement->counted.accesses);
    if (span_is(key, "flagged"))
        return parse_pair(value, '/', &measurement->counted_flag.hits, &measurement->counted_flag.accesses);
    if (span_is(key, "ticks"))
        return log_number(value, &measurement->timed.ticks);
    if (span_is(key, "range"))
        return parse_pair(value, '-', &measurement->timed.least, &measurement->timed.most);
    if (span_is(key, "foreign"))
        return parse_count(value, &measurement->foreign);
    if (span_is(key, "unlisted"))
        return parse_count(value, &measurement->histogram.unlisted);
    if (span_is(key, "control-unlisted"))
        return parse_count(value, &measurement->control.unlisted);
    return !span_is(key, "trouble") || parse_trouble(value, &measurement->trouble);
}

/* Each passes over the keys that it does not know, so that a later kernel can add some. */
typedef bool field_parser(struct logged_measurement *logged, struct span key, struct span value);

static field_parser *parser_for(struct span first_key)
{
    if (span_is(first_key, "raw"))
        return parse_word_field;
    if (span_is(first_key, "expect"))
        return parse_expectation_field;
    if (span_is(first_key, "rare") || span_is(first_key, "control"))
        return parse_list_field;
    return span_is(first_key, "witness") ? parse_witness_field : NULL;
}

bool log_is_measurement_key(struct span key)
{
    return parser_for(key) != NULL;
}

bool log_parse_measurement(struct logged_measurement *logged, struct span line)
{
    field_parser *parse = parser_for(log_leading_key(line));
    struct span key, value;
    while (log_next_field(&line, &key, &value))
        if (!parse(logged, key, value))
            return false;
    return true;
}
