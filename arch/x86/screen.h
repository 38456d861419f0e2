/*
 * The screen, for machines without a serial port: progress, a table of verdicts, and the log as QR codes.
 * Without a screen every call does nothing. One CPU at a time, and never during a measurement.
 */
#pragma once

#include "machine/platform.h"

/* Clears the screen and shows the title. */
void screen_init(const struct boot_info *boot, const struct platform *platform);

/* Replaces the line of progress. */
void screen_progress(const char *line);

/*
 * Adds a row to the table; the strings are copied. "pass" is shown green, "skip" grey, "fail" red, the rest yellow.
 * The reason of the table's top row, if that is red or yellow, goes under the headline.
 */
void screen_add_result(const char *name, const char *verdict, const char *reason);

/*
 * Shows the headline, the table and, on a framebuffer, the log's QR codes. What does not fit goes on further pages.
 * The next screen_progress() or screen_add_result() starts an empty table.
 */
void screen_finish(const char *headline, const char *log, size_t log_length);

/* Shows the next page if its time has come. Call it at least once a second while idle. */
void screen_turn_page(void);
