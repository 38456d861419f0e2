/*
 * Usage: bench [SECTION...]
 * Measures each figure beside its peer, and prints the tables of docs/figures.md. `make bench` runs it from the top of
 * the tree, with the built programs on the PATH.
 */
#include "bench/decode.h"
#include "bench/stopwatch.h"
#include "lib/bits.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>

static const double LINE_BYTES_A_SECOND = 11520, MODEL_HERTZ = 2e9, LINE_SECONDS = 2;

static const char *build;

/* The strings last as long as the program. */
#define FORMATTED(...) g_intern_string(g_strdup_printf(__VA_ARGS__))
#define SCRATCH(name)  FORMATTED("%s/bench-files/%s", build, name)

static void heading(const char *columns, const char *rule)
{
    printf("\n%s\n%s\n", columns, rule);
}

static void compare(const char *what, double ours, double peer, const char *unit, double target)
{
    printf("| %s | %.3g %s | %.3g %s | %.3g | %g | %s |\n", what, ours, unit, peer, unit, ours / peer, target,
           ours / peer <= target ? "met" : "MISSED");
    fflush(stdout);
}

static double megabytes_of(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 ? (double)status.st_size / 1e6 : 0;
}

/* A figure of the model's --statistics. */
static double statistic(const char *statistics, const char *key)
{
    const char *found = strstr(statistics, key);
    if (!found)
        g_error("the model's statistics lack %s", key);
    return g_ascii_strtod(found + strlen(key), NULL);
}

static const char *log_of(const char *name, const char *arguments)
{
    g_free(run_into(SCRATCH(name), FORMATTED("pebscheck-qemu %s", arguments)));
    return SCRATCH(name);
}

static const char *grown(const char *log, unsigned megabytes)
{
    const char *path = FORMATTED("%s.%u", log, megabytes);
    g_free(run_into(path, FORMATTED("grow_log %u <'%s'", megabytes, log)));
    return path;
}

static void against_linux(void)
{
    struct timed runs[] = {
        {.command = "pebscheck-qemu --machine spr"},
        {.command = "tests/linux/boot stable --machine spr -- 'only=@(load.hot|load.l2|load.flushed)'"},
    };
    time_in_turn(runs, COUNT_OF(runs), 2);
    compare("Whole suite on `spr`; Linux boots and samples three patterns", runs[0].seconds, runs[1].seconds, "s", 0.1);
}

static void against_the_line(void)
{
    g_autofree char *statistics = run_into(SCRATCH("dmr"), "pebscheck-qemu --machine dmr --statistics");
    compare("Log of `dmr` at 115200 baud; two seconds", megabytes_of(SCRATCH("dmr")) * 1e6 / LINE_BYTES_A_SECOND,
            LINE_SECONDS, "s", 1);
    compare("Run on `dmr` in model cycles at 2 GHz; two seconds", statistic(statistics, "cycles=") / MODEL_HERTZ,
            LINE_SECONDS, "s", 2);
}

static void against_an_empty_kernel(void)
{
    static const unsigned counts[] = {1, 16, 64};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const char *launch = FORMATTED("pebscheck-qemu --machine spr --cpus %u", counts[i]);
        struct timed runs[] = {
            {.command = FORMATTED("%s --raw", launch), .until = "ok 1 pebs.available"},
            {.command = FORMATTED("%s --kernel '%s/exit-only.bin'", launch, build)},
        };
        time_in_turn(runs, COUNT_OF(runs), 7);
        compare(FORMATTED("Boot to first test, %u-CPU; a kernel that only exits", counts[i]), runs[0].seconds,
                runs[1].seconds, "s", 1.5);
    }
}

static void against_a_table(void)
{
    static const char *const variants[] = {"lnc", "pnc"};
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        struct decode_times times = time_decoding(variants[i]);
        compare(FORMATTED("Decoding a `%s` word; one look-up", variants[i]), times.decoder, times.one_look_up, "ns", 3);
    }
}

static void against_prove(void)
{
    const char *log = log_of("dmr", "--machine dmr");
    for (unsigned megabytes = 5; megabytes <= 50; megabytes *= 10) {
        const char *large = grown(log, megabytes);
        struct timed runs[] = {{.command = FORMATTED("pebstool check '%s'", large)},
                               {.command = FORMATTED("prove -e cat '%s'", large)}};
        time_in_turn(runs, COUNT_OF(runs), 3);
        compare(FORMATTED("`check` on %u MB; `prove -e cat`", megabytes), runs[0].seconds, runs[1].seconds, "s", 0.1);
        compare(FORMATTED("`check` on %u MB, memory; the limit", megabytes), runs[0].megabytes, 64, "MB", 1);
    }
}

/* The input is also on standard input, and stands for each @ in the command. */
static void scale(const char *command, const char *usual, const char *large)
{
    const char *inputs[] = {usual, large};
    struct timed runs[COUNT_OF(inputs)];
    g_auto(GStrv) parts = g_strsplit(command, "@", 0);
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        g_autofree char *arguments = g_strjoinv(FORMATTED("'%s'", inputs[i]), parts);
        runs[i] = (struct timed){.command = FORMATTED("pebstool %s", arguments), .input = inputs[i]};
    }
    time_in_turn(runs, COUNT_OF(runs), 5);
    printf("| `%.*s` |", (int)strcspn(command, " "), command);
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        printf(" %.3g MB in %.3g ms |", megabytes_of(inputs[i]), runs[i].seconds * 1e3);
    printf(" %.2g |\n", runs[1].seconds / megabytes_of(large) / (runs[0].seconds / megabytes_of(usual)));
}

static const char *random_words(unsigned count)
{
    const char *path = SCRATCH(FORMATTED("words.%u", count));
    g_free(run_into(path, FORMATTED("od -An -v -w8 -tx8 -N %u /dev/urandom | sed 's/ /0x/'", count * 8)));
    return path;
}

static void scaling(void)
{
    heading("| `pebstool` | Usual input | Large input | Time for a byte, large to usual |", "|---|---|---|---|");
    const char *log = log_of("records", "--machine dmr -- dump=8"), *large = grown(log, 1);
    scale("decode --variant pnc --tsv", random_words(100000), random_words(1000000));
    const char *dumps = FORMATTED("%s/cpuid", g_getenv("PEBSCHECK_DATA"));
    if (g_file_test(dumps, G_FILE_TEST_IS_DIR))
        scale("identify @", FORMATTED("%s/arrowlake-h-285h.txt", dumps),
              FORMATTED("%s/sapphirerapids-max9460-2s.txt", dumps));
    scale("diff @ @", log, large);
    scale("records @", log, large);
    scale("report --html - @", log, large);
}

static void model_speed(void)
{
    heading("| Machine | Whole suite | Accesses modelled | A second |", "|---|---|---|---|");
    static const char *const machines[] = {"nhm", "spr", "dmr", "arl-h"};
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        g_autoptr(GTimer) timer = g_timer_new();
        g_autofree char *statistics =
            run_into("/dev/null", FORMATTED("pebscheck-qemu --machine %s --statistics", machines[i]));
        double seconds = g_timer_elapsed(timer, NULL), millions = statistic(statistics, "accesses=") / 1e6;
        printf("| `%s` | %.2g s | %.3g million | %.2g million |\n", machines[i], seconds, millions, millions / seconds);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*measure)(void);
    } sections[] = {
        {"linux", against_linux},    {"line", against_the_line}, {"boot", against_an_empty_kernel},
        {"decode", against_a_table}, {"check", against_prove},   {"scaling", scaling},
        {"model", model_speed},
    };
    build = g_getenv("PEBSCHECK_BUILD");
    g_mkdir_with_parents(SCRATCH(""), 0777);
    heading("| What; beside what | Ours | Beside | Ratio | At most | Target |", "|---|---|---|---|---|---|");
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (argc == 1 || g_strv_contains((const char *const *)argv, sections[i].name))
            sections[i].measure();
    return EXIT_SUCCESS;
}
