#include "qemu/launcher/paths.h"

#include "qemu/launcher/command.h"

char *paths_find(const char *name, GError **error)
{
    static const char *const places[] = {".", "../lib/pebscheck", "../share/pebscheck"};
    g_autofree char *launcher = g_file_read_link("/proc/self/exe", error);
    if (!launcher)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(launcher);
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(folder, places[i], name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_canonicalize_filename(path, NULL);
    }
    refuse(error, "%s is neither in %s nor installed with it; `make` builds it", name, folder);
    return NULL;
}
