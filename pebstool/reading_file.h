/* A reading from a table of `raw<TAB>perf_mem_data_src` rows, as `decode --tsv` writes them. */
#pragma once

#include "decoder/reading.h"

/*
 * A name such as lnc.load.tsv confines the table to P-cores or to E-cores, and to one operation. Otherwise it holds for
 * every core, and each row for the operation that its value names. Refuses a bad file. It lasts until exit.
 */
const struct reading *reading_from_file(const char *path);
