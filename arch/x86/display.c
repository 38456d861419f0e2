#include "arch/x86/display.h"

#include "arch/x86/instructions.h"
#include "arch/x86/memory.h"

#include <string.h>

enum { GLYPH_WIDTH = 8, GLYPH_HEIGHT = 16 };

extern const uint8_t font_glyphs[][GLYPH_HEIGHT]; /* from ' ' on; font.asm */

static struct boot_screen screen;
static volatile uint8_t *video;
static struct display_size size;
static uint32_t scale;

struct display_size display_open(const struct boot_screen *offered)
{
    enum { WIDTH_PER_SCALE = 1280, HEIGHT_PER_SCALE = 720 };
    screen = *offered;
    size_t bytes = (size_t)screen.pitch * screen.height;
    if (screen.kind == BOOT_SCREEN_VGA_TEXT && (video = memory_map_device(screen.address, bytes))) {
        size = (struct display_size){.columns = screen.width, .rows = screen.height};
    } else if (screen.kind == BOOT_SCREEN_PIXELS && (video = memory_map_framebuffer(screen.address, bytes))) {
        scale = (uint32_t)larger(1, smaller(screen.width / WIDTH_PER_SCALE, screen.height / HEIGHT_PER_SCALE));
        size = (struct display_size){.cell_width = GLYPH_WIDTH * scale, .cell_height = GLYPH_HEIGHT * scale};
        size.columns = screen.width / size.cell_width;
        size.rows = screen.height / size.cell_height;
    }
    return size;
}

static uint32_t pixel_of(enum colour colour)
{
    static const uint8_t levels[][3] = {[GREY] = {170, 170, 170},
                                        [GREEN] = {85, 255, 85},
                                        [RED] = {255, 85, 85},
                                        [YELLOW] = {255, 255, 85},
                                        [WHITE] = {255, 255, 255}};
    uint32_t pixel = 0;
    for (size_t channel = 0; channel < COUNT_OF(screen.channel_masks); channel++) {
        uint64_t mask = screen.channel_masks[channel];
        pixel |= (uint32_t)(mask * levels[colour][channel] / UINT8_MAX & mask);
    }
    return pixel;
}

static void fill(uint32_t x, uint32_t y, uint32_t width, uint32_t height, uint32_t pixel)
{
    uint32_t depth = screen.bytes_per_pixel;
    for (uint32_t line = y; line < y + height; line++) {
        volatile uint8_t *next = video + (size_t)line * screen.pitch + x * depth;
        for (uint32_t i = 0; i < width; i++, next += depth) {
            if (depth == sizeof pixel)
                *(volatile uint32_t *)next = pixel;
            else
                for (uint32_t byte = 0; byte < depth; byte++)
                    next[byte] = (uint8_t)(pixel >> 8 * byte);
        }
    }
}

void display_fill(uint32_t x, uint32_t y, uint32_t width, uint32_t height, enum colour colour)
{
    fill(x, y, width, height, pixel_of(colour));
}

static void draw_character(uint32_t column, uint32_t row, enum colour colour, char character)
{
    if (character < ' ' || character > '~')
        character = '?';
    if (screen.kind == BOOT_SCREEN_VGA_TEXT) {
        ((volatile uint16_t *)(video + row * screen.pitch))[column] = (uint16_t)(colour << 8 | (uint8_t)character);
        return;
    }
    uint32_t ink = pixel_of(colour);
    for (uint32_t y = 0; y < GLYPH_HEIGHT; y++)
        for (uint32_t x = 0; x < GLYPH_WIDTH; x++)
            fill(column * size.cell_width + x * scale, row * size.cell_height + y * scale, scale, scale,
                 font_glyphs[character - ' '][y] & 0x80 >> x ? ink : 0);
}

void display_text(uint32_t column, uint32_t row, uint32_t width, enum colour colour, const char *string)
{
    for (uint32_t i = column; row < size.rows && i < smaller(column + width, size.columns); i++)
        draw_character(i, row, colour, (char)(*string ? *string++ : ' '));
    memory_fence(); /* empties the write-combining buffers */
}

void display_clear(void)
{
    if (size.cell_width)
        memset((void *)video, 0, (size_t)screen.pitch * screen.height);
    else
        for (uint32_t row = 0; row < size.rows; row++)
            display_text(0, row, size.columns, GREY, "");
}
