#include "kernel/transcript.h"

#include "arch/x86/console.h"
#include "arch/x86/memory.h"

#include <string.h>

static char *kept;
static size_t capacity, written;

void transcript_start(uint32_t test_count)
{
    /* Ten times what a passing test takes; where that cannot be had, less is better than nothing. */
    for (size_t wanted = smaller(2 * MIB + 4 * KIB * test_count, 256 * MIB); wanted > capacity; wanted /= 2) {
        char *larger_buffer = memory_allocate(&(struct memory_request){.size = wanted, .alignment = 1});
        if (larger_buffer) {
            kept = larger_buffer;
            capacity = wanted;
        }
    }
    written = 0;
}

void transcript_write(const char *bytes, size_t length)
{
    console_write(bytes, length);
    if (kept && written + length <= capacity)
        memcpy(kept + written, bytes, length);
    written += length;
}

struct span transcript_kept(void)
{
    return (struct span){kept, written <= capacity ? written : 0};
}
