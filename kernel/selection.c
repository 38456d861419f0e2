#include "kernel/selection.h"

#include "lib/bits.h"

enum { MOST_GLOBS = 64 };

struct pass {
    const struct options *options;
    const struct kind *kind;
    uint32_t run;
    test_visitor *visit;
    void *context;
    uint64_t only_matched, skip_matched; /* a bit for each glob */
};

/* A glob may leave out the kind, and the suffixes that cpu= and repeat= add. */
static uint64_t matching_globs(struct span globs, const char *name, const char *with_suffixes, size_t kind_length)
{
    uint64_t matching = 0;
    for (unsigned i = 0; globs.length && i < MOST_GLOBS; i++) {
        struct span glob = span_cut(&globs, ',');
        if (span_matches(glob, name) || span_matches(glob, name + kind_length) || span_matches(glob, with_suffixes) ||
            span_matches(glob, with_suffixes + kind_length))
            matching |= BIT(i);
    }
    return matching;
}

static void consider(void *context, const struct plan *plan)
{
    struct pass *pass = context;
    const struct options *options = pass->options;
    char name[64], with_suffixes[96];
    TEXT_SET(name, "%s.%s", pass->kind->name, plan->name);
    struct text text = TEXT_IN(with_suffixes);
    text_add(&text, "%s", name);
    if (options->cpus.length)
        text_add(&text, ".cpu%u", plan->cpus[B]);

    size_t kind_length = span_of(pass->kind->name).length + 1;
    uint64_t only = matching_globs(options->only, name, with_suffixes, kind_length);
    uint64_t skip = matching_globs(options->skip, name, with_suffixes, kind_length);
    pass->only_matched |= only;
    pass->skip_matched |= skip;
    if (options->repeat)
        text_add(&text, ".run%u", pass->run);
    if ((only || !options->only.length) && !skip)
        pass->visit(pass->context, with_suffixes, plan);
}

static uint32_t next_listed_cpu(struct span *list)
{
    uint64_t cpu;
    return span_number(span_cut(list, ','), &cpu) ? (uint32_t)cpu : NO_CPU;
}

bool selection_samples_on(const struct machine *machine, const struct options *options, uint32_t cpu)
{
    const struct kind *kind = machine_kind_of(machine, cpu);
    if (!kind || !options->cpus.length)
        return kind && kind->first_cpu == cpu;
    for (struct span list = options->cpus; list.length;)
        if (next_listed_cpu(&list) == cpu)
            return true;
    return span_is(options->cpus, "all");
}

static void make_pass(const struct machine *machine, struct pass *pass)
{
    for (uint32_t cpu = 0; cpu < machine->cpu_count; cpu++) {
        pass->kind = machine_kind_of(machine, cpu);
        if (selection_samples_on(machine, pass->options, cpu) && !machine->cpus[cpu].unsupported)
            plan_each(machine, cpu, &pass->options->overrides, consider, pass);
    }
}

void selection_each(const struct machine *machine, const struct options *options, test_visitor *visit, void *context)
{
    struct pass pass = {.options = options, .visit = visit, .context = context};
    for (pass.run = 1; pass.run <= larger(options->repeat, 1); pass.run++)
        make_pass(machine, &pass);
}

static void count_test(void *context, const char *name, const struct plan *plan)
{
    (void)name;
    (void)plan;
    ++*(uint64_t *)context;
}

static void refuse_unmatched(struct options *options, const char *key, struct span globs, uint64_t matched)
{
    for (unsigned i = 0; globs.length; i++) {
        struct span glob = span_cut(&globs, ',');
        if (i == MOST_GLOBS)
            options_refuse(options, "bad option %s=: more than %d globs", key, MOST_GLOBS);
        else if (i < MOST_GLOBS && !(matched & BIT(i)))
            options_refuse(options, "bad option %s=%.*s: matches no test", key, SPAN_ARGUMENTS(glob));
    }
}

static void refuse_unless_running(const struct machine *machine, struct options *options, const char *key, uint32_t cpu)
{
    if (cpu >= machine->cpu_count)
        options_refuse(options, "bad option %s=%u: the last CPU is %u", key, cpu, machine->cpu_count - 1);
    else if (!machine->cpus[cpu].online)
        options_refuse(options, "bad option %s=%u: that CPU does not answer", key, cpu);
}

uint32_t selection_count(const struct machine *machine, struct options *options)
{
    for (struct span list = options->cpus; list.length && !span_is(options->cpus, "all");)
        refuse_unless_running(machine, options, "cpu", next_listed_cpu(&list));
    if (options->overrides.has_peer)
        refuse_unless_running(machine, options, "peer", options->overrides.peer);
    bool any_supported = false;
    for (uint32_t cpu = 0; cpu < machine->cpu_count; cpu++)
        any_supported |= selection_samples_on(machine, options, cpu) && !machine->cpus[cpu].unsupported;
    if (options->problem[0] || !any_supported)
        return 0;

    uint64_t count = 0;
    struct pass pass = {.options = options, .visit = count_test, .context = &count};
    make_pass(machine, &pass);
    count *= larger(options->repeat, 1);
    refuse_unmatched(options, "only", options->only, pass.only_matched);
    refuse_unmatched(options, "skip", options->skip, pass.skip_matched);
    if (!count)
        options_refuse(options, "bad option skip=%.*s: leaves no test", SPAN_ARGUMENTS(options->skip));
    if (count > MOST_TESTS)
        options_refuse(options, "bad option repeat=%u: more than %d tests", options->repeat, MOST_TESTS);
    return options->problem[0] ? 0 : (uint32_t)count;
}
