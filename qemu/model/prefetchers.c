#include "qemu/model/prefetchers.h"

#include "qemu/model/hierarchy.h"

enum { LINES_A_PAGE = 64, STREAM_DISTANCE = 12, STREAM_DEGREE = 2, LONGEST_STRIDE = 32 };

void prefetchers_init(struct prefetchers *prefetchers, const struct kind *kind, bool stuck_on)
{
    *prefetchers = (struct prefetchers){.kind = kind, .stuck_on = stuck_on};
    prefetchers_control(prefetchers, kind->prefetch_control_at_reset);
}

bool prefetchers_control(struct prefetchers *prefetchers, uint64_t value)
{
    if (value & ~prefetchers->kind->prefetch_control_bits)
        return false;
    prefetchers->control = value;
    prefetchers->running = 0;
    for (enum prefetcher prefetcher = 0; prefetcher < PREFETCHER_COUNT; prefetcher++)
        if (prefetchers->kind->prefetcher_switches[prefetcher] & ~(prefetchers->stuck_on ? 0 : value))
            prefetchers->running |= 1U << prefetcher;
    return true;
}

static uint32_t page_of(uint32_t line)
{
    return (line - 1) / LINES_A_PAGE;
}

static void fetch_to_first_level(struct core *core, uint32_t from, int32_t step)
{
    uint32_t line = from + (uint32_t)step;
    if (page_of(line) == page_of(from))
        core_request(core, line, INTENT_READ);
}

// Two steps the same way within a page make a stream, and L2 then runs ahead of it.
static void follow_stream(struct core *core, struct stream *stream, uint32_t line)
{
    int direction = page_of(stream->last) != page_of(line) ? 0 : line > stream->last ? 1 : -1;
    if (direction != stream->direction || (int32_t)(stream->frontier - line) * direction <= 0)
        stream->frontier = line;
    for (unsigned i = 0; i < STREAM_DEGREE && direction && direction == stream->direction; i++) {
        uint32_t next = stream->frontier + (uint32_t)direction;
        if (page_of(next) != page_of(line) || (int32_t)(next - line) * direction > STREAM_DISTANCE)
            break;
        core_prefetch_to_l2(core, next, WAY_PREFETCHED);
        stream->frontier = next;
    }
    stream->direction = direction;
}

static void follow_stride(struct core *core, struct stride *stride, uint32_t line)
{
    int32_t step = (int32_t)(line - stride->last);
    if (step == stride->step && step >= -LONGEST_STRIDE && step <= LONGEST_STRIDE)
        fetch_to_first_level(core, line, step);
    *stride = (struct stride){line, step};
}

void prefetchers_train(struct core *core, uint64_t ip, uint32_t line, enum place found)
{
    struct prefetchers *prefetchers = &core->prefetchers;
    struct stream *stream = &prefetchers->streams[page_of(line) % STREAM_COUNT];
    if (line == stream->last)
        return;
    if (prefetchers->running >> PREFETCHER_ADJACENT_LINE & 1 && found >= PLACE_L3)
        core_prefetch_to_l2(core, ((line - 1) ^ 1) + 1, WAY_PREFETCHED);
    if (prefetchers->running >> PREFETCHER_STREAM & 1)
        follow_stream(core, stream, line);
    if (prefetchers->running >> PREFETCHER_NEXT_LINE & 1 && line == stream->last + 1)
        fetch_to_first_level(core, line, 1);
    if (prefetchers->running >> PREFETCHER_STRIDE & 1)
        follow_stride(core, &prefetchers->strides[ip % STRIDE_COUNT], line);
    stream->last = line;
}
