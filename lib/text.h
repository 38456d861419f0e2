/* Formatting into a fixed buffer. What does not fit is cut off; the string is always terminated. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

struct text {
    char *string;
    size_t capacity;
    size_t length;
};

struct text text_in(char *buffer, size_t capacity);
#define TEXT_IN(array) text_in(array, sizeof(array))

PRINTF_LIKE(2) void text_add(struct text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_add_list(struct text *text, const char *format, va_list arguments);

/* Replaces the contents of a character array. */
PRINTF_LIKE(3) void text_set(char *buffer, size_t capacity, const char *format, ...);
#define TEXT_SET(array, ...) text_set(array, sizeof(array), __VA_ARGS__)
