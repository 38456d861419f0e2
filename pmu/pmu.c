#include "pmu/pmu.h"

#include "arch/x86/memory.h"
#include "arch/x86/msr.h"
#include "pmu/branches.h"
#include "pmu/counters.h"
#include "pmu/driver.h"
#include "pmu/errata.h"
#include "pmu/registers.h"

enum { MSR_LATENCY_THRESHOLD = 0x3f6 };

/* Stands directly behind the buffer's capacity. The spill keeps a CPU that ignores the limit away from our data. */
enum { GUARD_WORDS = 16, SPILL_SIZE = 16 * 1024 };
#define GUARD_PATTERN UINT64_C(0x9eb5c4ec9eb5c4ec)

/*
 * A counter can stop this far past its overflow with the record still to come. Arming takes some cycles, and a store's
 * source is known only once it has left the store buffer, with up to some 120 others retired behind it.
 */
static const uint32_t most_skid[] = {[OPERATION_LOAD] = 32, [OPERATION_STORE] = 256};

struct pmu {
    const struct pebs_driver *driver;
    struct recording recording;
    struct journal journal;
    unsigned opened_length; /* the journal's entries that last until pmu_close() */
    uint64_t enable;
    bool lacks_counter;
    unsigned counting; /* the counter of pmu_count_begin() */

    bool has_recorded;
    uint64_t last_events;
    unsigned silent_reloads;
};

struct pmu *pmu_create(const struct cpu *cpu)
{
    struct pmu *pmu = memory_zeroed(sizeof(*pmu));
    uint8_t *memory = memory_allocate(&(struct memory_request){
        .size = BUFFER_SIZE + SPILL_SIZE + PAGE_SIZE, .alignment = BUFFER_SIZE, .zeroed = true});
    if (!pmu || !memory)
        return NULL;
    pmu->driver = cpu->pmu.record_format == RECORD_FORMAT_ARCHITECTURAL ? &architectural_driver : &debug_store_driver;
    pmu->recording = (struct recording){
        .cpu = cpu, .buffer = memory, .debug_store = (struct debug_store *)(memory + BUFFER_SIZE + SPILL_SIZE)};
    return pmu;
}

static uint64_t read_counter(const struct pmu *pmu, unsigned counter)
{
    uint64_t value;
    msr_read(counter_value_msr(pmu->recording.cpu, counter), &value);
    return value;
}

/* Takes back all that was programmed since pmu_open(). */
static void stop(struct pmu *pmu)
{
    msr_write(MSR_GLOBAL_CTRL, 0);
    journal_undo(&pmu->journal, pmu->opened_length);
    counters_acknowledge();
    pmu->journal.refused = 0;
    pmu->enable = 0;
    pmu->lacks_counter = false;
}

/* Some hypervisors accept every write and read back zero. */
static bool counter_keeps_value(struct pmu *pmu)
{
    enum { PROBE_VALUE = 0x5a5a };
    unsigned counter = counter_choose(pmu->recording.cpu->pmu.pebs_counters);
    if (counter == NO_COUNTER)
        return false;
    journal_write(&pmu->journal, counter_value_msr(pmu->recording.cpu, counter), PROBE_VALUE);
    return read_counter(pmu, counter) == PROBE_VALUE;
}

const char *pmu_open(struct pmu *pmu, struct text *notes)
{
    uint64_t running = counters_silence(&pmu->journal, pmu->recording.cpu);
    if (running)
        text_add(notes, " firmware-counters=0x%lx", running);
    pmu->opened_length = pmu->journal.length;
    bool usable = counter_keeps_value(pmu);
    stop(pmu);
    return usable ? NULL : "the performance counters do not keep what is written to them";
}

void pmu_close(struct pmu *pmu)
{
    stop(pmu);
    journal_undo(&pmu->journal, 0);
}

static bool is_prime(uint32_t number)
{
    for (uint32_t divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return true;
}

uint32_t pmu_shortest_period(const struct pmu *pmu, enum operation operation)
{
    uint32_t period = (uint32_t)larger(pmu->recording.cpu->core->minimum_period[operation], 2);
    while (!is_prime(period))
        period++;
    return period;
}

struct record_layout pmu_record_layout(const struct cpu *cpu)
{
    return (struct record_layout){cpu->pmu.record_format, cpu->core->quirks & QUIRK_SPLIT_LATENCY};
}

static unsigned claim_counter(struct pmu *pmu, const struct event *event, uint32_t capable)
{
    if (!pmu->enable)
        errata_cleanse_counters(&pmu->journal, pmu->recording.cpu);
    unsigned counter = counter_choose(event->select ? event->counters & capable & ~(uint32_t)pmu->enable : 0);
    if (counter == NO_COUNTER)
        pmu->lacks_counter = true;
    else
        pmu->enable |= BIT(counter);
    return counter;
}

unsigned pmu_add_general(struct pmu *pmu, const struct event *event, uint64_t value)
{
    unsigned counter = claim_counter(pmu, event, pmu->recording.cpu->pmu.general_counters);
    if (counter != NO_COUNTER)
        counter_program_general(&pmu->journal, pmu->recording.cpu, counter, event, value);
    return counter;
}

void pmu_add_fixed(struct pmu *pmu, unsigned counter, uint64_t value)
{
    counter_program_fixed(&pmu->journal, pmu->recording.cpu, counter, value);
    pmu->enable |= BIT(counter);
}

static uint64_t enable_if_programmed(const struct pmu *pmu)
{
    return pmu->lacks_counter || pmu->journal.refused ? 0 : pmu->enable;
}

static volatile uint64_t *guard_of(const struct recording *recording)
{
    return (volatile uint64_t *)(recording->buffer + recording->capacity);
}

static bool guard_is_intact(const struct recording *recording)
{
    for (unsigned word = 0; word < GUARD_WORDS; word++)
        if (guard_of(recording)[word] != GUARD_PATTERN)
            return false;
    return true;
}

uint64_t pmu_sample_begin(struct pmu *pmu, const struct sampling *sampling)
{
    struct recording *recording = &pmu->recording;
    const struct cpu *cpu = recording->cpu;
    struct event event = sampling->event ? *sampling->event : cpu->core->sampled[sampling->operation];
    recording->counter = claim_counter(pmu, &event, cpu->pmu.pebs_counters);
    if (recording->counter == NO_COUNTER)
        return 0;
    recording->sampling = *sampling;
    if (sampling->captured)
        recording->sampling.captured |= BIT(recording->counter);
    pmu->has_recorded = false;
    pmu->last_events = pmu->silent_reloads = 0;

    event.select |= pmu->driver->prepare(recording, &pmu->journal);
    for (unsigned word = 0; word < GUARD_WORDS; word++)
        guard_of(recording)[word] = GUARD_PATTERN;
    if (sampling->operation == OPERATION_LOAD) {
        journal_write(&pmu->journal, MSR_LATENCY_THRESHOLD,
                      larger(sampling->latency_threshold, LOWEST_LATENCY_THRESHOLD));
        if (cpu->core->auxiliary.select)
            pmu_add_general(pmu, &cpu->core->auxiliary, 0);
    }
    if (sampling->groups & GROUP_BRANCHES)
        branches_record(&pmu->journal, cpu);
    counter_program_general(&pmu->journal, cpu, recording->counter, &event, counter_start_value(cpu, sampling->period));
    pmu->driver->enable(recording, &pmu->journal);
    return enable_if_programmed(pmu);
}

/* While the buffer was full the counter may have overflowed with no record, and so with no reload. */
static void restart_period(struct pmu *pmu)
{
    const struct recording *recording = &pmu->recording;
    msr_write(counter_value_msr(recording->cpu, recording->counter),
              counter_start_value(recording->cpu, recording->sampling.period));
    counters_acknowledge();
}

enum record_error pmu_drain(struct pmu *pmu, sample_handler *handle, void *context)
{
    const struct recording *recording = &pmu->recording;
    if (!pmu->driver->read_index(recording).used)
        return RECORD_OK;

    /* The return from an SMI may have started the counters, and no record must come while we read. */
    msr_write(MSR_GLOBAL_CTRL, 0);
    struct buffer_index index = pmu->driver->read_index(recording);
    pmu->has_recorded = true;
    if (!guard_is_intact(recording))
        return RECORD_PAST_BUFFER;
    if (index.used > recording->capacity)
        return RECORD_BAD_INDEX;

    enum record_error error =
        records_parse(pmu_record_layout(recording->cpu), recording->buffer, index.used, handle, context);
    bool cut_by_the_end = index.full && error == RECORD_UNFINISHED;
    if (error && !cut_by_the_end)
        return error;
    pmu->driver->rewind(recording);
    if (index.full)
        restart_period(pmu);
    return RECORD_OK;
}

static uint64_t read_status(void)
{
    uint64_t status;
    msr_read(MSR_GLOBAL_STATUS, &status);
    return status;
}

struct buffer_state pmu_buffer_state(struct pmu *pmu)
{
    const struct recording *recording = &pmu->recording;
    struct buffer_index index = pmu->driver->read_index(recording);
    return (struct buffer_state){
        .bytes = recording->buffer,
        .used = index.used,
        .threshold = recording->threshold,
        .capacity = recording->capacity,
        .full = index.full,
        .threshold_signalled = read_status() & pmu->driver->threshold_status,
    };
}

unsigned pmu_sample_counter(const struct pmu *pmu)
{
    return pmu->recording.counter;
}

uint64_t pmu_sample_events(struct pmu *pmu)
{
    const struct recording *recording = &pmu->recording;
    uint64_t value = read_counter(pmu, recording->counter);
    return bits(value + recording->sampling.period, recording->cpu->pmu.counter_width - 1U, 0);
}

/* The overflow bit proves nothing: it stands whenever PEBS is armed, and on Skylake at other times too. */
enum sampling_progress pmu_sample_progress(struct pmu *pmu)
{
    const struct sampling *sampling = &pmu->recording.sampling;
    struct buffer_index index = pmu->driver->read_index(&pmu->recording);
    uint64_t events = pmu_sample_events(pmu);
    if (events > sampling->period + most_skid[sampling->operation] && !index.full)
        return PROGRESS_RECORD_LOST;
    if (pmu->has_recorded || index.used)
        return PROGRESS_COUNTING;

    /* A count that falls was reloaded, which only the writing of a record does. */
    pmu->silent_reloads += events < pmu->last_events;
    pmu->last_events = events;
    if (pmu->silent_reloads > 1)
        return PROGRESS_RECORD_LOST;
    return events || pmu->silent_reloads ? PROGRESS_COUNTING : PROGRESS_NONE;
}

void pmu_describe_registers(struct pmu *pmu, struct text *text)
{
    const struct recording *recording = &pmu->recording;
    if (pmu->lacks_counter) {
        text_add(text, "counter=none");
        return;
    }
    text_add(text, "counter=%u count=0x%lx status=0x%lx index=0x%lx base=0x%lx capacity=0x%zx enable=0x%lx",
             recording->counter, read_counter(pmu, recording->counter), read_status(),
             pmu->driver->read_index(recording).raw, (uintptr_t)recording->buffer, recording->capacity, pmu->enable);
    journal_describe(&pmu->journal, pmu->opened_length, text);
}

void pmu_sample_end(struct pmu *pmu)
{
    stop(pmu);
}

uint64_t pmu_count_begin(struct pmu *pmu, const struct event *event)
{
    pmu->counting = pmu_add_general(pmu, event, 0);
    uint64_t enable = enable_if_programmed(pmu);
    if (!enable)
        stop(pmu);
    return enable;
}

uint64_t pmu_count_end(struct pmu *pmu)
{
    uint64_t count = pmu->enable ? read_counter(pmu, pmu->counting) : 0;
    stop(pmu);
    return count;
}

uint64_t pmu_smi_count(void)
{
    uint64_t count;
    msr_read(MSR_SMI_COUNT, &count);
    return bits(count, 31, 0);
}
