#include "pebstool/output.h"

#include "log/format.h"
#include "pebstool/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static GSList *unfinished;

static void remove_unfinished(void)
{
    for (const GSList *item = unfinished; item; item = item->next)
        unlink(((struct output *)item->data)->temporary);
}

static bool is_standard_output(const struct stat *file)
{
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == file->st_dev && standard.st_ino == file->st_ino;
}

static void open_temporary(struct output *output)
{
    char *link_target = realpath(output->path, NULL);
    if (link_target) {
        g_free(output->path);
        output->path = link_target;
    }
    output->temporary = g_strconcat(output->path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(output->temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return;
    if (!unfinished)
        atexit(remove_unfinished);
    unfinished = g_slist_prepend(unfinished, output);
    output->file = fdopen(descriptor, "w");
}

struct output *output_open(const char *path)
{
    struct output *output = g_new0(struct output, 1);
    output->path = g_strdup(path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (g_str_equal(path, "-") || (exists && is_standard_output(&status)))
        output->file = stdout;
    else if (exists && !S_ISREG(status.st_mode))
        output->file = fopen(path, "we");
    else
        open_temporary(output);
    if (!output->file)
        cli_refuse("cannot write %s: %s", path, g_strerror(errno));
    return output;
}

static bool holds_a_log(const char *path)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    size_t length = file ? MIN(g_mapped_file_get_length(file), 1024 * 1024) : 0;
    return length && memmem(g_mapped_file_get_contents(file), length, LOG_FORMAT_LINE, strlen(LOG_FORMAT_LINE));
}

struct output *output_open_report(const char *path)
{
    if (path && holds_a_log(path))
        cli_refuse("%s holds a pebscheck log, and will not be overwritten", path);
    return path ? output_open(path) : NULL;
}

void output_commit(struct output *output)
{
    bool failed = fflush(output->file) != 0 || ferror(output->file);
    if (failed || (output->file != stdout && fclose(output->file) != 0) ||
        (output->temporary && rename(output->temporary, output->path) != 0))
        cli_refuse("cannot write %s: %s", output->path, g_strerror(errno));
    unfinished = g_slist_remove(unfinished, output);
    g_free(output->temporary);
    g_free(output->path);
    g_free(output);
}

void put_escaped(FILE *file, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    fputs(escaped, file);
}
