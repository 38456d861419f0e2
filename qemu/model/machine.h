// The machine being modelled, and the faults of this run.
#pragma once

#include "qemu/spec/spec.h"

extern const struct spec *spec;

static inline const struct fault *injected(enum fault_kind kind)
{
    return faults_find(spec->faults, kind);
}
