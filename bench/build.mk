BENCH_SOURCES := bench/main.c bench/stopwatch.c bench/decode.c

$(BUILD)/bench: $(patsubst %.c,$(BUILD)/host/%.o,$(BENCH_SOURCES)) $(BUILD)/host/portable.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(PEBSTOOL_LIBS) -o $@

$(BUILD)/exit-only.bin: bench/exit_only.asm | build-packages
	@mkdir -p $(@D)
	nasm -f bin $< -o $@

lint-objects: $(BUILD)/bench

# `make bench SECTIONS="boot check"` measures only those.
.PHONY: bench
bench: all $(BUILD)/bench $(BUILD)/grow_log $(BUILD)/exit-only.bin $(if $(filter linux,$(or $(SECTIONS),linux)),linux-images)
	@PATH='$(PEBSCHECK_BUILD)':"$$PATH" $(BUILD)/bench $(SECTIONS)
