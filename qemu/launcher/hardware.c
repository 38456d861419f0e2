#include "qemu/launcher/hardware.h"

static void add_nodes(struct command *command, const struct spec *spec)
{
    for (unsigned node = 0; node < spec->node_count; node++) {
        command_add_option(command, "-object", "memory-backend-ram,id=node%u,size=%lu", node, spec->nodes[node].bytes);
        g_autoptr(GString) cpus = g_string_new(NULL);
        for (unsigned cpu = 0; cpu < spec->cpu_count; cpu++) {
            unsigned slot = spec->cpus[cpu].slot,
                     last = cpu + 1 < spec->cpu_count ? spec->cpus[cpu + 1].slot - 1 : slot;
            if (spec->cpus[cpu].node == node)
                g_string_append_printf(cpus, ",cpus=%u-%u", slot, last);
        }
        command_add_option(command, "-numa", "node,nodeid=%u,memdev=node%u%s", node, node, cpus->str);
    }
    enum { IN_SOCKET = 12, EXPANDER = 14, ACROSS_SOCKETS = 21 };
    for (unsigned from = 0; from < spec->node_count; from++) {
        for (unsigned to = from + 1; to < spec->node_count; to++) {
            unsigned near = spec->nodes[to].has_cpus ? IN_SOCKET : EXPANDER;
            unsigned distance =
                spec->nodes[from].socket == spec->nodes[to].socket ? near : near - IN_SOCKET + ACROSS_SOCKETS;
            command_add_option(command, "-numa", "dist,src=%u,dst=%u,val=%u", from, to, distance);
        }
    }
}

static void add_memory(struct command *command, const struct spec *spec)
{
    uint64_t plugged_bytes = 0;
    unsigned modules = 0;
    for (const struct memory_range *range = spec->ranges; range < spec->ranges + spec->range_count; range++) {
        if (!range->persistent)
            continue;
        command_add_option(command, "-object", "memory-backend-ram,id=pmem%u,size=%lu", modules, range->bytes);
        command_add_option(command, "-device", "nvdimm,memdev=pmem%u,node=%u,addr=%lu", modules++, range->node,
                           range->base);
        plugged_bytes += range->bytes;
    }
    if (modules) {
        command_add(command, "-machine", "nvdimm=on", NULL);
        command_add_option(command, "-m", "%luB,slots=%u,maxmem=%luB", spec->ram_bytes, modules,
                           spec->ram_bytes + plugged_bytes);
    } else {
        command_add_option(command, "-m", "%luB", spec->ram_bytes);
    }
    if (spec->node_count > 1 || modules)
        add_nodes(command, spec);
}

// ACPI's MRRM table, revision 1, after the standard header (Linux, include/acpi/actbl2.h).
static gboolean add_region_table(struct command *command, const struct spec *spec, GError **error)
{
    enum { REGION_LIMIT = 8, BOTH_IDS_VALID = 3 };
    struct __attribute__((packed)) {
        uint8_t region_limit, flags, reserved[26];
        struct region_entry {
            uint16_t type, length;
            uint32_t reserved;
            uint64_t base, bytes;
            uint16_t flags;
            uint8_t local, remote;
        } entries[RANGE_LIMIT];
    } table;
    memset(&table, 0, sizeof table);
    table.region_limit = REGION_LIMIT;
    for (unsigned i = 0; i < spec->range_count; i++) {
        const struct memory_range *range = &spec->ranges[i];
        table.entries[i].length = sizeof(struct region_entry);
        table.entries[i].base = range->base;
        table.entries[i].bytes = range->bytes;
        table.entries[i].flags = BOTH_IDS_VALID;
        table.entries[i].local = range->local_region;
        table.entries[i].remote = range->remote_region;
    }
    size_t size = sizeof table - (RANGE_LIMIT - spec->range_count) * sizeof(struct region_entry);
    g_autofree char *path = command_temporary_file(command, "mrrm", &table, size, error);
    if (!path)
        return FALSE;
    g_autofree char *escaped = command_escape(path);
    command_add_option(command, "-acpitable", "sig=MRRM,rev=1,data=%s", escaped);
    return TRUE;
}

// QEMU gets one socket with a slot for each APIC ID. The topology that software sees comes from the plugin.
static void add_cpus(struct command *command, const struct spec *spec)
{
    unsigned slots = spec->cpus[spec->cpu_count - 1].slot + 1;
    // QEMU 7.2's CMPXCHG16B can leave rubbish in RFLAGS, and Linux crashes if an interrupt comes just then.
    command_add(command, "-cpu", "max,vendor=GenuineIntel,la57=off,cx16=off", NULL);
    command_add_option(command, "-smp", "1,maxcpus=%u,sockets=1,cores=%u,threads=1", slots, slots);
    for (unsigned cpu = 1; cpu < spec->cpu_count; cpu++)
        command_add_option(command, "-device", "max-x86_64-cpu,apic-id=%u", spec->cpus[cpu].slot);
}

gboolean hardware_add_arguments(struct command *command, const struct spec *spec, GError **error)
{
    // Under -icount, firmware takes half a second to find the SATA ports empty.
    command_add(command, "-machine", "q35,sata=off", NULL);
    add_cpus(command, spec);
    add_memory(command, spec);
    return !spec->has_regions || add_region_table(command, spec, error);
}
