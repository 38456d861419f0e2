/*
 * The only process under Linux: samples the patterns on one CPU of each PMU, prints what tests/linux/judge.c reads,
 * and switches the machine off. The kernel hands `only=GLOB` on from its command line.
 */
#include "tests/linux/init/patterns.h"
#include "tests/linux/init/system.h"

#include <cpuid.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <syslog.h>
#include <termios.h>
#include <unistd.h>

enum { SYSLOG_READ_ALL = 3, KERNEL_LOG_SIZE = 256 * 1024 };

static void read_cpuid(void *context, uint32_t leaf, uint32_t subleaf, uint32_t registers[4])
{
    (void)context;
    __cpuid_count(leaf, subleaf, registers[0], registers[1], registers[2], registers[3]);
}

static bool read_no_msr(void *context, uint32_t msr, uint64_t *value)
{
    (void)context, (void)msr;
    *value = 0;
    return false;
}

/* Our own detection picks the decode table and the record layout that Linux's results are compared with. */
static void sample_on(const char *pmu, int cpu)
{
    move_to(cpu);
    struct cpu identity;
    cpu_identify(&identity, &(struct cpu_probe){.cpuid = read_cpuid, .read_msr = read_no_msr, .is_dump = true}, NULL);
    if (!identity.core)
        errx(1, "CPU %d: %s", cpu, identity.unsupported);
    printf("kind %s %s %x %x\n", identity.core->name, identity.core->variant, identity.pmu.record_format,
           !!(identity.core->quirks & QUIRK_SPLIT_LATENCY));
    patterns_sample(pmu, cpu, &identity, getenv("only"));
}

/* The PMU driver's banner, and everything from warnings up. */
static void print_kernel_log(void)
{
    static char text[KERNEL_LOG_SIZE];
    if (klogctl(SYSLOG_READ_ALL, text, sizeof text - 1) < 0)
        err(1, "reading the kernel's log");
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n"))
        if (strtol(line + 1, NULL, 10) <= LOG_WARNING || strstr(line, "Performance Events:"))
            printf("kernel %s\n", line);
}

static void power_off(void)
{
    fflush(stdout);
    tcdrain(STDOUT_FILENO);
    reboot(RB_POWER_OFF);
}

int main(void)
{
    atexit(power_off);
    atexit(print_kernel_log);
    if (mkdir("/sys", 0) || mount("sysfs", "/sys", "sysfs", 0, NULL))
        err(1, "mounting sysfs");

    static const char *const hybrid_pmus[] = {"cpu_core", "cpu_atom", "cpu_lowpower", NULL};
    int cpu;
    for (const char *const *pmu = hybrid_pmus; *pmu; pmu++)
        if (scan_file(path_of("/sys/bus/event_source/devices/%s/cpus", *pmu), "%d", &cpu))
            sample_on(*pmu, cpu);
    if (access("/sys/bus/event_source/devices/cpu", F_OK) == 0)
        sample_on("cpu", 0);
    puts("end");
    return 0;
}
