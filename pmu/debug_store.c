/* Record formats 1 to 6: the buffer is described in memory (SDM vol. 3B, "Debug Store (DS) Mechanism"). */
#include "pmu/counters.h"
#include "pmu/driver.h"
#include "pmu/registers.h"

enum { MSR_PEBS_DATA_CFG = 0x3f2, MSR_DS_AREA = 0x600 };

#define ENABLE_LOAD_LATENCY(counter) BIT(32 + (counter))
#define ENABLE_PRECISE_STORE         BIT(63)

#define DATA_MEMORY    BIT(0)
#define DATA_REGISTERS BIT(1)
#define DATA_XMM       BIT(2)
#define DATA_BRANCHES  BIT(3)
#define DATA_COUNTERS  BIT(4)
#define DATA_METRICS   BIT(5)

/* With every group, 32 branches and all counters. */
enum { LARGEST_RECORD = 1536 };

/* The addresses are linear. The reload values of the fixed counters, which we never sample, follow. */
struct debug_store {
    uint64_t branch_trace[4];
    volatile uint64_t base, index, maximum, threshold;
    volatile uint64_t reload[32];
};

static uint64_t data_configuration(const struct recording *recording)
{
    const struct sampling *sampling = &recording->sampling;
    uint64_t value = DATA_MEMORY;
    if (sampling->groups & GROUP_REGISTERS)
        value |= DATA_REGISTERS;
    if (sampling->groups & GROUP_XMM)
        value |= DATA_XMM;
    if (sampling->groups & GROUP_BRANCHES)
        value |= DATA_BRANCHES | (recording->cpu->pmu.lbr_depth - UINT64_C(1)) << 24;
    if (sampling->captured)
        value |= DATA_COUNTERS | bits(sampling->captured, 15, 0) << 32 | bits(sampling->captured, 39, 32) << 48;
    if (sampling->captured & BIT(METRICS_COUNTER))
        value |= DATA_METRICS;
    return value;
}

static uint64_t prepare(struct recording *recording, struct journal *journal)
{
    const struct sampling *sampling = &recording->sampling;
    unsigned format = recording->cpu->pmu.record_format;

    /* Both limits are whole records from the base. A threshold beyond the maximum is never reached. */
    size_t size = plain_record_size(format);
    size_t records = sampling->buffer_records ? sampling->buffer_records : BUFFER_SIZE / size;
    recording->capacity = records * size;
    recording->threshold = (sampling->interrupt_records ? sampling->interrupt_records : records + 1) * size;

    struct debug_store *store = recording->debug_store;
    store->index = store->base = (uintptr_t)recording->buffer;
    store->maximum = store->base + recording->capacity;
    store->threshold = store->base + recording->threshold;
    store->reload[recording->counter] = counter_start_value(recording->cpu, sampling->period);
    journal_write(journal, MSR_DS_AREA, (uintptr_t)store);

    if (format < RECORD_FORMAT_ADAPTIVE)
        return 0;
    journal_write(journal, MSR_PEBS_DATA_CFG, data_configuration(recording));
    return SELECT_ADAPTIVE;
}

static void enable(const struct recording *recording, struct journal *journal)
{
    uint32_t quirks = recording->sampling.event ? 0 : recording->cpu->core->quirks;
    bool loads = recording->sampling.operation == OPERATION_LOAD;
    uint64_t value = BIT(recording->counter);
    if (loads && (quirks & QUIRK_LOAD_LATENCY_ENABLE))
        value |= ENABLE_LOAD_LATENCY(recording->counter);
    if (!loads && (quirks & QUIRK_PRECISE_STORE))
        value |= ENABLE_PRECISE_STORE;
    journal_write(journal, MSR_PEBS_ENABLE, value);
}

/* Nothing reliable signals a full buffer, and the manual leaves open whether a record may end at the maximum. */
static struct buffer_index read_index(const struct recording *recording)
{
    uint64_t index = recording->debug_store->index, used = index - (uintptr_t)recording->buffer;
    bool is_plain = !recording->sampling.groups && !recording->sampling.captured;
    size_t size = is_plain ? plain_record_size(recording->cpu->pmu.record_format) : LARGEST_RECORD;
    return (struct buffer_index){.raw = index, .used = used, .full = used + size >= recording->capacity};
}

static void rewind_buffer(const struct recording *recording)
{
    recording->debug_store->index = (uintptr_t)recording->buffer;
}

const struct pebs_driver debug_store_driver = {prepare, enable, read_index, rewind_buffer, BIT(62)};
