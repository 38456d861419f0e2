/* Puts logs together from the text of the kernel's QR codes, as zbarimg or a phone prints it. The codes may come in
 * any order, more than once, and among other text. */
#pragma once

#include <stddef.h>

/* Receives a log's text, piece by piece, as soon as its last code has come. */
typedef void photos_sink(void *context, const char *bytes, size_t length);

struct photos *photos_new(photos_sink *sink, void *context);

/* The input may be split anywhere. */
void photos_feed(struct photos *photos, const char *bytes, size_t length);

/* The input has ended: frees `photos`. Returns NULL, or for g_free() what keeps a log from being read, such as which
 * codes are missing. */
char *photos_finish(struct photos *photos);
