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

/* CRC-32 (ISO 3309, reflected), eight bytes at a time: remainders[n] is for a byte that n more follow. */
enum { CRC_STRIDE = 8 };
static uint32_t remainders[CRC_STRIDE][256];

static void tabulate_remainders(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t state = byte;
        for (size_t following = 0; following < CRC_STRIDE; following++) {
            for (unsigned bit = 0; bit < 8; bit++)
                state = (state >> 1) ^ (state & 1) * UINT32_C(0xedb88320);
            remainders[following][byte] = state;
        }
    }
}

static uint32_t extend_crc(uint32_t crc, const uint8_t *bytes, size_t length)
{
    if (!remainders[0][1])
        tabulate_remainders();
    uint32_t state = ~crc;
    for (; length >= CRC_STRIDE; bytes += CRC_STRIDE, length -= CRC_STRIDE)
        state = remainders[7][bytes[0] ^ (uint8_t)state] ^ remainders[6][bytes[1] ^ (uint8_t)(state >> 8)] ^
                remainders[5][bytes[2] ^ (uint8_t)(state >> 16)] ^ remainders[4][bytes[3] ^ (state >> 24)] ^
                remainders[3][bytes[4]] ^ remainders[2][bytes[5]] ^ remainders[1][bytes[6]] ^ remainders[0][bytes[7]];
    for (; length; bytes++, length--)
        state = (state >> 8) ^ remainders[0][*bytes ^ (uint8_t)state];
    return ~state;
}

uint32_t log_checksum_line(uint32_t checksum, struct span line)
{
    return extend_crc(extend_crc(checksum, (const uint8_t *)line.start, line.length), (const uint8_t *)"\n", 1);
}

uint32_t log_checksum_chain(uint32_t chain, uint32_t checksum)
{
    const uint8_t bytes[] = {(uint8_t)checksum, (uint8_t)(checksum >> 8), (uint8_t)(checksum >> 16),
                             (uint8_t)(checksum >> 24)};
    return extend_crc(chain, bytes, sizeof bytes);
}
