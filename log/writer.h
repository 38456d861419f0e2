/* Writes the log: flat TAP 13, plan first, details ahead of their result. docs/log-format.md describes it.
 * Lines end in a bare line feed. Any text may be passed: what is not printable ASCII becomes `?`. */
#pragma once

#include "decoder/record.h"
#include "lib/text.h"
#include "log/format.h"

/* Set `write` as soon as there is a console, and leave the rest zero: log_panic() then works at any time. */
struct log_writer {
    void (*write)(const char *bytes, size_t length);
    bool open;         /* between the header and the closing line */
    uint32_t checksum; /* of the lines since the last result */
    uint32_t chain;
    uint32_t results;
    uint32_t verdicts[VERDICT_FAIL + 1];
};

void log_begin(struct log_writer *log, void (*write)(const char *bytes, size_t length), const struct log_header *header,
               uint32_t test_count);

/* One `# key=value ...` line that belongs to the next result. The format holds the keys. A line that starts with no
 * key, or with one that the log itself uses, gets `note=` before it. */
PRINTF_LIKE(2) void log_detail(struct log_writer *log, const char *format, ...);

/* The details from which a host judges again. At most once for a test. */
void log_measurement(struct log_writer *log, const struct measurement *measurement);

/* One raw record, for `pebstool records`. */
void log_record(struct log_writer *log, const struct variant *variant, enum operation operation,
                struct record_layout layout, const uint8_t *bytes, size_t size);

/* The name has a dot in it. The reason may be NULL or empty. */
void log_result(struct log_writer *log, const char *name, enum verdict verdict, const char *reason);

/* Gives the test under way (NULL if none) no verdict, bails out and closes the log, opening one first if need be. */
void log_panic(struct log_writer *log, const char *name, const char *reason);

/* The closing line, which starts "# pebscheck end". */
void log_end(struct log_writer *log);
