#include "lib/span.h"

#include <string.h>

struct span span_of(const char *string)
{
    return (struct span){string, strlen(string)};
}

bool span_is(struct span span, const char *string)
{
    return span_skip(&span, string) && span.length == 0;
}

bool span_skip(struct span *span, const char *prefix)
{
    size_t length = 0;
    for (; prefix[length]; length++)
        if (length == span->length || span->start[length] != prefix[length])
            return false;
    if (length)
        *span = (struct span){span->start + length, span->length - length};
    return true;
}

struct span span_cut(struct span *rest, char separator)
{
    struct span head = *rest;
    const char *found = rest->length ? memchr(rest->start, separator, rest->length) : NULL;
    if (found) {
        head.length = (size_t)(found - rest->start);
        *rest = (struct span){found + 1, rest->length - head.length - 1};
    } else {
        rest->length = 0;
    }
    return head;
}

/* A table, since a branch between digits and letters mispredicts on raw words. Any other character gives UINT_MAX. */
static unsigned digit_value(char character)
{
    /* clang-format off */
    static const uint8_t one_more[UINT8_MAX + 1] = {['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
                                                    ['a'] = 11, 12, 13, 14, 15, 16,
                                                    ['A'] = 11, 12, 13, 14, 15, 16};
    /* clang-format on */
    return one_more[(uint8_t)character] - 1U;
}

bool span_number(struct span span, uint64_t *number)
{
    unsigned base = span_skip(&span, "0x") || span_skip(&span, "0X") ? 16 : 10;
    uint64_t value = 0;
    for (size_t i = 0; i < span.length; i++) {
        unsigned digit = digit_value(span.start[i]);
        if (digit >= base || __builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit, &value))
            return false;
    }
    *number = value;
    return span.length > 0;
}

bool span_matches(struct span pattern, const char *string)
{
    size_t at = 0, after_star = 0;
    const char *star_covers_to = NULL;
    while (*string) {
        if (at < pattern.length && pattern.start[at] == '*') {
            after_star = ++at;
            star_covers_to = string;
        } else if (at < pattern.length && (pattern.start[at] == '?' || pattern.start[at] == *string)) {
            at++;
            string++;
        } else if (star_covers_to) {
            at = after_star;
            string = ++star_covers_to;
        } else {
            return false;
        }
    }
    while (at < pattern.length && pattern.start[at] == '*')
        at++;
    return at == pattern.length;
}
