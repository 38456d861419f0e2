// The start of each block, and the instructions that the model watches or carries out in QEMU's place.
#pragma once

#include "qemu/model/cpu.h"

// QEMU calls these, with the block or the instruction as their context.
shim_callback execution_on_block, execution_on_replay, execution_on_watched, execution_on_replaced;

// With late caches, false until a memory event is first counted.
bool execution_models_caches(void);
