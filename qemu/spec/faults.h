// The faults that --fault injects.
#pragma once

#include "qemu/spec/settings.h"

enum fault_kind {
    FAULT_SWAP,
    FAULT_STUCK_ON,
    FAULT_STUCK_OFF,
    FAULT_WRONG_ADDRESS,
    FAULT_WRONG_IP,
    FAULT_WRONG_REGISTER,
    FAULT_WRONG_XMM,
    FAULT_WRONG_LBR,
    FAULT_WRONG_TSC,
    FAULT_WRONG_COUNTER,
    FAULT_NO_RECORD,
    FAULT_ZERO_SIZE,
    FAULT_OVERRUN_SIZE,
    FAULT_BUFFER_OVERRUN,
    FAULT_PREFETCHERS_STAY_ON,
    FAULT_SMALL_CACHES,
    FAULT_SMI_STORM,
    FAULT_UNKNOWN_MISSES,
    FAULT_CPU_NEVER_STARTS,
    FAULT_CPU_STOPS,
    FAULT_FIRMWARE_COUNTERS,
    FAULT_MSR_GP,
    FAULT_EXCEPTION,
    FAULT_MACHINE_CHECK,
    FAULT_COUNT
};

enum { FAULT_VALUE_LIMIT = 3 };

struct fault {
    enum fault_kind kind;
    uint64_t values[FAULT_VALUE_LIMIT]; // defaults filled in; a flag is an enum source_flag
};

// A list of struct fault, from blank-separated "NAME[=VALUE[:VALUE...]]".
GArray *faults_parse(struct settings *settings, const char *text);
// Refuses a fault that names a CPU or register which is not there.
void faults_check(struct settings *settings, const GArray *faults, unsigned cpu_count);
// The first of that kind, or NULL.
const struct fault *faults_find(const GArray *faults, enum fault_kind kind);

// One line for each fault. The caller frees it.
char *faults_help(void);
