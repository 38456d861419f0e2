#include "machine/boot_info.h"

#include "lib/bits.h"
#include "lib/span.h"

#include <string.h>

struct boot_memory boot_memory_at(const struct boot_info *boot, uint64_t address)
{
    struct boot_memory stretch = {.base = address, .end = UINT64_MAX, .kind = BOOT_MEMORY_ABSENT};
    for (const struct boot_memory *entry = boot->memory; entry < boot->memory + boot->memory_count; entry++) {
        if (entry->base > address) {
            stretch.end = smaller(stretch.end, entry->base);
        } else if (entry->end > address) {
            stretch.end = smaller(stretch.end, entry->end);
            if (entry->kind > stretch.kind)
                stretch.kind = entry->kind;
        }
    }
    return stretch;
}

bool boot_memory_is_ram(const struct boot_info *boot, uint64_t address)
{
    enum boot_memory_kind kind = boot_memory_at(boot, address).kind;
    return kind != BOOT_MEMORY_ABSENT && kind != BOOT_MEMORY_RESERVED;
}

void boot_add_memory(struct boot_info *boot, uint64_t base, uint64_t size, enum boot_memory_kind kind)
{
    if (size == 0)
        return;
    uint64_t end = base + smaller(size, UINT64_MAX - base);
    struct boot_memory *last = boot->memory_count ? &boot->memory[boot->memory_count - 1] : NULL;
    if (last && last->kind == kind && last->end == base)
        last->end = end;
    else if (boot->memory_count < BOOT_MEMORY_LIMIT)
        boot->memory[boot->memory_count++] = (struct boot_memory){.base = base, .end = end, .kind = kind};
    else
        boot->problem = "the memory map has more than 1024 stretches";
}

/* UEFI 2.10, section 7.2, "Memory Allocation Services". */
enum { DESCRIPTOR_TYPE = 0, DESCRIPTOR_START = 8, DESCRIPTOR_PAGES = 24, DESCRIPTOR_ATTRIBUTES = 32 };
enum { DESCRIPTOR_SIZE = 40, EFI_PAGE_BYTES = 4096 };
enum { ATTRIBUTE_WRITE_BACK = 0x8, ATTRIBUTE_NON_VOLATILE = 0x8000, ATTRIBUTE_SPECIFIC_PURPOSE = 0x40000 };

static enum boot_memory_kind efi_memory_kind(uint64_t type, uint64_t attributes)
{
    static const enum boot_memory_kind kinds[] = {
        [1] = BOOT_MEMORY_IN_USE,        /* loader code */
        [2] = BOOT_MEMORY_IN_USE,        /* loader data */
        [3] = BOOT_MEMORY_BOOT_SERVICES, /* code */
        [4] = BOOT_MEMORY_BOOT_SERVICES, /* data */
        [5] = BOOT_MEMORY_IN_USE,        /* runtime code */
        [6] = BOOT_MEMORY_IN_USE,        /* runtime data */
        [7] = BOOT_MEMORY_FREE,          /* conventional */
        [9] = BOOT_MEMORY_IN_USE,        /* ACPI tables */
        [10] = BOOT_MEMORY_IN_USE,       /* ACPI NVS */
        [14] = BOOT_MEMORY_PERSISTENT,
    };
    if (type >= COUNT_OF(kinds) || kinds[type] == BOOT_MEMORY_ABSENT || !(attributes & ATTRIBUTE_WRITE_BACK))
        return BOOT_MEMORY_RESERVED;
    if (attributes & ATTRIBUTE_NON_VOLATILE)
        return BOOT_MEMORY_PERSISTENT;
    if (kinds[type] == BOOT_MEMORY_FREE && attributes & ATTRIBUTE_SPECIFIC_PURPOSE)
        return BOOT_MEMORY_SPECIAL;
    return kinds[type];
}

void boot_add_efi_memory(struct boot_info *boot, const void *descriptors, size_t size, size_t stride)
{
    if (stride < DESCRIPTOR_SIZE) {
        boot->problem = "the UEFI memory map is malformed";
        return;
    }
    for (const uint8_t *entry = descriptors; size >= stride; entry += stride, size -= stride) {
        uint64_t pages = smaller(read_field(entry, DESCRIPTOR_PAGES, 8), UINT64_MAX / EFI_PAGE_BYTES);
        boot_add_memory(
            boot, read_field(entry, DESCRIPTOR_START, 8), pages * EFI_PAGE_BYTES,
            efi_memory_kind(read_field(entry, DESCRIPTOR_TYPE, 4), read_field(entry, DESCRIPTOR_ATTRIBUTES, 8)));
    }
}

void boot_set_command_line(struct boot_info *boot, const void *text, size_t size, size_t unit)
{
    struct span rest = {text, size};
    if (span_skip(&rest, "\xff\xfe"))
        unit = 2;
    else if (span_skip(&rest, "\xef\xbb\xbf"))
        unit = 1;

    size_t length = 0;
    bool after_space = false;
    for (size_t offset = 0; offset + unit <= rest.length; offset += unit) {
        uint64_t character = read_field(rest.start, offset, unit);
        if (character == '\0')
            break;
        if (character <= ' ') {
            after_space = length > 0;
        } else if (character != '"' && character != '\'') {
            if (length + after_space >= BOOT_COMMAND_LINE_LIMIT) {
                boot->problem = "the command line is longer than 1023 characters";
                break;
            }
            if (after_space)
                boot->command_line[length++] = ' ';
            boot->command_line[length++] = (char)(character <= '~' ? character : '?');
            after_space = false;
        }
    }
    boot->command_line[length] = '\0';
}

/* A path may hold spaces and a URL may hold '=', but no option has a slash in its key. */
void boot_drop_image_name(struct boot_info *boot)
{
    struct span rest = span_of(boot->command_line), options = rest;
    for (bool first = true; rest.length; first = false) {
        struct span word = span_cut(&rest, ' '), value = word, key = span_cut(&value, '=');
        bool is_path = memchr(key.start, '/', key.length) || memchr(key.start, '\\', key.length);
        if (!is_path && key.length < word.length)
            break;
        if (is_path || first)
            options = rest;
    }
    memmove(boot->command_line, options.start, options.length);
    boot->command_line[options.length] = '\0';
}

void boot_set_screen(struct boot_info *boot, const struct boot_screen *screen)
{
    enum { SIDE_LIMIT = 16384 };
    bool is_text = screen->kind == BOOT_SCREEN_VGA_TEXT;
    if (screen->address && screen->width >= (is_text ? 80 : 640) && screen->width <= SIDE_LIMIT &&
        screen->height >= (is_text ? 25 : 400) && screen->height <= SIDE_LIMIT && screen->bytes_per_pixel >= 2 &&
        screen->bytes_per_pixel <= (is_text ? 2 : 4) && screen->pitch >= screen->width * screen->bytes_per_pixel &&
        screen->pitch <= 4 * SIDE_LIMIT)
        boot->screen = *screen;
}
