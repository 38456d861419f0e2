/* Reads a console capture that holds any number of logs, in constant memory, and tells a listener what is in it.
 * For each log the listener hears `begin`, then the tests, then `end`. Strings last until the call returns. */
#pragma once

#include "decoder/record.h"
#include "log/lines.h"
#include "log/measurement.h"

struct log_opening {
    struct log_header header; /* no string is NULL */
    uint32_t format;          /* 0 if lost. Of a newer format than ours, no tests are reported. */
    uint32_t planned;
    bool damaged;
};

struct log_raw_record {
    char variant_name[LOG_VARIANT_LIMIT + 1];
    enum operation operation;
    struct record_layout layout;
    uint32_t size;
    uint8_t bytes[LOG_RECORD_LIMIT];
};

struct log_test {
    uint32_t number; /* 0 if lost */
    char name[LOG_NAME_LIMIT + 1];
    bool damaged; /* then the name is a guess, and nothing else holds: nor do its details and records */
    bool panicked;
    enum verdict verdict;
    char reason[LOG_STRING_LIMIT + 1];
    struct logged_measurement logged;
};

enum log_ending {
    LOG_CLOSED,
    LOG_CLOSED_DAMAGED, /* the closing line does not match what came before it */
    LOG_CUT_SHORT,
};

/* Any member may be NULL. */
struct log_listener {
    void (*begin)(void *context, const struct log_opening *opening);
    /* These two belong to the test that is reported next. A detail comes without its "# ". */
    void (*detail)(void *context, struct span detail);
    void (*record)(void *context, const struct log_raw_record *record);
    void (*test)(void *context, const struct log_test *test);
    /* These tests left no trace where they belong. */
    void (*lost)(void *context, uint32_t first, uint32_t last);
    void (*end)(void *context, enum log_ending ending);
};

struct log_reader {
    const struct log_listener *listener;
    void *context;
    struct log_lines lines;
    enum { READER_OUTSIDE, READER_IN_PLAN, READER_IN_HEADER, READER_IN_TESTS, READER_IN_NEWER_FORMAT } state;
    uint32_t checksum, chain;
    uint32_t last_number;   /* of an intact test */
    uint32_t damaged_since; /* tests after that one */
    bool sealed;            /* a verdict line waits for its result line */
    char seal[16];          /* what it ends with */
    bool malformed;         /* a line of this block made no sense */
    bool bailed;
    uint32_t record_filled;
    struct log_opening opening;
    char header_strings[LOG_HEADER_FIELDS][LOG_STRING_LIMIT + 1];
    struct log_test test;
    struct log_raw_record record;
};

void log_reader_start(struct log_reader *reader, const struct log_listener *listener, void *context);
void log_reader_feed(struct log_reader *reader, const char *bytes, size_t length);

/* The capture has ended. */
void log_reader_finish(struct log_reader *reader);
