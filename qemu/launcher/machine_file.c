#include "qemu/launcher/machine_file.h"

#include "qemu/launcher/command.h"
#include "qemu/launcher/paths.h"

#include <glob.h>

enum { INHERITANCE_LIMIT = 8 };

static GStrv files_in(const char *subfolder)
{
    g_autofree char *folder = paths_find("machines", NULL);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_autofree char *pattern = g_build_filename(folder, subfolder, "*.ini", NULL);
    glob_t found;
    if (folder && glob(pattern, 0, NULL, &found) == 0) {
        g_strv_builder_addv(paths, (const char **)found.gl_pathv);
        globfree(&found);
    }
    return g_strv_builder_end(paths);
}

GStrv machine_file_names(void)
{
    GStrv names = files_in(".");
    for (char **name = names; *name; name++) {
        g_autofree char *path = *name;
        *name = g_path_get_basename(path);
        *strrchr(*name, '.') = '\0';
    }
    return names;
}

// Keys that are already there stay, so a machine's own file goes first.
static gboolean merge(GKeyFile *settings, const char *path, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, error)) {
        g_prefix_error(error, "%s: ", path);
        return FALSE;
    }
    g_auto(GStrv) sections = g_key_file_get_groups(file, NULL);
    for (char **section = sections; *section; section++) {
        g_auto(GStrv) keys = g_key_file_get_keys(file, *section, NULL, NULL);
        for (char **key = keys; *key; key++) {
            g_autofree char *value = g_key_file_get_value(file, *section, *key, NULL);
            if (!g_key_file_has_key(settings, *section, *key, NULL))
                g_key_file_set_value(settings, *section, *key, value);
        }
    }
    return TRUE;
}

static gboolean merge_machine(GKeyFile *settings, const char *name, GError **error)
{
    if (strchr(name, '/') || g_str_has_suffix(name, ".ini"))
        return merge(settings, name, error);
    g_autofree char *folder = paths_find("machines", error);
    if (!folder)
        return FALSE;
    g_autofree char *path = g_strdup_printf("%s/%s.ini", folder, name);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return merge(settings, path, error);
    g_auto(GStrv) names = machine_file_names();
    g_autofree char *list = g_strjoinv(" ", names);
    return refuse(error, "there is no machine called '%s'; there are: %s none", name, list);
}

GKeyFile *machine_file_load(const char *name, GError **error)
{
    g_autoptr(GKeyFile) settings = g_key_file_new();
    g_autofree char *next = g_strdup(name);
    for (unsigned depth = 0; next; depth++) {
        if (depth == INHERITANCE_LIMIT) {
            refuse(error, "%s inherits in a circle, or from more than %d files", name, INHERITANCE_LIMIT);
            return NULL;
        }
        if (!merge_machine(settings, next, error))
            return NULL;
        g_free(next);
        next = g_key_file_get_value(settings, "machine", "inherits", NULL);
        g_key_file_remove_key(settings, "machine", "inherits", NULL);
    }
    g_auto(GStrv) common = files_in("common");
    for (char **path = common; *path; path++)
        if (!merge(settings, *path, error))
            return NULL;
    return g_steal_pointer(&settings);
}
