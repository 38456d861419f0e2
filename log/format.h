/* What the writer and the reader of the log agree on. docs/log-format.md describes the format. */
#pragma once

#include "lib/span.h"
#include "verdict/verdict.h"

enum {
    LOG_FORMAT_VERSION = 1,
    LOG_LINE_LIMIT = 1024,   /* characters of one line */
    LOG_STRING_LIMIT = 400,  /* characters of a quoted string; the rest is cut off */
    LOG_NAME_LIMIT = 100,    /* characters of a test's name */
    LOG_RECORD_LIMIT = 65536 /* bytes of a raw record, whose size field has 16 bits */
};

#define LOG_VERSION_LINE "TAP version 13"
#define LOG_FORMAT_LINE  "# pebscheck format="
#define LOG_BEGIN_LINE   "# pebscheck begin"
#define LOG_END_LINE     "# pebscheck end"
#define LOG_VERDICT_LINE "# verdict="
#define LOG_BAIL_LINE    "Bail out!"
#define LOG_SKIP_MARK    "# SKIP"
#define LOG_SEAL         " crc="
#define LOG_SEAL_FORMAT  LOG_SEAL "%08x"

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

/* The header's fields, in the order in which they are written. */
struct log_header_field {
    const char *key;
    size_t offset;
    enum { LOG_FIELD_STRING, LOG_FIELD_DECIMAL, LOG_FIELD_HEX } type;
    bool starts_line;
};

enum { LOG_HEADER_FIELDS = 12 };
extern const struct log_header_field log_header_fields[LOG_HEADER_FIELDS];

const char *log_operation_name(enum operation operation);
bool log_parse_operation(struct span name, enum operation *operation);
bool log_parse_verdict(struct span name, enum verdict *verdict);

/* The lower-case key with which the text starts, if a `=` follows it; otherwise an empty span. */
struct span log_leading_key(struct span text);

/* Takes the next `key=value` or `key="some value"` off a line. A word without `=` is a key with an empty value. */
bool log_next_field(struct span *rest, struct span *key, struct span *value);

/* Makes a string of as much of the text as fits. */
void log_copy(char *buffer, size_t capacity, struct span text);

/* A number that fits 32 bits. */
bool log_number(struct span text, uint32_t *number);

/* Extends a CRC-32 (that of zlib, starting from 0) by a line and the line feed after it. */
uint32_t log_checksum_line(uint32_t checksum, struct span line);

/* Extends the chain of a log's checksums, which ties its tests to one another and to its closing line. */
uint32_t log_checksum_chain(uint32_t chain, uint32_t checksum);
