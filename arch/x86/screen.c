/* From the top: the title, progress or the headline, a reason, the table with the QR codes to its right, and a footer.
 */
#include "arch/x86/screen.h"

#include "arch/x86/clock.h"
#include "arch/x86/display.h"
#include "arch/x86/memory.h"
#include "arch/x86/screen_codes.h"
#include "lib/span.h"
#include "lib/text.h"

#include <string.h>

enum { TITLE_ROW, STATUS_ROW, REASON_ROW, FIRST_TABLE_ROW = 4, FOOTER_ROWS = 1 };
enum { RESULT_LIMIT = 1024, COLUMN_GAP = 2, PAGE_TIME = 8 * SECOND };

struct result {
    char name[44], verdict[16];
    enum colour colour;
};

static struct display_size size;
static char title[128], headline[160];
static struct {
    char text[240];
    enum colour colour; /* BLACK while there is none */
} worst_reason;
static struct result *results;
static uint32_t result_count, unlisted_count;

/* The final screen; there is none while `page_count` is 0. */
static struct {
    uint32_t name_width, column_width, rows, results_per_page, table_pages;
    struct code_layout codes;
    uint32_t page, page_count;
    uint64_t next_turn;
} final;

static void start_page(void)
{
    display_clear();
    display_text(0, TITLE_ROW, (uint32_t)strlen(title), GREY, title);
}

void screen_init(const struct boot_info *boot, const struct platform *platform)
{
    if (boot->screen.kind == BOOT_SCREEN_VGA_TEXT && platform->lacks_vga)
        return;
    results = memory_allocate(&(struct memory_request){.size = RESULT_LIMIT * sizeof *results});
    if (results)
        size = display_open(&boot->screen);
    TEXT_SET(title, "pebscheck  %s", platform->product);
    start_page();
}

static void leave_final_screen(void)
{
    if (final.page_count) {
        final.page_count = result_count = unlisted_count = 0;
        worst_reason.colour = BLACK;
        start_page();
    }
}

void screen_progress(const char *line)
{
    static size_t previous_length;
    leave_final_screen();
    display_text(0, STATUS_ROW, (uint32_t)larger(strlen(line), previous_length), WHITE, line);
    previous_length = strlen(line);
}

static enum colour colour_of(const char *verdict)
{
    return strcmp(verdict, "pass") == 0   ? GREEN
           : strcmp(verdict, "skip") == 0 ? GREY
           : strcmp(verdict, "fail") == 0 ? RED
                                          : YELLOW;
}

void screen_add_result(const char *name, const char *verdict, const char *reason)
{
    leave_final_screen();
    enum colour colour = colour_of(verdict);
    if ((colour == RED && worst_reason.colour != RED) || (colour == YELLOW && worst_reason.colour == BLACK)) {
        TEXT_SET(worst_reason.text, "%s: %s", name, reason);
        worst_reason.colour = colour;
    }
    if (!size.rows || result_count == RESULT_LIMIT) {
        unlisted_count++;
        return;
    }
    struct result *result = &results[result_count++];
    TEXT_SET(result->name, "%s", name);
    TEXT_SET(result->verdict, "%s", verdict);
    result->colour = colour;
}

static void draw_reason(void)
{
    struct span rest = span_of(worst_reason.colour == BLACK ? "" : worst_reason.text);
    for (uint32_t row = REASON_ROW; rest.length && row < FIRST_TABLE_ROW; row++) {
        uint32_t width = (uint32_t)smaller(rest.length, size.columns);
        display_text(0, row, width, worst_reason.colour, rest.start);
        rest = (struct span){rest.start + width, rest.length - width};
    }
}

static void draw_result(const struct result *result, uint32_t place)
{
    uint32_t column = place / final.rows * final.column_width, row = FIRST_TABLE_ROW + place % final.rows;
    display_text(column, row, (uint32_t)strlen(result->name), result->colour == GREY ? GREY : WHITE, result->name);
    display_text(column + final.name_width, row, (uint32_t)strlen(result->verdict), result->colour, result->verdict);
}

/* Bad news comes first, so that the first page holds it. */
static void draw_table(uint32_t page)
{
    static const enum colour order[] = {RED, YELLOW, GREEN, GREY};
    uint32_t place = 0;
    for (size_t rank = 0; rank < COUNT_OF(order); rank++) {
        for (const struct result *result = results; result < results + result_count; result++) {
            if (result->colour != order[rank])
                continue;
            if (place / final.results_per_page == page)
                draw_result(result, place % final.results_per_page);
            place++;
        }
    }
}

static void draw_footer(void)
{
    char footer[160];
    struct text text = TEXT_IN(footer);
    text_add(&text, "Page %u of %u. ", final.page + 1, final.page_count);
    if (unlisted_count)
        text_add(&text, "%u more results are in the log. ", unlisted_count);
    if (final.codes.code_count)
        text_add(&text, "The log is in %u QR codes: zbarimg PHOTO... | pebstool check -", final.codes.code_count);
    else
        text_add(&text, size.cell_width ? "The log does not fit QR codes." : "For QR codes, boot the ISO or by UEFI.");
    display_text(0, size.rows - FOOTER_ROWS, (uint32_t)text.length, GREY, footer);
}

static void draw_page(void)
{
    start_page();
    display_text(0, STATUS_ROW, (uint32_t)strlen(headline), WHITE, headline);
    draw_reason();
    draw_table(final.page % final.table_pages);
    if (final.codes.page_count)
        screen_codes_draw(final.page % final.codes.page_count);
    draw_footer();
    final.next_turn = deadline_in(PAGE_TIME);
}

static void lay_out_table(uint32_t width)
{
    uint64_t longest_name = 0, longest_verdict = 0;
    for (uint32_t i = 0; i < result_count; i++) {
        longest_name = larger(longest_name, strlen(results[i].name));
        longest_verdict = larger(longest_verdict, strlen(results[i].verdict));
    }
    final.name_width = (uint32_t)longest_name + 1;
    final.column_width = final.name_width + (uint32_t)longest_verdict + COLUMN_GAP;
    final.results_per_page = final.rows * (uint32_t)larger(1, (width + COLUMN_GAP - 1) / final.column_width);
    final.table_pages = (uint32_t)larger(1, (result_count + final.results_per_page - 1) / final.results_per_page);
}

void screen_finish(const char *line, const char *log, size_t log_length)
{
    if (!size.rows)
        return;
    TEXT_SET(headline, "%s", line);
    final.rows = size.rows - FIRST_TABLE_ROW - FOOTER_ROWS;
    uint32_t half = size.columns / 2;
    struct rectangle right_half = {.x = half * size.cell_width,
                                   .y = FIRST_TABLE_ROW * size.cell_height,
                                   .width = (size.columns - half) * size.cell_width,
                                   .height = final.rows * size.cell_height};
    final.codes = screen_codes_prepare(log, log_length, right_half);
    lay_out_table(final.codes.code_count ? half : size.columns);
    final.page = 0;
    final.page_count = (uint32_t)larger(final.table_pages, final.codes.page_count);
    draw_page();
}

void screen_turn_page(void)
{
    if (final.page_count > 1 && deadline_passed(final.next_turn)) {
        final.page = (final.page + 1) % final.page_count;
        draw_page();
    }
}
