#include "tests/linux/init/system.h"

#include <err.h>
#include <limits.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#define CPU_FOLDER "/sys/devices/system/cpu/cpu%d/"

bool scan_file(const char *path, const char *format, ...)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    va_list arguments;
    va_start(arguments, format);
    int values = vfscanf(file, format, arguments);
    va_end(arguments);
    fclose(file);
    return values > 0;
}

const char *path_of(const char *format, ...)
{
    static char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    return path;
}

/* The first level has two entries, so from the second on a cache's index is its level. */
static long cache_number(int cpu, int level, const char *name)
{
    long number;
    return scan_file(path_of(CPU_FOLDER "cache/index%d/%s", cpu, level, name), "%ld", &number) ? number : -1;
}

unsigned long cache_size(int cpu, int level)
{
    long kib = cache_number(cpu, level, "size");
    return kib < 0 ? 0 : (unsigned long)kib * 1024;
}

int peer_cpu(int cpu)
{
    for (int other = 0; cache_size(cpu, 3) && other < sysconf(_SC_NPROCESSORS_ONLN); other++)
        if (cache_number(other, 3, "id") == cache_number(cpu, 3, "id") &&
            cache_number(other, 2, "id") != cache_number(cpu, 2, "id"))
            return other;
    return NO_CPU;
}

static int socket_of(int cpu)
{
    int socket;
    if (!scan_file(path_of(CPU_FOLDER "topology/physical_package_id", cpu), "%d", &socket))
        err(1, "the socket of CPU %d", cpu);
    return socket;
}

int remote_cpu(int cpu)
{
    for (int other = 0; other < sysconf(_SC_NPROCESSORS_ONLN); other++)
        if (socket_of(other) != socket_of(cpu))
            return other;
    return NO_CPU;
}

void move_to(int cpu)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET((size_t)cpu, &set);
    if (sched_setaffinity(0, sizeof set, &set))
        err(1, "moving to CPU %d", cpu);
}
