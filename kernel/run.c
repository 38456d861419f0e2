#include "kernel/run.h"

#include "arch/x86/console.h"
#include "arch/x86/screen.h"
#include "kernel/report.h"
#include "kernel/selection.h"
#include "kernel/survey.h"
#include "kernel/transcript.h"
#include "lib/random.h"
#include "pmu/takeover.h"

static struct run {
    struct report report;
    struct machine *machine;
    uint64_t random;
    uint32_t test_count;
    char current[96]; /* the test under way */
} run = {.report.log.write = transcript_write};

static void conclude(enum verdict verdict, const char *reason)
{
    log_result(&run.report.log, run.current, verdict, reason);
    screen_add_result(run.current, verdict_name(verdict), reason);
    run.current[0] = '\0';
}

static void take_over_pmus(void)
{
    char notes[256];
    struct text text = TEXT_IN(notes);
    pmu_take_over(run.machine, &text);
    survey_note_silent_cpus(run.machine);
    report_pmu_notes(&run.report, notes);
}

/* Test 1, so that no stock parser shows green for a run that could not measure what it was asked to. */
static void check_availability(const struct boot_info *boot, const struct options *options)
{
    char reason[240];
    TEXT_SET(run.current, "pebs.available");
    TEXT_SET(reason, "%s", boot->problem ? boot->problem : options->problem);
    for (uint32_t cpu = 0; cpu < run.machine->cpu_count && !reason[0]; cpu++) {
        if (!options->cpus.length && machine_may_hide_kind(run.machine, cpu))
            TEXT_SET(reason, "CPU %u does not answer, and may be of a kind of core that goes untested", cpu);
        if (!selection_samples_on(run.machine, options, cpu))
            continue;
        const char *unusable = run.machine->cpus[cpu].unsupported, *notes = "";
        if (!unusable)
            unusable = measure_probe(run.machine, cpu, &notes);
        report_pmu_notes(&run.report, notes);
        if (unusable) {
            TEXT_SET(reason, "CPU %u: %s", cpu, unusable);
            report_cpuid(&run.report, cpu);
        }
    }
    conclude(reason[0] ? VERDICT_INCONCLUSIVE : VERDICT_PASS, reason);
}

static void run_test(void *context, const char *name, const struct plan *plan)
{
    static struct result result;
    (void)context;
    TEXT_SET(run.current, "%s", name);
    if (plan->skip[0]) {
        conclude(VERDICT_SKIP, plan->skip);
        return;
    }

    char progress[128];
    TEXT_SET(progress, "Test %u of %u: %s", run.report.log.results + 1, run.test_count, name);
    screen_progress(progress);
    console_drain();
    measure(run.machine, plan, random_next(&run.random), &result);
    survey_note_silent_cpus(run.machine);
    report_result(&run.report, plan, &result);
    conclude(result.verdict, result.reason);
}

static void show_outcome(const char *outcome)
{
    const uint32_t *verdicts = run.report.log.verdicts;
    char headline[200];
    TEXT_SET(headline, "%s: %u passed, %u failed, %u inconclusive, %u skipped%s", outcome, verdicts[VERDICT_PASS],
             verdicts[VERDICT_FAIL], verdicts[VERDICT_INCONCLUSIVE], verdicts[VERDICT_SKIP],
             run.machine && run.machine->cpus[0].hypervisor[0] ? " (emulated)" : "");
    console_drain();
    screen_finish(headline, transcript_kept().start, transcript_kept().length);
}

void run_tests(const struct boot_info *boot, const struct platform *platform, struct options *options)
{
    run.machine = survey_machine(platform, options);
    run.report = (struct report){.log.write = transcript_write, .machine = run.machine, .options = options};
    run.random = options->seed;
    const uint32_t selected = boot->problem ? 0 : selection_count(run.machine, options);
    run.test_count = 1 + selected;

    transcript_start(run.test_count);
    report_machine(&run.report, boot, run.test_count);
    if (selected)
        take_over_pmus();
    check_availability(boot, options);
    if (selected) {
        selection_each(run.machine, options, run_test, NULL);
        pmu_hand_back();
    }
    log_end(&run.report.log);

    const uint32_t *verdicts = run.report.log.verdicts;
    bool no_verdict = verdicts[VERDICT_INCONCLUSIVE] || verdicts[VERDICT_PASS] < 2;
    show_outcome(verdicts[VERDICT_FAIL] ? "FAIL" : no_verdict ? "NO VERDICT" : "PASS");
}

void run_abort(const char *what, const char *registers)
{
    report_panic(&run.report, run.current[0] ? run.current : NULL, what, registers);
    screen_add_result(run.current[0] ? run.current : "pebscheck", "panic", what);
    show_outcome("PANIC");
}
