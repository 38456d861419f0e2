// Formats 1 to 3: SDM vol. 3B (June 2016), tables 18-23, 18-44 and 18-55. Later ones: Linux's asm/perf_event.h.
#include "qemu/model/record.h"

#include "qemu/model/chance.h"
#include "qemu/model/record_fields.h"

static const uint8_t encoding_order[] = {RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, 8, 9, 10, 11, 12, 13, 14, 15};

static void build_fixed(struct cpu *cpu, struct record *record)
{
    static const uint8_t order[] = {RAX, RBX, RCX, RDX, RSI, RDI, RBP, RSP, 8, 9, 10, 11, 12, 13, 14, 15};
    unsigned format = cpu->kind->pmu.format;
    struct memory_fields memory = record_memory_fields(cpu);
    record_put_registers(record, cpu, order);
    // Before format 3 this is a copy of the global status, from which the counter's bit may already have gone.
    if (format >= 3)
        record_put(record, cpu->pmu.sample.counters);
    else
        record_put(record, cpu->pmu.global_status & ~(chance_percent(1) ? cpu->pmu.sample.counters : 0));
    record_put(record, memory.address);
    record_put(record, memory.source);
    record_put(record, memory.latency);
    if (format >= 2) {
        record_put(record, record_ip(cpu));
        record_put(record, 0);
    }
    if (format >= 3)
        record_put(record, record_stamp());
}

enum { DATA_MEMORY = 1, DATA_REGISTERS = 2, DATA_XMM = 4, DATA_BRANCHES = 8, DATA_COUNTERS = 16, DATA_METRICS = 32 };

static uint64_t adaptive_groups(const struct cpu *cpu)
{
    for (uint64_t left = cpu->pmu.sample.counters; left; left &= left - 1)
        if (cpu->pmu.counters[__builtin_ctzll(left)].adaptive)
            return cpu->pmu.data_config;
    return 0;
}

static void set_word(struct record *record, size_t offset, uint64_t word)
{
    memcpy(record->bytes + offset, &word, sizeof word);
}

static void build_adaptive(struct cpu *cpu, struct record *record)
{
    uint64_t groups = adaptive_groups(cpu);
    record_put(record, 0);
    record_put(record, record_ip(cpu));
    record_put(record, cpu->pmu.sample.counters);
    record_put(record, record_stamp());
    if (groups & DATA_MEMORY) {
        struct memory_fields memory = record_memory_fields(cpu);
        record_put(record, memory.address);
        record_put(record, memory.source);
        record_put(record, memory.latency);
        record_put(record, 0);
    }
    if (groups & DATA_REGISTERS)
        record_put_registers(record, cpu, encoding_order);
    if (groups & DATA_XMM)
        record_put_vectors(record, cpu, 0);
    if (groups & DATA_BRANCHES)
        record_put_branches(record, cpu, (groups >> 24 & 0xFF) + 1);
    if (groups & (DATA_COUNTERS | DATA_METRICS)) {
        uint64_t counters = (groups >> 32 & 0xFFFF) | (groups >> 48 & 0xFF) << FIRST_FIXED_COUNTER;
        record_put_counters(record, cpu, groups & DATA_COUNTERS ? counters : 0,
                            groups & DATA_METRICS && cpu->kind->pmu.slots_per_cycle);
    }
    set_word(record, 0, (uint32_t)groups | record_retire_latency(cpu) << 32 | record_stated_size(record->size) << 48);
}

// A fragment's header and CFG_C name the groups by the same bits.
#define HEADER_64_BIT    BIT(30)
#define HEADER_CONTINUED BIT(31)
#define ALLOW_SNAPSHOT   BIT(35)
#define GROUP_GENERAL    BIT(36)
#define GROUP_FIXED      BIT(37)
#define GROUP_METRICS    BIT(38)
#define GROUP_COUNTERS   (GROUP_GENERAL | GROUP_FIXED | GROUP_METRICS)
#define GROUP_BRANCHES   (BIT(40) | BIT(41))
#define GROUP_XMM        BIT(49)
#define GROUP_YMM_HIGH   BIT(50)
#define GROUP_EXTENDED   (UINT64_C(0x7F) << 49)
#define GROUP_REGISTERS  BIT(61)
#define GROUP_MEMORY     BIT(62)
#define GROUP_BASIC      BIT(63)

static uint64_t architectural_groups(const struct cpu *cpu)
{
    uint64_t groups = 0;
    for (uint64_t left = cpu->pmu.sample.counters; left; left &= left - 1)
        groups |= cpu->pmu.counters[__builtin_ctzll(left)].pebs_config;
    return groups >> 32 << 32 & ~ALLOW_SNAPSHOT;
}

static void put_basic(struct cpu *cpu, struct record *record, G_GNUC_UNUSED uint64_t groups)
{
    enum { RETIRE_LATENCY_VALID = 1 << 16 };
    uint64_t retire_latency = record_retire_latency(cpu);
    record_put(record, record_ip(cpu));
    record_put(record, cpu->pmu.sample.counters);
    record_put(record, record_stamp());
    record_put(record, retire_latency ? retire_latency | RETIRE_LATENCY_VALID : 0);
    record_put_zeros(record, 2);
}

static void put_memory(struct cpu *cpu, struct record *record, G_GNUC_UNUSED uint64_t groups)
{
    struct memory_fields memory = record_memory_fields(cpu);
    record_put(record, memory.address);
    record_put_zeros(record, 4);
    record_put(record, memory.source);
    record_put(record, memory.latency);
    record_put(record, 0);
}

static void put_registers(struct cpu *cpu, struct record *record, G_GNUC_UNUSED uint64_t groups)
{
    record_put_registers(record, cpu, encoding_order);
    record_put_zeros(record, 2);
}

// QEMU has no register past YMM15, so the wider parts are in their initial state: they take room, unmarked.
static void put_extended(struct cpu *cpu, struct record *record, uint64_t groups)
{
    enum { STATE_SSE = 2, STATE_YMM = 4, FIRST_WIDER_BIT = 51, XMM_BYTES = 16 };
    static const size_t wider_words[] = {16, 0, 8, 64, 128};
    size_t header = record->size;
    record_put_zeros(record, 2);
    uint64_t state = groups & GROUP_XMM && record_put_vectors(record, cpu, 0) ? STATE_SSE : 0;
    state |= groups & GROUP_YMM_HIGH && record_put_vectors(record, cpu, XMM_BYTES) ? STATE_YMM : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(wider_words); i++)
        record_put_zeros(record, groups & BIT(FIRST_WIDER_BIT + i) ? wider_words[i] : 0);
    set_word(record, header, state);
}

static void put_branches(struct cpu *cpu, struct record *record, uint64_t groups)
{
    record_put(record, 0);
    record_put(record, cpu->branches.control);
    record_put(record, cpu->branches.depth);
    record_put_zeros(record, 3);
    record_put_branches(record, cpu, groups == GROUP_BRANCHES ? cpu->branches.depth : 8 * (groups >> 40));
}

static void put_counters(struct cpu *cpu, struct record *record, uint64_t groups)
{
    uint64_t counters = 0;
    for (unsigned index = 0; index < COUNTER_LIMIT; index++)
        if (cpu->pmu.counters[index].pebs_config & ALLOW_SNAPSHOT &&
            groups & (index < FIRST_FIXED_COUNTER ? GROUP_GENERAL : GROUP_FIXED))
            counters |= BIT(index);
    record_put_counters(record, cpu, counters, groups & GROUP_METRICS);
}

// IA32_PEBS_INDEX counts in units of 16 bytes, so an odd number of counters must be padded (unconfirmed).
static void close_fragment(struct record *record, size_t start, uint64_t bits)
{
    record_put_zeros(record, record->size / sizeof(uint64_t) % 2);
    set_word(record, start, bits | HEADER_64_BIT | record_stated_size(record->size - start));
}

static void put_null_record(struct record *record)
{
    size_t words = 2 + 2 * (size_t)chance_below(2);
    record_put(record, words * sizeof(uint64_t));
    record_put_zeros(record, words - 1);
}

// What makes hardware split a record is not published, so the model does it by chance.
static void build_architectural(struct cpu *cpu, struct record *record)
{
    enum { SPLIT_PERCENT = 8, NULL_BETWEEN_PERCENT = 50, NULL_BEFORE_PERCENT = 3 };
    static const struct {
        uint64_t bits;
        void (*put)(struct cpu *cpu, struct record *record, uint64_t groups);
    } parts[] = {{GROUP_BASIC, put_basic},       {GROUP_MEMORY, put_memory},     {GROUP_REGISTERS, put_registers},
                 {GROUP_EXTENDED, put_extended}, {GROUP_BRANCHES, put_branches}, {GROUP_COUNTERS, put_counters}};
    if (chance_percent(NULL_BEFORE_PERCENT))
        put_null_record(record);
    uint64_t wanted = architectural_groups(cpu), held = 0;
    size_t start = record->size;
    record_put_zeros(record, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        uint64_t groups = wanted & parts[i].bits;
        if (!groups)
            continue;
        if (held && chance_percent(SPLIT_PERCENT)) {
            close_fragment(record, start, held | HEADER_CONTINUED);
            if (chance_percent(NULL_BETWEEN_PERCENT))
                put_null_record(record);
            held = 0;
            start = record->size;
            record_put_zeros(record, 2);
        }
        parts[i].put(cpu, record, groups);
        held |= groups;
    }
    close_fragment(record, start, held);
}

void record_build(struct cpu *cpu, struct record *record)
{
    unsigned format = cpu->kind->pmu.format;
    record->size = 0;
    (format == FORMAT_ARCHITECTURAL ? build_architectural : format >= 4 ? build_adaptive : build_fixed)(cpu, record);
}

bool record_holds_registers(const struct cpu *cpu)
{
    unsigned format = cpu->kind->pmu.format;
    if (format == FORMAT_ARCHITECTURAL)
        return architectural_groups(cpu) & (GROUP_REGISTERS | GROUP_EXTENDED);
    return format < 4 || adaptive_groups(cpu) & (DATA_REGISTERS | DATA_XMM);
}
