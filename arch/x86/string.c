/* The functions of <string.h> that the compiler, the portable folders and the linked libraries call. */
#include <stddef.h>
#include <stdint.h>

void *memcpy(void *restrict destination, const void *restrict source, size_t size);
void *memmove(void *destination, const void *source, size_t size);
void *memset(void *destination, int value, size_t size);
int memcmp(const void *left, const void *right, size_t size);
void *memchr(const void *bytes, int value, size_t size);
size_t strlen(const char *string);
int strcmp(const char *left, const char *right);
char *strchr(const char *string, int character);

void *memcpy(void *restrict destination, const void *restrict source, size_t size)
{
    return memmove(destination, source, size);
}

void *memmove(void *destination, const void *source, size_t size)
{
    if ((uintptr_t)destination - (uintptr_t)source < size) {
        while (size--)
            ((volatile char *)destination)[size] = ((const char *)source)[size];
        return destination;
    }
    void *next = destination;
    size_t words = size / 8, bytes = size % 8;
    __asm__ volatile("rep movsq" : "+D"(next), "+S"(source), "+c"(words) : : "memory");
    __asm__ volatile("rep movsb" : "+D"(next), "+S"(source), "+c"(bytes) : : "memory");
    return destination;
}

void *memset(void *destination, int value, size_t size)
{
    void *next = destination;
    size_t words = size / 8, bytes = size % 8;
    uint64_t pattern = (uint8_t)value * UINT64_C(0x0101010101010101);
    __asm__ volatile("rep stosq" : "+D"(next), "+c"(words) : "a"(pattern) : "memory");
    __asm__ volatile("rep stosb" : "+D"(next), "+c"(bytes) : "a"(pattern) : "memory");
    return destination;
}

int memcmp(const void *left, const void *right, size_t size)
{
    for (const uint8_t *a = left, *b = right; size; a++, b++, size--)
        if (*a != *b)
            return *a - *b;
    return 0;
}

void *memchr(const void *bytes, int value, size_t size)
{
    for (const uint8_t *byte = bytes; size; byte++, size--)
        if (*byte == (uint8_t)value)
            return (void *)byte;
    return NULL;
}

size_t strlen(const char *string)
{
    size_t length = 0;
    while (string[length])
        length++;
    return length;
}

int strcmp(const char *left, const char *right)
{
    for (; *left && *left == *right; left++)
        right++;
    return (uint8_t)*left - (uint8_t)*right;
}

char *strchr(const char *string, int character)
{
    for (; *string != (char)character; string++)
        if (!*string)
            return NULL;
    return (char *)string;
}
