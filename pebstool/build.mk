# The host tool.
PEBSTOOL_LIBRARIES := glib-2.0 jansson zlib
PEBSTOOL_SOURCES   := $(sort $(wildcard pebstool/*.c))
PEBSTOOL_MODULES   := $(filter-out %/main.c,$(PEBSTOOL_SOURCES)) $(PORTABLE_SOURCES)
PEBSTOOL_CFLAGS     = -D_GNU_SOURCE $(call library_cflags,$(PEBSTOOL_LIBRARIES))
PEBSTOOL_LIBS       = $(call library_libs,$(PEBSTOOL_LIBRARIES)) -lm

$(BUILD)/host/%.o: %.c | build-packages
	@mkdir -p $(@D)
	$(CC) $(BASE_CFLAGS) $(PEBSTOOL_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

$(BUILD)/host/portable.a: $(patsubst %.c,$(BUILD)/host/%.o,$(PORTABLE_SOURCES))
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/pebstool: $(patsubst %.c,$(BUILD)/host/%.o,$(PEBSTOOL_SOURCES)) $(BUILD)/host/portable.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(PEBSTOOL_LIBS) -o $@

all: $(BUILD)/pebstool

# Makes the large logs that `make bench` times.
$(BUILD)/grow_log: $(BUILD)/host/bench/grow_log.o $(BUILD)/host/portable.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(PEBSTOOL_LIBS) -o $@
test-programs: $(BUILD)/grow_log

# Unit tests of pebstool's modules take this archive as a prerequisite.
$(BUILD)/sanitized/pebstool/%.o: UNIT_CFLAGS += $(PEBSTOOL_CFLAGS)
$(BUILD)/sanitized/pebstool.a: $(patsubst %.c,$(BUILD)/sanitized/%.o,$(PEBSTOOL_MODULES))
	rm -f $@ && $(AR) qcs $@ $^
$(BUILD)/sanitized/tests/unit/captures.o: UNIT_CFLAGS += $(PEBSTOOL_CFLAGS)
$(BUILD)/unit/captures: $(BUILD)/sanitized/pebstool.a

# `make fuzz` runs each libFuzzer target of tests/fuzz/ in turn, and `make fuzz-NAME` one. What they find stays in
# $(BUILD)/fuzz/, for the next run.
FUZZ_SECONDS ?= 600
FUZZ_FLAGS   := -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
FUZZ_NAMES   := $(patsubst tests/fuzz/%.c,%,$(sort $(wildcard tests/fuzz/*.c)))
FUZZ_RUNS    := $(addprefix fuzz-,$(FUZZ_NAMES))

$(BUILD)/fuzz/%.o: %.c | fuzz-packages
	@mkdir -p $(@D)
	clang $(BASE_CFLAGS) $(PEBSTOOL_CFLAGS) $(FUZZ_FLAGS) -c $< -o $@

$(BUILD)/fuzz/pebstool.a: $(patsubst %.c,$(BUILD)/fuzz/%.o,$(PEBSTOOL_MODULES))
	rm -f $@ && $(AR) qcs $@ $^

$(addprefix $(BUILD)/fuzz/,$(FUZZ_RUNS)): $(BUILD)/fuzz/fuzz-%: $(BUILD)/fuzz/tests/fuzz/%.o $(BUILD)/fuzz/pebstool.a
	clang $(FUZZ_FLAGS) $^ $(PEBSTOOL_LIBS) -o $@

.PHONY: fuzz fuzz-packages $(FUZZ_RUNS)
fuzz: $(FUZZ_RUNS)
fuzz-packages:
	@tools/packages check build fuzz

fuzz-log: FUZZ_SEEDS = $(wildcard tests/logs)
$(FUZZ_RUNS): fuzz-%: $(BUILD)/fuzz/fuzz-%
	@mkdir -p $(BUILD)/fuzz/corpus-$*
	G_SLICE=always-malloc $< -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=10 -print_final_stats=1 \
	    -artifact_prefix=$(BUILD)/fuzz/$*- $(BUILD)/fuzz/corpus-$* $(wildcard tests/fuzz/seeds/$*) $(FUZZ_SEEDS)
