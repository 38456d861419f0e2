/* What a log's samples say about the disputed codes, and about Linux's decoding of them. */
#pragma once

#include "pebstool/run.h"

/* How many codes were true of their placement, yet would be false as Linux reports them. */
unsigned disputes_misreport_count(const struct run *run);

/* Both, in lines of at most 72 columns. For g_free(). */
char *disputes_text(const struct run *run);
