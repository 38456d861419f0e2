#include "lib/photo_code.h"

#include "lib/bits.h"
#include "lib/text.h"

#include <string.h>

static const char digits[] = PHOTO_CODE_DIGITS;

enum { BASE = sizeof digits - 1, ADLER_SIZE = 4 };

_Static_assert(sizeof PHOTO_CODE_PREFIX "0X12345678/200/200/" + PHOTO_CODE_BYTES / 2 * 3 <= PHOTO_CODE_TEXT_SIZE,
               "a full code fits its symbol");

uint32_t photo_code_count(size_t stream_size)
{
    return (uint32_t)((stream_size + PHOTO_CODE_BYTES - 1) / PHOTO_CODE_BYTES);
}

void photo_code_write(char text[PHOTO_CODE_TEXT_SIZE], const uint8_t *stream, size_t stream_size, uint32_t number)
{
    struct text header = text_in(text, PHOTO_CODE_TEXT_SIZE);
    uint32_t log = __builtin_bswap32((uint32_t)read_field(stream, stream_size - ADLER_SIZE, ADLER_SIZE));
    text_add(&header, PHOTO_CODE_PREFIX "0X%08X/%u/%u/", log, number, photo_code_count(stream_size));
    text += header.length;
    size_t end = smaller((size_t)number * PHOTO_CODE_BYTES, stream_size);
    for (size_t offset = (size_t)(number - 1) * PHOTO_CODE_BYTES; offset < end; offset += 2) {
        size_t group = smaller(end - offset, 2);
        uint64_t value = read_field(stream, offset, group);
        for (size_t i = 0; i <= group; i++, value /= BASE)
            *text++ = digits[value % BASE];
    }
    *text = '\0';
}

static bool read_number(struct span *text, uint64_t limit, uint32_t *number)
{
    uint64_t value;
    if (!span_number(span_cut(text, '/'), &value) || value > limit)
        return false;
    *number = (uint32_t)value;
    return true;
}

static bool read_data(struct photo_code *code, struct span text)
{
    if (text.length % 3 == 1 || text.length > PHOTO_CODE_BYTES / 2 * 3)
        return false;
    code->size = 0;
    for (size_t offset = 0; offset < text.length; offset += 3) {
        size_t group = smaller(text.length - offset, 3) - 1;
        uint64_t value = 0;
        for (size_t i = group + 1; i--;) {
            const char *digit = memchr(digits, text.start[offset + i], BASE);
            if (!digit)
                return false;
            value = value * BASE + (uint64_t)(digit - digits);
        }
        if (value >> 8 * group)
            return false;
        memcpy(code->bytes + code->size, &value, group);
        code->size += group;
    }
    return true;
}

bool photo_code_read(struct photo_code *code, struct span text)
{
    return span_skip(&text, PHOTO_CODE_PREFIX) && read_number(&text, UINT32_MAX, &code->log) &&
           read_number(&text, PHOTO_CODE_LIMIT, &code->number) && read_number(&text, PHOTO_CODE_LIMIT, &code->count) &&
           code->number >= 1 && code->number <= code->count && read_data(code, text) &&
           (code->size == PHOTO_CODE_BYTES || code->number == code->count);
}
