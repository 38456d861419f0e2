#include "tests/linux/init/patterns.h"

#include "decoder/record.h"
#include "lib/bits.h"
#include "tests/linux/init/loops.h"
#include "tests/linux/init/sampler.h"
#include "tests/linux/init/system.h"

#include <emmintrin.h>
#include <err.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/mman.h>

enum { PAGE_SIZE = 4096, LINE_SIZE = 64, SCATTERED_LINES = 512, SAMPLES = 48, MOST_BATCHES = 8 };

enum layout {
    ONE_WORD,  /* across two lines, since on some cores a plain hit is too fast for the lowest threshold */
    SCATTERED, /* a line in each page, over all sets */
    HALF_L2,   /* the same line of each page: too many for L1... */
    PAST_L2,   /* ...or for L2 */
};

enum actor { NOBODY, SELF, PEER, REMOTE };

static const struct pattern {
    const char *name;
    const struct loop *loop;
    enum layout layout;
    enum actor owner;  /* touches the pages first, and so picks their node */
    enum actor writer; /* before each round */
    bool flushed;      /* before each round */
    bool registers;
} patterns[] = {
    {"load.hot", &load_loop, ONE_WORD, .owner = SELF},
    {"load.locked", &locked_loop, HALF_L2, .owner = SELF},
    {"load.l2", &load_loop, HALF_L2, .owner = SELF},
    {"load.l3", &load_loop, PAST_L2, .owner = SELF},
    {"load.flushed", &load_loop, SCATTERED, .owner = SELF, .flushed = true},
    {"load.remote", &load_loop, SCATTERED, .owner = REMOTE, .flushed = true},
    {"load.peer-dirty", &load_loop, SCATTERED, .owner = SELF, .writer = PEER},
    {"load.remote-dirty", &load_loop, SCATTERED, .owner = SELF, .writer = REMOTE},
    {"store.hot", &store_loop, ONE_WORD, .owner = SELF, .registers = true},
    {"store.flushed", &store_loop, SCATTERED, .owner = SELF, .flushed = true},
};

struct lines {
    size_t offset, stride, count;
    uint8_t *pages;
};

static struct lines lay_out(enum layout layout, int cpu)
{
    size_t pages_in_l2 = BIT(floor_log2(cache_size(cpu, 2) / PAGE_SIZE));
    switch (layout) {
    case ONE_WORD:
        return (struct lines){.offset = LINE_SIZE - 4, .stride = PAGE_SIZE, .count = 1};
    case SCATTERED:
        return (struct lines){.stride = PAGE_SIZE + LINE_SIZE, .count = SCATTERED_LINES};
    case HALF_L2:
        return (struct lines){.stride = PAGE_SIZE, .count = pages_in_l2 / 2};
    default:
        return (struct lines){.stride = PAGE_SIZE, .count = cache_size(cpu, 3) ? pages_in_l2 * 4 : 0};
    }
}

static int cpu_of(enum actor actor, int self)
{
    return actor == PEER ? peer_cpu(self) : actor == REMOTE ? remote_cpu(self) : self;
}

static void visit(const struct loop *loop, const struct lines *lines, uint64_t turns)
{
    loop->run(lines->pages + lines->offset, lines->stride, lines->count, turns);
}

static void write_from(int cpu, const struct lines *lines, int self)
{
    move_to(cpu);
    visit(&store_loop, lines, lines->count);
    move_to(self);
}

static void flush(const struct lines *lines)
{
    for (uint8_t *line = lines->pages, *end = line + lines->count * lines->stride; line < end; line += lines->stride)
        _mm_clflush(line);
    _mm_mfence();
}

static void make_accesses(const struct pattern *pattern, const struct lines *lines, int writer, int cpu,
                          uint64_t accesses)
{
    uint64_t round = pattern->writer || pattern->flushed ? lines->count : accesses;
    for (uint64_t made = 0; made < accesses; made += round) {
        if (pattern->writer)
            write_from(writer, lines, cpu);
        if (pattern->flushed)
            flush(lines);
        visit(pattern->loop, lines, round);
    }
}

static void sample_pattern(const struct pattern *pattern, const struct request *request)
{
    int cpu = request->cpu, owner = cpu_of(pattern->owner, cpu), writer = cpu_of(pattern->writer, cpu);
    struct lines lines = lay_out(pattern->layout, cpu);
    if (owner == NO_CPU || writer == NO_CPU || !lines.count)
        return;
    size_t size = lines.count * lines.stride;
    lines.pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (lines.pages == MAP_FAILED)
        err(1, "mapping %zu bytes", size);
    write_from(owner, &lines, cpu);
    visit(&load_loop, &lines, 4 * lines.count);

    struct sampler sampler;
    if (sampler_start(&sampler, request)) {
        printf("pattern %s %lx %lx %zx %zx\n", pattern->name,
               request->eventing_ip ? pattern->loop->access : pattern->loop->after_access,
               (uintptr_t)lines.pages + lines.offset, lines.stride, lines.count);
        for (unsigned batch = 0, samples = 0; batch < MOST_BATCHES && samples < SAMPLES; batch++) {
            make_accesses(pattern, &lines, writer, cpu, SAMPLES / 2 * sampler_accesses_per_sample(&sampler));
            samples += sampler_print(&sampler);
        }
        sampler_close(&sampler);
    }
    munmap(lines.pages, size);
}

void patterns_sample(const char *pmu, int cpu, const struct cpu *identity, const char *only)
{
    unsigned format = identity->pmu.record_format;
    for (const struct pattern *pattern = patterns; pattern < patterns + COUNT_OF(patterns); pattern++)
        if (!only || fnmatch(only, pattern->name, FNM_EXTMATCH) == 0)
            sample_pattern(pattern, &(struct request){
                                        .pmu = pmu,
                                        .cpu = cpu,
                                        .stores = pattern->loop == &store_loop,
                                        .eventing_ip = format >= RECORD_FORMAT_EVENTING_IP,
                                        .registers = pattern->registers,
                                        .adaptive_groups = pattern->registers && format >= RECORD_FORMAT_ADAPTIVE,
                                    });
}
