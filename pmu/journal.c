#include "pmu/journal.h"

#include "arch/x86/msr.h"

static void note_refusal(struct journal *journal, uint32_t msr)
{
    if (!journal->refused)
        journal->refused = msr;
}

void journal_write(struct journal *journal, uint32_t msr, uint64_t value)
{
    uint64_t before;
    if (journal->length == JOURNAL_CAPACITY || !msr_read(msr, &before) || !msr_write(msr, value)) {
        note_refusal(journal, msr);
        return;
    }
    journal->entries[journal->length].msr = msr;
    journal->entries[journal->length++].before = before;
}

uint64_t journal_change(struct journal *journal, uint32_t msr, uint64_t clear, uint64_t set)
{
    uint64_t before;
    if (!msr_read(msr, &before))
        note_refusal(journal, msr);
    else if (before != ((before & ~clear) | set))
        journal_write(journal, msr, (before & ~clear) | set);
    return before;
}

void journal_undo(struct journal *journal, unsigned length)
{
    while (journal->length > length) {
        journal->length--;
        msr_write(journal->entries[journal->length].msr, journal->entries[journal->length].before);
    }
}

void journal_describe(const struct journal *journal, unsigned first, struct text *text)
{
    if (journal->refused)
        text_add(text, " msr-refused=0x%x", journal->refused);
    for (unsigned index = first; index < journal->length; index++) {
        uint64_t value;
        msr_read(journal->entries[index].msr, &value);
        text_add(text, " msr-0x%x=0x%lx", journal->entries[index].msr, value);
    }
}
