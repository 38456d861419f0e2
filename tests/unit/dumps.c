/* The parser of CPUID dumps: however a dump is saved it gives the same CPUs, and a damaged one is refused or read. */
#include "lib/random.h"
#include "pebstool/cpuid_dump.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { CPUS = 3, LEAVES = 9 };

struct style {
    const char *before_line, *ending;
    bool subleaves;
};

static const struct style plain = {"", "\n", true};

/* A made-up Ice Lake server. */
static const uint32_t *leaf_of(uint32_t cpu, size_t index)
{
    static uint32_t leaves[LEAVES][6] = {
        {0, 0, 0xb, 0x756e6547, 0x6c65746e, 0x49656e69},
        {1, 0, 0x606a6, 0, 0x8004, 0x200000},
        {4, 0, 0x121, 0x2c0003f, 63, 0},
        {4, 1, 0x143, 0x4c0003f, 1023, 0},
        {4, 2, 0x1fc163, 0x2c0003f, 0xbfff, 0},
        {0xa, 0, 0x08300805, 0, 0xf, 0x8604},
        {0xb, 0, 1, 2, 0x100, 0},
        {0xb, 1, 7, 48, 0x201, 0},
        {0x80000000, 0, 0x80000000, 0, 0, 0},
    };
    leaves[6][5] = leaves[7][5] = cpu * 64;
    return leaves[index];
}

static GString *write_dump(struct style style)
{
    GString *text = g_string_new(NULL);
    for (uint32_t cpu = 0; cpu < CPUS; cpu++) {
        g_string_append_printf(text, "%sCPU %u:%s", style.before_line, cpu, style.ending);
        for (size_t i = 0; i < LEAVES; i++) {
            const uint32_t *leaf = leaf_of(cpu, i);
            g_string_append_printf(text, "%s   0x%08x", style.before_line, leaf[0]);
            if (style.subleaves)
                g_string_append_printf(text, " 0x%02x", leaf[1]);
            g_string_append_printf(text, ": eax=0x%08x ebx=0x%08x ecx=0x%08x edx=0x%08x%s", leaf[2], leaf[3], leaf[4],
                                   leaf[5], style.ending);
        }
        if (cpu == 0)
            g_string_append_printf(text, "%s   msr 0x0000008b: 0x0d0003f500000000%s", style.before_line, style.ending);
    }
    return text;
}

/* Frees the text, and gives the problem or what was found. */
static const char *outcome_of(GString *text)
{
    static char outcome[400];
    FILE *file = fmemopen(text->str, text->len, "r");
    struct cpuid_dump dump = cpuid_dump_read(file, "");
    fclose(file);
    struct text found = TEXT_IN(outcome);
    text_add(&found, "%s", dump.problem);
    for (unsigned i = 0; !dump.problem[0] && i < dump.cpus->len; i++) {
        const struct cpu *cpu = &g_array_index(dump.cpus, struct cpu, i);
        text_add(&found, "%s/%u/%u/%x/%uM ", cpu->unsupported ? "-" : cpu->core->variant, cpu->socket, cpu->apic_id,
                 cpu->microcode, (unsigned)(cpu->l3.size >> 20));
    }
    g_array_unref(dump.cpus);
    g_string_free(text, TRUE);
    return outcome;
}

#define FIRST_TWO "icx/0/0/d0003f5/36M icx/0/64/d0003f5/36M "
#define ALL_THREE FIRST_TWO "icx/1/128/d0003f5/36M "

static void the_way_of_saving_changes_nothing(void **state)
{
    (void)state;
    static const char *const prefixes[] = {"", "[  12.345678] ", "2027-01-04T08:00:00Z node0x7: ", "> ", "\033[0m"};
    static const char *const endings[] = {"\n", "\r\n", "\r\r\n", "\r", " \n\n", "\nEFI stub: noise 0x12\n"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(prefixes) * G_N_ELEMENTS(endings); i++) {
        const struct style style = {prefixes[i / 2 % G_N_ELEMENTS(prefixes)], endings[i / 2 / G_N_ELEMENTS(prefixes)],
                                    i % 2};
        assert_string_equal(outcome_of(write_dump(style)), ALL_THREE);
    }
    assert_string_equal(outcome_of(g_string_prepend(write_dump(plain), "\xef\xbb\xbf")), ALL_THREE);

    GString *narrow = write_dump(plain), *wide = g_string_new("\xff\xfe");
    for (size_t i = 0; i < narrow->len; i++)
        g_string_append_c(g_string_append_c(wide, narrow->str[i]), '\0');
    g_string_free(narrow, TRUE);
    assert_string_equal(outcome_of(wide), ALL_THREE);
}

static void a_log_gives_the_cpu_of_its_last_boot(void **state)
{
    (void)state;
    GString *text = g_string_new("TAP version 13\n");
    for (uint32_t cpu = 1; cpu < CPUS; cpu++) {
        for (size_t i = 0; i < LEAVES; i++) {
            const uint32_t *leaf = leaf_of(cpu, i);
            g_string_append_printf(text, "%s%x.%x:%x,%x,%x,%x%s", i % 3 ? " " : "12:00 # cpuid=\"", leaf[0], leaf[1],
                                   leaf[2], leaf[3], leaf[4], leaf[5], i % 3 == 2 ? "\"\r\n" : "");
        }
    }
    assert_string_equal(outcome_of(g_string_new(text->str)), "icx/1/128/0/36M ");
    assert_string_equal(outcome_of(g_string_truncate(text, text->len - 3)), "line 7: this cpuid= line is damaged");
}

static void a_cpu_that_is_cut_short_is_never_half_identified(void **state)
{
    (void)state;
    g_autoptr(GString) whole = write_dump(plain);
    for (size_t length = (size_t)(strstr(whole->str, "CPU 2") - whole->str); length < whole->len; length++) {
        const char *outcome = outcome_of(g_string_new_len(whole->str, (gssize)length));
        if (!g_str_has_prefix(outcome, "line ") && !g_str_equal(outcome, FIRST_TWO))
            assert_string_equal(outcome, ALL_THREE);
    }
}

static void what_is_no_dump_is_refused_by_name(void **state)
{
    (void)state;
    assert_non_null(strstr(outcome_of(g_string_new("CPU 0:\n   vendor_id = \"GenuineIntel\"\n")), "cpuid -r"));
    assert_string_equal(outcome_of(g_string_new("\n 0x1 0x0: eax=0x1 ebx=0x2 ecx=0x3 edx=0x4\n")),
                        "line 2: leaf 0 of this CPU is missing: the dump is incomplete");
    assert_string_equal(outcome_of(g_string_new(" 0x0 0x0: eax=0x100000000 ebx=0x2 ecx=0x3 edx=0x4\n")),
                        "line 1: expected a leaf as `cpuid -r` prints it");

    GString *endless = g_string_new(NULL), *crowded = write_dump(plain);
    memset(g_string_set_size(endless, 2 << 20)->str, 0, 2 << 20);
    assert_string_equal(outcome_of(endless), "a line is longer than 1 MiB");
    for (unsigned i = 0; i < DUMP_VALUES_PER_CPU_LIMIT; i++)
        g_string_append(crowded, " 0xd: eax=0x0 ebx=0x0 ecx=0x0 edx=0x0\n");
    assert_non_null(strstr(outcome_of(crowded), "more than 1024 leaves"));
}

static void any_damage_gives_a_printable_outcome(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int round = 0; round < 400; round++) {
        GString *text = write_dump(plain);
        for (int change = 0; change <= round % 8; change++) {
            const size_t at = random_next(&seed) % text->len;
            if (round % 3)
                text->str[at] = (char)(round % 3 == 1 ? random_next(&seed) : (uint64_t) "0123456789abcdef"[at % 16]);
            else
                g_string_erase(text, (gssize)at, (gssize)MIN(text->len - at, 90));
        }
        const char *outcome = outcome_of(text);
        assert_true(*outcome && g_str_is_ascii(outcome));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_way_of_saving_changes_nothing),
        cmocka_unit_test(a_log_gives_the_cpu_of_its_last_boot),
        cmocka_unit_test(a_cpu_that_is_cut_short_is_never_half_identified),
        cmocka_unit_test(what_is_no_dump_is_refused_by_name),
        cmocka_unit_test(any_damage_gives_a_printable_outcome),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
