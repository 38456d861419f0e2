#include "log/format.h"

#include "lib/bits.h"

#include <string.h>

const struct log_header_field log_header_fields[LOG_HEADER_FIELDS] = {
    {"commit", offsetof(struct log_header, commit), LOG_FIELD_STRING, false},
    {"tag", offsetof(struct log_header, tag), LOG_FIELD_STRING, false},
    {"brand", offsetof(struct log_header, brand), LOG_FIELD_STRING, true},
    {"signature", offsetof(struct log_header, signature), LOG_FIELD_HEX, false},
    {"microcode", offsetof(struct log_header, microcode), LOG_FIELD_HEX, false},
    {"product", offsetof(struct log_header, product), LOG_FIELD_STRING, true},
    {"firmware", offsetof(struct log_header, firmware), LOG_FIELD_STRING, false},
    {"sockets", offsetof(struct log_header, sockets), LOG_FIELD_DECIMAL, true},
    {"cpus", offsetof(struct log_header, cpus), LOG_FIELD_DECIMAL, false},
    {"loader", offsetof(struct log_header, loader), LOG_FIELD_STRING, false},
    {"options", offsetof(struct log_header, options), LOG_FIELD_STRING, false},
    {"emulated", offsetof(struct log_header, hypervisor), LOG_FIELD_STRING, true},
};

const char *log_operation_name(enum operation operation)
{
    return operation == OPERATION_STORE ? "store" : "load";
}

bool log_parse_operation(struct span name, enum operation *operation)
{
    *operation = span_is(name, "store") ? OPERATION_STORE : OPERATION_LOAD;
    return span_is(name, log_operation_name(*operation));
}

bool log_parse_verdict(struct span name, enum verdict *verdict)
{
    for (enum verdict each = VERDICT_PASS; each <= VERDICT_FAIL; each++) {
        if (span_is(name, verdict_name(each))) {
            *verdict = each;
            return true;
        }
    }
    return false;
}

static bool is_key_character(char character, bool first)
{
    if (character >= 'a' && character <= 'z')
        return true;
    return !first &&
           ((character >= '0' && character <= '9') || character == '_' || character == '-' || character == '.');
}

struct span log_leading_key(struct span text)
{
    size_t length = 0;
    while (length < text.length && is_key_character(text.start[length], length == 0))
        length++;
    return (struct span){text.start, length < text.length && text.start[length] == '=' ? length : 0};
}

bool log_next_field(struct span *rest, struct span *key, struct span *value)
{
    while (span_skip(rest, " "))
        continue;
    if (!rest->length)
        return false;
    *key = log_leading_key(*rest);
    if (!key->length) {
        *key = span_cut(rest, ' ');
        *value = span_of("");
        return true;
    }
    span_cut(rest, '=');
    char end = span_skip(rest, "\"") ? '"' : ' ';
    *value = span_cut(rest, end);
    return true;
}

void log_copy(char *buffer, size_t capacity, struct span text)
{
    size_t length = smaller(text.length, capacity - 1);
    memcpy(buffer, text.start, length);
    buffer[length] = '\0';
}

bool log_number(struct span text, uint32_t *number)
{
    uint64_t wide;
    if (!span_number(text, &wide) || wide > UINT32_MAX)
        return false;
    *number = (uint32_t)wide;
    return true;
}

/* CRC-32 (ISO 3309, reflected), four bits at a time. */
#define STEP(x)       (((x) >> 1) ^ (((x)&1) * UINT32_C(0xedb88320)))
#define FOUR_STEPS(x) STEP(STEP(STEP(STEP(x))))
#define QUARTER(x)    FOUR_STEPS(x), FOUR_STEPS((x) + 1), FOUR_STEPS((x) + 2), FOUR_STEPS((x) + 3)
static const uint32_t remainders[16] = {QUARTER(0u), QUARTER(4u), QUARTER(8u), QUARTER(12u)};

static uint32_t add_byte(uint32_t state, uint8_t byte)
{
    state ^= byte;
    state = (state >> 4) ^ remainders[state & 0xf];
    return (state >> 4) ^ remainders[state & 0xf];
}

uint32_t log_checksum_line(uint32_t checksum, struct span line)
{
    uint32_t state = ~checksum;
    for (size_t i = 0; i < line.length; i++)
        state = add_byte(state, (uint8_t)line.start[i]);
    return ~add_byte(state, '\n');
}

uint32_t log_checksum_chain(uint32_t chain, uint32_t checksum)
{
    uint32_t state = ~chain;
    for (unsigned shift = 0; shift < 32; shift += 8)
        state = add_byte(state, (uint8_t)(checksum >> shift));
    return ~state;
}
