/* pebstool disputes: a text for a commit message. */
#include "pebstool/disputes.h"

#include "pebstool/commands.h"
#include "pebstool/disputes_misreports.h"
#include "pebstool/disputes_tally.h"
#include "pebstool/load.h"
#include "pebstool/words.h"

#include <inttypes.h>

enum { COLUMNS = 72, HANGING_INDENT = 2 };

/* Wraps at spaces, and inside a word that is longer than a line. */
G_GNUC_PRINTF(3, 4) static void add_paragraph(GString *output, int indent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *paragraph = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    for (const char *rest = paragraph; *rest; rest += strspn(rest, " ")) {
        const int margin = indent && rest > paragraph ? indent + HANGING_INDENT : indent;
        const size_t room = (size_t)(COLUMNS - margin);
        size_t length = strnlen(rest, room + 1);
        if (length > room) {
            const char *space = memrchr(rest, ' ', length);
            length = space ? (size_t)(space - rest) : room;
        }
        g_string_append_printf(output, "%*s%.*s\n", margin, "", (int)length, rest);
        rest += length;
    }
}

static void add_probe(GString *output, const struct probe *probe, struct probe_tally tally)
{
    char codes[64];
    struct text text = TEXT_IN(codes);
    text_add(&text, "0x%x", probe->lowest);
    if (probe->highest != probe->lowest)
        text_add(&text, " to 0x%x", probe->highest);
    if (probe->most_latency)
        text_add(&text, " within %u cycles", probe->most_latency);
    add_paragraph(output, 4, "%s: %s in %" PRIu64 " of %" PRIu64 " records",
                  g_str_equal(probe->scenarios, "*") ? "all tests" : probe->scenarios, codes, tally.matching,
                  tally.records);
}

/* Returns whether the samples support it. */
static bool add_side(GString *output, const struct side *side, const struct probe_tally tallies[])
{
    bool supported = false;
    for (size_t i = 0; i < MAX_PROBES && side->probes[i].scenarios; i++) {
        if (!probe_holds(&side->probes[i], tallies[i]))
            continue;
        if (!supported)
            add_paragraph(output, 2, "Supports %s.", side->claim);
        add_probe(output, &side->probes[i], tallies[i]);
        supported = true;
    }
    return supported;
}

static void add_dispute(GString *output, const char *kind, const struct dispute *dispute,
                        const struct dispute_tally *tally)
{
    g_string_append_c(output, '\n');
    add_paragraph(output, 0, "%s: %s", kind, dispute->question);
    bool supported = false;
    for (size_t side = 0; side < MAX_SIDES && dispute->sides[side].claim; side++)
        supported |= add_side(output, &dispute->sides[side], tally->probes[side]);
    if (supported)
        return;

    g_autoptr(GString) figures = g_string_new(NULL);
    for (size_t side = 0; side < MAX_SIDES; side++)
        for (size_t i = 0; i < MAX_PROBES; i++)
            if (tally->probes[side][i].records >= FEWEST_TELLING_RECORDS)
                add_probe(figures, &dispute->sides[side].probes[i], tally->probes[side][i]);
    if (!figures->len)
        add_paragraph(output, 2, "Not settled: no witnessed samples of %s.", dispute->sides[0].probes[0].scenarios);
    else if (dispute->otherwise)
        add_paragraph(output, 2, "Supports %s.", dispute->otherwise);
    else
        add_paragraph(output, 2, "Not settled: the codes that would tell were too rare.");
    g_string_append(output, figures->str);
}

static void add_misreport(GString *output, const struct misreport *misreport)
{
    const uint64_t data_src = variant_data_src(misreport->variant, misreport->operation, misreport->code);
    char told[DESCRIPTION_SIZE];
    struct text text = TEXT_IN(told);
    data_src_describe_level(&text, data_src);
    text_add(&text, ", snoop ");
    data_src_describe_snoop(&text, data_src);

    g_string_append_c(output, '\n');
    add_paragraph(output, 0, "%s: 0x%" PRIx64 " in %u records", misreport->test, misreport->code, misreport->records);
    add_paragraph(output, 2, "It means \"%s\"; Linux reports \"%s\" (0x%" PRIx64 ").",
                  variant_row(misreport->variant, misreport->operation, misreport->code).title, told, data_src);
}

unsigned disputes_misreport_count(const struct run *run)
{
    g_autoptr(GArray) misreports = find_misreports(run);
    return misreports->len;
}

char *disputes_text(const struct run *run)
{
    GString *output = g_string_new(NULL);
    g_autofree char *identity = run_identity(run);
    add_paragraph(output, 0, "pebscheck %s on %s.", run->header.commit, identity);
    if (run_is_emulated(run))
        add_paragraph(output, 0, "Emulated or virtual (%s): this is not a hardware result.", run->header.hypervisor);

    g_autoptr(GPtrArray) kinds = tally_disputes(run);
    if (!kinds->len) {
        g_string_append(output, "\nThe log holds no samples.\n");
        return g_string_free(output, FALSE);
    }

    g_autoptr(GArray) misreports = find_misreports(run);
    if (misreports->len)
        g_string_append_printf(output, "\nLinux 7.3 misreports %u of the codes that this machine gave:\n",
                               misreports->len);
    else
        g_string_append(output, "\nLinux 7.3 reports truly every code that these samples confirm.\n");
    for (unsigned i = 0; i < misreports->len; i++)
        add_misreport(output, &g_array_index(misreports, struct misreport, i));

    g_string_append(output, "\nOpen disputes:\n");
    for (unsigned i = 0; i < kinds->len; i++) {
        const struct kind_tally *kind = kinds->pdata[i];
        for (size_t dispute = 0; dispute < dispute_count; dispute++)
            if (kind->disputes[dispute].applies)
                add_dispute(output, kind->name, &disputes[dispute], &kind->disputes[dispute]);
    }
    return g_string_free(output, FALSE);
}

int command_disputes(int argc, char **argv)
{
    struct selection selection = {0};
    const GOptionEntry options[] = {SELECTION_OPTIONS(selection), G_OPTION_ENTRY_NULL};
    const struct usage usage = {"LOG",
                                "Says where today's Linux misreports what the machine did, and which side of each\n"
                                "open dispute about the codes the samples support, in 72 columns.\n"
                                "Exit status: 0, or 3 if the log is damaged, cut short or without usable PEBS.",
                                options, 1, 1};
    g_auto(GStrv) paths = cli_parse(argc, argv, &usage);
    struct run *run = load_one_run(paths[0], &selection);
    g_autofree char *text = disputes_text(run);
    fputs(text, stdout);
    const enum status status = run_is_complete(run) ? STATUS_PASSED : STATUS_NO_VERDICT;
    run_free(run);
    return (int)status;
}
