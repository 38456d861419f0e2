/* The log as QR codes, in a grid on part of a framebuffer. For screen.c. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* In pixels. */
struct rectangle {
    uint32_t x, y, width, height;
};

struct code_layout {
    uint32_t code_count, page_count; /* both 0 if the log is too long or the area too small */
};

/* Compresses the log and lays its codes out. */
struct code_layout screen_codes_prepare(const char *log, size_t length, struct rectangle area);

/* On a black background. */
void screen_codes_draw(uint32_t page);
