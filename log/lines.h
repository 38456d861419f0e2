/* Finds the log's own lines in a console capture. Terminal escapes, control characters, backslashes (LAVA puts one
 * before each quote), whatever precedes a line of ours (a timestamp, say) and all other lines are left out. What is
 * handed on is printable ASCII. */
#pragma once

#include "log/format.h"

enum log_line_kind {
    LOG_LINE_VERSION,
    LOG_LINE_PLAN,
    LOG_LINE_FORMAT,
    LOG_LINE_BEGIN,
    LOG_LINE_DETAIL,
    LOG_LINE_VERDICT,
    LOG_LINE_RESULT,
    LOG_LINE_FOREIGN_RESULT, /* TAP, but some other program's */
    LOG_LINE_BAIL,
    LOG_LINE_END,
};

typedef void log_line_handler(void *context, enum log_line_kind kind, struct span line);

/* A longer line is passed over. */
enum { LOG_CAPTURED_LINE_LIMIT = 4096 };

/* Set the first two members and leave the rest zero. */
struct log_lines {
    log_line_handler *handler;
    void *context;
    enum { ESCAPE_NONE, ESCAPE_STARTED, ESCAPE_INTERMEDIATE, ESCAPE_CONTROL, ESCAPE_STRING } escape;
    size_t length; /* one more than the limit once the line is too long */
    char line[LOG_CAPTURED_LINE_LIMIT];
};

/* The capture may be split anywhere. A last line without its line feed waits for one. */
void log_lines_feed(struct log_lines *lines, const char *bytes, size_t length);
