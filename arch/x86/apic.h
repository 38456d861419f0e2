/* The calling CPU's local APIC, in xAPIC or x2APIC mode (SDM vol. 3A, "Advanced Programmable Interrupt Controller"). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * On the boot CPU, before all else here. It stays in x2APIC mode if firmware chose that, and enters it if
 * `highest_id` needs it. False if there is no APIC to use.
 */
bool apic_init(uint32_t highest_id);

/* On each other CPU. */
void apic_join(void);

uint32_t apic_id(void);

/* Whether an IPI can be addressed to it in the present mode. */
bool apic_reaches(uint32_t id);

enum apic_message { APIC_WAKE = 0xf0, APIC_NMI = 0x400, APIC_INIT = 0x500, APIC_STARTUP = 0x600 };

/* APIC_STARTUP takes a page number added to it. */
void apic_send(uint32_t id, uint32_t message);

void apic_end_interrupt(void);

#define NO_DEADLINE UINT64_MAX

/* Halts until APIC_WAKE comes or the deadline passes. It may return early. */
void apic_halt_until(uint64_t deadline);

void apic_set_pmi_masked(bool masked);
bool apic_pmi_is_masked(void);
