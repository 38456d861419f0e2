/* What the firmware's memory map and ACPI tables say about CPUs, memory and devices. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct platform_cpu {
    uint32_t apic_id;
    int64_t node; /* -1 without an SRAT entry */
};

enum memory_use {
    MEMORY_FREE,       /* ours to write */
    MEMORY_SPECIAL,    /* volatile RAM that firmware set aside for a purpose (HBM, CXL): ours to write too */
    MEMORY_PERSISTENT, /* never written */
};

enum { REGION_UNKNOWN = -1 };

/* A stretch of the memory map in which node, regions and use do not change. */
struct memory_range {
    uint64_t base, size;
    enum memory_use use;
    int64_t node;                        /* -1 without an SRAT entry */
    int16_t local_region, remote_region; /* from the MRRM, or REGION_UNKNOWN */
};

struct platform {
    struct platform_cpu *cpus; /* enabled, without duplicates */
    uint32_t cpu_count;
    struct memory_range *memory; /* ascending */
    uint32_t memory_count;
    uint64_t safe_register; /* a 32-bit device register that reading does not disturb; 0 if none is known */
    const char *safe_register_name;
    char problems[160]; /* the tables that were refused, and why; empty if none */
};

/* The SLIT's distance between two nodes; 0 if unknown. */
unsigned platform_distance(const struct platform *platform, int64_t from, int64_t to);
