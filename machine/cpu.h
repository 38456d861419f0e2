/* One logical CPU, as its CPUID leaves and a few MSRs describe it. */
#pragma once

#include "machine/core.h"

/* The CPU itself, or a dump of it. */
struct cpu_probe {
    void (*cpuid)(void *context, uint32_t leaf, uint32_t subleaf, uint32_t registers[4]);
    bool (*read_msr)(void *context, uint32_t msr, uint64_t *value);
    void *context;
    bool is_dump; /* what it lacks was not recorded, and takes the core's usual value */
};

struct cache {
    uint64_t size; /* 0: there is none */
    uint32_t ways;
    uint32_t id; /* equal on the CPUs that share it */
    bool inclusive;
};

struct pmu_features {
    uint8_t version;
    uint8_t record_format; /* 1 to 6 or RECORD_FORMAT_ARCHITECTURAL on a supported CPU */
    bool format_assumed;   /* a dump lacked IA32_PERF_CAPABILITIES */
    uint8_t counter_width, fixed_counter_width;
    uint32_t general_counters, fixed_counters; /* bitmaps of those that are ours to use */
    uint32_t pebs_counters;                    /* the general counters that can write records */
    uint32_t architectural_groups;             /* CPUID.23H.4:EBX */
    uint64_t capabilities;                     /* IA32_PERF_CAPABILITIES */
    enum lbr_sort lbr;
    uint8_t lbr_depth; /* the greatest that the core offers */
};

enum { NODE_UNKNOWN = -1 };

struct cpu {
    uint32_t apic_id, core_id, socket;
    uint32_t signature, core_type, microcode;
    int64_t node; /* its SRAT proximity domain, or NODE_UNKNOWN */
    bool online;  /* it started and still answers; if it never did, only its place is known */
    uint8_t kind; /* for machine_kind_of() */
    bool forced;  /* the user chose the core with kind= */
    bool hybrid;  /* the part has more than one sort of core */
    bool has_clflushopt, has_cldemote, has_ssbd;
    bool has_edram, has_memory_side_cache;
    struct {
        uint8_t core, l2, l3, socket;
    } id_widths; /* how many low bits of the APIC ID differ within each */
    char vendor[13], brand[49];
    char hypervisor[13]; /* its CPUID signature, "unknown" without one; empty on bare metal */
    const char *product; /* such as "Diamond Rapids"; NULL if unknown */
    const char *note;    /* NULL, or what the log should warn of, such as old microcode */
    struct cache l0, l1, l2, l3;
    struct pmu_features pmu;
    const struct core *core;       /* NULL if unknown */
    const struct variant *variant; /* NULL if unknown */
    const char *unsupported;       /* NULL, or in one line why data sources cannot be sampled here */
};

/* `forced` is NULL, or the core that the user named with kind=. */
void cpu_identify(struct cpu *cpu, const struct cpu_probe *probe, const struct core *forced);

/* The core, caches and socket of a CPU that cannot be asked, from its APIC ID and the layout of a neighbour. */
void cpu_locate_like(struct cpu *cpu, const struct cpu *neighbour);
