#include "pebstool/load.h"

#include "lib/bits.h"
#include "pebstool/photos.h"

enum { LONGEST_LINE_MIB = 256, LAST_WORDS_LIMIT = 200 };

/* After a closing line, a pipe may hold further boots: read on while it keeps flowing, but not for long. */
enum { PAUSE_THAT_ENDS = G_USEC_PER_SEC, LONGEST_AFTERMATH = 5 * G_USEC_PER_SEC };

struct loading {
    const struct stream *stream;
    struct collector *collector;
    struct photos *photos;
    uint64_t line_length;
    GString *last_words; /* of a command, which may say why it printed no log */
    char *ending;
};

static void collect(void *context, const char *bytes, size_t length)
{
    const struct loading *loading = context;
    if (!collector_feed(loading->collector, bytes, length))
        cli_refuse("%s: more than %d logs or %d tests in one input", loading->stream->name, MOST_LOGS, MOST_TESTS);
}

/* Returns whether to read on. */
static bool take_bytes(struct loading *loading, const char *bytes, size_t length)
{
    collect(loading, bytes, length);
    photos_feed(loading->photos, bytes, length);
    if (loading->stream->child) {
        GString *words = g_string_append_len(loading->last_words, bytes, (gssize)length);
        g_string_erase(words, 0, (gssize)(words->len - MIN(words->len, LAST_WORDS_LIMIT)));
    }
    loading->line_length = memchr(bytes, '\n', length) ? 0 : loading->line_length + length;
    if (loading->line_length > LONGEST_LINE_MIB * MIB)
        loading->ending = g_strdup_printf("reading stopped at a line of more than %d MiB", LONGEST_LINE_MIB);
    bool line_feed_is_due = bytes[length - 1] == '\r';
    return !loading->ending && (line_feed_is_due || !collector_is_done(loading->collector));
}

static char *describe_ending(const struct loading *loading, const struct stream *stream, enum stream_event event)
{
    if (event == STREAM_TIMED_OUT)
        return g_strdup("the time limit passed (see --timeout)");
    if (event == STREAM_INTERRUPTED)
        return g_strdup("pebstool was interrupted");
    if (!stream->child)
        return NULL;
    char *words = g_strdelimit(g_strstrip(loading->last_words->str), "\r", ' ');
    char *last_line = strrchr(words, '\n');
    g_autofree char *printable = cli_printable(last_line ? last_line + 1 : words);
    return g_strdup_printf("the command ended, and its last words were '%s'", printable);
}

static void read_stream(struct loading *loading, struct stream *stream, bool to_the_end, gint64 deadline, FILE *save)
{
    gint64 leave_by = 0;
    for (;;) {
        gint64 wait_until = deadline;
        if (stream->live && !to_the_end && collector_is_satisfied(loading->collector)) {
            gint64 now = g_get_monotonic_time();
            leave_by = leave_by ? leave_by : now + LONGEST_AFTERMATH;
            wait_until = MIN(leave_by, now + PAUSE_THAT_ENDS);
        } else {
            leave_by = 0;
        }
        char bytes[64 * 1024];
        size_t length = sizeof bytes;
        enum stream_event event = stream_read(stream, bytes, &length, wait_until);
        if (event != STREAM_BYTES) {
            loading->ending = describe_ending(loading, stream, event);
            return;
        }
        if (save) {
            fwrite(bytes, 1, length, save);
            fflush(save);
        }
        if (!take_bytes(loading, bytes, length))
            return;
    }
}

GPtrArray *load_stream(struct stream *stream, const struct selection *selection, double timeout, FILE *save)
{
    if (selection->first && selection->last)
        cli_refuse("give --first or --last, not both");
    struct loading loading = {
        .stream = stream, .collector = collector_new(stream->name, selection), .last_words = g_string_new(NULL)};
    loading.photos = photos_new(collect, &loading);
    gint64 deadline = timeout > 0 ? g_get_monotonic_time() + (gint64)(timeout * G_USEC_PER_SEC) : G_MAXINT64;
    read_stream(&loading, stream, selection->last, deadline, save);
    g_autofree char *photo_problem = photos_finish(loading.photos);
    if (photo_problem)
        collector_add_unreadable(loading.collector, photo_problem);
    GPtrArray *runs = collector_finish(loading.collector, loading.ending);
    g_string_free(loading.last_words, TRUE);
    g_free(loading.ending);
    stream_close(stream);
    return runs;
}

static GPtrArray *load_file(const char *path, const struct selection *selection)
{
    struct stream stream = stream_open(path, DEFAULT_BAUD);
    return load_stream(&stream, selection, DEFAULT_TIMEOUT, NULL);
}

GPtrArray *load_runs(char **paths, const struct selection *selection)
{
    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    for (char **path = paths; *path; path++)
        g_ptr_array_extend_and_steal(runs, load_file(*path, selection));
    return runs;
}

bool warn_of_problems(const struct run *run)
{
    g_autofree char *title = run_title(run);
    for (unsigned i = 0; i < run->problems->len; i++)
        cli_warn("%s: %s", title, (const char *)run->problems->pdata[i]);
    return run->problems->len;
}

struct run *load_one_run(const char *path, const struct selection *selection)
{
    g_autoptr(GPtrArray) runs = load_file(path, selection);
    if (runs->len > 1)
        cli_refuse("%s holds %u logs: pick one with --first, --last or --tag", path, runs->len);
    struct run *run = g_ptr_array_steal_index(runs, 0);
    warn_of_problems(run);
    return run;
}
