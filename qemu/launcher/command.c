#include "qemu/launcher/command.h"

#include <ftw.h>
#include <stdio.h>

enum { OPEN_FOLDER_LIMIT = 8 };

struct command *command_new(void)
{
    struct command *command = g_new0(struct command, 1);
    command->arguments = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    return command;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int type,
                        G_GNUC_UNUSED struct FTW *position)
{
    return remove(path);
}

void command_free(struct command *command)
{
    if (command->temporary_folder)
        nftw(command->temporary_folder, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS);
    g_free(command->temporary_folder);
    g_free(command->kernel);
    g_ptr_array_unref(command->arguments);
    g_free(command);
}

void command_add(struct command *command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    for (const char *argument; (argument = va_arg(arguments, const char *));)
        g_ptr_array_add(command->arguments, g_strdup(argument));
    va_end(arguments);
}

void command_add_option(struct command *command, const char *option, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(command->arguments, g_strdup(option));
    g_ptr_array_add(command->arguments, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void command_add_kernel(struct command *command, const char *path, const char *kernel_options)
{
    command->kernel = g_strdup(path);
    command_add(command, "-kernel", "/proc/self/fd/" G_STRINGIFY(KERNEL_DESCRIPTOR), "-append", kernel_options, NULL);
}

char *command_escape(const char *value)
{
    GString *escaped = g_string_new(value);
    g_string_replace(escaped, ",", ",,", 0);
    return g_string_free(escaped, FALSE);
}

char *command_temporary_path(struct command *command, const char *name, GError **error)
{
    if (!command->temporary_folder)
        command->temporary_folder = g_dir_make_tmp("pebscheck-XXXXXX", error);
    return command->temporary_folder ? g_build_filename(command->temporary_folder, name, NULL) : NULL;
}

char *command_temporary_file(struct command *command, const char *name, const void *contents, size_t size,
                             GError **error)
{
    g_autofree char *path = command_temporary_path(command, name, error);
    if (!path || !g_file_set_contents_full(path, contents, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return NULL;
    return g_steal_pointer(&path);
}

gboolean refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
    va_end(arguments);
    return FALSE;
}
