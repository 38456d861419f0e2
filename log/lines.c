#include "log/lines.h"

#include "lib/bits.h"

#include <string.h>

enum { BELL = 0x07, ESCAPE = 0x1b, DELETE = 0x7f };

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool skip_digits(struct span *text)
{
    size_t count = 0;
    while (count < text->length && is_digit(text->start[count]))
        count++;
    *text = (struct span){text->start + count, text->length - count};
    return count > 0;
}

static bool starts_with(struct span text, const char *prefix)
{
    return span_skip(&text, prefix);
}

static bool classify_comment(struct span text, enum log_line_kind *kind)
{
    if (starts_with(text, LOG_VERDICT_LINE))
        *kind = LOG_LINE_VERDICT;
    else if (starts_with(text, LOG_FORMAT_LINE))
        *kind = LOG_LINE_FORMAT;
    else if (starts_with(text, LOG_BEGIN_LINE " "))
        *kind = LOG_LINE_BEGIN;
    else if (starts_with(text, LOG_END_LINE " "))
        *kind = LOG_LINE_END;
    else if (span_skip(&text, "# ") && log_leading_key(text).length)
        *kind = LOG_LINE_DETAIL;
    else
        return false;
    return true;
}

static bool classify_result(struct span text, enum log_line_kind *kind)
{
    span_skip(&text, "not ");
    if (!span_skip(&text, "ok ") || !skip_digits(&text))
        return false;
    span_skip(&text, " ");
    struct span name = span_cut(&text, ' ');
    bool is_ours = memchr(name.start, '.', name.length) && (!text.length || starts_with(text, LOG_SKIP_MARK));
    *kind = is_ours ? LOG_LINE_RESULT : LOG_LINE_FOREIGN_RESULT;
    return true;
}

/* Whether a line of ours starts here and runs to the end of the text. */
static bool classify(struct span text, char before, enum log_line_kind *kind)
{
    switch (text.start[0]) {
    case '#':
        return classify_comment(text, kind);
    case 'n':
    case 'o':
        return (before < 'a' || before > 'z') && classify_result(text, kind);
    case 'T':
        *kind = LOG_LINE_VERSION;
        return before != 'K' && span_is(text, LOG_VERSION_LINE);
    case '1':
        *kind = LOG_LINE_PLAN;
        return !is_digit(before) && span_skip(&text, "1..") && skip_digits(&text) && !text.length;
    case 'B':
        *kind = LOG_LINE_BAIL;
        return starts_with(text, LOG_BAIL_LINE);
    default:
        return false;
    }
}

/*
 * A LAVA job's log has a YAML mapping on each line. Those of the level "target" hold what the console printed. A line
 * that ends after the last action has matched, as the closing line may, has the level "feedback".
 */
static struct span without_lava_wrapping(struct span line)
{
    struct span rest = line;
    span_skip(&rest, "- ");
    if (!span_skip(&rest, "{\"dt\": "))
        return line;
    span_cut(&rest, ' ');
    size_t ending = rest.length;
    if (span_skip(&rest, "\"lvl\": \"target\", \"msg\": \""))
        ending = sizeof "\"}" - 1;
    else if (span_skip(&rest, "\"lvl\": \"feedback\", \"msg\": \""))
        ending = sizeof "\", \"ns\": \"common\"}" - 1;
    rest.length -= smaller(rest.length, ending);
    return rest;
}

static void finish_line(struct log_lines *lines)
{
    struct span line = {lines->line, lines->length <= LOG_CAPTURED_LINE_LIMIT ? lines->length : 0};
    lines->length = 0;
    lines->escape = ESCAPE_NONE;
    while (line.length && line.start[line.length - 1] == ' ')
        line.length--;
    line = without_lava_wrapping(line);
    char before = ' ';
    for (size_t start = 0; start < line.length; before = line.start[start++]) {
        struct span text = {line.start + start, line.length - start};
        enum log_line_kind kind;
        if (classify(text, before, &kind)) {
            lines->handler(lines->context, kind, text);
            return;
        }
    }
}

/* The shapes of escape sequences: ECMA-48 sections 5.4 and 5.6, and ECMA-35 section 13. */
static void continue_escape(struct log_lines *lines, uint8_t byte)
{
    if (lines->escape == ESCAPE_STARTED && byte == '[')
        lines->escape = ESCAPE_CONTROL;
    else if (lines->escape == ESCAPE_STARTED && (byte == ']' || byte == 'P'))
        lines->escape = ESCAPE_STRING;
    else if (lines->escape == ESCAPE_STRING)
        lines->escape = byte == BELL ? ESCAPE_NONE : ESCAPE_STRING;
    else if (lines->escape == ESCAPE_CONTROL)
        lines->escape = byte >= '@' ? ESCAPE_NONE : ESCAPE_CONTROL;
    else if (byte >= ' ')
        lines->escape = byte >= '0' ? ESCAPE_NONE : ESCAPE_INTERMEDIATE;
}

static void append(struct log_lines *lines, const char *text, size_t length)
{
    if (lines->length + length <= LOG_CAPTURED_LINE_LIMIT)
        memcpy(lines->line + lines->length, text, length);
    lines->length = smaller(lines->length + length, LOG_CAPTURED_LINE_LIMIT + 1);
}

static void take_special_byte(struct log_lines *lines, uint8_t byte)
{
    if (byte == '\n' || byte == '\r')
        finish_line(lines);
    else if (byte == ESCAPE)
        lines->escape = ESCAPE_STARTED;
    else if (lines->escape != ESCAPE_NONE)
        continue_escape(lines, byte);
    else if (byte == '\t' || byte > DELETE)
        append(lines, byte == '\t' ? " " : "?", 1);
}

static bool is_plain(uint8_t byte)
{
    return byte >= ' ' && byte < DELETE && byte != '\\';
}

void log_lines_feed(struct log_lines *lines, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        if (lines->escape == ESCAPE_NONE) {
            size_t start = at;
            while (at < length && is_plain((uint8_t)bytes[at]))
                at++;
            append(lines, bytes + start, at - start);
        }
        if (at < length)
            take_special_byte(lines, (uint8_t)bytes[at]);
    }
}
