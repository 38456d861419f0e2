#include "kernel/survey.h"

#include "arch/x86/clock.h"
#include "arch/x86/instructions.h"
#include "arch/x86/memory.h"
#include "arch/x86/msr.h"
#include "arch/x86/smp.h"
#include "arch/x86/traps.h"

enum { IA32_BIOS_SIGN_ID = 0x8b };
enum { ANSWER_TIME = 2 * SECOND };

static struct cpu *cpus;

static void probe_cpuid(void *context, uint32_t leaf, uint32_t subleaf, uint32_t registers[4])
{
    (void)context;
    cpuid(leaf, subleaf, registers);
}

static bool probe_msr(void *context, uint32_t msr, uint64_t *value)
{
    (void)context;
    /* The revision appears once the register has been cleared and CPUID has run (SDM vol. 3A, "Determining the
     * Signature"). */
    uint32_t registers[4];
    if (msr == IA32_BIOS_SIGN_ID && msr_write(msr, 0))
        cpuid(1, 0, registers);
    return msr_read(msr, value);
}

static void identify_this_cpu(void *forced_kind)
{
    static const struct cpu_probe probe = {.cpuid = probe_cpuid, .read_msr = probe_msr};
    uint32_t registers[4];
    cpuid(1, 0, registers);
    cpu_identify(&cpus[smp_current()], &probe, core_named(forced_kind, registers[EAX]));
}

struct machine *survey_machine(const struct platform *platform, struct options *options)
{
    static struct machine machine;
    if (!cpus)
        cpus = memory_zeroed(smp_cpu_count() * sizeof(*cpus));
    if (!cpus)
        panic("no memory to describe the CPUs in");

    smp_call_all(identify_this_cpu, options->kind, ANSWER_TIME);
    for (uint32_t cpu = 0; cpu < smp_cpu_count(); cpu++)
        if (!smp_usable(cpu))
            cpus[cpu] = (struct cpu){.apic_id = smp_apic_id(cpu)};
    if (options->kind[0] && !core_named(options->kind, cpus[0].signature))
        options_refuse(options, "bad option kind=%s: no kind of core has that name", options->kind);
    machine_describe(&machine, cpus, smp_cpu_count(), platform);
    return &machine;
}

void survey_note_silent_cpus(struct machine *machine)
{
    for (uint32_t cpu = 0; cpu < machine->cpu_count; cpu++)
        machine->cpus[cpu].online = smp_usable(cpu);
}

/* The leaves whose subleaves bear on caches, topology, features or the PMU (SDM vol. 2A, CPUID). */
static uint32_t subleaf_limit(uint32_t leaf)
{
    return leaf == 4 || leaf == 7 || leaf == 0xb || leaf == 0x18 || leaf == 0x1f || leaf == 0x23 ? 10 : 1;
}

static void dump_leaves(struct text *text, uint32_t first)
{
    enum { MOST_LEAVES = 0x40, SERIAL_NUMBER_LEAF = 3 };
    uint32_t registers[4];
    cpuid(first, 0, registers);
    const uint32_t last = (uint32_t)smaller(registers[EAX], first + MOST_LEAVES);
    for (uint32_t leaf = first; leaf <= last; leaf++) {
        for (uint32_t subleaf = 0; leaf != SERIAL_NUMBER_LEAF && subleaf < subleaf_limit(leaf); subleaf++) {
            cpuid(leaf, subleaf, registers);
            bool past_last_level = (leaf == 0xb || leaf == 0x1f) && !registers[EBX];
            if ((registers[EAX] | registers[EBX] | registers[ECX] | registers[EDX]) && !past_last_level)
                text_add(text, "%x.%x:%x,%x,%x,%x ", leaf, subleaf, registers[EAX], registers[EBX], registers[ECX],
                         registers[EDX]);
        }
    }
}

static void dump_this_cpu(void *text)
{
    dump_leaves(text, 0);
    dump_leaves(text, 0x80000000);
}

const char *survey_cpuid_dump(uint32_t cpu)
{
    static char dump[6 * KIB];
    static struct text text;
    text = TEXT_IN(dump);
    return smp_call(cpu, dump_this_cpu, &text, ANSWER_TIME) ? dump : "";
}
