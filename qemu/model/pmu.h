// One CPU's counters (SDM vol. 3B, "Architectural Performance Monitoring").
#pragma once

#include "qemu/model/code.h"
#include "qemu/spec/kind.h"

enum { COUNTER_WIDTH = 48, SLOTS_COUNTER = FIRST_FIXED_COUNTER + 3, METRICS_ENABLE_BIT = 48 };
#define BIT(n)         (UINT64_C(1) << (n))
#define COUNTER_VALUES (BIT(COUNTER_WIDTH) - 1)

#define STATUS_ARCHITECTURAL_THRESHOLD BIT(54)
#define STATUS_BRANCHES_FROZEN         BIT(58)
#define STATUS_COUNTERS_FROZEN         BIT(59)
#define STATUS_DS_THRESHOLD            BIT(62)

#define SELECT_ADAPTIVE BIT(34)
#define CONFIG_ENABLE   BIT(63)

enum { DEBUGCTL_LBR = 1, DEBUGCTL_FREEZE_LBR = 1 << 11, DEBUGCTL_FREEZE = 1 << 12, DEBUGCTL_FREEZE_IN_SMM = 1 << 14 };

// What a record says of the access.
enum source_detail { NO_DETAIL, LOAD_DETAIL, STORE_DETAIL };

struct counter {
    uint64_t value, select;
    uint64_t reload_config, pebs_config; // CFG_B and CFG_C
    bool armed;
    uint64_t period; // since it was last loaded

    // Worked out from the registers.
    struct event_meaning meaning;
    unsigned rings;
    bool interrupts, records, adaptive;
    enum source_detail detail;
};

// One retired access, or just an instruction.
struct event {
    const struct instruction *instruction;
    uint64_t address;
    enum place place;
    unsigned region;
    unsigned flags; // a bit for each enum source_flag
    unsigned latency, instruction_latency;
};

struct sample {
    uint64_t counters; // those that ask for this record
    struct event event;
    uint64_t ip;
};

struct pmu {
    uint64_t counting;                  // the counters that run
    uint64_t watched[OCCURRENCE_COUNT]; // the places at which some counter counts each
    uint32_t loads_to_tag;
    uint64_t latency_threshold;
    struct sample sample;
    struct counter counters[COUNTER_LIMIT];
    uint64_t global_control, global_status, fixed_control, debug_control;
    uint64_t pebs_enable, data_config, debug_store, pebs_base, pebs_index;
    uint64_t responses[RESPONSE_REGISTER_LIMIT];
    uint64_t force_abort;
    bool has_auxiliary;
    uint64_t slots_retired;

    // The block whose instructions are not all counted yet.
    const struct block *block;
    uint64_t block_address, counted_at;
    unsigned instructions_counted;
};

struct cpu;

void pmu_init(struct cpu *cpu);
// After a write to any register.
void pmu_configure(struct cpu *cpu);

void pmu_count(struct cpu *cpu, enum occurrence occurrence, const struct event *event, uint64_t amount);
void pmu_interrupt(struct cpu *cpu);
// IA32_PERF_METRICS
uint64_t pmu_metrics(const struct pmu *pmu);

// Counts the current block up to and including that instruction, and the cycles so far.
void pmu_retire(struct cpu *cpu, const struct instruction *instruction);
// Counts the rest of the last block, with its branch.
void pmu_enter_block(struct cpu *cpu, const struct block *block);
