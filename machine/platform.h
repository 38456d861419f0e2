/* What the firmware's memory map, ACPI tables and SMBIOS say about CPUs, memory and devices. */
#pragma once

#include "machine/acpi.h"
#include "machine/boot_info.h"
#include "machine/serial_port.h"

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

/* A stretch of the memory map in which node, regions and use do not change. It may be too small to allocate from. */
struct memory_range {
    uint64_t base, size;
    enum memory_use use;
    int64_t node;                        /* -1 without an SRAT entry */
    int16_t local_region, remote_region; /* from the MRRM, or REGION_UNKNOWN */
};

/* A fixed-hardware register of the FADT. */
struct platform_register {
    uint64_t address; /* 0: there is none */
    bool in_memory;   /* or else an I/O port */
};

/* Starts out all zero. */
struct platform {
    struct platform_cpu *cpus; /* enabled, without duplicates; none without a sound MADT */
    uint32_t cpu_count;
    uint32_t node_count;         /* proximity domains in the SRAT; 1 without one */
    struct memory_range *memory; /* ascending */
    uint32_t memory_count;
    uint64_t safe_register; /* a 32-bit device register that reading does not disturb; 0 if none is known */
    const char *safe_register_name;
    struct serial_port console; /* the SPCR's; SERIAL_NONE if it names no usable one */
    struct platform_register pm_timer, reset;
    uint8_t reset_value;
    bool lacks_vga;
    char product[96], firmware[96];     /* from SMBIOS, printable ASCII; empty if unknown */
    char problems[160];                 /* the tables that were refused, and why; empty if none */
    const uint8_t *tables[ACPI_TABLES]; /* those that were accepted */
};

/* Returns zeroed memory, or NULL. Nothing is ever given back. */
typedef void *platform_allocator(size_t size);

/* Finds the tables through the boot information, offers each, and describes the platform. */
void platform_discover(struct platform *platform, const struct boot_info *boot, physical_reader *read,
                       platform_allocator *allocate);

/* Takes one ACPI table, which must outlive the platform. One of no use here is ignored; a bad one joins `problems`. */
void platform_offer_table(struct platform *platform, const void *table, size_t size);

void platform_add_problem(struct platform *platform, const char *subject, const char *problem);

/* Fills in the rest from the tables offered. Without `boot`, there are no memory ranges. */
void platform_describe(struct platform *platform, const struct boot_info *boot, platform_allocator *allocate);

/* The SLIT's distance between two nodes; 0 if unknown. */
unsigned platform_distance(const struct platform *platform, int64_t from, int64_t to);
