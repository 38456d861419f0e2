/* Samples the scenario's loop into histograms until there is a verdict or the budget ends. */
#pragma once

#include "measure/stage.h"

void sample_until_decided(struct stage *stage);
