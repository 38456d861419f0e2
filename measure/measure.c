#include "measure/measure.h"

#include "arch/x86/clock.h"
#include "arch/x86/memory.h"
#include "arch/x86/msr.h"
#include "arch/x86/smp.h"
#include "measure/record/check.h"
#include "measure/sampling.h"
#include "measure/witness.h"
#include "pmu/prefetchers.h"

#include <string.h>

enum { SAMPLING_TIME = 10 * SECOND, TEST_TIME = 50 * SECOND };

/* Every store counts, where few loads are tagged. Records that came more often would crowd the lines out. */
enum { LEAST_STORE_PERIOD = 37 };

/* Speculative store bypass disable: a load waits for the addresses of the stores before it (SDM vol. 4, MSR 48H). */
enum { IA32_SPEC_CTRL = 0x48, SPEC_CTRL_SSBD = 1 << 2 };

struct job {
    const struct machine *machine;
    struct stage stage;
    struct supply supplies[MAX_HOMES];
    size_t supply_count;
};

void result_keep_record(struct result *result, const uint8_t *bytes, size_t size)
{
    size_t used = result->record_count ? result->record_ends[result->record_count - 1] : 0;
    if (!size || result->record_count == MOST_KEPT_RECORDS || size > sizeof(result->record_bytes) - used)
        return;
    memcpy(result->record_bytes + used, bytes, size);
    result->record_ends[result->record_count++] = used + size;
}

static void expect_afresh(struct stage *stage)
{
    stage->result->measurement =
        (struct measurement){.variant = stage->cpu->variant, .expectation = stage->plan->expectation};
    stage->result->record_count = 0;
}

static enum verdict attempt(struct job *job)
{
    struct stage *stage = &job->stage;
    tune_placement(stage, job->supplies, job->supply_count);
    witness_placement(stage);
    stage->result->node = stage->supply->node;
    stage->deadline = deadline_in(SAMPLING_TIME);
    sample_until_decided(stage);
    return judge(&stage->result->measurement, &physical_reading).verdict;
}

/* A cache on the memory's side can fill up between the witnesses and the samples. The next witnesses then show it. */
static bool explained_by_drift(struct measurement earlier, const struct measurement *later)
{
    bool drifted = later->expectation.outcome_count > earlier.expectation.outcome_count;
    earlier.expectation = later->expectation;
    return drifted && judge(&earlier, &physical_reading).verdict != VERDICT_FAIL;
}

/* A malformed record needs no second look; words that contradict get one, on fresh lines. */
static void attempt_and_confirm(struct job *job)
{
    struct stage *stage = &job->stage;
    struct result *result = stage->result;
    if (attempt(job) != VERDICT_FAIL || stage_troubled(stage))
        return;
    const struct measurement first = result->measurement;
    const struct witness_choice first_events = result->events;
    expect_afresh(stage);
    result->confirmed = attempt(job) == VERDICT_FAIL;
    if (result->confirmed || stage_troubled(stage) || explained_by_drift(first, &result->measurement))
        return;
    result->measurement = first;
    result->events = first_events;
    stage_give_up(stage, TROUBLE_DISTURBED, "the words contradicted the placement, but not again on fresh lines");
}

static void run_scenario(struct job *job)
{
    struct stage *stage = &job->stage;
    struct result *result = stage->result;
    uint64_t speculation;
    bool hold_loads = stage->plan->scenario->loop == LOOP_BLOCK_ADDRESS && stage->cpu->has_ssbd &&
                      msr_read(IA32_SPEC_CTRL, &speculation) && msr_write(IA32_SPEC_CTRL, speculation | SPEC_CTRL_SSBD);
    struct prefetcher_state prefetchers;
    result->prefetchers_off = prefetchers_disable(stage->cpu, &prefetchers);
    enum operation operation = stage->plan->scenario->operation;
    result->period = (uint32_t)larger(pmu_shortest_period(stage->pmu, operation),
                                      operation == OPERATION_STORE ? LEAST_STORE_PERIOD : 0);
    stage->smi_count = pmu_smi_count();

    stage_note_silence(stage, helpers_start(job->machine, stage->plan, &result->prefetchers_off));
    if (!stage_troubled(stage))
        attempt_and_confirm(job);
    /* A helper that goes silent only now has done its part. */
    helpers_dismiss();

    prefetchers_restore(stage->cpu, &prefetchers);
    if (hold_loads)
        msr_write(IA32_SPEC_CTRL, speculation);
}

static void run_record_check(struct stage *stage)
{
    static struct check_result checked;
    struct result *result = stage->result;
    record_check_run(stage->plan->scenario->check, stage->cpu, stage->pmu, &checked);
    result->verdict = checked.verdict;
    TEXT_SET(result->reason, "%s", checked.reason);
    TEXT_SET(result->details, "%s", checked.details);
    TEXT_SET(result->registers, "%s", checked.registers);
    result->record_operation = checked.operation;
    result_keep_record(result, checked.record, checked.record_size);
}

static void run_on_sampler(void *argument)
{
    struct job *job = argument;
    struct stage *stage = &job->stage;
    struct text notes = TEXT_IN(stage->result->pmu_notes);
    const char *unusable = pmu_open(stage->pmu, &notes);
    if (unusable)
        stage_give_up(stage, TROUBLE_DISTURBED, "%s", unusable);
    else if (stage->plan->scenario->check != CHECK_NONE)
        run_record_check(stage);
    else
        run_scenario(job);
    pmu_close(stage->pmu);
}

static struct pmu *pmu_of(const struct machine *machine, uint32_t cpu)
{
    static struct pmu **pmus;
    if (!pmus)
        pmus = memory_zeroed(machine->cpu_count * sizeof(struct pmu *));
    if (pmus && !pmus[cpu])
        pmus[cpu] = pmu_create(&machine->cpus[cpu]);
    return pmus ? pmus[cpu] : NULL;
}

static bool find_room(struct job *job)
{
    struct stage *stage = &job->stage;
    const struct plan *plan = stage->plan;
    stage->pmu = pmu_of(job->machine, plan->cpus[B]);
    if (plan->scenario->check != CHECK_NONE)
        return stage->pmu;
    stage->references = reference_pool_for(job->machine, plan);
    for (size_t i = 0; i < MAX_HOMES && (i == 0 || plan->homes[i]); i++)
        job->supply_count += supply_for(&job->supplies[job->supply_count], job->machine, plan, plan->homes[i]);
    return stage->pmu && stage->references && job->supply_count;
}

void measure(const struct machine *machine, const struct plan *plan, uint64_t seed, struct result *result)
{
    /* Static, for a CPU that misses its deadline may not stop at once. */
    static struct job job;
    const uint32_t sampler = plan->cpus[B];
    job = (struct job){
        .machine = machine,
        .stage = {.plan = plan, .cpu = &machine->cpus[sampler], .result = result, .random = seed},
    };
    memset(result, 0, offsetof(struct result, record_bytes));
    result->verdict = VERDICT_INCONCLUSIVE;
    result->node = NODE_UNKNOWN;
    result->record_operation = plan->scenario->operation;
    result->prefetchers_off = true;
    expect_afresh(&job.stage);

    if (!find_room(&job))
        stage_give_up(&job.stage, TROUBLE_DISTURBED, "too little free memory for the lines");
    else if (!smp_call(sampler, run_on_sampler, &job, TEST_TIME))
        stage_note_silence(&job.stage, sampler);

    if (plan->scenario->check == CHECK_NONE) {
        struct judgement judgement = judge(&result->measurement, &physical_reading);
        result->verdict = judgement.verdict;
        if (!stage_troubled(&job.stage))
            TEXT_SET(result->reason, "%s", judgement.reason);
    }
}

struct probe {
    struct pmu *pmu;
    const char *unusable;
    char notes[sizeof(((struct result *)NULL)->pmu_notes)];
};

static void open_and_close(void *argument)
{
    struct probe *probe = argument;
    struct text notes = TEXT_IN(probe->notes);
    probe->unusable = pmu_open(probe->pmu, &notes);
    pmu_close(probe->pmu);
}

const char *measure_probe(const struct machine *machine, uint32_t cpu, const char **notes)
{
    static struct probe probe;
    probe = (struct probe){.pmu = pmu_of(machine, cpu)};
    *notes = probe.notes;
    if (!probe.pmu)
        return "too little free memory for a PEBS buffer";
    return smp_call(cpu, open_and_close, &probe, TEST_TIME) ? probe.unusable : "it stopped answering";
}
