// Loads, stores and cache hints: through the TLB and the caches, and then to the counters.
#pragma once

#include "qemu/model/cpu.h"

extern uint64_t access_count;

// QEMU calls these, with the instruction as their context.
shim_access_callback access_on_load, access_on_store, access_on_other;
shim_callback access_on_hint;
