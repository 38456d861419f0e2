/* What every subcommand shares: options, messages and exit statuses. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum status { STATUS_PASSED, STATUS_FAILED, STATUS_WRONG_CALL, STATUS_NO_VERDICT };

struct usage {
    const char *operands;        /* as --help shows them: "LOG..." */
    const char *summary;         /* lines of at most 80 columns */
    const GOptionEntry *options; /* may be NULL */
    int least, most;             /* how many operands; G_MAXINT for any number */
};

/* Handles the options and --help, and returns the operands, ended by NULL, for g_strfreev(). Refuses a wrong call. */
char **cli_parse(int argc, char **argv, const struct usage *usage);

/* One line on standard error, after the command's name. */
G_GNUC_PRINTF(1, 2) void cli_warn(const char *format, ...);

/* The same, then exits with STATUS_WRONG_CALL. */
G_GNUC_PRINTF(1, 2) _Noreturn void cli_refuse(const char *format, ...);

/* A file name or the like as UTF-8 without control characters, fit for any output. For g_free(). */
char *cli_printable(const char *text);
