# Each part keeps its own rules in a build.mk; this file holds what they share and the targets that users call.

BUILD   ?= build
MACHINE ?= dmr
CFLAGS  ?= -O2 -g
# Public data that some tests compare with. They skip where it is absent.
export PEBSCHECK_DATA  ?= $(abspath ../shared/data)
export PEBSCHECK_BUILD := $(abspath $(BUILD))

WARNINGS := -Wall -Wextra -Wconversion -Wsign-conversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
            -Wformat=2 -Wundef -Wwrite-strings $(if $(WERROR),-Werror)
BASE_CFLAGS := -std=c11 -I. -MMD -MP -ffile-prefix-map=$(CURDIR)=. $(WARNINGS)
# Library headers count as system headers, so that the warnings above apply to our code alone.
library_cflags = $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags $(1)))
library_libs   = $(shell pkg-config --silence-errors --libs $(1))

# These folders touch no hardware: the kernel, pebstool and the unit tests all compile them.
PORTABLE_DIRS    := lib decoder machine verdict log scenarios
PORTABLE_SOURCES := $(sort $(wildcard $(addsuffix /*.c,$(PORTABLE_DIRS))))

.DELETE_ON_ERROR:
.PHONY: all run clean
all:

include $(wildcard */build.mk)

run:
	@tools/packages install build run
	@$(MAKE) -s -j$$(nproc) all
	qemu/run --machine $(MACHINE)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' -type f 2>/dev/null)
