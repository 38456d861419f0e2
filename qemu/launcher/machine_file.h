// Gathers a machine's settings from its files (docs/model.md).
#pragma once

#include <glib.h>

// `name` is a machine that comes with pebscheck, or the path of a file.
GKeyFile *machine_file_load(const char *name, GError **error);

// The machines that come with pebscheck, sorted. The caller frees the list.
GStrv machine_file_names(void);
