// A whole machine and the choices for one run. The launcher builds QEMU's command line from it, and the plugin its
// caches and PMUs; both read it from the same settings, whose [run] section holds the launcher's options.
#pragma once

#include "qemu/spec/faults.h"
#include "qemu/spec/kind.h"

// QEMU 7.2 has only xAPIC, whose IDs end here.
enum { CPU_LIMIT = 255, L3_LIMIT = 16, MODULE_CORE_LIMIT = 8, RANGE_LIMIT = 40 };

struct cpu_spec {
    const struct kind *kind;
    uint32_t apic_id;
    unsigned slot;         // QEMU's own APIC ID for it, which differs only under x2APIC
    unsigned socket, node; // numbered from 0
};

struct node_spec {
    unsigned socket;
    uint64_t bytes;
    bool has_cpus;
    bool far; // cores report it as they do persistent memory
};

struct memory_range {
    uint64_t base, bytes;
    unsigned node;
    bool persistent;
    uint8_t local_region, remote_region;
};

struct spec {
    struct cpu_spec cpus[CPU_LIMIT]; // in QEMU's order
    unsigned cpu_count, socket_count;
    struct node_spec nodes[RANGE_LIMIT];
    unsigned node_count;
    struct memory_range ranges[RANGE_LIMIT]; // all RAM and persistent memory, ascending
    unsigned range_count;
    uint64_t ram_bytes;
    bool has_regions;
    struct geometry memory_side_cache;
    uint64_t tsc_khz;

    uint64_t seed;
    GArray *faults;
    const char *records_path;
    bool x2apic, late_caches, statistics;
};

// NULL, with an error, if the settings are bad. What it returns lives for ever.
const struct spec *spec_read(GKeyFile *file, GError **error);
