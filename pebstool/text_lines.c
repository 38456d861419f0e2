#include "pebstool/text_lines.h"

#include "pebstool/cli.h"

#include <errno.h>

FILE *text_open(const char *path)
{
    FILE *file = g_str_equal(path, "-") ? stdin : fopen(path, "re");
    if (!file)
        cli_refuse("%s: %s", path, g_strerror(errno));
    return file;
}

const char *text_read_lines(FILE *file, text_line_handler *handle, void *context)
{
    g_autofree char *line = g_malloc(TEXT_LINE_LIMIT);
    size_t length = 0, dropped = 0;
    uint64_t number = 1;
    int previous = 0;
    for (int byte; (byte = getc_unlocked(file)) != EOF;) {
        if (length + dropped >= TEXT_LINE_LIMIT)
            return "a line is longer than 1 MiB";
        if (byte == '\0') {
            dropped++;
            continue;
        }
        if (byte != '\n' && byte != '\r') {
            line[length++] = (char)(byte < 0x80 ? byte : ' ');
        } else if (previous != '\r') {
            if (!handle(context, (struct span){line, length}, number++))
                return NULL;
            length = dropped = 0;
        }
        previous = byte;
    }
    if (ferror(file))
        return g_strerror(errno);
    if (length)
        handle(context, (struct span){line, length}, number);
    return NULL;
}

static bool parts_fields(char character)
{
    return character <= ' ' || character == ',' || character == ';' || character == '"';
}

bool text_next_field(struct span *row, struct span *field)
{
    const char *start = row->start, *const end = start + row->length;
    while (start < end && parts_fields(*start))
        start++;
    const char *stop = start;
    while (stop < end && !parts_fields(*stop) && *stop != '#')
        stop++;
    *field = (struct span){start, (size_t)(stop - start)};
    *row = (struct span){stop, (size_t)(end - stop)};
    return field->length;
}
