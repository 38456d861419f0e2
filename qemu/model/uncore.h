// Everything beyond L2: the L3 caches, the snoops between modules, and memory.
#pragma once

#include "qemu/model/hierarchy.h"

void uncore_init(void);
// These give each its place in the directory.
struct agent *uncore_add_agent(struct geometry l3, unsigned socket);
struct module *uncore_add_module(void);

// An L2 miss. `state` is that in which the line arrives.
struct outcome uncore_request(struct module *module, uint32_t line, enum intent intent, unsigned *state);
// The module holds the line shared and is about to write it.
struct outcome uncore_upgrade(struct module *module, uint32_t line);
// The module has given up the line.
void uncore_take_victim(struct module *module, uint32_t line, unsigned state);

// CLFLUSH and WBINVD. Neither reaches the caches on the memory's side.
void uncore_flush(uint32_t line);
void uncore_flush_socket(unsigned socket);
