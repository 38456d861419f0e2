/*
 * A kernel that tries the machine model with naive loops and wrong programming. Its command line is a list of steps,
 * NAME[:NUMBER[:NUMBER]], and it prints `sample RAW LATENCY SIZE` for each record.
 */
#include "arch/x86/clock.h"
#include "arch/x86/console.h"
#include "arch/x86/instructions.h"
#include "arch/x86/memory.h"
#include "arch/x86/msr.h"
#include "arch/x86/paging.h"
#include "arch/x86/power.h"
#include "arch/x86/smp.h"
#include "arch/x86/traps.h"
#include "kernel/survey.h"
#include "lib/span.h"
#include "pmu/pmu.h"
#include "pmu/prefetchers.h"
#include "pmu/registers.h"

enum { AREA_SIZE = 2 * MIB, LINE_SIZE = 64, LOADS = 1 << 18, SMALL_SET = 128 * LINE_SIZE };

static struct platform platform;
static const struct cpu *cpu;
static struct pmu *pmu;
static uint64_t enable;
static volatile uint8_t *area;

PRINTF_LIKE(1) static void say(const char *format, ...)
{
    char line[128];
    struct text text = TEXT_IN(line);
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&text, format, arguments);
    va_end(arguments);
    console_write(line, text.length);
}

static _Noreturn void end(const char *what, const char *registers)
{
    say("%s\n%s", what, registers);
    console_drain();
    power_reboot(&platform);
}

static void print_sample(void *context, const struct sample *sample)
{
    (void)context;
    say("sample 0x%lx %u %zu\n", sample->source, sample->latency, sample->size);
}

static void flush_area(void)
{
    for (size_t offset = 0; offset < AREA_SIZE; offset += LINE_SIZE)
        flush_line(area + offset);
}

/* MWAIT with a hint of C6. */
static void sleep_deeply(void)
{
    __asm__ volatile("mwait" : : "a"(0x20), "c"(0));
}

static void sample_loads(size_t size, size_t stride, void (*before_round)(void))
{
    for (size_t loads = 0; loads < LOADS; loads += size / stride) {
        if (before_round)
            before_round();
        msr_write(MSR_GLOBAL_CTRL, enable);
        for (volatile uint8_t *byte = area, *last = area + size; byte < last; byte += stride)
            (void)*byte;
        msr_write(MSR_GLOBAL_CTRL, 0);
        pmu_drain(pmu, print_sample, NULL);
    }
}

/* A second, write-back view of the first GiB, at 512 GiB. */
static void map_twice(void)
{
    enum { PRESENT = 1 };
    volatile uint8_t *uncached =
        memory_allocate(&(struct memory_request){.size = PAGE_SIZE, .alignment = 1, .mapping = MAPPED_UNCACHED});
    volatile uint64_t *table = memory_allocate(&(struct memory_request){PAGE_SIZE, PAGE_SIZE, .zeroed = true});
    table[0] = PAGE_LARGE | PRESENT;
    ((volatile uint64_t *)read_cr3())[1] = (uintptr_t)table | PRESENT;
    invalidate_page(uncached);
    (void)*uncached;
}

static void read_device(uint64_t address)
{
    volatile uint32_t *device = memory_map_device(address, sizeof *device);
    msr_write(MSR_GLOBAL_CTRL, enable);
    (void)*device;
    msr_write(MSR_GLOBAL_CTRL, 0);
}

static void take_step(struct span name, uint64_t first, uint64_t second)
{
    if (span_is(name, "rdmsr") || span_is(name, "wrmsr")) {
        if (!(span_is(name, "rdmsr") ? msr_read((uint32_t)first, &second) : msr_write((uint32_t)first, second)))
            say("#GP 0x%lx\n", first);
    } else if (span_is(name, "begin")) {
        enable = pmu_sample_begin(pmu, &(struct sampling){.period = 37, .latency_threshold = (uint16_t)first});
    } else if (span_is(name, "enable")) {
        enable = first;
    } else if (span_is(name, "no-prefetch")) {
        prefetchers_disable(cpu, &(struct prefetcher_state){0});
    } else if (span_is(name, "flushed")) {
        sample_loads(AREA_SIZE, first, flush_area);
    } else if (span_is(name, "hot") || span_is(name, "sleepy")) {
        sample_loads(SMALL_SET, LINE_SIZE, span_is(name, "hot") ? NULL : sleep_deeply);
    } else if (span_is(name, "alias")) {
        map_twice();
    } else if (span_is(name, "device")) {
        read_device(first);
    }
}

void kernel_main(const struct boot_info *boot)
{
    static struct options no_options;
    traps_init(end);
    memory_init(boot);
    platform_discover(&platform, boot, memory_map_firmware, memory_zeroed);
    clock_init(&platform);
    smp_init(&platform);
    cpu = survey_machine(&platform, &no_options)->cpus;
    pmu = pmu_create(cpu);
    msr_write(MSR_GLOBAL_CTRL, 0);
    area = memory_allocate(&(struct memory_request){.size = AREA_SIZE, .alignment = LARGE_PAGE_SIZE});

    for (struct span steps = span_of(boot->command_line); steps.length;) {
        struct span step = span_cut(&steps, ' '), name = span_cut(&step, ':');
        uint64_t first = 0, second = 0;
        span_number(span_cut(&step, ':'), &first);
        span_number(step, &second);
        take_step(name, first, second);
    }
    end("end", "");
}
