// Where an access found its line. Machine files give each place a code, a latency and the events that count it.
#pragma once

#include "qemu/spec/settings.h"

// From near to far, so that machine files can write ranges. "Peer" is another L2 under the same L3, "other" is under
// another L3 (or none) in this socket, and "remote" is in another socket.
enum place {
    PLACE_L0,
    PLACE_L1,
    PLACE_FILL_BUFFER,
    PLACE_L2,
    PLACE_MODULE_MISS, // L2, after a snoop of a core that shares it found nothing
    PLACE_MODULE_CLEAN,
    PLACE_MODULE_DIRTY,
    PLACE_L2_IN_FLIGHT, // a prefetch to L2 was still under way
    PLACE_L3,
    PLACE_L3_SNOOP_MISS,
    PLACE_L3_SNOOP_CLEAN, // a peer has it too, but the L3 answered
    PLACE_PEER_CLEAN,
    PLACE_PEER_DIRTY,
    PLACE_OTHER_L3,
    PLACE_OTHER_CLEAN,
    PLACE_OTHER_L3_DIRTY,
    PLACE_OTHER_DIRTY,
    PLACE_REMOTE_L3,
    PLACE_REMOTE_CLEAN,
    PLACE_REMOTE_L3_DIRTY,
    PLACE_REMOTE_DIRTY,
    PLACE_L4,
    PLACE_MEMORY_SIDE_CACHE,
    PLACE_DRAM,
    PLACE_DRAM_SHARED,  // the line arrives shared, not exclusive
    PLACE_CLUSTER_DRAM, // of another node in this socket
    PLACE_REMOTE_DRAM,
    PLACE_REMOTE_DRAM_SHARED,
    PLACE_PMEM,
    PLACE_REMOTE_PMEM,
    PLACE_UNCACHED,
    PLACE_MMIO,
    PLACE_UNKNOWN, // only ever in a record
    PLACE_COUNT
};

static inline uint64_t place_bit(enum place place)
{
    return UINT64_C(1) << place;
}

static inline bool place_is_memory(enum place place)
{
    return place >= PLACE_DRAM && place <= PLACE_REMOTE_PMEM;
}

// The place bits of a name such as "l3" or a range such as "l3..peer-dirty".
uint64_t place_parse(struct settings *settings, const char *text);

// Fills `values` with the text of each place in a section whose keys are places or ranges. The nearest section, and in
// it the first key, wins. Keys with a colon are not places and are passed over.
void place_table_read(struct settings *settings, const char *section, const char *values[PLACE_COUNT]);
