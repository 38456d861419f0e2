// pebscheck-qemu, also known as qemu/run: boots pebscheck on the machine model and judges its log.
#include "qemu/launcher/board.h"
#include "qemu/launcher/machine.h"
#include "qemu/launcher/paths.h"
#include "qemu/launcher/routes.h"
#include "qemu/launcher/supervise.h"

#include <locale.h>
#include <stdlib.h>

static int timeout_seconds = 300;
static char *other_kernel;
static char *initrd;
static gboolean unjudged;
static gboolean verbose;
static char **kernel_words;

static const GOptionEntry entries[] = {
    {"timeout", 0, 0, G_OPTION_ARG_INT, &timeout_seconds, "Stop QEMU after this long (default 300)", "SECONDS"},
    {"kernel", 0, 0, G_OPTION_ARG_FILENAME, &other_kernel, "Boot another kernel, such as Linux; implies --raw", "FILE"},
    {"initrd", 0, 0, G_OPTION_ARG_FILENAME, &initrd, "The initial RAM disk for --kernel", "FILE"},
    {"raw", 0, 0, G_OPTION_ARG_NONE, &unjudged, "Judge nothing: copy the serial output until QEMU ends", NULL},
    {"verbose", 0, 0, G_OPTION_ARG_NONE, &verbose, "Show QEMU's command line", NULL},
    {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &kernel_words, NULL, "[-- KERNEL-OPTION...]"},
    G_OPTION_ENTRY_NULL,
};

static gboolean parse_options(int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, "Boots pebscheck on a machine model in QEMU. The serial log goes to standard "
                                          "output, all else to\nstandard error. Exit status: 0 passed, 1 a test "
                                          "failed, 2 wrong call, 3 no verdict.");
    g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_group(context, machine_options());
    g_option_context_add_group(context, routes_options());
    g_option_context_add_group(context, board_options());
    // One page of help, with every group on it.
    g_option_context_set_help_enabled(context, FALSE);
    gboolean help = FALSE;
    const GOptionEntry help_entries[] = {{"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help", NULL},
                                         G_OPTION_ENTRY_NULL};
    g_option_context_add_main_entries(context, help_entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return FALSE;
    if (help) {
        g_autofree char *options = g_option_context_get_help(context, FALSE, NULL);
        g_autofree char *lists = machine_help();
        g_print("%s%s", options, lists);
        exit(EXIT_SUCCESS);
    }
    if (timeout_seconds <= 0)
        return refuse(error, "--timeout takes a positive number of seconds");
    if (initrd && !other_kernel)
        return refuse(error, "--initrd needs --kernel");
    return TRUE;
}

static gboolean add_kernel(struct command *command, GError **error)
{
    g_autofree char *kernel_options = kernel_words ? g_strjoinv(" ", kernel_words) : g_strdup("");
    if (!other_kernel)
        return routes_add_arguments(command, kernel_options, error);
    command_add_kernel(command, other_kernel, kernel_options);
    if (initrd)
        command_add(command, "-initrd", initrd, NULL);
    return TRUE;
}

static int launch(struct command *command, GError **error)
{
    command_add(command, "qemu-system-x86_64", "-nodefaults", "-no-user-config", "-accel", "tcg", "-nic", "none", NULL);
    if (!machine_add_arguments(command, error) || !add_kernel(command, error) || !board_add_arguments(command, error))
        return EXIT_WRONG_CALL;
    if (verbose) {
        g_autofree char *line = g_strjoinv(" ", (char **)command->arguments->pdata);
        if (command->kernel)
            g_printerr("%d<%s ", KERNEL_DESCRIPTOR, command->kernel);
        g_printerr("%s\n", line);
    }
    if (unjudged || other_kernel)
        return supervise(command, NULL, (unsigned)timeout_seconds, error);

    g_autofree char *pebstool = paths_find("pebstool", error);
    if (!pebstool)
        return EXIT_WRONG_CALL;
    const char *const checker[] = {pebstool, "check", "--first", "-", NULL};
    return supervise(command, checker, (unsigned)timeout_seconds, error);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    g_autoptr(GError) error = NULL;
    struct command *command = command_new();
    int status = parse_options(argc, argv, &error) ? launch(command, &error) : EXIT_WRONG_CALL;
    if (error)
        g_printerr("%s: %s\n", g_get_prgname(), error->message);
    command_free(command);
    return status;
}
