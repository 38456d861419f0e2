#include "machine/smbios.h"

#include "lib/bits.h"
#include "lib/text.h"

#include <string.h>

enum { TYPE_FIRMWARE = 0, TYPE_SYSTEM = 1, TYPE_END = 127, HEADER_SIZE = 4, TABLE_LIMIT = 1 << 20 };

/* Fields, then strings up to and including a double NUL. */
struct structure {
    const uint8_t *bytes;
    size_t fields_size, size;
};

static bool frame_structure(struct structure *structure, const uint8_t *bytes, size_t room)
{
    if (room < HEADER_SIZE || bytes[0] == TYPE_END || bytes[1] < HEADER_SIZE)
        return false;
    for (size_t end = bytes[1] + 2U; end <= room; end++) {
        if (bytes[end - 2] == 0 && bytes[end - 1] == 0) {
            *structure = (struct structure){.bytes = bytes, .fields_size = bytes[1], .size = end};
            return true;
        }
    }
    return false;
}

/* A string field holds the number of one of the structure's strings, from 1. Vendors pad them with spaces. */
static void add_string(struct text *text, const struct structure *structure, size_t field)
{
    struct span strings = {(const char *)structure->bytes + structure->fields_size,
                           structure->size - structure->fields_size};
    struct span string = {0};
    for (unsigned number = field < structure->fields_size ? structure->bytes[field] : 0; number; number--)
        string = span_cut(&strings, '\0');
    bool after_space = true;
    for (size_t i = 0; i < string.length; i++) {
        uint8_t character = (uint8_t)string.start[i];
        if (character > ' ')
            text_add(text, "%s%c", after_space && text->length ? " " : "", character <= '~' ? character : '?');
        after_space = character <= ' ';
    }
}

static void read_structures(struct platform *platform, const uint8_t *table, size_t size)
{
    enum { VENDOR = 4, PRODUCT = 5, VERSION = 5, RELEASE_DATE = 8 };
    struct text product = TEXT_IN(platform->product), firmware = TEXT_IN(platform->firmware);
    struct structure structure;
    for (size_t offset = 0;
         (!product.length || !firmware.length) && frame_structure(&structure, table + offset, size - offset);
         offset += structure.size) {
        if (structure.bytes[0] == TYPE_SYSTEM && !product.length) {
            add_string(&product, &structure, VENDOR);
            add_string(&product, &structure, PRODUCT);
        } else if (structure.bytes[0] == TYPE_FIRMWARE && !firmware.length) {
            add_string(&firmware, &structure, VENDOR);
            add_string(&firmware, &structure, VERSION);
            add_string(&firmware, &structure, RELEASE_DATE);
        }
    }
}

bool smbios_read(struct platform *platform, const uint8_t *entry_point, physical_reader *read)
{
    static const struct {
        const char *anchor;
        uint8_t length, table_size, table_size_width, table_address, table_address_width; /* offsets and widths */
    } versions[] = {{"_SM3_", 6, 12, 4, 16, 8}, {"_SM_", 5, 22, 2, 24, 4}};

    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (entry_point[0] != '_' || memcmp(entry_point, versions[i].anchor, strlen(versions[i].anchor)) != 0)
            continue;
        size_t length = entry_point[versions[i].length];
        if (length < versions[i].table_address + versions[i].table_address_width || length > SMBIOS_ENTRY_POINT_SIZE ||
            !checksum_holds(entry_point, length))
            return false;
        size_t size =
            smaller(read_field(entry_point, versions[i].table_size, versions[i].table_size_width), TABLE_LIMIT);
        const uint8_t *table =
            read(read_field(entry_point, versions[i].table_address, versions[i].table_address_width), size);
        if (table)
            read_structures(platform, table, size);
        return table != NULL;
    }
    return false;
}
