/* The machine as Linux describes it in sysfs. */
#pragma once

#include <stdbool.h>

enum { NO_CPU = -1 };

/* Reads the start of a file, whose path is given as for printf(), as scanf() does. False unless a value came. */
__attribute__((format(scanf, 2, 3))) bool scan_file(const char *path, const char *format, ...);

/* The text lasts until the next call. */
__attribute__((format(printf, 1, 2))) const char *path_of(const char *format, ...);

/* In bytes; 0 if that CPU has no such cache. */
unsigned long cache_size(int cpu, int level);

/* A CPU on the same L3 and another L2; one in another socket. NO_CPU if there is none. */
int peer_cpu(int cpu);
int remote_cpu(int cpu);

void move_to(int cpu);
