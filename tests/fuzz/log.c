/* Any bytes as a capture, through the reader and every output. */
#include "pebstool/collect.h"
#include "pebstool/page.h"
#include "pebstool/results.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void read_and_report(const char *bytes, size_t size)
{
    static FILE *nowhere;
    if (!nowhere)
        nowhere = fopen("/dev/null", "w");
    const struct selection selection = {.wants_records = true};
    struct collector *collector = collector_new("fuzz", &selection);
    collector_feed(collector, bytes, size);
    g_autoptr(GPtrArray) runs = collector_finish(collector, NULL);
    const struct results results = {.runs = runs, .reading = &physical_reading};
    write_summary(nowhere, &results, true);
    write_junit(nowhere, &results);
    write_json(nowhere, &results);
    g_autoptr(GPtrArray) kinds = digest_run(runs->pdata[0], &physical_reading);
    const struct page_log log = {runs->pdata[0], kinds, 1};
    put_matrix(nowhere, &log, 1);
    put_machine(nowhere, &log, &physical_reading, true);
}

/* No mutation survives a checksum, so each test gets a right one, and what judges and reports is reached too. */
struct resealing {
    GString *text;
    uint32_t checksum;
    size_t seal_at; /* 0, or where the checksum goes once the result line has come */
};

static void reseal_line(void *context, enum log_line_kind kind, struct span line)
{
    struct resealing *resealing = context;
    GString *text = g_string_append_len(resealing->text, line.start, (gssize)line.length);
    resealing->checksum = log_checksum_line(resealing->checksum, line);
    if (kind == LOG_LINE_VERDICT)
        resealing->seal_at = text->len;
    g_string_append_c(text, '\n');
    if (kind == LOG_LINE_RESULT && resealing->seal_at) {
        char seal[16];
        TEXT_SET(seal, LOG_SEAL_FORMAT, resealing->checksum);
        g_string_insert(text, (gssize)resealing->seal_at, seal);
    }
    if (kind == LOG_LINE_RESULT || kind == LOG_LINE_BEGIN)
        *resealing = (struct resealing){.text = text};
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    read_and_report((const char *)bytes, size);

    g_autoptr(GString) text = g_string_new(NULL);
    struct resealing resealing = {.text = text};
    struct log_lines lines = {.handler = reseal_line, .context = &resealing};
    log_lines_feed(&lines, (const char *)bytes, size);
    read_and_report(text->str, text->len);
    return 0;
}
