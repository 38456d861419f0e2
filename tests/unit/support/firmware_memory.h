/* Stands in for physical memory and the kernel's allocator, and says what holds of any platform, however damaged the
 * firmware's bytes were. Each read is a copy of exactly the size asked for, so that the sanitizers see one byte more.
 */
#pragma once

#include "lib/bits.h"
#include "machine/multiboot.h"
#include "machine/platform.h"

#include <glib.h>
#include <string.h>

static struct {
    const uint8_t *bytes; /* from address 0 */
    size_t size;
    GPtrArray *blocks;
} firmware;

/* Frees all that was read or allocated before. */
static inline void firmware_use(const uint8_t *bytes, size_t size)
{
    g_clear_pointer(&firmware.blocks, g_ptr_array_unref);
    firmware.blocks = g_ptr_array_new_with_free_func(free);
    firmware.bytes = bytes;
    firmware.size = size;
}

static inline void *firmware_allocate(size_t size)
{
    void *block = calloc(size, 1);
    g_ptr_array_add(firmware.blocks, block);
    return block;
}

static inline const void *firmware_read(uint64_t address, size_t size)
{
    if (address > firmware.size || size > firmware.size - address)
        return NULL;
    return memcpy(firmware_allocate(size), firmware.bytes + address, size);
}

/* Sets the byte at `checksum` so that all add up to zero. */
static inline void firmware_seal(uint8_t *bytes, size_t size, size_t checksum)
{
    uint8_t sum = bytes[checksum] = 0;
    for (size_t i = 0; i < size; i++)
        sum += bytes[i];
    bytes[checksum] = (uint8_t)-sum;
}

enum { ACPI_CHECKSUM = 9 };

static inline bool is_printable_string(const char *string)
{
    while (g_ascii_isprint(*string))
        string++;
    return !*string;
}

static inline void assert_sound_boot_info(const struct boot_info *boot)
{
    g_assert_true(boot->loader && is_printable_string(boot->command_line) && boot->memory_count <= BOOT_MEMORY_LIMIT);
    const struct boot_screen *screen = &boot->screen;
    g_assert_true(screen->kind == BOOT_SCREEN_NONE ||
                  (uint64_t)screen->width * screen->bytes_per_pixel <= screen->pitch);
}

/* Above all, what the kernel would write to is RAM that the map calls free, and what it reads as a device is not RAM.
 */
static inline void assert_sound_platform(const struct platform *platform, const struct boot_info *boot)
{
    g_assert_true(platform->node_count >= 1 && is_printable_string(platform->problems));
    g_assert_true(is_printable_string(platform->product) && is_printable_string(platform->firmware));
    g_assert_true(platform->console.space == SERIAL_NONE || serial_port_is_sound(&platform->console));
    g_assert_true(!platform->safe_register || !boot_memory_is_ram(boot, platform->safe_register));
    for (uint32_t i = 0; i < platform->cpu_count; i++) {
        g_assert_true(platform_distance(platform, platform->cpus[i].node, platform->cpus[0].node) <= UINT8_MAX);
        for (uint32_t j = 0; j < i; j++)
            g_assert_true(platform->cpus[i].apic_id != platform->cpus[j].apic_id);
    }
    uint64_t end = 0;
    for (uint32_t i = 0; i < platform->memory_count; i++) {
        const struct memory_range *range = &platform->memory[i];
        struct boot_memory stretch = boot_memory_at(boot, range->base);
        g_assert_true(range->base >= end && range->size && range->size <= stretch.end - range->base);
        g_assert_true(range->use == MEMORY_PERSISTENT ||
                      stretch.kind == (range->use == MEMORY_FREE ? BOOT_MEMORY_FREE : BOOT_MEMORY_SPECIAL));
        end = range->base + range->size;
    }
}
