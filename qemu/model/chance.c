#include "qemu/model/chance.h"

uint64_t chance_state;
