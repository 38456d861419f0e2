// A core's hardware prefetchers, and MSR 0x1A4, which switches them off. None crosses a 4 KiB page but the one that
// follows pointers.
#pragma once

#include "qemu/spec/kind.h"

enum { STREAM_COUNT = 32, STRIDE_COUNT = 64 };

struct prefetchers {
    unsigned running; // a bit for each enum prefetcher
    uint64_t control;
    const struct kind *kind;
    bool stuck_on;
    struct stream {
        uint32_t last, frontier;
        int direction;
    } streams[STREAM_COUNT];
    struct stride {
        uint32_t last;
        int32_t step;
    } strides[STRIDE_COUNT];
};

struct core;

void prefetchers_init(struct prefetchers *prefetchers, const struct kind *kind, bool stuck_on);
// False if a bit is reserved.
bool prefetchers_control(struct prefetchers *prefetchers, uint64_t value);

// The instruction at `ip` has asked for a line that was not yet in the first level.
void prefetchers_train(struct core *core, uint64_t ip, uint32_t line, enum place found);
