/* The record.* tests: the record itself, against values that the loop knows. */
#pragma once

#include "pmu/pmu.h"
#include "scenarios/scenario.h"
#include "verdict/verdict.h"

struct check_result {
    enum verdict verdict;
    char reason[128];
    char details[256];    /* `key=value` words for the log */
    char registers[512];  /* pmu_describe_registers(), unless it passed */
    uint8_t record[4096]; /* the first wrong record, otherwise the first */
    size_t record_size;
    enum operation operation; /* of that record */
};

/* Runs on the sampling CPU with its PMU open, prints nothing, and ends within a second. */
void record_check_run(enum record_check check, const struct cpu *cpu, struct pmu *pmu, struct check_result *result);
