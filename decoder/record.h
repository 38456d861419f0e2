/* PEBS buffer bytes to samples, for every record format. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Values of IA32_PERF_CAPABILITIES[11:8], named for what each brought. */
enum {
    RECORD_FORMAT_MEMORY = 1,
    RECORD_FORMAT_EVENTING_IP = 2,
    RECORD_FORMAT_TSC = 3,
    RECORD_FORMAT_ADAPTIVE = 4,
    RECORD_FORMAT_MORE_RELOADS = 5,
    RECORD_FORMAT_COUNTERS = 6,
    RECORD_FORMAT_ARCHITECTURAL = 0xf,
};

struct record_layout {
    unsigned format;
    bool split_latency; /* the latency word holds two values, as from Golden Cove and Gracemont on */
};

/* After the flags and RIP, the order is that of the instruction encoding, whatever the record's own. */
enum sample_register {
    REGISTER_RFLAGS,
    REGISTER_RIP,
    REGISTER_RAX,
    REGISTER_RCX,
    REGISTER_RDX,
    REGISTER_RBX,
    REGISTER_RSP,
    REGISTER_RBP,
    REGISTER_RSI,
    REGISTER_RDI,
    REGISTER_R8, /* R9 to R15 follow */
    REGISTER_COUNT = REGISTER_R8 + 8,
};

/* The XSAVE-enabled registers. Adaptive records have only the first. */
enum extended_part {
    EXTENDED_XMM,
    EXTENDED_YMM_HIGH,
    EXTENDED_R16_R31,
    EXTENDED_OPMASK,
    EXTENDED_ZMM_HIGH,
    EXTENDED_ZMM16_ZMM31,
    EXTENDED_PART_COUNT,
};

struct extended_registers {
    const uint8_t *bytes; /* all zero for a part that was in its initial state */
    size_t size;          /* 0: not in the record */
};

struct branch {
    uint64_t from, to, info;
};

struct counter_snapshot {
    uint32_t general, fixed; /* bitmaps */
    bool has_metrics;
    uint64_t slots, metrics; /* fixed counter 3 and IA32_PERF_METRICS */
    const uint8_t *values;   /* see snapshot_value() */
};

/* Its pointers lead into the parsed bytes. What a record lacks is zero. */
struct sample {
    bool has_memory;      /* the address, the source and the latencies are valid */
    bool has_eventing_ip; /* otherwise (format 1) `ip` is that of the following instruction */
    bool has_tsc, has_registers, has_counters;
    uint64_t ip;
    uint64_t applicable_counters; /* formats 1 and 2: a copy of the global status, which proves nothing */
    uint64_t tsc;
    uint16_t retire_latency;

    uint64_t address;
    uint64_t source;
    uint32_t latency;             /* the cache latency, where the core tells it from the instruction's */
    uint32_t instruction_latency; /* equal to `latency` where it does not */
    uint64_t transaction;

    uint64_t registers[REGISTER_COUNT]; /* as they stood after the instruction */
    uint64_t shadow_stack_pointer;
    struct extended_registers extended[EXTENDED_PART_COUNT];
    const uint8_t *branches; /* see sample_branch() */
    unsigned branch_count;
    struct counter_snapshot counters;

    const uint8_t *bytes; /* the whole record, from its first fragment to its last */
    size_t size;
};

enum record_error {
    RECORD_OK,
    RECORD_FORMAT_UNKNOWN,
    RECORD_SIZE_ZERO,
    RECORD_UNDERSIZED,  /* smaller than the groups that it announces */
    RECORD_OVERSIZED,   /* larger than they explain */
    RECORD_OVERRUNS,    /* it ends beyond the write index */
    RECORD_UNFINISHED,  /* a fragment promises another that does not come */
    RECORD_HEADLESS,    /* a fragment belongs to no record */
    RECORD_BAD_INDEX,   /* found by the drivers: the write index lies outside the buffer */
    RECORD_PAST_BUFFER, /* found by the drivers: memory beyond the buffer was written */
};

/* The size of a record that has the memory fields and no other optional group, padding apart. */
size_t plain_record_size(unsigned format);

/* A phrase such as "a record's size is zero". */
const char *record_error_name(enum record_error error);

typedef void sample_handler(void *context, const struct sample *sample);

/* Hands over each record up to the first malformed one. Any bytes are safe, and take time in proportion. */
enum record_error records_parse(struct record_layout layout, const uint8_t *bytes, size_t size, sample_handler *handle,
                                void *context);

/* Index 0 is the most recent branch. */
struct branch sample_branch(const struct sample *sample, unsigned index);

/* Both bitmaps, numbered as in IA32_PERF_GLOBAL_CTRL (fixed counters from 32), and the value of one of those. */
uint64_t snapshot_counters(const struct counter_snapshot *snapshot);
uint64_t snapshot_value(const struct counter_snapshot *snapshot, unsigned counter);

/* In lower case: "rax", "xmm". */
const char *sample_register_name(enum sample_register index);
const char *extended_part_name(enum extended_part part);
