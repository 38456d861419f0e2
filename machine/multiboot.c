/* Multiboot Specification 0.6.96, section 3.3; Multiboot2 Specification 2.0, section 3.6. */
#include "machine/multiboot.h"

#include "lib/bits.h"

#include <string.h>

static const char malformed[] = "the Multiboot information is malformed";

enum { INFORMATION_LIMIT = 1 << 20, E820_ENTRY_SIZE = 20 };

/* ACPI 6.5, section 15, "System Address Map Interfaces". */
static void add_e820_entry(struct boot_info *boot, const uint8_t *entry)
{
    static const enum boot_memory_kind kinds[] = {
        [1] = BOOT_MEMORY_FREE,       [3] = BOOT_MEMORY_IN_USE,      [4] = BOOT_MEMORY_IN_USE,
        [7] = BOOT_MEMORY_PERSISTENT, [12] = BOOT_MEMORY_PERSISTENT, /* NVDIMMs from before ACPI 6 */
    };
    uint64_t type = read_field(entry, 16, 4);
    boot_add_memory(boot, read_field(entry, 0, 8), read_field(entry, 8, 8),
                    type < COUNT_OF(kinds) && kinds[type] ? kinds[type] : BOOT_MEMORY_RESERVED);
}

enum { MB1_FLAGS = 0, MB1_COMMAND_LINE = 16, MB1_MAP_SIZE = 44, MB1_MAP_ADDRESS = 48, MB1_SIZE = 52 };
enum { MB1_HAS_COMMAND_LINE = 1 << 2, MB1_HAS_MAP = 1 << 6 };

static bool read_command_line(struct boot_info *boot, uint64_t address, physical_reader *read)
{
    for (size_t size = 1; size < INFORMATION_LIMIT; size++) {
        const char *text = read(address, size);
        if (!text)
            break;
        if (text[size - 1] == '\0') {
            boot_set_command_line(boot, text, size, 1);
            boot_drop_image_name(boot);
            return true;
        }
    }
    return false;
}

static bool read_memory_map(struct boot_info *boot, uint64_t address, size_t size, physical_reader *read)
{
    const uint8_t *map = size <= INFORMATION_LIMIT ? read(address, size) : NULL;
    if (!map)
        return false;
    for (size_t offset = 0; offset < size;) {
        if (size - offset < 4 + E820_ENTRY_SIZE || read_field(map, offset, 4) < E820_ENTRY_SIZE)
            return false;
        add_e820_entry(boot, map + offset + 4);
        offset += 4 + read_field(map, offset, 4);
    }
    return true;
}

static bool read_multiboot1(struct boot_info *boot, uint64_t address, physical_reader *read)
{
    boot->loader = "multiboot1";
    /* Our header asks for no video mode, so the BIOS's text mode stands. */
    boot->screen = (struct boot_screen){.kind = BOOT_SCREEN_VGA_TEXT,
                                        .address = 0xb8000,
                                        .width = 80,
                                        .height = 25,
                                        .pitch = 160,
                                        .bytes_per_pixel = 2};
    const uint8_t *information = read(address, MB1_SIZE);
    if (!information)
        return false;
    uint64_t flags = read_field(information, MB1_FLAGS, 4);
    return flags & MB1_HAS_MAP &&
           read_memory_map(boot, read_field(information, MB1_MAP_ADDRESS, 4), read_field(information, MB1_MAP_SIZE, 4),
                           read) &&
           (!(flags & MB1_HAS_COMMAND_LINE) ||
            read_command_line(boot, read_field(information, MB1_COMMAND_LINE, 4), read));
}

enum {
    TAG_END = 0,
    TAG_COMMAND_LINE = 1,
    TAG_MEMORY_MAP = 6,
    TAG_FRAMEBUFFER = 8,
    TAG_EFI_SYSTEM_TABLE = 12,
    TAG_OLD_RSDP = 14,
    TAG_NEW_RSDP = 15,
    TAG_EFI_MEMORY_MAP = 17,
    TAG_TYPES,
};
enum { TAG_HEADER_SIZE = 8, MAP_HEADER_SIZE = 8 };

/* What follows a tag's type and size. */
struct tag {
    const uint8_t *bytes;
    size_t size;
};

static bool index_tags(struct tag tags[TAG_TYPES], const uint8_t *information, size_t total)
{
    for (size_t offset = TAG_HEADER_SIZE; offset + TAG_HEADER_SIZE <= total;) {
        uint64_t type = read_field(information, offset, 4), size = read_field(information, offset + 4, 4);
        if (size < TAG_HEADER_SIZE || size > total - offset)
            return false;
        if (type == TAG_END)
            return true;
        if (type < TAG_TYPES)
            tags[type] = (struct tag){information + offset + TAG_HEADER_SIZE, size - TAG_HEADER_SIZE};
        offset += align_up(size, 8);
    }
    return false;
}

static void read_framebuffer(struct boot_info *boot, struct tag tag)
{
    enum { PITCH = 8, WIDTH = 12, HEIGHT = 16, DEPTH = 20, TYPE = 21, CHANNELS = 24, RGB_SIZE = 30 };
    enum { TYPE_RGB = 1, TYPE_TEXT = 2 };
    if (tag.size < CHANNELS)
        return;
    struct boot_screen screen = {.kind = BOOT_SCREEN_VGA_TEXT,
                                 .address = read_field(tag.bytes, 0, 8),
                                 .pitch = (uint32_t)read_field(tag.bytes, PITCH, 4),
                                 .width = (uint32_t)read_field(tag.bytes, WIDTH, 4),
                                 .height = (uint32_t)read_field(tag.bytes, HEIGHT, 4),
                                 .bytes_per_pixel = (tag.bytes[DEPTH] + 7U) / 8};
    if (tag.bytes[TYPE] == TYPE_RGB && tag.size >= RGB_SIZE) {
        screen.kind = BOOT_SCREEN_PIXELS;
        for (size_t i = 0; i < COUNT_OF(screen.channel_masks); i++) {
            const uint8_t *position = &tag.bytes[CHANNELS + 2 * i], *width = position + 1;
            screen.channel_masks[i] = (uint32_t)((BIT(*width % 32) - 1) << *position % 32);
        }
    } else if (tag.bytes[TYPE] != TYPE_TEXT) {
        return;
    }
    boot_set_screen(boot, &screen);
}

/* UEFI's own map comes first: the other calls boot-services and special-purpose memory free. */
static bool read_map_tags(struct boot_info *boot, struct tag efi, struct tag e820)
{
    if (efi.size >= MAP_HEADER_SIZE) {
        boot_add_efi_memory(boot, efi.bytes + MAP_HEADER_SIZE, efi.size - MAP_HEADER_SIZE, read_field(efi.bytes, 0, 4));
        return true;
    }
    size_t stride = e820.size >= MAP_HEADER_SIZE ? read_field(e820.bytes, 0, 4) : 0;
    if (stride < E820_ENTRY_SIZE)
        return false;
    for (size_t offset = MAP_HEADER_SIZE; offset + stride <= e820.size; offset += stride)
        add_e820_entry(boot, e820.bytes + offset);
    return true;
}

static bool read_multiboot2(struct boot_info *boot, uint64_t address, physical_reader *read)
{
    boot->loader = "multiboot2-bios";
    const uint8_t *information = read(address, TAG_HEADER_SIZE);
    size_t total = information ? read_field(information, 0, 4) : 0;
    if (total > INFORMATION_LIMIT || !(information = read(address, total)))
        return false;
    struct tag tags[TAG_TYPES] = {0};
    bool sound = index_tags(tags, information, total);

    if (tags[TAG_COMMAND_LINE].bytes)
        boot_set_command_line(boot, tags[TAG_COMMAND_LINE].bytes, tags[TAG_COMMAND_LINE].size, 1);
    if (tags[TAG_EFI_SYSTEM_TABLE].size >= sizeof boot->efi_system_table) {
        boot->loader = "multiboot2-uefi";
        boot->efi_system_table = read_field(tags[TAG_EFI_SYSTEM_TABLE].bytes, 0, 8);
    }
    struct tag rsdp = tags[tags[TAG_NEW_RSDP].size ? TAG_NEW_RSDP : TAG_OLD_RSDP];
    if (rsdp.size)
        memcpy(boot->rsdp, rsdp.bytes, smaller(rsdp.size, sizeof boot->rsdp));
    read_framebuffer(boot, tags[TAG_FRAMEBUFFER]);
    return read_map_tags(boot, tags[TAG_EFI_MEMORY_MAP], tags[TAG_MEMORY_MAP]) && sound;
}

void multiboot_read(struct boot_info *boot, uint32_t magic, uint64_t address, physical_reader *read)
{
    boot->loader = "unknown";
    if (!(magic == MULTIBOOT1_MAGIC && read_multiboot1(boot, address, read)) &&
        !(magic == MULTIBOOT2_MAGIC && read_multiboot2(boot, address, read)))
        boot->problem = malformed;
}
