#include "qemu/model/cpu.h"

#include "qemu/model/msr.h"

struct cpu *cpus, *cpu_in_slot[CPU_LIMIT];

void cpus_init(void)
{
    struct core *cores[CPU_LIMIT];
    hierarchy_init(cores);
    cpus = g_new0(struct cpu, spec->cpu_count);
    for (unsigned index = 0; index < spec->cpu_count; index++) {
        struct cpu *cpu = &cpus[index];
        cpu->spec = &spec->cpus[index];
        cpu_in_slot[cpu->spec->slot] = cpu;
        cpu->qemu = shim_cpu(cpu->spec->slot);
        if (!cpu->qemu)
            shim_stop("QEMU has no CPU with APIC ID %u", cpu->spec->slot);
        cpu->core = cores[index];
        cpu->kind = cpu->spec->kind;
        tlb_init(&cpu->tlb, cpu->qemu);
        branches_init(cpu);
        msrs_init(cpu);
        pmu_init(cpu);
    }
}
