// Works out what each counter does from the registers, and counts.
#include "qemu/model/apic.h"
#include "qemu/model/cpu.h"
#include "qemu/model/pebs.h"

enum { SELECT_RING_SHIFT = 16, SELECT_INTERRUPT = 1 << 20, SELECT_ENABLE = 1 << 22, UMASK2_SHIFT = 40 };
enum { FIXED_KERNEL = 1, FIXED_USER = 2, FIXED_INTERRUPT = 8, FIXED_WIDTH = 4 };
// Edge, any thread, invert and counter mask.
#define SELECT_QUALIFIERS UINT64_C(0xFFA40000)
#define PRECISE_STORE     BIT(63)

static bool same_event(struct event_code code, struct event_code other)
{
    return other.event && code.event == other.event && code.umask == other.umask;
}

// Before version 5, the high half of IA32_PEBS_ENABLE has a bit that the load-latency event needs and others forbid.
static bool latency_bit_agrees(const struct cpu *cpu, unsigned index, bool is_load_event)
{
    return cpu->kind->pmu.version >= 5 || (cpu->pmu.pebs_enable >> (FIRST_FIXED_COUNTER + index) & 1) == is_load_event;
}

static void find_meaning(struct cpu *cpu, unsigned index, struct event_code code)
{
    const struct pmu_design *design = &cpu->kind->pmu;
    struct counter *counter = &cpu->pmu.counters[index];
    if (same_event(code, design->load_event)) {
        counter->detail = LOAD_DETAIL;
        if (design->load_counters >> index & 1 && latency_bit_agrees(cpu, index, true) &&
            (counter->records || !design->load_event_needs_pebs))
            counter->meaning.places[OCCURRENCE_TAGGED_LOAD] = UINT64_MAX;
        return;
    }
    counter->records &= latency_bit_agrees(cpu, index, false);
    if (same_event(code, design->store_event) && design->store_counters >> index & 1) {
        counter->detail = STORE_DETAIL;
        if (design->format > 1 || (cpu->pmu.pebs_enable & PRECISE_STORE))
            counter->meaning.places[OCCURRENCE_STORE] = UINT64_MAX;
        return;
    }
    counter->meaning = events_find(design->events, code, index);
}

// With TSX force-abort and no RTM_ALWAYS_ABORT, transactions own counter 3 until MSR 0x10F says otherwise.
static bool taken_by_tsx(const struct cpu *cpu, unsigned index)
{
    uint32_t features = index == 3 ? leaves_get(cpu->kind->leaves, LEAF_MORE_FEATURES, 0).edx : 0;
    return (features >> 13 & 1) && !(features >> 11 & 1) && !(cpu->pmu.force_abort & 1);
}

static void configure_general(struct cpu *cpu, unsigned index)
{
    struct counter *counter = &cpu->pmu.counters[index];
    uint64_t select = counter->select;
    if (!(select & SELECT_ENABLE) || taken_by_tsx(cpu, index))
        return;
    struct event_code code = {(uint8_t)select, (uint16_t)((select >> 8 & 0xFF) | (select >> UMASK2_SHIFT & 0xFF) << 8)};
    counter->rings = select >> SELECT_RING_SHIFT & (RING_USER | RING_KERNEL);
    counter->interrupts = select & SELECT_INTERRUPT;
    counter->adaptive = select & SELECT_ADAPTIVE;
    find_meaning(cpu, index, code);
    counter->records &= !counter->detail || !(select & SELECT_QUALIFIERS);
    cpu->pmu.has_auxiliary |= same_event(code, cpu->kind->pmu.auxiliary_event) && index < 4 && counter->rings;
}

static void configure_fixed(struct cpu *cpu, unsigned index)
{
    static const enum occurrence counted[] = {OCCURRENCE_INSTRUCTION, OCCURRENCE_CYCLE, OCCURRENCE_CYCLE,
                                              OCCURRENCE_SLOT};
    struct counter *counter = &cpu->pmu.counters[index];
    unsigned number = index - FIRST_FIXED_COUNTER;
    uint64_t control = cpu->pmu.fixed_control >> number * FIXED_WIDTH;
    counter->rings = (control & FIXED_KERNEL ? RING_KERNEL : 0) | (control & FIXED_USER ? RING_USER : 0);
    counter->interrupts = control & FIXED_INTERRUPT;
    counter->adaptive = control >> 32 & 1;
    counter->records &= cpu->kind->pmu.version >= 5;
    if (number < G_N_ELEMENTS(counted))
        counter->meaning.places[counted[number]] = UINT64_MAX;
}

static void configure_counter(struct cpu *cpu, unsigned index)
{
    const struct pmu_design *design = &cpu->kind->pmu;
    struct pmu *pmu = &cpu->pmu;
    struct counter *counter = &pmu->counters[index];
    counter->meaning = (struct event_meaning){.response_register = NO_RESPONSE_REGISTER};
    counter->rings = 0;
    counter->detail = NO_DETAIL;
    counter->records =
        (design->pebs_counters >> index & 1) &&
        (design->format == FORMAT_ARCHITECTURAL ? counter->pebs_config & CONFIG_ENABLE : pmu->pebs_enable >> index & 1);
    (index < FIRST_FIXED_COUNTER ? configure_general : configure_fixed)(cpu, index);
    counter->armed &= counter->records;
    if (!counter->rings)
        return;
    pmu->counting |= BIT(index);
    for (enum occurrence occurrence = 0; occurrence < OCCURRENCE_COUNT; occurrence++)
        pmu->watched[occurrence] |= counter->meaning.places[occurrence];
}

void pmu_configure(struct cpu *cpu)
{
    struct pmu *pmu = &cpu->pmu;
    pmu->counting = 0;
    pmu->has_auxiliary = false;
    memset(pmu->watched, 0, sizeof pmu->watched);
    uint64_t enabled = pmu->global_status & STATUS_COUNTERS_FROZEN ? 0 : pmu->global_control & cpu->kind->pmu.counters;
    for (; enabled; enabled &= enabled - 1)
        configure_counter(cpu, (unsigned)__builtin_ctzll(enabled));

    bool follows_retirement = branches_recording(cpu);
    for (enum occurrence occurrence = OCCURRENCE_INSTRUCTION; occurrence < OCCURRENCE_COUNT; occurrence++)
        follows_retirement |= pmu->watched[occurrence] != 0;
    if (follows_retirement && !(cpu->attention & ATTENTION_RETIREMENT)) {
        pmu->block = NULL;
        pmu->counted_at = clock_now;
    }
    cpu->attention =
        follows_retirement ? cpu->attention | ATTENTION_RETIREMENT : cpu->attention & ~(unsigned)ATTENTION_RETIREMENT;
}

void pmu_init(struct cpu *cpu)
{
    enum { CORE_CYCLES = 0x3C };
    struct pmu *pmu = &cpu->pmu;
    pmu->loads_to_tag = 1;
    pmu->global_control = (uint32_t)cpu->kind->pmu.counters;
    const struct fault *left_running = injected(FAULT_FIRMWARE_COUNTERS);
    for (uint64_t left = left_running ? left_running->values[0] & cpu->kind->pmu.counters : 0; left; left &= left - 1) {
        unsigned index = (unsigned)__builtin_ctzll(left);
        pmu->global_control |= BIT(index);
        if (index < FIRST_FIXED_COUNTER)
            pmu->counters[index].select = CORE_CYCLES | (RING_USER | RING_KERNEL) << SELECT_RING_SHIFT | SELECT_ENABLE;
        else
            pmu->fixed_control |= (uint64_t)(FIXED_KERNEL | FIXED_USER) << (index - FIRST_FIXED_COUNTER) * FIXED_WIDTH;
    }
    pmu_configure(cpu);
}

// SDM vol. 3B, "Freezing LBR and Performance Counters on PMI".
void pmu_interrupt(struct cpu *cpu)
{
    struct pmu *pmu = &cpu->pmu;
    bool streamlined = cpu->kind->pmu.version >= 4;
    if (pmu->debug_control & DEBUGCTL_FREEZE && streamlined)
        pmu->global_status |= STATUS_COUNTERS_FROZEN;
    else if (pmu->debug_control & DEBUGCTL_FREEZE)
        pmu->global_control = 0;
    if (pmu->debug_control & DEBUGCTL_FREEZE_LBR && streamlined)
        pmu->global_status |= STATUS_BRANCHES_FROZEN;
    else if (pmu->debug_control & DEBUGCTL_FREEZE_LBR)
        pmu->debug_control &= ~(uint64_t)DEBUGCTL_LBR;
    pmu_configure(cpu);
    apic_raise_pmi(cpu);
}

static bool response_selected(const struct cpu *cpu, int number, enum occurrence occurrence, const struct event *event)
{
    enum { DEMAND_READ = 1, DEMAND_RFO = 2 };
    uint64_t selection = cpu->pmu.responses[number];
    return (selection & (occurrence == OCCURRENCE_READ || occurrence == OCCURRENCE_LOAD ? DEMAND_READ : DEMAND_RFO)) &&
           responses_match(&cpu->kind->pmu.responses, selection, event->place, event->region);
}

// An overflow arms PEBS, and the next event is the one recorded; with precise distribution, the overflowing one.
static void advance(struct cpu *cpu, unsigned index, const struct event *event, uint64_t amount)
{
    enum { SHORTEST_DISTRIBUTED_PERIOD = 128 };
    struct counter *counter = &cpu->pmu.counters[index];
    bool due = counter->armed, overflows = counter->value + amount > COUNTER_VALUES;
    counter->value = (counter->value + amount) & COUNTER_VALUES;
    if (overflows) {
        cpu->pmu.global_status |= BIT(index);
        counter->armed = counter->records && counter->period >= cpu->kind->pmu.minimum_period;
        due |= counter->armed && (cpu->kind->pmu.distribution_counters >> index & 1) &&
               counter->period >= SHORTEST_DISTRIBUTED_PERIOD;
        if (!counter->records && counter->interrupts)
            pmu_interrupt(cpu);
    }
    if (due)
        pebs_trigger(cpu, index, event);
}

void pmu_count(struct cpu *cpu, enum occurrence occurrence, const struct event *event, uint64_t amount)
{
    for (uint64_t left = cpu->pmu.counting; left; left &= left - 1) {
        unsigned index = (unsigned)__builtin_ctzll(left);
        const struct counter *counter = &cpu->pmu.counters[index];
        int response = counter->meaning.response_register;
        if ((counter->meaning.places[occurrence] & place_bit(event->place)) &&
            (counter->rings & event->instruction->ring) &&
            (response == NO_RESPONSE_REGISTER || response_selected(cpu, response, occurrence, event)))
            advance(cpu, index, event, amount);
    }
}
