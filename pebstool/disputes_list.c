/* "Linux" is arch/x86/events/intel/ds.c of 7.3, and "the 2016 manual" table 18-24 of that year's SDM vol. 3B. */
#include "pebstool/disputes_list.h"

#include "lib/bits.h"

/* No miss of L3 returns this soon. */
enum { NEAR_LATENCY = 30 };

/* clang-format off */
#define MOSTLY(scenarios, mask, code)           {scenarios, mask, code, code, 60, 0}
#define OFTEN(scenarios, mask, lowest, highest) {scenarios, mask, lowest, highest, 10, 0}
#define EVER(scenarios, mask, lowest, highest)  {scenarios, mask, lowest, highest, 0, 0}

const struct dispute disputes[] = {
    {"What do codes 5, 6 and 7 mean?", "snb hsw skl",
     {{"Linux: 6 is a clean hit in another core, and 7 a modified one",
       {MOSTLY("load.peer.clean", 0xf, 6), MOSTLY("load.peer.dirty", 0xf, 7)}},
      {"the 2016 manual: 5 is a clean hit in another core, and 6 a modified one",
       {MOSTLY("load.peer.clean", 0xf, 5), MOSTLY("load.peer.dirty", 0xf, 6)}}},
     NULL},

    {"Does Westmere report locks and STLB misses?", "wsm",
     {{"Linux: bits 4 and 5 do", {OFTEN("load.stlb-miss", 0x10, 0x10, 0x10), OFTEN("load.locked", 0x20, 0x20, 0x20)}}},
     "the 2016 manual: they came with Sandy Bridge"},

    {"Is code 9 in use?", "nhm wsm snb hsw",
     {{"Linux: it is a modified line in another socket", {OFTEN("load.remote.dirty", 0xf, 9, 9)}}},
     "the 2016 manual: it is reserved"},

    {"Is code 0xB memory or a cache?", "nhm wsm snb hsw",
     {{"the manual: remote DRAM", {OFTEN("load.dram.remote*", 0xf, 0xb, 0xb)}},
      {"Linux's level number: a remote L3", {OFTEN("load.remote.*", 0xf, 0xb, 0xb)}}},
     NULL},

    {"Did Skylake renumber the codes beyond L3?", "skl skx",
     {{"Linux: DRAM is 0xA alone, and 0xC and 0xD are remote caches",
       {MOSTLY("load.dram.local", 0xf, 0xa), MOSTLY("load.remote.dirty", 0xf, 0xd)}},
      {"the 2016 manual: they are as on Haswell",
       {MOSTLY("load.dram.local", 0xf, 0xc), MOSTLY("load.remote.dirty", 0xf, 9)}}},
     NULL},

    {"Are codes 8 and 9 any far memory?", "icx spr gnr",
     {{"\"far memory\": a node without CPUs gives them", {OFTEN("load.region.*", 0xf, 8, 9)}},
      {"Linux: they are not given by volatile memory", {{"load.region.*", 0xf, 0xa, 0xb, 60, 0}}}},
     NULL},

    {"Does code 7 mean a modified line?", "skx icl icx glc spr rwc gnr",
     {{"Intel's table 20-101: any forwarded line gives it, clean or modified", {OFTEN("load.peer.clean", 0xf, 7, 7)}}},
     "Linux: a clean line does not give it"},

    {"Is code 0 a miss of L3?", "nhm wsm snb hsw skl skx icl icx glc spr rwc gnr grt cmt lnc",
     {{"\"origin unknown\": it comes too fast for a miss, on lines in the first level",
       {{"load.l1", 0x1f, 0, 0, 0, NEAR_LATENCY}, {"load.l0", 0x1f, 0, 0, 0, NEAR_LATENCY}}}},
     NULL},

    {"Does the E-core's code have a fifth bit in use?", "cmt",
     {{"the layout: it does, and Linux masks it off", {EVER("load.*", 0x1f, 0x10, 0x1f)}}},
     "Linux: no load set bit 4"},

    {"Did Crestmont move the codes of other modules?", "cmt",
     {{"Linux: 7 is a clean line, and 8 a modified one",
       {MOSTLY("load.peer.clean", 0x1f, 7), MOSTLY("load.peer.dirty", 0x1f, 8)}},
      {"Gracemont's table: 8 is a clean line, and 6 a modified one",
       {MOSTLY("load.peer.clean", 0x1f, 8), MOSTLY("load.peer.dirty", 0x1f, 6)}}},
     NULL},

    {"Are the E-core's codes 0xC and 0xD memory or caches?", "cmt",
     {{"the P-cores' table: remote caches", {OFTEN("load.remote.dirty", 0x1f, 0xc, 0xd)}},
      {"Linux's level number: remote RAM", {OFTEN("load.dram.remote", 0x1f, 0xc, 0xd)}}},
     NULL},

    {"Are codes 1 and 2 the same level?", "lnc",
     {{"Intel's events: 1 is L0, and 2 the L1 behind it", {MOSTLY("load.l0", 0xff, 1), MOSTLY("load.l1", 0xff, 2)}},
      {"Linux: either may be either", {MOSTLY("load.l0", 0xff, 2), MOSTLY("load.l1", 0xff, 1)}}},
     NULL},

    {"Which is the high bit of an L3 hit's snoop number?", "pnc arw",
     {{"Linux: bit 7, so that 0x142 is a snoop miss and 0x182 a hit",
       {OFTEN("load.l3.stale", 0x1ff, 0x142, 0x142), OFTEN("load.l3.shared", 0x1ff, 0x182, 0x182)}},
      {"the review of its first version: bit 6",
       {OFTEN("load.l3.stale", 0x1ff, 0x182, 0x182), OFTEN("load.l3.shared", 0x1ff, 0x142, 0x142)}}},
     NULL},

    {"Can Linux neglect the responses that it decodes badly?", "pnc arw",
     {{"a fix: sources 0 and 1 occur, and get no sound level", {EVER("*", 0x10f, 0x100, 0x101)}},
      {"a fix: codes above 0xF occur, and go by their low four bits", {EVER("*", 0x1ff, 0x10, 0xff)}}},
     "Linux: neither sources 0 and 1 nor codes above 0xF came"},

    {"How is a device register reported?", "pnc arw",
     {{"off-module source 7, MMIO", {MOSTLY("load.mmio", 0x10f, 0x107)}},
      {"the core's code for uncacheable accesses", {{"load.mmio", 0x1ff, 6, 0xf, 60, 0}}}},
     NULL},
};
/* clang-format on */

const size_t dispute_count = COUNT_OF(disputes);
