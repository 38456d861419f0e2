/*
 * The text of the QR codes that carry a log off a machine's screen:
 *
 *     PEBSCHECK1/<log>/<number>/<count>/<data>
 *
 * The log is one zlib stream, cut into `count` parts numbered from 1. <log> is the stream's closing Adler-32 in
 * hexadecimal, which tells one run's codes from another's. <data> has three base-41 digits for each two bytes, and two
 * for an odd last byte: QR's compact alphanumeric mode holds them, and no scanner takes them for another character set.
 */
#pragma once

#include "lib/span.h"

/* A version 20 symbol holds 1249 alphanumeric characters at its lowest level of error correction. */
enum { PHOTO_CODE_QR_VERSION = 20, PHOTO_CODE_TEXT_SIZE = 1249 + 1, PHOTO_CODE_BYTES = 812, PHOTO_CODE_LIMIT = 200 };

#define PHOTO_CODE_PREFIX "PEBSCHECK1/"
#define PHOTO_CODE_DIGITS "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ$*+-."

struct photo_code {
    uint32_t log, number, count;
    size_t size;
    uint8_t bytes[PHOTO_CODE_BYTES];
};

uint32_t photo_code_count(size_t stream_size);
void photo_code_write(char text[PHOTO_CODE_TEXT_SIZE], const uint8_t *stream, size_t stream_size, uint32_t number);

/* False if the text is not exactly one such code. */
bool photo_code_read(struct photo_code *code, struct span text);
