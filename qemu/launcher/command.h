// The QEMU command line under construction, and the temporary files that it names.
#pragma once

#include <glib.h>

// The launcher's own exit statuses, which are those of `pebstool check`.
enum { EXIT_WRONG_CALL = 2, EXIT_NO_VERDICT = 3 };

// QEMU finds these open when it starts.
#define MONITOR_DESCRIPTOR 3
#define KERNEL_DESCRIPTOR  4

struct command {
    GPtrArray *arguments;
    char *kernel;           // the file to open as KERNEL_DESCRIPTOR, if any
    char *temporary_folder; // made on first use
};

struct command *command_new(void);
// Also removes the temporary files.
void command_free(struct command *command);

// Adds fixed arguments, up to a NULL.
void command_add(struct command *command, ...) G_GNUC_NULL_TERMINATED;
// Adds an option and its formatted value. Pass paths through command_escape() first.
void command_add_option(struct command *command, const char *option, const char *format, ...) G_GNUC_PRINTF(3, 4);
// QEMU puts a Multiboot kernel's path before its options, and the instructions spent reading it shift every later
// event of the model. So QEMU gets the file under a name that is the same everywhere.
void command_add_kernel(struct command *command, const char *path, const char *kernel_options);
// Doubles each comma, as values in QEMU's key=value lists require. The caller frees the result.
char *command_escape(const char *value);

// A path in a private folder that goes, with all below it, when the launcher ends. The caller frees the result.
char *command_temporary_path(struct command *command, const char *name, GError **error);
// The same, with these contents written to it.
char *command_temporary_file(struct command *command, const char *name, const void *contents, size_t size,
                             GError **error);

// Sets an error for the user and returns FALSE.
gboolean refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
