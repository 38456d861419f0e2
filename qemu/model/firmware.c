// ACPI 6.5, "INT 15H, E820H - Query System Address Map".
#include "qemu/model/firmware.h"

enum { BIOS_START = 0xE0000, BIOS_BYTES = 0x20000, QUERY_MAP = 0xE820, RESERVED = 2, PERSISTENT = 7 };

struct __attribute__((packed)) map_entry {
    uint64_t base, bytes;
    uint32_t type;
};

// The ranges lie side by side, so they make one entry.
static struct map_entry persistent_entry(void)
{
    struct map_entry entry = {.type = RESERVED};
    for (const struct memory_range *range = spec->ranges; range < spec->ranges + spec->range_count; range++) {
        if (range->persistent) {
            entry.base = entry.bytes ? entry.base : range->base;
            entry.bytes += range->bytes;
        }
    }
    return entry;
}

void firmware_reserve_persistent_memory(void)
{
    struct map_entry entry = persistent_entry();
    if (entry.bytes)
        shim_add_to_memory_map(entry.base, entry.bytes, entry.type);
}

void firmware_mark_persistent_memory(struct cpu *cpu)
{
    struct map_entry entry = persistent_entry();
    if (!entry.bytes || (uint16_t)shim_registers(cpu->qemu)[RAX] != QUERY_MAP)
        return;
    g_autofree char *bios = g_malloc(BIOS_BYTES);
    shim_read(cpu->qemu, BIOS_START, bios, BIOS_BYTES);
    const char *found = memmem(bios, BIOS_BYTES, &entry, sizeof entry);
    entry.type = PERSISTENT;
    if (found)
        shim_patch_firmware(cpu->qemu, BIOS_START + (uint64_t)(found - bios), &entry, sizeof entry);
}
