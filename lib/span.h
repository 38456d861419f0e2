/* Taking text apart without copying it or needing a terminator. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span {
    const char *start;
    size_t length;
};

/* Prints a span through "%.*s". */
#define SPAN_ARGUMENTS(span) (int)(span).length, (span).start

struct span span_of(const char *string);
bool span_is(struct span span, const char *string);

/* Removes the prefix if the span starts with it. */
bool span_skip(struct span *span, const char *prefix);

/* Returns what precedes the first separator (everything, without one), and leaves what follows it in `rest`. */
struct span span_cut(struct span *rest, char separator);

/* The whole span as a decimal or 0x-prefixed hexadecimal number that fits 64 bits. */
bool span_number(struct span span, uint64_t *number);

/* In the pattern, `*` stands for any text and `?` for any one character. */
bool span_matches(struct span pattern, const char *string);
