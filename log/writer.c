#include "log/writer.h"

#include "lib/bits.h"
#include "log/measurement.h"

#include <string.h>

enum { BYTES_PER_LINE = 48 };

/* Leaves printable ASCII only, and nothing that a reader would drop or take for the start of another line. */
static struct span cleaned(struct text *line)
{
    for (size_t i = 0; i < line->length; i++) {
        char *character = &line->string[i];
        struct span rest = {character, line->length - i};
        if (*character < ' ' || *character > '~' || (i > 0 && span_skip(&rest, "# pebscheck")))
            *character = '?';
        else if (*character == '\\')
            *character = '/';
    }
    while (line->length && line->string[line->length - 1] == ' ')
        line->length--;
    return (struct span){line->string, line->length};
}

static void send(struct log_writer *log, struct span line)
{
    log->write(line.start, line.length);
    log->write("\n", 1);
}

static void put_line(struct log_writer *log, struct text *line)
{
    struct span clean = cleaned(line);
    log->checksum = log_checksum_line(log->checksum, clean);
    send(log, clean);
    *line = text_in(line->string, line->capacity);
}

/* Ends a block with its checksum, which covers the result line that follows, if there is one. */
static void seal(struct log_writer *log, struct text *line, struct text *result, uint32_t mask)
{
    uint32_t checksum = log_checksum_line(log->checksum, cleaned(line));
    if (result)
        checksum = log_checksum_line(checksum, cleaned(result));
    text_add(line, LOG_SEAL_FORMAT, checksum ^ mask);
    send(log, cleaned(line));
    if (result)
        send(log, cleaned(result));
    log->chain = log_checksum_chain(log->chain, checksum);
    log->checksum = 0;
}

static void add_string(struct text *line, const char *key, const char *string)
{
    if (!string || !*string)
        return;
    text_add(line, " %s=\"", key);
    size_t start = line->length;
    text_add(line, "%.*s", LOG_STRING_LIMIT, string);
    for (size_t i = start; i < line->length; i++)
        if (line->string[i] == '"')
            line->string[i] = '\'';
    text_add(line, "\"");
}

static void add_header_field(struct text *line, const struct log_header *header, const struct log_header_field *field)
{
    const void *member = (const char *)header + field->offset;
    if (field->type == LOG_FIELD_STRING)
        add_string(line, field->key, *(const char *const *)member);
    else if (field->type == LOG_FIELD_HEX)
        text_add(line, " %s=0x%x", field->key, *(const uint32_t *)member);
    else
        text_add(line, " %s=%u", field->key, *(const uint32_t *)member);
}

void log_begin(struct log_writer *log, void (*write)(const char *bytes, size_t length), const struct log_header *header,
               uint32_t test_count)
{
    *log = (struct log_writer){.write = write};
    char buffer[LOG_LINE_LIMIT + 1];
    struct text line = TEXT_IN(buffer);
    write("\n", 1); /* a loader may have left its last line open */
    text_add(&line, LOG_VERSION_LINE);
    put_line(log, &line);
    text_add(&line, "1..%u", test_count);
    put_line(log, &line);
    text_add(&line, LOG_FORMAT_LINE "%d", LOG_FORMAT_VERSION);
    for (size_t i = 0; i < LOG_HEADER_FIELDS; i++) {
        add_header_field(&line, header, &log_header_fields[i]);
        if (line.length > 1 && (i + 1 == LOG_HEADER_FIELDS || log_header_fields[i + 1].starts_line)) {
            put_line(log, &line);
            text_add(&line, "#");
        }
    }
    text_add(&line, "%s", &LOG_BEGIN_LINE[1]);
    seal(log, &line, NULL, 0);
    log->open = true;
}

static bool is_free_key(struct span key)
{
    return key.length && !log_is_measurement_key(key) && !span_is(key, "record") && !span_is(key, "bytes") &&
           !span_is(key, "verdict");
}

void log_detail(struct log_writer *log, const char *format, ...)
{
    char buffer[LOG_LINE_LIMIT + 1];
    struct text line = TEXT_IN(buffer);
    text_add(&line, "# ");
    for (;;) {
        va_list arguments;
        va_start(arguments, format);
        text_add_list(&line, format, arguments);
        va_end(arguments);
        if (is_free_key(log_leading_key((struct span){buffer + 2, line.length - 2})))
            break;
        line = TEXT_IN(buffer);
        text_add(&line, "# note=");
    }
    put_line(log, &line);
}

static void put_measurement_line(void *log, struct text *line)
{
    put_line(log, line);
}

void log_measurement(struct log_writer *log, const struct measurement *measurement)
{
    log_format_measurement(measurement, put_measurement_line, log);
}

void log_record(struct log_writer *log, const struct variant *variant, enum operation operation,
                struct record_layout layout, const uint8_t *bytes, size_t size)
{
    char buffer[LOG_LINE_LIMIT + 1];
    struct text line = TEXT_IN(buffer);
    size = smaller(size, LOG_RECORD_LIMIT);
    text_add(&line, "# record=%s op=%s format=%u split=%d size=%u", variant_name(variant),
             log_operation_name(operation), layout.format, layout.split_latency, (unsigned)size);
    put_line(log, &line);
    for (size_t i = 0; i < size; i++) {
        text_add(&line, "%s%02x", line.length ? "" : "# bytes=", bytes[i]);
        if (i + 1 == size || (i + 1) % BYTES_PER_LINE == 0)
            put_line(log, &line);
    }
}

/* Stock parsers misread a name with a space or a `#` in it, and ours knows a result line by the dot. */
static void add_name(struct text *line, const char *name)
{
    size_t start = line->length;
    text_add(line, "%.*s", LOG_NAME_LIMIT - 7, name);
    if (!memchr(line->string + start, '.', line->length - start))
        text_add(line, ".kernel");
    for (size_t i = start; i < line->length; i++)
        if (line->string[i] == ' ' || line->string[i] == '#' || line->string[i] == '"')
            line->string[i] = '_';
}

static void put_result(struct log_writer *log, const char *name, enum verdict verdict, const char *reason, bool panic)
{
    char line_buffer[LOG_LINE_LIMIT + 1], result_buffer[LOG_LINE_LIMIT + 1];
    struct text line = TEXT_IN(line_buffer), result = TEXT_IN(result_buffer);
    text_add(&line, LOG_VERDICT_LINE "%s test=", verdict_name(verdict));
    add_name(&line, name);
    text_add(&result, "%s %u ", verdict <= VERDICT_SKIP ? "ok" : "not ok", log->results + 1);
    add_name(&result, name);
    if (verdict == VERDICT_SKIP)
        text_add(&result, " " LOG_SKIP_MARK " %.*s", LOG_STRING_LIMIT, reason ? reason : "");
    else
        add_string(&line, panic ? "panic" : "reason", reason);
    seal(log, &line, &result, 0);
    log->results++;
    log->verdicts[verdict]++;
}

void log_result(struct log_writer *log, const char *name, enum verdict verdict, const char *reason)
{
    put_result(log, name, verdict, reason, false);
}

void log_panic(struct log_writer *log, const char *name, const char *reason)
{
    if (!log->write)
        return;
    if (log->open)
        log->write("\n", 1); /* the panic may have come in the middle of a line */
    else
        log_begin(log, log->write, &(struct log_header){0}, 1);
    if (!name || !*name)
        name = log->results ? "kernel.panic" : "pebs.available";
    if (!reason || !*reason)
        reason = "no reason given";
    put_result(log, name, VERDICT_INCONCLUSIVE, reason, true);

    char buffer[LOG_LINE_LIMIT + 1];
    struct text line = TEXT_IN(buffer);
    text_add(&line, LOG_BAIL_LINE " %.*s", LOG_STRING_LIMIT, reason);
    put_line(log, &line);
    log_end(log);
}

void log_end(struct log_writer *log)
{
    char buffer[LOG_LINE_LIMIT + 1];
    struct text line = TEXT_IN(buffer);
    text_add(&line, LOG_END_LINE);
    for (enum verdict verdict = VERDICT_PASS; verdict <= VERDICT_FAIL; verdict++)
        text_add(&line, " %s=%u", verdict_name(verdict), log->verdicts[verdict]);
    seal(log, &line, NULL, log->chain);
    log->open = false;
}
