/* pebstool: reads pebscheck's logs, and decodes PEBS data, on any host. */
#include "pebstool/cli.h"
#include "pebstool/commands.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *purpose;
} commands[] = {
    {"check", command_check, "Judge logs, from files or live"},
    {"baseline", command_baseline, "Write what a machine is known to give, for check --expect"},
    {"diff", command_diff, "Show what moved between two logs"},
    {"report", command_report, "Write an HTML page on one log or a fleet"},
    {"records", command_records, "Explain the raw records in a log"},
    {"disputes", command_disputes, "Say where Linux misreports a log's codes, and which disputes they settle"},
    {"decode", command_decode, "Explain data-source words, beside Linux's value"},
    {"identify", command_identify, "Say what pebscheck would find and run on a machine"},
    {NULL, NULL, NULL},
};

static void show_usage(FILE *stream)
{
    fputs("Usage: pebstool COMMAND [OPTION...] [OPERAND...]\n\n", stream);
    for (const struct command *command = commands; command->name; command++)
        fprintf(stream, "  %-9s %s\n", command->name, command->purpose);
    fputs("\nEach command has --help.\n", stream);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        show_usage(stderr);
        return STATUS_WRONG_CALL;
    }
    if (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h")) {
        show_usage(stdout);
        return STATUS_PASSED;
    }
    for (const struct command *command = commands; command->name; command++) {
        if (g_str_equal(argv[1], command->name)) {
            g_autofree char *full_name = g_strconcat("pebstool ", command->name, NULL);
            g_set_prgname(full_name);
            return command->run(argc - 1, argv + 1);
        }
    }
    cli_refuse("there is no command '%s' (try --help)", argv[1]);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    g_set_prgname("pebstool");
    int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        cli_refuse("cannot write the output: %s", g_strerror(errno));
    return status;
}
