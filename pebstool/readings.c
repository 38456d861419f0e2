#include "pebstool/readings.h"

#include "pebstool/cli.h"

const struct reading *reading_open(const char *name)
{
    if (!g_str_equal(name, physical_reading.name))
        cli_refuse("there is no reading '%s'", name);
    return &physical_reading;
}

const struct reading *const *readings_builtin(void)
{
    static const struct reading *const readings[] = {NULL};
    return readings;
}
