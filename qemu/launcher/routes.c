#include "qemu/launcher/routes.h"

#include "qemu/launcher/paths.h"

static char *chosen_route;

static gboolean boot_direct(struct command *command, const char *kernel_options, GError **error)
{
    g_autofree char *image = paths_find("pebscheck.bin", error);
    if (!image)
        return FALSE;
    command_add(command, "-kernel", image, "-append", kernel_options, NULL);
    return TRUE;
}

static const struct {
    const char *name;
    gboolean (*add_arguments)(struct command *command, const char *kernel_options, GError **error);
} routes[] = {
    {"direct", boot_direct},
};

GOptionGroup *routes_options(void)
{
    static const GOptionEntry entries[] = {
        {"boot", 0, 0, G_OPTION_ARG_STRING, &chosen_route, "How the kernel is loaded: direct (default)", "ROUTE"},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group = g_option_group_new("boot", "Boot options:", "Show boot options", NULL, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

gboolean routes_add_arguments(struct command *command, const char *kernel_options, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
        if (!chosen_route || g_str_equal(chosen_route, routes[i].name))
            return routes[i].add_arguments(command, kernel_options, error);
    return refuse(error, "there is no boot route called '%s'; see --help", chosen_route);
}
