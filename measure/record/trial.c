#include "measure/record/trial.h"

#include "arch/x86/clock.h"
#include "lib/bits.h"
#include "lib/random.h"

/* Seen on a Xeon 6126: 1 in 66 to 1 in 111. Tests take this as a guess, and go on until they have their records. */
enum { LOADS_PER_TAG = 100 };

/* A prime, and so long that the deepest LBR holds only the loop's branches by the first record. */
enum { SHORTEST_STORE_PERIOD = 131 };

static _Alignas(64) uint64_t slots[SLOT_COUNT][SLOT_STRIDE / sizeof(uint64_t)];

void trial_init(struct trial *trial, const struct cpu *cpu, struct pmu *pmu, struct check_result *result)
{
    *result = (struct check_result){.verdict = VERDICT_PASS};
    *trial = (struct trial){.cpu = cpu, .pmu = pmu, .result = result, .details = TEXT_IN(result->details)};

    struct lap *lap = &trial->lap;
    uint64_t seed = 0;
    for (unsigned index = 0; index < REGISTER_COUNT; index++)
        lap->registers[index] = random_next(&seed);
    for (unsigned lane = 0; lane < 2 * XMM_COUNT; lane++)
        lap->xmm[lane / 2][lane % 2] = random_next(&seed);
    /* The low lane of XMM0 tells the turn. */
    lap->xmm[1][0] = 1;

    lap->registers[REGISTER_RBP] = (uintptr_t)slots;
    for (unsigned word = 0; word < SLOT_COUNT * SLOT_WORDS; word++)
        slots[word / SLOT_WORDS][word % SLOT_WORDS] = ~lap->registers[REGISTER_R8];
}

bool trial_can_sample_stores(const struct trial *trial)
{
    return trial->cpu->core->sampled[OPERATION_STORE].select;
}

void trial_choose(struct trial *trial, enum operation operation)
{
    uint32_t period = pmu_shortest_period(trial->pmu, operation);
    if (operation == OPERATION_STORE)
        period = (uint32_t)larger(period, SHORTEST_STORE_PERIOD);
    trial->sampling =
        (struct sampling){.operation = operation, .period = period, .latency_threshold = LOWEST_LATENCY_THRESHOLD};
    trial->loop = &marked_loops[operation];
}

/*
 * The store events with a data source follow a store until after it has retired, and on E-cores Intel lists them as
 * not to be counted beside others. MEM_INST_RETIRED.ALL_STORES has neither drawback, and one code since Sandy Bridge.
 */
void trial_choose_cheapest(struct trial *trial)
{
    static const struct event all_stores = {.select = 0x82d0, .counters = 0xf};
    bool stores = trial_can_sample_stores(trial);
    trial_choose(trial, stores ? OPERATION_STORE : OPERATION_LOAD);
    trial->sampling.event = stores ? &all_stores : NULL;
}

uint64_t trial_turns(const struct trial *trial, uint32_t records)
{
    uint64_t events = records * (trial->sampling.period + UINT64_C(1));
    return trial->sampling.operation == OPERATION_LOAD ? events * LOADS_PER_TAG : events;
}

bool trial_is_open(const struct trial *trial)
{
    return trial->result->verdict == VERDICT_PASS;
}

void trial_conclude(struct trial *trial, enum verdict verdict, const char *format, ...)
{
    if (!trial_is_open(trial))
        return;
    trial->result->verdict = verdict;
    struct text reason = TEXT_IN(trial->result->reason);
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&reason, format, arguments);
    va_end(arguments);
}

const char *trial_operation_name(const struct trial *trial)
{
    return trial->sampling.operation == OPERATION_LOAD ? "load" : "store";
}

void trial_lacks_records(struct trial *trial)
{
    trial_conclude(trial, VERDICT_INCONCLUSIVE, trial->counted ? "too few %s records came" : "no %s was counted",
                   trial_operation_name(trial));
}

void trial_keep_record(struct trial *trial, const struct sample *sample)
{
    struct check_result *result = trial->result;
    result->record_size = sample->size <= sizeof(result->record) ? sample->size : 0;
    __builtin_memcpy(result->record, sample->bytes, result->record_size);
    result->operation = trial->sampling.operation;
}

bool trial_begin(struct trial *trial)
{
    trial->records = 0;
    trial->counted = false;
    trial->lap.enable = pmu_sample_begin(trial->pmu, &trial->sampling);
    if (!trial->lap.enable)
        trial_conclude(trial, VERDICT_INCONCLUSIVE, "the PMU refused to be programmed");
    return trial_is_open(trial);
}

bool trial_lap(struct trial *trial, uint64_t turns)
{
    trial->lap.registers[REGISTER_RDI] = turns;
    trial->lap_began = clock_now();
    trial->loop->run(&trial->lap);
    trial->lap_ended = clock_now();

    enum sampling_progress progress = pmu_sample_progress(trial->pmu);
    trial->counted = progress != PROGRESS_NONE;
    if (progress == PROGRESS_RECORD_LOST)
        trial_conclude(trial, VERDICT_FAIL, "the counter overflowed and no record came");
    return trial_is_open(trial);
}

struct relay {
    struct trial *trial;
    sample_handler *handle;
    void *context;
};

static void relay_sample(void *context, const struct sample *sample)
{
    struct relay *relay = context;
    if (!relay->trial->result->record_size)
        trial_keep_record(relay->trial, sample);
    if (relay->handle)
        relay->handle(relay->context, sample);
    relay->trial->records++;
}

bool trial_drain(struct trial *trial, sample_handler *handle, void *context)
{
    enum record_error error = pmu_drain(trial->pmu, relay_sample, &(struct relay){trial, handle, context});
    if (error) {
        trial->malformed = true;
        trial_conclude(trial, VERDICT_FAIL, "%s", record_error_name(error));
    }
    return trial_is_open(trial);
}

void trial_end(struct trial *trial)
{
    struct text registers = TEXT_IN(trial->result->registers);
    pmu_describe_registers(trial->pmu, &registers);
    pmu_sample_end(trial->pmu);
}

bool trial_sample(struct trial *trial, uint64_t turns, sample_handler *handle, void *context)
{
    if (trial_begin(trial) && trial_lap(trial, turns))
        trial_drain(trial, handle, context);
    trial_end(trial);
    return trial_is_open(trial);
}
