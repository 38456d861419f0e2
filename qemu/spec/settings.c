#include "qemu/spec/settings.h"

#include <errno.h>

enum { LIKENESS_LIMIT = 16 };

void settings_refuse(struct settings *settings, const char *format, ...)
{
    if (settings->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    settings->error = g_error_new_valist(G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_INVALID_VALUE, format, arguments);
    va_end(arguments);
}

static const char *own_text(const struct settings *settings, const char *section, const char *key)
{
    g_autofree char *text = g_key_file_get_value(settings->file, section, key, NULL);
    return text ? g_intern_string(g_strstrip(text)) : NULL;
}

static const char *parent_section(struct settings *settings, const char *section, unsigned depth)
{
    const char *parent = own_text(settings, section, "like");
    if (!parent || (depth < LIKENESS_LIMIT && g_key_file_has_group(settings->file, parent)))
        return parent;
    settings_refuse(settings, "[%s] is like [%s], which is missing or leads in a circle", section, parent);
    return NULL;
}

const char *settings_text(struct settings *settings, const char *section, const char *key)
{
    for (unsigned depth = 0; section; section = parent_section(settings, section, depth++)) {
        const char *text = own_text(settings, section, key);
        if (text)
            return *text ? text : NULL;
    }
    return NULL;
}

const char *settings_required(struct settings *settings, const char *section, const char *key)
{
    const char *text = settings_text(settings, section, key);
    if (!text)
        settings_refuse(settings, "[%s] lacks %s", section, key);
    return text ? text : "";
}

uint64_t settings_number(struct settings *settings, const char *section, const char *key, uint64_t fallback)
{
    const char *text = settings_text(settings, section, key);
    return text ? settings_parse_number(settings, text) : fallback;
}

const char *settings_reference(struct settings *settings, const char *section, const char *key)
{
    g_autofree char *name = g_strconcat(key, " ", settings_required(settings, section, key), NULL);
    if (!g_key_file_has_group(settings->file, name))
        settings_refuse(settings, "[%s] refers to [%s], which is missing", section, name);
    return g_intern_string(name);
}

GStrv settings_keys(struct settings *settings, const char *section)
{
    GPtrArray *keys = g_ptr_array_new();
    for (unsigned depth = 0; section; section = parent_section(settings, section, depth++)) {
        g_auto(GStrv) own = g_key_file_get_keys(settings->file, section, NULL, NULL);
        for (char **key = own; key && *key; key++)
            if (!g_str_equal(*key, "like") && !g_ptr_array_find_with_equal_func(keys, *key, g_str_equal, NULL))
                g_ptr_array_add(keys, g_strdup(*key));
    }
    g_ptr_array_add(keys, NULL);
    return (GStrv)g_ptr_array_free(keys, FALSE);
}

GStrv settings_words(const char *text)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_auto(GStrv) pieces = g_strsplit_set(text ? text : "", " \t", 0);
    for (char **piece = pieces; *piece; piece++)
        if (**piece)
            g_strv_builder_add(words, *piece);
    return g_strv_builder_end(words);
}

uint64_t settings_parse_number(struct settings *settings, const char *text)
{
    char *end;
    errno = 0;
    uint64_t number = g_ascii_strtoull(text, &end, 0);
    if (!g_ascii_isdigit(*text) || *end || errno)
        settings_refuse(settings, "'%s' is not a number", text);
    return number;
}
