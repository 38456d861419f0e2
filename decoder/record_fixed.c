/* Formats 1 to 3: each adds fields to the end of the one before (SDM vol. 3B, "PEBS Record Format" tables). */
#include "decoder/record_formats.h"

enum {
    STATUS = 0x90,
    DATA_ADDRESS = 0x98,
    DATA_SOURCE = 0xa0,
    LATENCY = 0xa8,
    EVENTING_IP = 0xb0,
    TRANSACTION = 0xb8,
    TSC = 0xc0,
};

/* R8 to R15 follow in their own order. */
static const uint8_t register_order[REGISTER_R8] = {
    REGISTER_RFLAGS, REGISTER_RIP, REGISTER_RAX, REGISTER_RBX, REGISTER_RCX,
    REGISTER_RDX,    REGISTER_RSI, REGISTER_RDI, REGISTER_RBP, REGISTER_RSP,
};

enum record_error parse_fixed_record(struct record_layout layout, struct cursor *buffer, struct sample *sample)
{
    sample->size = plain_record_size(layout.format);
    const uint8_t *record = cursor_take(buffer, sample->size);
    if (!record)
        return RECORD_OVERRUNS;

    sample->has_registers = true;
    for (unsigned slot = 0; slot < REGISTER_COUNT; slot++)
        sample->registers[slot < REGISTER_R8 ? register_order[slot] : slot] = quadword_at(record, slot * QUADWORD);
    sample->ip = sample->registers[REGISTER_RIP];
    sample->applicable_counters = quadword_at(record, STATUS);

    sample->has_memory = true;
    sample->address = quadword_at(record, DATA_ADDRESS);
    sample->source = quadword_at(record, DATA_SOURCE);
    sample->latency = sample->instruction_latency = (uint32_t)quadword_at(record, LATENCY);

    if (layout.format >= RECORD_FORMAT_EVENTING_IP) {
        sample->has_eventing_ip = true;
        sample->ip = quadword_at(record, EVENTING_IP);
        sample->transaction = quadword_at(record, TRANSACTION);
    }
    if (layout.format >= RECORD_FORMAT_TSC) {
        sample->has_tsc = true;
        sample->tsc = quadword_at(record, TSC);
    }
    return RECORD_OK;
}
