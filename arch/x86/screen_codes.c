#include "arch/x86/screen_codes.h"

#include "arch/x86/display.h"
#include "arch/x86/memory.h"
#include "lib/photo_code.h"

#define ZLIB_CONST
#include <qrcodegen.h>
#include <zlib.h>

/* A symbol needs four light modules on each side (ISO/IEC 18004). A camera needs about three pixels to a module. */
enum { MODULES = 17 + 4 * PHOTO_CODE_QR_VERSION, QUIET_ZONE = 4, TILE = MODULES + 2 * QUIET_ZONE };
enum { FEWEST_PIXELS = 3, MOST_MODULES_HIGH = 400 };

typedef uint8_t symbol[qrcodegen_BUFFER_LEN_FOR_VERSION(PHOTO_CODE_QR_VERSION)];

static struct {
    uint8_t stream[PHOTO_CODE_LIMIT * PHOTO_CODE_BYTES];
    symbol symbols[PHOTO_CODE_LIMIT];
} * store;
static uint32_t count;
static struct {
    uint32_t x, y, module, across, down;
} grid;

/* Returns the stream's size; 0 if it does not fit. */
static size_t compress_log(const char *log, size_t length)
{
    static z_stream deflater;
    if (!store && deflateInit(&deflater, Z_BEST_COMPRESSION) == Z_OK)
        store = memory_allocate(&(struct memory_request){.size = sizeof *store});
    if (!store || !length || length > UINT32_MAX || deflateReset(&deflater) != Z_OK)
        return 0;
    deflater.next_in = (const uint8_t *)log;
    deflater.avail_in = (uint32_t)length;
    deflater.next_out = store->stream;
    deflater.avail_out = sizeof store->stream;
    return deflate(&deflater, Z_FINISH) == Z_STREAM_END ? deflater.total_out : 0;
}

/* All at once, so that turning a page keeps the kernel from the serial line only briefly. */
static bool encode_log(const char *log, size_t length)
{
    size_t size = compress_log(log, length);
    count = photo_code_count(size);
    for (uint32_t i = 0; i < count; i++) {
        char text[PHOTO_CODE_TEXT_SIZE];
        symbol scratch;
        photo_code_write(text, store->stream, size, i + 1);
        if (!qrcodegen_encodeText(text, scratch, store->symbols[i], qrcodegen_Ecc_LOW, PHOTO_CODE_QR_VERSION,
                                  PHOTO_CODE_QR_VERSION, qrcodegen_Mask_AUTO, true))
            return false;
    }
    return count > 0;
}

static uint32_t codes_per_page(struct rectangle area, uint32_t module)
{
    return area.width / (TILE * module) * (area.height / (TILE * module));
}

struct code_layout screen_codes_prepare(const char *log, size_t length, struct rectangle area)
{
    uint32_t module = (uint32_t)larger(FEWEST_PIXELS, area.height / MOST_MODULES_HIGH);
    if (!codes_per_page(area, module) || !encode_log(log, length))
        return (struct code_layout){0};
    uint32_t pages = (count - 1) / codes_per_page(area, module) + 1;
    /* As large as they can be without needing another page. */
    while (codes_per_page(area, module + 1) * pages >= count)
        module++;
    grid.module = module;
    grid.across = area.width / (TILE * module);
    grid.down = area.height / (TILE * module);
    grid.x = area.x + area.width - grid.across * TILE * module;
    grid.y = area.y;
    return (struct code_layout){.code_count = count, .page_count = pages};
}

static void draw_code(const symbol code, uint32_t left, uint32_t top)
{
    for (uint32_t y = 0; y < TILE; y++)
        for (uint32_t x = 0; x < TILE; x++)
            if (!qrcodegen_getModule(code, (int)x - QUIET_ZONE, (int)y - QUIET_ZONE))
                display_fill(left + x * grid.module, top + y * grid.module, grid.module, grid.module, WHITE);
}

void screen_codes_draw(uint32_t page)
{
    uint32_t per_page = grid.across * grid.down, side = TILE * grid.module;
    for (uint32_t i = 0; i < per_page && page * per_page + i < count; i++)
        draw_code(store->symbols[page * per_page + i], grid.x + i % grid.across * side,
                  grid.y + i / grid.across * side);
}
