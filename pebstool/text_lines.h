/* The lines of a dump, a table or a list of words, in constant memory. */
#pragma once

#include "lib/span.h"

#include <stdio.h>

enum { TEXT_LINE_LIMIT = 1 << 20 };

/* A line comes without its ending, be that LF, CRLF or CR. Returns whether to read on. */
typedef bool text_line_handler(void *context, struct span line, uint64_t number);

/* "-" is standard input. Refuses what cannot be opened. */
FILE *text_open(const char *path);

/* Drops NUL bytes and a byte-order mark. Returns NULL, or why it could not read to the end. */
const char *text_read_lines(FILE *file, text_line_handler *handle, void *context);

/* Takes the next field off a row of numbers, whether blanks, commas, semicolons or quotes part them. A `#` ends it. */
bool text_next_field(struct span *row, struct span *field);
