#include "kernel/options.h"

#include "lib/bits.h"

void options_refuse(struct options *options, const char *format, ...)
{
    if (options->problem[0])
        return;
    struct text problem = TEXT_IN(options->problem);
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&problem, format, arguments);
    va_end(arguments);
}

static bool read_number(struct span value, uint32_t least, uint32_t most, uint32_t *number)
{
    uint64_t parsed;
    if (!span_number(value, &parsed) || parsed < least || parsed > most)
        return false;
    *number = (uint32_t)parsed;
    return true;
}

static bool is_cpu_number(struct span item)
{
    uint32_t cpu;
    return read_number(item, 0, NO_CPU - 1, &cpu);
}

static bool is_glob(struct span item)
{
    return item.length > 0;
}

static bool is_list_of(struct span list, bool (*is_item)(struct span))
{
    bool valid = list.length && list.start[list.length - 1] != ',';
    while (valid && list.length)
        valid = is_item(span_cut(&list, ','));
    return valid;
}

/* A second list would silently replace the first. */
static const char *take_list(struct span value, bool valid, struct span *list, const char *wanted)
{
    if (list->length)
        return "given twice; join the lists with a comma";
    if (valid)
        *list = value;
    return valid ? NULL : wanted;
}

static const char *take_word(struct span value, char *word, size_t capacity)
{
    if (!value.length || value.length >= capacity)
        return value.length ? "too long" : "wants a word";
    text_set(word, capacity, "%.*s", SPAN_ARGUMENTS(value));
    return NULL;
}

static const char *take_size(struct span value, uint64_t *size)
{
    int last = value.length ? value.start[value.length - 1] | ('a' - 'A') : 0;
    uint64_t unit = last == 'k' ? KIB : last == 'm' ? MIB : 1;
    uint32_t count;
    value.length -= unit > 1;
    if (!read_number(value, 1, MIB, &count) || count * unit < 8 * KIB || count * unit > MIB)
        return "wants a size from 8K to 1M";
    *size = count * unit;
    return NULL;
}

static const char *take_ending(struct span value, enum ending *ending)
{
    static const char *const names[] = {[ENDING_HALT] = "halt", [ENDING_REBOOT] = "reboot", [ENDING_QEMU] = "qemu"};
    for (enum ending candidate = ENDING_HALT; candidate <= ENDING_QEMU; candidate++) {
        if (span_is(value, names[candidate])) {
            *ending = candidate;
            return NULL;
        }
    }
    return "wants halt, reboot or qemu";
}

/* Returns NULL, or what is wrong. */
static const char *take_option(struct options *options, struct span key, struct span value)
{
    if (span_is(key, "only") || span_is(key, "skip"))
        return take_list(value, is_list_of(value, is_glob), span_is(key, "only") ? &options->only : &options->skip,
                         "wants test names or globs, between commas");
    if (span_is(key, "cpu"))
        return take_list(value, span_is(value, "all") || is_list_of(value, is_cpu_number), &options->cpus,
                         "wants CPU numbers between commas, or all");
    if (span_is(key, "repeat"))
        return read_number(value, 1, MOST_REPEATS, &options->repeat) ? NULL : "wants a number from 1 to 100000";
    if (span_is(key, "dump"))
        return read_number(value, 0, MOST_DUMPED, &options->dump) ? NULL : "wants a number from 0 to 64";
    if (span_is(key, "pace"))
        return read_number(value, 100, 1000000, &options->pace) ? NULL : "wants 100 to 1000000 bytes a second";
    if (span_is(key, "seed"))
        return span_number(value, &options->seed) ? NULL : "wants a number";
    if (span_is(key, "tag"))
        return take_word(value, options->tag, sizeof(options->tag));
    if (span_is(key, "kind"))
        return take_word(value, options->kind, sizeof(options->kind));
    if (span_is(key, "console"))
        return serial_port_parse(value, &options->console);
    if (span_is(key, "exit"))
        return take_ending(value, &options->ending);
    if (span_is(key, "size.l0"))
        return take_size(value, &options->overrides.l0_size);
    if (span_is(key, "size.l1"))
        return take_size(value, &options->overrides.l1_size);
    if (span_is(key, "peer")) {
        options->overrides.has_peer = read_number(value, 0, NO_CPU - 1, &options->overrides.peer);
        return options->overrides.has_peer ? NULL : "wants a CPU number";
    }
    return "unknown key";
}

void options_parse(struct options *options, const char *line)
{
    *options = (struct options){.line = line, .seed = 1};
    for (struct span rest = span_of(line); rest.length;) {
        const struct span word = span_cut(&rest, ' ');
        struct span value = word, key = span_cut(&value, '=');
        const char *wrong = word.length ? take_option(options, key, value) : NULL;
        if (wrong)
            options_refuse(options, "bad option %.*s: %s", (int)smaller(word.length, 64), word.start, wrong);
    }
}
