#include "qemu/model/cpu.h"

#include "qemu/model/apic.h"
#include "qemu/model/msr.h"

struct cpu *cpus;

void cpus_init(void)
{
    struct core *cores[CPU_LIMIT];
    hierarchy_init(cores);
    cpus = g_new0(struct cpu, spec->cpu_count);
    for (unsigned index = 0; index < spec->cpu_count; index++) {
        struct cpu *cpu = &cpus[index];
        cpu->qemu = shim_cpu(index);
        if (!cpu->qemu)
            shim_stop("QEMU has %u CPUs, and the machine %u", index, spec->cpu_count);
        cpu->core = cores[index];
        cpu->spec = &spec->cpus[index];
        cpu->kind = cpu->spec->kind;
        tlb_init(&cpu->tlb, cpu->qemu);
        branches_init(cpu);
        msrs_init(cpu);
        pmu_init(cpu);
    }
    apics_init();
}
