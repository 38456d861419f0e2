/* What Debian's static zlib and qrcodegen expect of a C library, beyond string.c. */
#include "arch/x86/memory.h"
#include "arch/x86/traps.h"

#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the C library's. */
void *malloc(size_t size);
void free(void *memory);
_Noreturn void __stack_chk_fail(void);
_Noreturn void __assert_fail(const char *assertion);
void *__memset_chk(void *destination, int value, size_t size, size_t room);

void *malloc(size_t size)
{
    return memory_allocate(&(struct memory_request){.size = size});
}

/* The one zlib stream is kept for reuse. */
void free(void *memory)
{
    (void)memory;
}

void __stack_chk_fail(void)
{
    panic("a library overran its stack");
}

void __assert_fail(const char *assertion)
{
    panic(assertion);
}

void *__memset_chk(void *destination, int value, size_t size, size_t room)
{
    if (size > room)
        panic("a library overran a buffer");
    return memset(destination, value, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */
