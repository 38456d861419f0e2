#include "scenarios/witnesses.h"

#include "lib/bits.h"

/* Another core's cache holds a line clean or modified; L3 answers with or without a snoop; the rest have one state. */
enum {
    PLACES_OF_OTHERS =
        PLACE_MODULE | PLACE_PEER | PLACE_OTHER_PEER | PLACE_REMOTE_PEER | PLACE_OTHER_L3 | PLACE_REMOTE_L3,
    /* Where a placement that fails leaves its lines. An event that also counts these would show nothing. */
    PLACES_OF_LEAKS = PLACE_L0 | PLACE_L1 | PLACE_L2 | PLACE_DRAM | PLACE_REMOTE_DRAM,
};

/* A source as a set of states: the low half holds each place's first state, the high half its second. */
static uint64_t states_of(struct source source, uint32_t existing)
{
    uint32_t first = ~(uint32_t)(PLACES_OF_OTHERS | PLACE_L3), second = 0;
    if (source.snoops & SNOOP_NONE)
        first |= PLACE_L3;
    if (source.snoops & SNOOP_MISS)
        second |= PLACE_L3;
    if (source.snoops & SNOOP_CLEAN)
        first |= PLACES_OF_OTHERS;
    if (source.snoops & SNOOP_DIRTY)
        second |= PLACES_OF_OTHERS;
    uint32_t places = source.places & existing;
    return (places & first) | (uint64_t)(places & second) << 32;
}

struct search {
    const struct core *core;
    const struct expectation *expectation;
    uint32_t places;
    uint64_t required, wanted;
    struct witness_choice trial, best;
    unsigned best_cost;
};

static bool counts_places(const struct witness_event *event, const struct expectation *expectation)
{
    return event->operation == expectation->operation && !event->flag;
}

/* The best set leaves out few true states, takes in few false ones, which matter less, and then has few events. */
static void consider(struct search *search, uint64_t counted, unsigned other_regions)
{
    unsigned errors = 2 * count_bits(search->wanted & ~counted) + count_bits(counted & ~search->wanted) + other_regions;
    unsigned cost = errors * MAX_WITNESS_EVENTS + search->trial.count;
    if ((counted & search->required) == search->required && (!search->best.count || cost < search->best_cost)) {
        search->best = search->trial;
        search->best_cost = cost;
    }
}

static void try_events(struct search *search, size_t first, uint64_t counted, unsigned other_regions)
{
    uint8_t regions = search->expectation->outcomes[0].regions;
    for (size_t i = first; i < search->core->witness_count && search->trial.count < MAX_WITNESS_EVENTS; i++) {
        const struct witness_event *event = &search->core->witnesses[i];
        uint64_t states = states_of(event->source, search->places);
        if (!counts_places(event, search->expectation) || !(states & search->wanted) || (states & counted) ||
            (states & ~search->wanted & PLACES_OF_LEAKS) || (regions & ~event->source.regions))
            continue;
        unsigned more_regions = other_regions + (event->source.regions != regions);
        search->trial.events[search->trial.count++] = event;
        consider(search, counted | states, more_regions);
        try_events(search, i + 1, counted | states, more_regions);
        search->trial.count--;
    }
}

/* An event that counts none of the true states, and every place that lines leak to. */
static struct witness_choice choose_complement(const struct search *search)
{
    /* A load that races a prefetch cannot come late, since every delay is far shorter than memory's latency. */
    bool races = !(search->wanted & ~(uint64_t)(PLACE_LFB | PLACES_FILLING_L2));
    uint64_t leaks = (races ? PLACE_DRAM : PLACES_OF_LEAKS | PLACE_L3) & search->places & ~search->wanted;
    for (size_t i = 0; i < search->core->witness_count; i++) {
        const struct witness_event *event = &search->core->witnesses[i];
        uint64_t states = states_of(event->source, search->places);
        if (counts_places(event, search->expectation) && !(states & search->wanted) && (states & leaks) == leaks)
            return (struct witness_choice){.events = {event}, .count = 1, .complement = true};
    }
    return (struct witness_choice){0};
}

struct witness_choice choose_place_witness(const struct core *core, const struct expectation *expectation,
                                           uint32_t places)
{
    struct search search = {.core = core, .expectation = expectation, .places = places};
    search.required = states_of(expectation->outcomes[0], places);
    for (uint32_t i = 0; i < expectation->outcome_count; i++)
        search.wanted |= states_of(expectation->outcomes[i], places);
    try_events(&search, 0, 0, 0);
    return search.best.count ? search.best : choose_complement(&search);
}

struct witness_choice choose_flag_witness(const struct core *core, const struct expectation *expectation)
{
    for (size_t i = 0; i < core->witness_count; i++) {
        const struct witness_event *event = &core->witnesses[i];
        if (event->operation == expectation->operation && event->flag == expectation->raised_flag)
            return (struct witness_choice){.events = {event}, .count = 1};
    }
    return (struct witness_choice){0};
}
