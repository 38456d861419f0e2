/* Linux's perf_mem_data_src (include/uapi/linux/perf_event.h, 7.3), whose last fields older headers lack. */
#pragma once

#include "lib/bits.h"
#include "lib/text.h"

#define MEM_OP       (UINT64_C(0x1f) << 0)
#define MEM_OP_NA    BIT(0)
#define MEM_OP_LOAD  BIT(1)
#define MEM_OP_STORE BIT(2)

/* The old way to state the level: a mask of locations, with hit or miss. */
#define MEM_LVL_NA       BIT(5)
#define MEM_LVL_HIT      BIT(6)
#define MEM_LVL_MISS     BIT(7)
#define MEM_LVL_L1       BIT(8)
#define MEM_LVL_LFB      BIT(9)
#define MEM_LVL_L2       BIT(10)
#define MEM_LVL_L3       BIT(11)
#define MEM_LVL_LOC_RAM  BIT(12)
#define MEM_LVL_REM_RAM1 BIT(13)
#define MEM_LVL_REM_CCE1 BIT(15)
#define MEM_LVL_IO       BIT(17)
#define MEM_LVL_UNC      BIT(18)

#define MEM_SNOOP_NA   BIT(19)
#define MEM_SNOOP_NONE BIT(20)
#define MEM_SNOOP_HIT  BIT(21)
#define MEM_SNOOP_MISS BIT(22)
#define MEM_SNOOP_HITM BIT(23)
#define MEM_SNOOP_FWD  BIT(38)
#define MEM_SNOOP_PEER BIT(39)
#define MEM_SNOOP      (UINT64_C(0x1f) << 19 | MEM_SNOOP_FWD | MEM_SNOOP_PEER)

#define MEM_LOCK_NA BIT(24)
#define MEM_LOCKED  BIT(25)

#define MEM_TLB_NA   BIT(26)
#define MEM_TLB_HIT  BIT(27)
#define MEM_TLB_MISS BIT(28)
#define MEM_TLB_L1   BIT(29)
#define MEM_TLB_L2   BIT(30)

#define MEM_REMOTE BIT(37)

#define MEM_BLK_NA   BIT(40)
#define MEM_BLK_DATA BIT(41)
#define MEM_BLK_ADDR BIT(42)

/* The lock, TLB and blocking fields. */
#define MEM_FLAG_FIELDS (UINT64_C(0x1ff) << 24 | UINT64_C(7) << 40)

/* The new way to state the level. */
enum level_number {
    LEVEL_L1 = 1,
    LEVEL_L2,
    LEVEL_L3,
    LEVEL_L4,
    LEVEL_L2_MHB,
    LEVEL_MSC,
    LEVEL_L0,
    LEVEL_UNC,
    LEVEL_CXL,
    LEVEL_IO,
    LEVEL_ANY_CACHE,
    LEVEL_LFB,
    LEVEL_RAM,
    LEVEL_PMEM,
    LEVEL_NA,
};
#define MEM_LEVEL(name) ((uint64_t)LEVEL_##name << 33)

/* Its numbers are those of the off-module response's sources. */
#define MEM_REGION(number) ((uint64_t)(number) << 46)

/* A hit at a level that only the new way can state, and the hits that both ways state alike. */
#define MEM_HIT(name) (MEM_LVL_HIT | MEM_LEVEL(name))
#define MEM_L1        (MEM_HIT(L1) | MEM_LVL_L1)
#define MEM_LFB       (MEM_HIT(LFB) | MEM_LVL_LFB)
#define MEM_L2        (MEM_HIT(L2) | MEM_LVL_L2)
#define MEM_L3        (MEM_HIT(L3) | MEM_LVL_L3)
#define MEM_LOCAL_RAM (MEM_HIT(RAM) | MEM_LVL_LOC_RAM)
#define MEM_UNCACHED  (MEM_HIT(NA) | MEM_LVL_UNC)
#define MEM_NO_LEVEL  (MEM_LEVEL(NA) | MEM_SNOOP_NA)

static inline unsigned data_src_locations(uint64_t data_src)
{
    return (unsigned)bits(data_src, 18, 8);
}

static inline unsigned data_src_level(uint64_t data_src)
{
    return (unsigned)bits(data_src, 36, 33);
}

static inline unsigned data_src_region(uint64_t data_src)
{
    return (unsigned)bits(data_src, 50, 46);
}

/* As `perf script -F data_src` prints it, with the L0 level and the region of perf 7.4: "|OP LOAD|LVL L1 hit|...". */
void data_src_describe(struct text *text, uint64_t data_src);

/* Its LVL and SNP parts alone: "Remote L3 hit", "HitM". */
void data_src_describe_level(struct text *text, uint64_t data_src);
void data_src_describe_snoop(struct text *text, uint64_t data_src);
