#include "tests/unit/support/written_log.h"

static GString *written;
static struct log_writer writer;

static void append(const char *bytes, size_t length)
{
    g_string_append_len(written, bytes, (gssize)length);
}

struct log_writer *written_log_unopened(void)
{
    written = g_string_new(NULL);
    writer = (struct log_writer){.write = append};
    return &writer;
}

struct log_writer *written_log_begin(const char *tag, uint32_t test_count)
{
    const struct log_header header = {.commit = "0123abc",
                                      .tag = tag,
                                      .brand = "Test Xeon",
                                      .signature = 0x400f10,
                                      .microcode = 0x2b,
                                      .hypervisor = "TCGTCGTCGTCG",
                                      .sockets = 2,
                                      .cpus = 8};
    log_begin(written_log_unopened(), append, &header, test_count);
    return &writer;
}

char *written_log_take(void)
{
    return g_string_free(g_steal_pointer(&written), FALSE);
}

struct measurement measurement_of(uint32_t place, uint64_t raw)
{
    return (struct measurement){
        .variant = variant_named("pnc"),
        .expectation = {.outcomes = {{place, SNOOP_ANY, REGION_ANY}}, .outcome_count = 1},
        .histogram = {.words = {{raw, 400, 20}, {0, 9, 31}}, .word_count = 2},
        .counted = {1000, 990},
        .timed = {300, 200, 500},
    };
}

void log_judged(struct log_writer *log, const char *name, const struct measurement *measurement)
{
    struct judgement judgement = judge(measurement, &physical_reading);
    log_measurement(log, measurement);
    log_result(log, name, judgement.verdict, judgement.reason);
}

char *passing_log(const char *tag)
{
    struct log_writer *log = written_log_begin(tag, 6);
    log_detail(log, "kind=pnc interface=\"architectural PEBS\"");
    log_result(log, "pebs.available", VERDICT_PASS, NULL);
    struct measurement l0 = measurement_of(PLACE_L0, 0x1), l2 = measurement_of(PLACE_L2, 0x4);
    log_detail(log, "cpu=0 period=101");
    log_judged(log, "pnc.load.l0", &l0);
    const uint8_t record[60] = {0xab, 0xcd, [59] = 0xef};
    log_record(log, l2.variant, OPERATION_LOAD, (struct record_layout){RECORD_FORMAT_ARCHITECTURAL, true}, record,
               sizeof record);
    log_judged(log, "pnc.load.l2", &l2);
    log_result(log, "pnc.load.l4", VERDICT_SKIP, "no eDRAM");
    log_result(log, "pnc.load.msc", VERDICT_SKIP, "no memory-side cache");
    log_result(log, "pnc.record.ip", VERDICT_PASS, "");
    log_end(log);
    return written_log_take();
}
