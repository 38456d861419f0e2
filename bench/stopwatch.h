/* Times whole commands. */
#pragma once

#include <glib.h>

struct timed {
    const char *command; /* split into words as a shell would, and run without one */
    const char *input;   /* a file for standard input, or NULL */
    const char *until;   /* stop the clock, and the command, once it has printed this; or NULL */
    int status;          /* the exit status that it must have */

    double seconds; /* of the fastest run */
    double megabytes;
};

/* Runs the commands in turn, `rounds` times over, so that a change in the host's load hits them alike. */
void time_in_turn(struct timed *commands, size_t count, unsigned rounds);

/* Runs the command once, untimed, and returns its standard error. `output` names a file for standard output. */
char *run_into(const char *output, const char *command);
