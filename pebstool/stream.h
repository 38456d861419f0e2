/* Where a capture's bytes come from: a file, standard input, a serial port or a command. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct stream {
    char *name;
    int descriptor;
    bool live; /* anything but a regular file: it may never end */
    GPid child;
};

/* "-" is standard input. A serial port is set to 8N1 at the baud rate. Both refuse what cannot be opened. */
struct stream stream_open(const char *path, int baud);

/* Runs the command on a terminal of its own, as ipmitool demands. */
struct stream stream_spawn(char **command);

enum stream_event { STREAM_BYTES, STREAM_ENDED, STREAM_TIMED_OUT, STREAM_INTERRUPTED };

/* Waits until the deadline, in g_get_monotonic_time()'s terms. `length` is the buffer's size, then the bytes'. */
enum stream_event stream_read(struct stream *stream, char *buffer, size_t *length, gint64 deadline);

/* Also ends the command, and whatever it started. */
void stream_close(struct stream *stream);
