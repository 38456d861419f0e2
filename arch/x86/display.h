/* Drawing on the screen that the loader left: VGA text, or a framebuffer with a font. For screen.c. */
#pragma once

#include "machine/boot_info.h"

/* The numbers are those of VGA's text attributes. */
enum colour { BLACK = 0, GREY = 7, GREEN = 10, RED = 12, YELLOW = 14, WHITE = 15 };

struct display_size {
    uint32_t columns, rows;           /* 0 without a screen */
    uint32_t cell_width, cell_height; /* in pixels; 0 in text mode */
};

struct display_size display_open(const struct boot_screen *offered);
void display_clear(void);

/* Fills `width` cells on black, cutting the string or padding it with spaces. What is off the screen is left out. */
void display_text(uint32_t column, uint32_t row, uint32_t width, enum colour colour, const char *string);

/* In pixels, on a framebuffer only. */
void display_fill(uint32_t x, uint32_t y, uint32_t width, uint32_t height, enum colour colour);
