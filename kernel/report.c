#include "kernel/report.h"

#include "arch/x86/clock.h"
#include "arch/x86/console.h"
#include "kernel/survey.h"
#include "kernel/transcript.h"
#include "lib/bits.h"

#include <inttypes.h>
#include <string.h>

enum { RECORDS_OF_A_FAILURE = 3, WORDS_IN_A_CPUID_LINE = 3 };

static void report_kind(struct report *report, const struct kind *kind)
{
    const struct cpu *cpu = &report->machine->cpus[kind->first_cpu];
    char line[400];
    struct text text = TEXT_IN(line);
    text_add(&text, "kind=%s cpus=%u first=%u vendor=%s signature=0x%x core_type=0x%x microcode=0x%x", kind->name,
             kind->cpu_count, kind->first_cpu, cpu->vendor, cpu->signature, cpu->core_type, cpu->microcode);
    if (cpu->forced)
        text_add(&text, " forced=yes");
    text_add(&text, " pmu=%u format=%u capabilities=0x%" PRIx64, cpu->pmu.version, cpu->pmu.record_format,
             cpu->pmu.capabilities);
    const struct cache *const caches[] = {&cpu->l0, &cpu->l1, &cpu->l2, &cpu->l3};
    for (size_t level = 0; level < COUNT_OF(caches); level++)
        if (caches[level]->size)
            text_add(&text, " l%zu=%" PRIu64 "K", level, caches[level]->size / KIB);
    if (cpu->note)
        text_add(&text, " note=\"%s\"", cpu->note);
    log_detail(&report->log, "%s", line);
}

static void report_silent_cpus(struct report *report)
{
    char line[400];
    struct text text = TEXT_IN(line);
    for (uint32_t cpu = 0; cpu < report->machine->cpu_count; cpu++)
        if (!report->machine->cpus[cpu].online)
            text_add(&text, "%s%u", text.length ? "," : "", cpu);
    if (text.length)
        log_detail(&report->log, "cpus_not_answering=%s", line);
}

void report_machine(struct report *report, const struct boot_info *boot, uint32_t test_count)
{
    const struct machine *machine = report->machine;
    const struct platform *platform = machine->platform;
    const struct log_header header = {
        .commit = BUILD_COMMIT,
        .tag = report->options->tag,
        .options = report->options->line,
        .brand = machine->cpus[0].brand,
        .signature = machine->cpus[0].signature,
        .microcode = machine->cpus[0].microcode,
        .product = platform->product,
        .firmware = platform->firmware,
        .hypervisor = machine->cpus[0].hypervisor,
        .loader = boot->loader,
        .sockets = machine->sockets,
        .cpus = machine->cpu_count,
    };
    log_begin(&report->log, transcript_write, &header, test_count);
    log_detail(&report->log, "console=%s tsc_khz=%" PRIu64 " tsc_source=%s nodes=%u device=%s", console_description(),
               clock_hz() / 1000, clock_source(), platform->node_count,
               platform->safe_register ? platform->safe_register_name : "none");
    if (platform->problems[0])
        log_detail(&report->log, "refused_tables=\"%s\"", platform->problems);
    report_silent_cpus(report);
    for (uint32_t i = 0; i < machine->kind_count; i++)
        report_kind(report, &machine->kinds[i]);
}

void report_cpuid(struct report *report, uint32_t cpu)
{
    if (report->cpuid_logged)
        return;
    struct span rest = span_of(survey_cpuid_dump(cpu));
    report->cpuid_logged = rest.length;
    while (rest.length) {
        struct span line = rest;
        for (unsigned i = 0; i < WORDS_IN_A_CPUID_LINE; i++)
            span_cut(&rest, ' ');
        line.length -= rest.length + 1;
        log_detail(&report->log, "cpuid=\"%.*s\"", SPAN_ARGUMENTS(line));
    }
}

void report_pmu_notes(struct report *report, const char *notes)
{
    if (notes[0] && strcmp(notes, report->last_pmu_notes) != 0)
        log_detail(&report->log, "%s", notes + (notes[0] == ' '));
    TEXT_SET(report->last_pmu_notes, "%s", notes);
}

static void report_placement(struct report *report, const struct plan *plan, const struct result *result)
{
    char line[400];
    struct text text = TEXT_IN(line);
    text_add(&text, "cpu=%u", plan->cpus[B]);
    for (enum actor actor = A; actor <= C && plan->cpus[actor] != NO_CPU; actor++)
        text_add(&text, "%s%u", actor == A ? " holder=" : ",", plan->cpus[actor]);
    if (result->node != NODE_UNKNOWN)
        text_add(&text, " node=%" PRId64, result->node);
    text_add(&text, " lines=%ux%u period=%u", plan->layout.count, plan->layout.stride, result->period);
    for (uint32_t i = 0; i < result->events.count; i++)
        text_add(&text, "%s%s",
                 i                           ? "+"
                 : result->events.complement ? " events=not:"
                                             : " events=",
                 result->events.events[i]->name);
    if (result->effort)
        text_add(&text, " effort=%u", result->effort);
    if (result->lengthened)
        text_add(&text, " lengthened=split-line");
    if (result->smi_repeats)
        text_add(&text, " smi_repeats=%u", result->smi_repeats);
    if (!result->prefetchers_off)
        text_add(&text, " prefetchers=on");
    if (result->confirmed)
        text_add(&text, " confirmed=fresh-lines");
    log_detail(&report->log, "%s", line);
}

static void report_basis(struct report *report, const struct plan *plan, const struct expectation *expectation)
{
    log_detail(&report->log, "basis=%s", basis_name(plan->basis));

    uint32_t places = 0;
    for (uint32_t i = 0; i < expectation->outcome_count; i++)
        places |= expectation->outcomes[i].places;
    const struct core *core = report->machine->cpus[plan->cpus[B]].core;
    for (size_t i = 0; i < core->erratum_count; i++)
        if (core->errata[i].places & places)
            log_detail(&report->log, "erratum=\"%s\"", core->errata[i].names);
}

static void report_records(struct report *report, const struct plan *plan, const struct result *result, uint64_t wanted)
{
    const struct cpu *cpu = &report->machine->cpus[plan->cpus[B]];
    for (size_t i = 0, start = 0; i < smaller(wanted, result->record_count); start = result->record_ends[i++])
        log_record(&report->log, cpu->variant, result->record_operation, pmu_record_layout(cpu),
                   result->record_bytes + start, result->record_ends[i] - start);
}

void report_result(struct report *report, const struct plan *plan, const struct result *result)
{
    const bool settled = result->verdict == VERDICT_PASS || result->verdict == VERDICT_SKIP;
    report_pmu_notes(report, result->pmu_notes);
    if (plan->scenario->check != CHECK_NONE) {
        log_detail(&report->log, "cpu=%u%s%s", plan->cpus[B], result->details[0] ? " " : "", result->details);
    } else {
        report_placement(report, plan, result);
        log_measurement(&report->log, &result->measurement);
        if (!settled)
            report_basis(report, plan, &result->measurement.expectation);
    }
    if (!settled && result->registers[0])
        log_detail(&report->log, "%s", result->registers + (result->registers[0] == ' '));
    report_records(report, plan, result, larger(report->options->dump, settled ? 0 : RECORDS_OF_A_FAILURE));
    if (!settled)
        report_cpuid(report, plan->cpus[B]);
}

void report_panic(struct report *report, const char *test, const char *what, const char *registers)
{
    if (!report->log.open)
        log_begin(&report->log, transcript_write, &(struct log_header){.commit = BUILD_COMMIT}, 1);
    for (struct span rest = span_of(registers); rest.length;) {
        struct span line = span_cut(&rest, '\n');
        log_detail(&report->log, "%.*s", SPAN_ARGUMENTS(line));
    }
    log_panic(&report->log, test, what);
}
