#include "qemu/model/source.h"

#include "qemu/model/chance.h"

enum { UNKNOWN_PERCENT = 2, STRAY_PERCENT = 2, NOISE_PERCENT = 5, FAULTY_UNKNOWN_PERCENT = 99 };

static enum place reported_place(const struct cpu *cpu, enum place place)
{
    static const enum place strays[] = {PLACE_L1, PLACE_FILL_BUFFER, PLACE_L2, PLACE_L3, PLACE_DRAM};
    if (cpu->kind->pmu.has_bypass_erratum && place > PLACE_L3 && place < PLACE_UNCACHED &&
        !(msr_plain_value(cpu, MSR_BYPASS) & 1))
        return PLACE_L3;
    if (place >= PLACE_OTHER_L3 && place < PLACE_UNCACHED && injected(FAULT_UNKNOWN_MISSES) &&
        chance_percent(FAULTY_UNKNOWN_PERCENT))
        return PLACE_UNKNOWN;
    unsigned dice = chance_below(100);
    if (dice < UNKNOWN_PERCENT)
        return PLACE_UNKNOWN;
    return dice < UNKNOWN_PERCENT + STRAY_PERCENT ? strays[chance_below(G_N_ELEMENTS(strays))] : place;
}

static uint64_t code_of(const struct source_encoding *encoding, enum place place, unsigned region)
{
    if (!(encoding->coded_places & place_bit(place)))
        return encoding->codes[PLACE_UNKNOWN];
    return encoding->codes[place] + (encoding->adds_region && place_is_memory(place) ? region : 0);
}

static uint64_t swapped(const struct fault *swap, uint64_t code)
{
    if ((code != swap->values[0] && code != swap->values[1]) || !chance_percent((unsigned)swap->values[2]))
        return code;
    return code ^ swap->values[0] ^ swap->values[1];
}

uint64_t source_word(const struct cpu *cpu, const struct event *event, enum source_detail detail)
{
    const struct source_encoding *encoding = &cpu->kind->sources;
    bool is_load = detail == LOAD_DETAIL, only_hit = !is_load && encoding->stores_say_only_hit;
    enum place place = reported_place(cpu, event->place);
    unsigned flags = event->flags;
    if (is_load && cpu->kind->pmu.auxiliary_event.event && !cpu->pmu.has_auxiliary) {
        place = PLACE_UNKNOWN;
        flags = chance_below(1 << FLAG_COUNT);
    }
    uint64_t code = only_hit ? (place == PLACE_UNKNOWN ? event->place : place) <= PLACE_L1
                             : code_of(encoding, place, event->region);
    for (unsigned i = 0; i < spec->faults->len; i++) {
        const struct fault *fault = &g_array_index(spec->faults, struct fault, i);
        // A hit bit is not a code: only a swap of its two values applies to it.
        if (fault->kind == FAULT_SWAP && (!only_hit || (fault->values[0] | fault->values[1]) == 1))
            code = swapped(fault, code);
        else if (fault->kind == FAULT_STUCK_ON)
            flags |= 1U << fault->values[0];
        else if (fault->kind == FAULT_STUCK_OFF)
            flags &= ~(1U << fault->values[0]);
    }
    uint64_t word = code;
    for (enum source_flag flag = 0; flag < FLAG_COUNT; flag++)
        if (flags >> flag & 1)
            word |= encoding->flags[flag] & (is_load ? UINT64_MAX : encoding->store_flags);
    return is_load && encoding->noise && chance_percent(NOISE_PERCENT) ? word | (encoding->noise & chance_bits())
                                                                       : word;
}
