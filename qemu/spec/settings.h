// Reads values from machine files (docs/model.md). A section with `like=OTHER` takes what it lacks from that section.
// The first bad value is kept in `error` and reading goes on with defaults, so that callers check once, at the end.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct settings {
    GKeyFile *file;
    GError *error;
};

void settings_refuse(struct settings *settings, const char *format, ...) G_GNUC_PRINTF(2, 3);

// NULL if absent or empty. The text lives for ever.
const char *settings_text(struct settings *settings, const char *section, const char *key);
// The same for a key that must be there; "" if it is not.
const char *settings_required(struct settings *settings, const char *section, const char *key);
uint64_t settings_number(struct settings *settings, const char *section, const char *key, uint64_t fallback);
// The section that `key=NAME` refers to, which is called "key NAME".
const char *settings_reference(struct settings *settings, const char *section, const char *key);
// Every key, inherited ones included. The caller frees the list.
GStrv settings_keys(struct settings *settings, const char *section);

// The blank-separated words of `text`, which may be NULL. The caller frees the list.
GStrv settings_words(const char *text);
// A number as C writes it.
uint64_t settings_parse_number(struct settings *settings, const char *text);
