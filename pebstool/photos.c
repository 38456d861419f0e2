#include "pebstool/photos.h"

#include "lib/photo_code.h"

#define ZLIB_CONST
#include <glib.h>
#include <string.h>
#include <zlib.h>

enum { PREFIX_LENGTH = sizeof PHOTO_CODE_PREFIX - 1, MOST_LOGS = 64 };

struct photographed_log {
    uint32_t id, count, missing;
    struct photo_code *codes[PHOTO_CODE_LIMIT];
};

struct photos {
    photos_sink *sink;
    void *context;
    GString *unread; /* between calls, only what may be the start of a code */
    struct photographed_log *logs[MOST_LOGS];
    size_t log_count;
    char *problem;
};

struct photos *photos_new(photos_sink *sink, void *context)
{
    struct photos *photos = g_new(struct photos, 1);
    *photos = (struct photos){.sink = sink, .context = context, .unread = g_string_new(NULL)};
    return photos;
}

static void note_problem(struct photos *photos, const char *problem)
{
    if (!photos->problem)
        photos->problem = g_strdup(problem);
}

/* What precedes any damage is passed on: the log's own checksums guard it. */
static void unpack(struct photos *photos, const struct photographed_log *log)
{
    z_stream stream = {0};
    int status = inflateInit(&stream);
    for (uint32_t next = 0; status == Z_OK;) {
        if (!stream.avail_in && next < log->count) {
            g_assert(log->codes[next]);
            stream.next_in = log->codes[next]->bytes;
            stream.avail_in = (uInt)log->codes[next++]->size;
        }
        uint8_t text[16 * 1024];
        stream.next_out = text;
        stream.avail_out = sizeof text;
        status = inflate(&stream, Z_NO_FLUSH);
        photos->sink(photos->context, (const char *)text, sizeof text - stream.avail_out);
    }
    inflateEnd(&stream);
    if (status != Z_STREAM_END)
        note_problem(photos, "a QR code was misread: photograph the screen again");
}

static struct photographed_log *log_of(struct photos *photos, const struct photo_code *code)
{
    for (size_t i = 0; i < photos->log_count; i++)
        if (photos->logs[i]->id == code->log && photos->logs[i]->count == code->count)
            return photos->logs[i];
    if (photos->log_count == MOST_LOGS) {
        note_problem(photos, "the QR codes belong to more than 64 logs");
        return NULL;
    }
    struct photographed_log *log = photos->logs[photos->log_count++] = g_new(struct photographed_log, 1);
    *log = (struct photographed_log){.id = code->log, .count = code->count, .missing = code->count};
    return log;
}

static void take_code(struct photos *photos, struct span text)
{
    struct photo_code code;
    struct photographed_log *log = photo_code_read(&code, text) ? log_of(photos, &code) : NULL;
    if (!log || log->codes[code.number - 1])
        return;
    log->codes[code.number - 1] = g_memdup2(&code, sizeof code);
    if (--log->missing == 0)
        unpack(photos, log);
}

void photos_feed(struct photos *photos, const char *bytes, size_t length)
{
    GString *unread = g_string_append_len(photos->unread, bytes, (gssize)length);
    const char *next = unread->str, *end = next + unread->len, *start;
    while ((start = memmem(next, (size_t)(end - next), PHOTO_CODE_PREFIX, PREFIX_LENGTH))) {
        struct span text = {start, strspn(start, PHOTO_CODE_DIGITS "/")};
        next = start + text.length;
        if (next == end && text.length < PHOTO_CODE_TEXT_SIZE)
            break;
        take_code(photos, text);
    }
    size_t kept = start ? (size_t)(end - start) : MIN((size_t)(end - next), PREFIX_LENGTH - 1);
    g_string_erase(unread, 0, (gssize)(unread->len - kept));
}

static void note_missing_codes(struct photos *photos, const struct photographed_log *log)
{
    g_autoptr(GString) problem = g_string_new(NULL);
    g_string_printf(problem, "of the log's %u QR codes, the photographs lack number", log->count);
    for (uint32_t i = 0, listed = 0; i < log->count; i++)
        if (!log->codes[i])
            g_string_append_printf(problem, "%s %u", listed++ ? "," : "", i + 1);
    note_problem(photos, problem->str);
}

char *photos_finish(struct photos *photos)
{
    photos_feed(photos, "\n", 1);
    for (size_t i = 0; i < photos->log_count; i++) {
        struct photographed_log *log = photos->logs[i];
        if (log->missing)
            note_missing_codes(photos, log);
        for (uint32_t code = 0; code < log->count; code++)
            g_free(log->codes[code]);
        g_free(log);
    }
    char *problem = photos->problem;
    g_string_free(photos->unread, TRUE);
    g_free(photos);
    return problem;
}
