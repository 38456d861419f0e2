/* Writes the log: flat TAP 13, plan first, details ahead of their result. docs/log-format.md describes it. */
#pragma once

#include "lib/text.h"
#include "verdict/verdict.h"

struct log_writer {
    void (*write)(const char *bytes, size_t length);
};

/* Who ran, and where. NULL or empty strings are left out. */
struct log_header {
    const char *commit;
    const char *tag;
    const char *options;
    const char *brand;
    uint32_t signature, microcode;
    const char *product, *firmware;
    const char *hypervisor; /* its CPUID signature; its presence marks the run as emulated */
    const char *loader;
    uint32_t sockets, cpus;
};

void log_begin(struct log_writer *log, void (*write)(const char *bytes, size_t length), const struct log_header *header,
               uint32_t test_count);

/* One `# key=value ...` line that belongs to the next result. The format holds the keys. */
PRINTF_LIKE(2) void log_detail(struct log_writer *log, const char *format, ...);

/* The details from which a host judges again. */
void log_measurement(struct log_writer *log, const struct measurement *measurement);

/* One raw record, for `pebstool records`. */
void log_record(struct log_writer *log, const struct variant *variant, enum operation operation, unsigned record_format,
                const uint8_t *bytes, size_t size);

void log_result(struct log_writer *log, const char *name, enum verdict verdict, const char *reason);

/* Gives the test under way no verdict, bails out and closes the log. */
void log_panic(struct log_writer *log, const char *name, const char *reason);

/* The closing line, which starts "# pebscheck end". */
void log_end(struct log_writer *log);
