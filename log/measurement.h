/* A struct measurement as lines of the log, and back. */
#pragma once

#include "lib/text.h"
#include "log/format.h"

enum { LOG_VARIANT_LIMIT = 31 };

/* Takes a finished line, and leaves the text empty for the next. */
typedef void log_line_sink(void *context, struct text *line);

void log_format_measurement(const struct measurement *measurement, log_line_sink *sink, void *context);

/* Whether a line that starts with this key is part of a measurement. */
bool log_is_measurement_key(struct span key);

/* All zero before a test's first line. */
struct logged_measurement {
    bool present;
    char variant_name[LOG_VARIANT_LIMIT + 1];
    struct measurement measurement; /* its variant is NULL if this build has none of that name */
};

/* Takes in one such line, without its "# ". False if it is malformed. */
bool log_parse_measurement(struct logged_measurement *logged, struct span line);
