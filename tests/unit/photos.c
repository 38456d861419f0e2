/* From a log to the text of its QR codes, and back. */
#include "pebstool/photos.h"

#include "lib/photo_code.h"
#include "lib/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>
#include <glib.h>
#include <zlib.h>

static GString *random_log(size_t length, uint64_t *seed)
{
    GString *log = g_string_new(NULL);
    while (log->len < length)
        g_string_append_c(log, (char)(' ' + random_next(seed) % 64));
    return log;
}

/* Leaves out the code with the number `omitted`; the others come last to first, the even ones twice. */
static GString *scanned(const GString *log, uint32_t omitted)
{
    uLongf size = compressBound(log->len);
    g_autofree uint8_t *stream = g_malloc(size);
    assert_int_equal(compress(stream, &size, (const Bytef *)log->str, log->len), Z_OK);
    GString *text = g_string_new("EAN-13:4006381333931\r\n");
    for (uint32_t number = photo_code_count(size); number; number--) {
        char code[PHOTO_CODE_TEXT_SIZE];
        photo_code_write(code, stream, size, number);
        for (uint32_t copies = number == omitted ? 0 : 2 - number % 2; copies; copies--)
            g_string_append_printf(text, "\r\nQR-Code:%s", code);
    }
    return text;
}

static void append(void *context, const char *bytes, size_t length)
{
    g_string_append_len(context, bytes, (gssize)length);
}

static char *read_in_pieces(const GString *text, GString *log, uint64_t *seed)
{
    struct photos *photos = photos_new(append, log);
    for (size_t offset = 0, most = 1 + random_next(seed) % 2000; offset < text->len;) {
        size_t length = 1 + random_next(seed) % MIN(most, text->len - offset);
        photos_feed(photos, text->str + offset, length);
        offset += length;
    }
    return photos_finish(photos);
}

static void any_log_comes_back_once(G_GNUC_UNUSED void **state)
{
    for (uint64_t round = 0, seed = 1; round < 300; round++) {
        g_autoptr(GString) log = random_log(round < 100 ? 1000 + round : random_next(&seed) % 40000, &seed);
        g_autoptr(GString) text = scanned(log, 0);
        g_autoptr(GString) found = g_string_new(NULL);
        assert_null(read_in_pieces(text, found, &seed));
        assert_true(g_string_equal(found, log));
    }
}

static void a_missing_code_is_named_though_another_log_has_that_number(G_GNUC_UNUSED void **state)
{
    uint64_t seed = 2;
    g_autoptr(GString) first = random_log(3000, &seed);
    g_autoptr(GString) second = random_log(3000, &seed);
    g_autoptr(GString) text = scanned(first, 2);
    g_autoptr(GString) more = scanned(second, 0);
    g_autoptr(GString) found = g_string_new(NULL);
    g_autofree char *problem = read_in_pieces(g_string_append(g_string_append_c(text, '\n'), more->str), found, &seed);
    assert_string_equal(problem, "of the log's 3 QR codes, the photographs lack number 2");
    assert_true(g_string_equal(found, second));
}

static void a_changed_character_gives_the_log_or_a_problem(G_GNUC_UNUSED void **state)
{
    unsigned problems = 0;
    for (uint64_t round = 0, seed = 3; round < 1000; round++) {
        g_autoptr(GString) log = random_log(3000, &seed);
        g_autoptr(GString) text = scanned(log, 0);
        g_autoptr(GString) found = g_string_new(NULL);
        text->str[random_next(&seed) % (round % 2 ? text->len : 64)] = (char)(random_next(&seed) % 96);
        g_autofree char *problem = read_in_pieces(text, found, &seed);
        assert_true(problem || g_string_equal(found, log));
        problems += problem != NULL;
    }
    assert_true(problems > 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_log_comes_back_once),
        cmocka_unit_test(a_missing_code_is_named_though_another_log_has_that_number),
        cmocka_unit_test(a_changed_character_gives_the_log_or_a_problem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
