/* Sends the log to the console, and keeps it for printing again and for the screen. */
#pragma once

#include "lib/span.h"

/* Forgets the last run's log. Until the first call nothing is kept. */
void transcript_start(uint32_t test_count);

void transcript_write(const char *bytes, size_t length);

/* Empty if the log outgrew the memory for it. */
struct span transcript_kept(void);
