#include "pebstool/cpuid_dump.h"

#include "lib/bits.h"
#include "pebstool/text_lines.h"

#include <inttypes.h>

#define EXTENDED_LEAVES 0x80000000

struct leaf_values {
    uint32_t leaf, subleaf, registers[4];
};

struct msr_value {
    uint32_t msr;
    uint64_t value;
};

struct recorded_cpu {
    struct leaf_values leaves[DUMP_VALUES_PER_CPU_LIMIT];
    struct msr_value msrs[DUMP_VALUES_PER_CPU_LIMIT];
    size_t leaf_count, msr_count;
};

/* Each CPU is identified as soon as the next begins, so only its values and the first CPU's are held. */
struct parser {
    struct cpuid_dump *dump;
    const char *forced_kind;
    uint64_t line;
    struct recorded_cpu current, first;
};

static const struct leaf_values *find_leaf(const struct recorded_cpu *cpu, uint32_t leaf, uint32_t subleaf)
{
    for (const struct leaf_values *values = cpu->leaves; values < cpu->leaves + cpu->leaf_count; values++)
        if (values->leaf == leaf && values->subleaf == subleaf)
            return values;
    return NULL;
}

static void replay_cpuid(void *context, uint32_t leaf, uint32_t subleaf, uint32_t registers[4])
{
    const struct leaf_values *values = find_leaf(&((const struct parser *)context)->current, leaf, subleaf);
    for (size_t i = 0; i < 4; i++)
        registers[i] = values ? values->registers[i] : 0;
}

static bool find_msr(const struct recorded_cpu *cpu, uint32_t msr, uint64_t *value)
{
    for (size_t i = 0; i < cpu->msr_count; i++) {
        if (cpu->msrs[i].msr == msr) {
            *value = cpu->msrs[i].value;
            return true;
        }
    }
    return false;
}

/* Some dumps list the MSRs once, under the first CPU. */
static bool replay_msr(void *context, uint32_t msr, uint64_t *value)
{
    const struct parser *parser = context;
    return find_msr(&parser->current, msr, value) || find_msr(&parser->first, msr, value);
}

static bool refuse(struct parser *parser, const char *problem)
{
    TEXT_SET(parser->dump->problem, "line %" PRIu64 ": %s", parser->line, problem);
    return false;
}

/* The extended leaves come last. A dump may leave them out, but then for every CPU. */
static bool is_whole(const struct parser *parser)
{
    const struct recorded_cpu *cpu = &parser->current;
    return find_leaf(cpu, EXTENDED_LEAVES, 0) ||
           (!find_leaf(&parser->first, EXTENDED_LEAVES, 0) && find_leaf(cpu, cpu->leaves[0].registers[0], 0));
}

static bool finish_cpu(struct parser *parser)
{
    struct recorded_cpu *current = &parser->current;
    GArray *cpus = parser->dump->cpus;
    if (!current->leaf_count)
        return true;
    const struct leaf_values *basic = find_leaf(current, 1, 0);
    if (!basic || !is_whole(parser))
        return refuse(parser, "the leaves of a CPU stop short: the dump is incomplete");
    if (cpus->len == DUMP_CPU_LIMIT)
        return refuse(parser, "more than 16384 CPUs");

    struct cpu cpu;
    const struct cpu_probe probe = {replay_cpuid, replay_msr, parser, .is_dump = true};
    cpu_identify(&cpu, &probe, core_named(parser->forced_kind, basic->registers[0]));
    if (parser->dump->from_log)
        g_array_set_size(cpus, 0); /* of several boots, the last stands */
    if (!cpus->len)
        parser->first = *current;
    g_array_append_val(cpus, cpu);
    current->leaf_count = current->msr_count = 0;
    return true;
}

/* Leaf 0 opens a CPU, so the "CPU 3:" lines are not needed. */
static bool add_leaf(struct parser *parser, struct leaf_values values)
{
    struct recorded_cpu *current = &parser->current;
    const bool opens = values.leaf == 0 && values.subleaf == 0;
    if (opens && !finish_cpu(parser))
        return false;
    if (current->leaf_count ? values.leaf == 1 && find_leaf(current, 1, values.subleaf) : !opens)
        return refuse(parser, "leaf 0 of this CPU is missing: the dump is incomplete");
    if (current->leaf_count == DUMP_VALUES_PER_CPU_LIMIT)
        return refuse(parser, "more than 1024 leaves for one CPU");
    current->leaves[current->leaf_count++] = values;
    return true;
}

/* A dump pasted from a web page has no-break spaces. */
static void skip_blanks(struct span *rest)
{
    while (rest->length && !g_ascii_isgraph(rest->start[0]))
        *rest = (struct span){rest->start + 1, rest->length - 1};
}

/* Takes blanks, `before`, and a hexadecimal number that fits so many bits. */
static bool take_hex(struct span *rest, const char *before, unsigned width, uint64_t *value)
{
    skip_blanks(rest);
    if (!span_skip(rest, before))
        return false;
    size_t digits = 0;
    for (*value = 0; digits < rest->length && g_ascii_isxdigit(rest->start[digits]); digits++) {
        const unsigned digit = (unsigned)rest->start[digits];
        if (*value >> (width - 4))
            return false;
        *value = *value << 4 | ((digit & 0xf) + (digit > '9' ? 9 : 0));
    }
    *rest = (struct span){rest->start + digits, rest->length - digits};
    return digits;
}

static bool take_register(struct span *rest, const char *before, uint32_t *value)
{
    uint64_t wide = 0;
    const bool taken = take_hex(rest, before, 32, &wide);
    *value = (uint32_t)wide;
    return taken;
}

/* Moves to just after the first `marker`, if there is one. */
static bool skip_past(struct span *rest, const char *marker)
{
    const char *found = memmem(rest->start, rest->length, marker, strlen(marker));
    if (found)
        *rest = (struct span){found + strlen(marker), rest->length - (size_t)(found - rest->start) - strlen(marker)};
    return found;
}

/* "00000004 0x01: eax=0x... ebx=0x... ecx=0x... edx=0x...", after the first "0x". Old versions give no subleaf. */
static bool parse_leaf(const struct recorded_cpu *cpu, struct span rest, struct leaf_values *values)
{
    if (!take_register(&rest, "", &values->leaf))
        return false;
    const struct leaf_values *last = cpu->leaf_count ? &cpu->leaves[cpu->leaf_count - 1] : NULL;
    if (!take_register(&rest, "0x", &values->subleaf))
        values->subleaf = last && last->leaf == values->leaf ? last->subleaf + 1 : 0;
    return span_skip(&rest, ":") && take_register(&rest, "eax=0x", &values->registers[0]) &&
           take_register(&rest, "ebx=0x", &values->registers[1]) &&
           take_register(&rest, "ecx=0x", &values->registers[2]) &&
           take_register(&rest, "edx=0x", &values->registers[3]);
}

/* `"4.1:a,b,c,d 4.2:a,b,c,d"`, in hexadecimal. LAVA puts a backslash before a quote. */
static bool take_logged_leaves(struct parser *parser, struct span rest)
{
    parser->dump->from_log = true;
    span_skip(&rest, "\\");
    span_skip(&rest, "\"");
    while (!span_skip(&rest, "\"") && !span_skip(&rest, "\\")) {
        struct leaf_values values;
        bool sound = take_register(&rest, "", &values.leaf) && take_register(&rest, ".", &values.subleaf);
        for (size_t i = 0; i < COUNT_OF(values.registers); i++)
            sound = sound && take_register(&rest, i ? "," : ":", &values.registers[i]);
        if (!sound)
            return refuse(parser, "this cpuid= line is damaged");
        if (!add_leaf(parser, values))
            return false;
    }
    return true;
}

static bool take_msr(struct parser *parser, struct span rest)
{
    struct recorded_cpu *current = &parser->current;
    struct msr_value msr;
    if (!take_register(&rest, "", &msr.msr) || !span_skip(&rest, ":") || !take_hex(&rest, "0x", 64, &msr.value))
        return true; /* some other talk of an MSR */
    if (current->msr_count == DUMP_VALUES_PER_CPU_LIMIT)
        return refuse(parser, "more than 1024 MSRs for one CPU");
    current->msrs[current->msr_count++] = msr;
    return true;
}

static bool take_line(void *context, struct span line, uint64_t number)
{
    struct parser *parser = context;
    parser->line = number;
    struct span rest = line;
    if (skip_past(&rest, "ebx=0x") && skip_past(&line, "0x")) {
        struct leaf_values values;
        do {
            if (parse_leaf(&parser->current, line, &values))
                return add_leaf(parser, values);
        } while (skip_past(&line, "0x") && line.start < rest.start);
        return refuse(parser, "expected a leaf as `cpuid -r` prints it");
    }
    if (skip_past(&line, "# cpuid="))
        return take_logged_leaves(parser, line);
    return !skip_past(&line, "msr 0x") || take_msr(parser, line);
}

struct cpuid_dump cpuid_dump_read(FILE *file, const char *forced_kind)
{
    struct cpuid_dump dump = {.cpus = g_array_new(FALSE, FALSE, sizeof(struct cpu))};
    g_autofree struct parser *parser = g_new0(struct parser, 1);
    parser->dump = &dump;
    parser->forced_kind = forced_kind;
    const char *problem = text_read_lines(file, take_line, parser);
    if (problem)
        TEXT_SET(dump.problem, "%s", problem);
    if (!dump.problem[0] && finish_cpu(parser) && !dump.cpus->len)
        TEXT_SET(dump.problem, "no CPUID leaves: give the output of `cpuid -r`, or a log in which a test failed");
    return dump;
}
