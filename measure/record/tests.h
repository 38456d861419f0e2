/* The eleven tests. Each says what it holds the hardware to where it is defined. */
#pragma once

#include "measure/record/trial.h"

/* fields.c */
void test_ip(struct trial *trial);
void test_address(struct trial *trial);
void test_tsc(struct trial *trial);
void test_gpr(struct trial *trial);
void test_xmm(struct trial *trial);
void test_lbr(struct trial *trial);

/* snapshot.c */
void test_counters(struct trial *trial);

/* rates.c */
void test_period(struct trial *trial);
void test_threshold(struct trial *trial);

/* buffer.c */
void test_pmi(struct trial *trial);
void test_full(struct trial *trial);
