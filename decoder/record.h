/* PEBS buffer bytes to samples, for every record format. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* IA32_PERF_CAPABILITIES[11:8]: 1 to 6, or this. */
enum { RECORD_FORMAT_ARCHITECTURAL = 0xf };

struct sample {
    bool has_memory;      /* the address, the source and the latencies are valid */
    bool has_eventing_ip; /* otherwise (format 1) `ip` is that of the following instruction */
    uint64_t ip;
    uint64_t address;
    uint64_t source;
    uint32_t latency; /* the cache latency, where the core tells it from the instruction's */
    const uint8_t *bytes;
    size_t size;
};

enum record_error { RECORD_OK, RECORD_SIZE_ZERO, RECORD_OVERSIZED, RECORD_OVERRUNS, RECORD_PAST_BUFFER };

const char *record_error_name(enum record_error error);

typedef void sample_handler(void *context, const struct sample *sample);
