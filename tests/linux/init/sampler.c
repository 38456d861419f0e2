#include "tests/linux/init/sampler.h"

#include "lib/bits.h"
#include "tests/linux/init/system.h"

#include <asm/perf_regs.h>
#include <err.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PMU_FOLDER "/sys/bus/event_source/devices/%s/"

/* Primes above every core's minimum. */
enum { LOAD_PERIOD = 37, STORE_PERIOD = 257, LOADS_PER_TAG = 100 };

/* Large enough for a whole pattern, so that it never wraps. */
enum { RING_SIZE = 256 * 1024, PAGE_SIZE = 4096 };

#define GENERAL_REGISTERS ((BIT(PERF_REG_X86_IP) - 1) | UINT64_C(0xff) << PERF_REG_X86_R8)
#define XMM_REGISTERS     (UINT64_MAX << PERF_REG_X86_XMM0)

static bool describe_event(const char *pmu, const char *name, struct perf_event_attr *attributes)
{
    unsigned type, event, umask, latency = 0;
    if (!scan_file(path_of(PMU_FOLDER "type", pmu), "%u", &type) ||
        !scan_file(path_of(PMU_FOLDER "events/%s", pmu, name), "event=%x,umask=%x,ldlat=%u", &event, &umask, &latency))
        return false;
    *attributes = (struct perf_event_attr){.type = type,
                                           .size = sizeof *attributes,
                                           .config = umask << 8 | event,
                                           .config1 = latency,
                                           .exclude_kernel = 1};
    return true;
}

/* For the CPU, not the task: up to Haswell, Linux lengthens what is left of the period each time the task returns. */
static int open_event(struct perf_event_attr *attributes, int cpu, int leader)
{
    long descriptor = syscall(SYS_perf_event_open, attributes, -1, cpu, leader, 0);
    if (descriptor < 0)
        err(1, "opening event 0x%llx", attributes->config);
    return (int)descriptor;
}

static void ask_for_fields(struct perf_event_attr *attributes, const struct request *request)
{
    attributes->sample_period = request->stores ? STORE_PERIOD : LOAD_PERIOD;
    attributes->precise_ip = request->eventing_ip ? 2 : 1;
    attributes->sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT_STRUCT | PERF_SAMPLE_DATA_SRC;
    if (request->registers) {
        attributes->sample_type |= PERF_SAMPLE_REGS_INTR;
        attributes->sample_regs_intr = GENERAL_REGISTERS;
    }
    if (request->adaptive_groups) {
        attributes->sample_type |= PERF_SAMPLE_BRANCH_STACK;
        attributes->branch_sample_type = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER;
        attributes->sample_regs_intr |= XMM_REGISTERS;
    }
}

bool sampler_start(struct sampler *sampler, const struct request *request)
{
    if (!describe_event(request->pmu, request->stores ? "mem-stores" : "mem-loads", &sampler->attributes))
        return false;
    ask_for_fields(&sampler->attributes, request);

    struct perf_event_attr auxiliary;
    bool led = !request->stores && describe_event(request->pmu, "mem-loads-aux", &auxiliary);
    sampler->leader = led ? open_event(&auxiliary, request->cpu, -1) : -1;
    sampler->event = open_event(&sampler->attributes, request->cpu, sampler->leader);
    if (!led)
        sampler->leader = sampler->event;
    sampler->ring = mmap(NULL, PAGE_SIZE + RING_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, sampler->event, 0);
    if (sampler->ring == MAP_FAILED)
        err(1, "mapping the ring buffer");
    return true;
}

static void control(const struct sampler *sampler, unsigned long request)
{
    if (ioctl(sampler->leader, request, 0))
        err(1, "stopping or starting the event");
}

/* The fields stand in the order of perf_event_open(2). They are printed in that of tests/linux/judge.c. */
static void print_sample(const struct perf_event_attr *attributes, const uint64_t *field)
{
    uint64_t ip = *field++, address = *field++;
    uint64_t branch_count = attributes->sample_type & PERF_SAMPLE_BRANCH_STACK ? *field++ : 0;
    const struct perf_branch_entry *branches = (const struct perf_branch_entry *)field;
    field = (const uint64_t *)(branches + branch_count);
    union perf_sample_weight weight = {.full = *field++};
    uint64_t data_src = *field++;

    printf("sample %lx %lx %lx %x", ip, address, data_src, weight.var1_dw);
    for (unsigned index = 1; index <= count_bits(attributes->sample_regs_intr); index++)
        printf(" %lx", field[index]); /* field[0] is the ABI */
    for (const struct perf_branch_entry *branch = branches; branch < branches + branch_count; branch++)
        printf(" %llx %llx", branch->from, branch->to);
    putchar('\n');
}

/* The kernel hands records over when the event stops, or else only when its buffer is full. */
unsigned sampler_print(struct sampler *sampler)
{
    control(sampler, PERF_EVENT_IOC_DISABLE);
    struct perf_event_mmap_page *ring = sampler->ring;
    uint64_t head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
    if (head > RING_SIZE)
        errx(1, "far more samples came than the period explains");
    unsigned samples = 0;
    while (ring->data_tail < head) {
        const struct perf_event_header *header = (const void *)((uint8_t *)ring + PAGE_SIZE + ring->data_tail);
        if (header->type == PERF_RECORD_SAMPLE) {
            print_sample(&sampler->attributes, (const uint64_t *)(header + 1));
            samples++;
        }
        ring->data_tail += header->size;
    }
    control(sampler, PERF_EVENT_IOC_ENABLE);
    return samples;
}

void sampler_close(struct sampler *sampler)
{
    munmap(sampler->ring, PAGE_SIZE + RING_SIZE);
    close(sampler->event);
    if (sampler->leader != sampler->event)
        close(sampler->leader);
}

unsigned long sampler_accesses_per_sample(const struct sampler *sampler)
{
    return sampler->attributes.sample_period == STORE_PERIOD ? STORE_PERIOD : LOAD_PERIOD * LOADS_PER_TAG;
}
