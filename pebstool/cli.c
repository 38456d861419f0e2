#include "pebstool/cli.h"

#include <stdio.h>
#include <stdlib.h>

char *cli_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(printable, g_unichar_isprint(g_utf8_get_char(at)) ? g_utf8_get_char(at) : '?');
    return g_string_free(printable, FALSE);
}

G_GNUC_PRINTF(1, 0) static void warn_list(const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    g_autofree char *printable = cli_printable(message);
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", g_get_prgname(), printable);
}

void cli_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    warn_list(format, arguments);
    va_end(arguments);
}

void cli_refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    warn_list(format, arguments);
    va_end(arguments);
    exit(STATUS_WRONG_CALL);
}

char **cli_parse(int argc, char **argv, const struct usage *usage)
{
    char **operands = NULL;
    const GOptionEntry remaining[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, usage->operands},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, usage->summary);
    if (usage->options)
        g_option_context_add_main_entries(context, usage->options, NULL);
    g_option_context_add_main_entries(context, remaining, NULL);

    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        cli_refuse("%s (try --help)", error->message);
    if (!operands)
        operands = g_new0(char *, 1);
    int count = (int)g_strv_length(operands);
    if (count < usage->least || count > usage->most)
        cli_refuse("expected %s (try --help)", usage->operands);
    return operands;
}
