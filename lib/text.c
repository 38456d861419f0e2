#include "lib/text.h"

#include "lib/bits.h"

#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_STATIC
#define STB_SPRINTF_NOFLOAT
#define STB_SPRINTF_NOUNALIGNED
/* Even so it names the type, to pass over a %f argument, and the kernel is built without floating-point registers. */
#define double uint64_t
#include <stb/stb_sprintf.h>
#undef double

struct text text_in(char *buffer, size_t capacity)
{
    buffer[0] = '\0';
    return (struct text){.string = buffer, .capacity = capacity};
}

void text_add_list(struct text *text, const char *format, va_list arguments)
{
    size_t room = text->capacity - text->length;
    int wanted = stbsp_vsnprintf(text->string + text->length, (int)smaller(room, INT32_MAX), format, arguments);
    text->length += smaller((size_t)wanted, room - 1);
}

void text_add(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add_list(text, format, arguments);
    va_end(arguments);
}

void text_set(char *buffer, size_t capacity, const char *format, ...)
{
    struct text text = text_in(buffer, capacity);
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&text, format, arguments);
    va_end(arguments);
}
