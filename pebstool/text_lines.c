#include "pebstool/text_lines.h"

#include "pebstool/cli.h"

#include <errno.h>
#include <unistd.h>

FILE *text_open(const char *path)
{
    FILE *file = g_str_equal(path, "-") ? stdin : fopen(path, "re");
    if (!file)
        cli_refuse("%s: %s", path, g_strerror(errno));
    return file;
}

/* Returns what is left. */
static size_t drop_nul_bytes(char *bytes, size_t length)
{
    char *kept = memchr(bytes, '\0', length);
    if (!kept)
        return length;
    for (const char *byte = kept; byte < bytes + length; byte++)
        if (*byte)
            *kept++ = *byte;
    return (size_t)(kept - bytes);
}

struct reader {
    text_line_handler *handle;
    void *context;
    uint64_t number;
    bool after_return; /* what follows a CR at once belongs to the same ending */
};

static bool hand_on(struct reader *reader, struct span line)
{
    while (!reader->number && line.length && (unsigned char)line.start[0] >= 0x80)
        line = (struct span){line.start + 1, line.length - 1};
    return reader->handle(reader->context, line, ++reader->number);
}

/* Hands on the whole lines of a terminated string. Returns the rest, or NULL to stop. */
static const char *take_lines(struct reader *reader, const char *text)
{
    for (size_t length; text[length = strcspn(text, "\r\n")]; text += length + 1) {
        if ((length || !reader->after_return) && !hand_on(reader, (struct span){text, length}))
            return NULL;
        reader->after_return = text[length] == '\r';
    }
    return text;
}

const char *text_read_lines(FILE *file, text_line_handler *handle, void *context)
{
    enum { BLOCK = 64 * 1024 };
    g_autofree char *buffer = g_malloc(TEXT_LINE_LIMIT + BLOCK + 1);
    struct reader reader = {.handle = handle, .context = context};
    /* A terminal gives a line at a time, and its user waits for the answer. */
    const size_t wanted = isatty(fileno(file)) ? 1 : BLOCK;
    size_t held = 0, since_ending = 0;
    for (size_t got; (got = fread(buffer + held, 1, wanted, file));) {
        held += drop_nul_bytes(buffer + held, got);
        buffer[held] = '\0';
        const char *rest = take_lines(&reader, buffer);
        if (!rest)
            return NULL;
        held -= (size_t)(rest - buffer);
        since_ending = rest == buffer ? since_ending + got : held;
        if (since_ending > TEXT_LINE_LIMIT)
            return "a line is longer than 1 MiB";
        memmove(buffer, rest, held);
    }
    if (ferror(file))
        return g_strerror(errno);
    if (held)
        hand_on(&reader, (struct span){buffer, held});
    return NULL;
}

enum character_class { IN_FIELD, BETWEEN_FIELDS, OPENS_COMMENT };

/* Comparisons would branch on whether a digit is a letter, which no CPU can foresee. */
static enum character_class class_of(char character)
{
    static const uint8_t classes[UINT8_MAX + 1] = {
        [' '] = BETWEEN_FIELDS, ['\t'] = BETWEEN_FIELDS, [','] = BETWEEN_FIELDS,
        [';'] = BETWEEN_FIELDS, ['"'] = BETWEEN_FIELDS,  ['#'] = OPENS_COMMENT,
    };
    return classes[(unsigned char)character];
}

bool text_next_field(struct span *row, struct span *field)
{
    const char *start = row->start, *const end = start + row->length;
    while (start < end && class_of(*start) == BETWEEN_FIELDS)
        start++;
    const char *stop = start;
    while (stop < end && class_of(*stop) == IN_FIELD)
        stop++;
    *field = (struct span){start, (size_t)(stop - start)};
    *row = (struct span){stop, (size_t)(end - stop)};
    return field->length;
}
