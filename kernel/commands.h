/* After the closing line, the serial console takes `pebscheck log` and `pebscheck run [OPTION...]`, each on a line. */
#pragma once

/* Idles, and prints the log again when asked. Returns the options of a `run`, valid until the next call returns. */
const char *await_run_command(void);
