/* Performance-monitoring interrupts on the calling CPU. They come as NMIs, so interrupts can stay off. */
#pragma once

#include <stdint.h>

/* Unmasks the APIC's LVTPC. The CPU masks it again with each interrupt (SDM vol. 3A, "Local Vector Table"). */
void pmi_arm(void);

/* Masks it, which is how every CPU starts. */
void pmi_disarm(void);

/* The NMIs so far that came with the armed LVTPC masking itself. Other NMIs do not count. */
uint64_t pmi_count(void);

/* For the NMI handler. */
void pmi_note_nmi(void);
