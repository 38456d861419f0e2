/* Logs made by the real writer. */
#pragma once

#include "log/writer.h"

#include <glib.h>

/* Opens a log. One can be written at a time. */
struct log_writer *written_log_begin(const char *tag, uint32_t test_count);

/* A writer that has a console and no log yet. */
struct log_writer *written_log_unopened(void);

/* What has been written since, for g_free(). */
char *written_log_take(void);

/* Loads on Diamond Rapids, well witnessed in `place`, of which most gave `raw` and a few the word for "unknown". */
struct measurement measurement_of(uint32_t place, uint64_t raw);

/* Logs the measurement with the verdict that it earns. */
void log_judged(struct log_writer *log, const char *name, const struct measurement *measurement);

/* Six tests, with every kind of line that a passing log can have. For g_free(). */
char *passing_log(const char *tag);
