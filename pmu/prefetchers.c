#include "pmu/prefetchers.h"

#include "arch/x86/msr.h"

static bool set_bits(uint32_t msr, uint64_t wanted)
{
    uint64_t value;
    return msr_read(msr, &value) && ((value & wanted) == wanted || msr_write(msr, value | wanted));
}

static bool disable_control(const struct prefetcher_control *control, uint64_t *changed)
{
    uint64_t before, after;
    if (!msr_read(control->msr, &before))
        return !control->known;
    /* One reserved bit faults the whole write, so doubtful bits go one by one. */
    uint64_t doubtful = control->probed | (set_bits(control->msr, control->known) ? 0 : control->known);
    for (; doubtful; doubtful &= doubtful - 1)
        set_bits(control->msr, doubtful & -doubtful);
    msr_read(control->msr, &after);
    *changed = after & ~before;
    return (after & control->known) == control->known;
}

bool prefetchers_disable(const struct cpu *cpu, struct prefetcher_state *state)
{
    *state = (struct prefetcher_state){0};
    if (!cpu->core)
        return false;
    bool all_off = true;
    for (unsigned index = 0; index < MAX_PREFETCHER_CONTROLS && cpu->core->prefetchers[index].msr; index++)
        all_off &= disable_control(&cpu->core->prefetchers[index], &state->changed[index]);
    return all_off;
}

void prefetchers_restore(const struct cpu *cpu, const struct prefetcher_state *state)
{
    for (unsigned index = 0; index < MAX_PREFETCHER_CONTROLS; index++) {
        uint64_t value;
        if (state->changed[index] && msr_read(cpu->core->prefetchers[index].msr, &value))
            msr_write(cpu->core->prefetchers[index].msr, value & ~state->changed[index]);
    }
}
