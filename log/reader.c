#include "log/reader.h"

#include "lib/bits.h"

#include <string.h>

enum { SEAL_LENGTH = sizeof LOG_SEAL - 1 + 8 };

static void add_to_block(struct log_reader *reader, struct span line)
{
    reader->checksum = log_checksum_line(reader->checksum, line);
}

/* Adds a line that ends in a checksum, and returns the line without it. */
static struct span add_sealing_line(struct log_reader *reader, struct span line)
{
    size_t length = line.length - smaller(line.length, SEAL_LENGTH);
    log_copy(reader->seal, sizeof reader->seal, (struct span){line.start + length, line.length - length});
    line.length = length;
    add_to_block(reader, line);
    return line;
}

/* Whether the block that ends here is intact. Comparing text leaves a checksum only one spelling. */
static bool close_block(struct log_reader *reader, uint32_t mask)
{
    char seal[sizeof reader->seal];
    TEXT_SET(seal, LOG_SEAL_FORMAT, reader->checksum ^ mask);
    bool intact = span_is(span_of(reader->seal), seal) && !reader->malformed;
    reader->chain = log_checksum_chain(reader->chain, reader->checksum);
    reader->checksum = 0;
    reader->seal[0] = '\0';
    reader->malformed = false;
    return intact;
}

static void forget_test(struct log_reader *reader)
{
    memset(&reader->test, 0, sizeof reader->test);
    reader->sealed = false;
    reader->record.size = reader->record_filled = 0;
}

static void forget_log(struct log_reader *reader)
{
    reader->state = READER_OUTSIDE;
    reader->checksum = reader->chain = reader->last_number = reader->damaged_since = 0;
    reader->seal[0] = '\0';
    reader->malformed = reader->bailed = false;
    reader->opening = (struct log_opening){0};
    for (size_t i = 0; i < LOG_HEADER_FIELDS; i++) {
        reader->header_strings[i][0] = '\0';
        if (log_header_fields[i].type == LOG_FIELD_STRING)
            *(const char **)((char *)&reader->opening.header + log_header_fields[i].offset) = reader->header_strings[i];
    }
    forget_test(reader);
}

static void read_header_fields(struct log_reader *reader, struct span line)
{
    struct span key, value;
    while (log_next_field(&line, &key, &value)) {
        if (span_is(key, "format"))
            log_number(value, &reader->opening.format);
        for (size_t i = 0; i < LOG_HEADER_FIELDS; i++) {
            const struct log_header_field *field = &log_header_fields[i];
            if (!span_is(key, field->key))
                continue;
            if (field->type == LOG_FIELD_STRING)
                log_copy(reader->header_strings[i], sizeof reader->header_strings[i], value);
            else
                log_number(value, (uint32_t *)((char *)&reader->opening.header + field->offset));
        }
    }
}

/* Ends the header, whether or not its last line came. */
static void begin_tests(struct log_reader *reader)
{
    if (reader->state == READER_IN_TESTS || reader->state == READER_IN_NEWER_FORMAT)
        return;
    reader->opening.damaged = !close_block(reader, 0) || !reader->opening.format;
    reader->state = reader->opening.format > LOG_FORMAT_VERSION ? READER_IN_NEWER_FORMAT : READER_IN_TESTS;
    if (reader->listener->begin)
        reader->listener->begin(reader->context, &reader->opening);
}

static void report_lost_before(struct log_reader *reader, uint64_t number)
{
    uint64_t first = (uint64_t)reader->last_number + reader->damaged_since + 1;
    if (first < number && reader->listener->lost)
        reader->listener->lost(reader->context, (uint32_t)first, (uint32_t)(number - 1));
}

static void report_test(struct log_reader *reader, bool has_result)
{
    struct log_test *test = &reader->test;
    bool intact = close_block(reader, 0);
    test->damaged = !intact || !has_result || test->number <= reader->last_number;
    if (test->damaged) {
        reader->damaged_since += reader->damaged_since < UINT32_MAX;
    } else {
        report_lost_before(reader, test->number);
        reader->last_number = test->number;
        reader->damaged_since = 0;
    }
    if (reader->listener->test)
        reader->listener->test(reader->context, test);
    forget_test(reader);
}

/* Any line but a result has come, so a verdict line before it has lost its result. */
static void abandon_sealed_test(struct log_reader *reader)
{
    if (reader->sealed)
        report_test(reader, false);
}

static void end_log(struct log_reader *reader, enum log_ending ending)
{
    if (reader->listener->end)
        reader->listener->end(reader->context, ending);
    forget_log(reader);
}

static void cut_log_short(struct log_reader *reader)
{
    begin_tests(reader);
    abandon_sealed_test(reader);
    end_log(reader, LOG_CUT_SHORT);
}

static bool read_record_line(struct log_reader *reader, struct span line)
{
    struct log_raw_record *record = &reader->record;
    record->size = reader->record_filled = 0;
    struct span key, value;
    bool valid = true;
    while (log_next_field(&line, &key, &value)) {
        if (span_is(key, "record"))
            log_copy(record->variant_name, sizeof record->variant_name, value);
        else if (span_is(key, "op"))
            valid &= log_parse_operation(value, &record->operation);
        else if (span_is(key, "format"))
            valid &= log_number(value, &record->layout.format);
        else if (span_is(key, "split"))
            record->layout.split_latency = span_is(value, "1");
        else if (span_is(key, "size"))
            valid &= log_number(value, &record->size);
    }
    if (record->size > LOG_RECORD_LIMIT)
        record->size = 0;
    return valid;
}

static bool read_record_bytes(struct log_reader *reader, struct span digits)
{
    struct log_raw_record *record = &reader->record;
    if (!digits.length || digits.length % 2 || digits.length / 2 > record->size - reader->record_filled)
        return false;
    for (size_t i = 0; i < digits.length; i += 2) {
        const char number[] = {'0', 'x', digits.start[i], digits.start[i + 1]};
        uint64_t byte;
        if (!span_number((struct span){number, sizeof number}, &byte))
            return false;
        record->bytes[reader->record_filled++] = (uint8_t)byte;
    }
    if (reader->record_filled == record->size && reader->listener->record)
        reader->listener->record(reader->context, record);
    return true;
}

static void read_detail(struct log_reader *reader, struct span line)
{
    span_skip(&line, "# ");
    struct span key = log_leading_key(line);
    if (log_is_measurement_key(key))
        reader->malformed |= !log_parse_measurement(&reader->test.logged, line);
    else if (span_is(key, "record"))
        reader->malformed |= !read_record_line(reader, line);
    else if (span_skip(&line, "bytes="))
        reader->malformed |= !read_record_bytes(reader, line);
    else if (reader->listener->detail)
        reader->listener->detail(reader->context, line);
}

static void read_verdict(struct log_reader *reader, struct span line)
{
    struct log_test *test = &reader->test;
    line = add_sealing_line(reader, line);
    reader->sealed = true;
    bool has_verdict = false;
    struct span key, value;
    while (log_next_field(&line, &key, &value)) {
        test->panicked |= span_is(key, "panic");
        if (span_is(key, "verdict"))
            has_verdict = log_parse_verdict(value, &test->verdict);
        else if (span_is(key, "test"))
            log_copy(test->name, sizeof test->name, value);
        else if (span_is(key, "reason") || span_is(key, "panic"))
            log_copy(test->reason, sizeof test->reason, value);
    }
    reader->malformed |= !has_verdict;
}

static void read_result(struct log_reader *reader, struct span line)
{
    struct log_test *test = &reader->test;
    add_to_block(reader, line);
    bool ok = !span_skip(&line, "not ");
    span_skip(&line, "ok ");
    log_number(span_cut(&line, ' '), &test->number);
    log_copy(test->name, sizeof test->name, span_cut(&line, ' '));
    if (span_skip(&line, LOG_SKIP_MARK " "))
        log_copy(test->reason, sizeof test->reason, line);
    reader->malformed |= ok != (test->verdict <= VERDICT_SKIP);
    report_test(reader, true);
}

static void read_closing_line(struct log_reader *reader, struct span line)
{
    add_sealing_line(reader, line);
    bool intact = close_block(reader, reader->chain);
    if (!reader->bailed && !reader->opening.damaged) {
        report_lost_before(reader, (uint64_t)reader->opening.planned + 1);
        intact &= reader->last_number <= reader->opening.planned;
    }
    end_log(reader, intact ? LOG_CLOSED : LOG_CLOSED_DAMAGED);
}

static void read_test_line(struct log_reader *reader, enum log_line_kind kind, struct span line)
{
    if (kind == LOG_LINE_RESULT) {
        read_result(reader, line);
        return;
    }
    abandon_sealed_test(reader);
    if (kind == LOG_LINE_VERDICT) {
        read_verdict(reader, line);
    } else if (kind == LOG_LINE_END) {
        read_closing_line(reader, line);
    } else {
        add_to_block(reader, line); /* which a line out of its place spoils */
        reader->bailed |= kind == LOG_LINE_BAIL;
        if (kind == LOG_LINE_DETAIL)
            read_detail(reader, line);
    }
}

/* Other programs print TAP too, so a version line and a plan open a log only once one of our comments follows.
 * Returns whether the line has been dealt with. */
static bool read_before_header(struct log_reader *reader, enum log_line_kind kind, struct span line)
{
    if (kind == LOG_LINE_VERSION)
        reader->state = READER_IN_PLAN;
    if (kind == LOG_LINE_RESULT || kind == LOG_LINE_FOREIGN_RESULT) {
        forget_log(reader);
    } else if (kind == LOG_LINE_FORMAT || kind == LOG_LINE_BEGIN || kind == LOG_LINE_VERDICT || kind == LOG_LINE_END) {
        reader->state = READER_IN_HEADER;
        return false;
    } else if (reader->state == READER_IN_PLAN) {
        add_to_block(reader, line);
        if (span_skip(&line, "1.."))
            log_number(line, &reader->opening.planned);
    }
    return true;
}

static bool read_header_line(struct log_reader *reader, enum log_line_kind kind, struct span line)
{
    if (kind == LOG_LINE_FORMAT || kind == LOG_LINE_DETAIL || kind == LOG_LINE_PLAN) {
        add_to_block(reader, line);
        read_header_fields(reader, line);
        return true;
    }
    if (kind == LOG_LINE_BEGIN)
        add_sealing_line(reader, line);
    begin_tests(reader);
    return kind == LOG_LINE_BEGIN;
}

static void read_line(void *context, enum log_line_kind kind, struct span line)
{
    struct log_reader *reader = context;
    if (reader->state >= READER_IN_HEADER && (kind == LOG_LINE_VERSION || kind == LOG_LINE_FORMAT))
        cut_log_short(reader);
    if (reader->state < READER_IN_HEADER && read_before_header(reader, kind, line))
        return;
    if (kind == LOG_LINE_FOREIGN_RESULT || (reader->state == READER_IN_HEADER && read_header_line(reader, kind, line)))
        return;
    if (reader->state == READER_IN_TESTS)
        read_test_line(reader, kind, line);
    else if (kind == LOG_LINE_END)
        end_log(reader, LOG_CLOSED);
}

void log_reader_start(struct log_reader *reader, const struct log_listener *listener, void *context)
{
    memset(reader, 0, sizeof *reader);
    reader->listener = listener;
    reader->context = context;
    reader->lines.handler = read_line;
    reader->lines.context = reader;
    forget_log(reader);
}

void log_reader_feed(struct log_reader *reader, const char *bytes, size_t length)
{
    log_lines_feed(&reader->lines, bytes, length);
}

void log_reader_finish(struct log_reader *reader)
{
    log_lines_feed(&reader->lines, "\n", 1);
    if (reader->state != READER_OUTSIDE)
        cut_log_short(reader);
}
