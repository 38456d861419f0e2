// Finds pebscheck's other files from the launcher's own place. In a build tree they all lie beside it; once installed
// they are in PREFIX/bin, PREFIX/lib/pebscheck and PREFIX/share/pebscheck.
#pragma once

#include <glib.h>

// The absolute path of a file or folder such as "pebstool", "pebscheck.iso" or "machines". The caller frees it.
char *paths_find(const char *name, GError **error);
