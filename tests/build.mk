# A unit test is one cmocka program, tests/unit/NAME.c, built with sanitizers against the portable folders.
# One that needs more adds prerequisites, UNIT_CFLAGS or UNIT_LIBS to $(BUILD)/unit/NAME in its part's build.mk.
SANITIZE    := -fsanitize=address,undefined -fno-sanitize-recover=all
UNIT_CFLAGS += $(BASE_CFLAGS) -O1 -g $(SANITIZE) $(call library_cflags,cmocka glib-2.0 jansson)
UNIT_LIBS   += $(call library_libs,cmocka glib-2.0 jansson zlib) -lm
UNIT_TESTS  := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))

$(BUILD)/sanitized/%.o: %.c | build-packages
	@mkdir -p $(@D)
	$(CC) $(UNIT_CFLAGS) -c $< -o $@

$(BUILD)/sanitized/portable.a: $(patsubst %.c,$(BUILD)/sanitized/%.o,$(PORTABLE_SOURCES) \
                                                                     $(wildcard tests/unit/support/*.c))
	rm -f $@ && $(AR) qcs $@ $^

$(UNIT_TESTS): $(BUILD)/unit/%: $(BUILD)/sanitized/tests/unit/%.o $(BUILD)/sanitized/portable.a
	@mkdir -p $(@D)
	$(CC) $(SANITIZE) $(filter %.o,$^) $(filter %.a,$^) $(UNIT_LIBS) -o $@

$(BUILD)/kernel/probe.elf: linker.ld $(call kernel_objects,$(MULTIBOOT_ONLY) tests/system/probe.c) \
                           $(filter-out %/kernel/main.o,$(KERNEL_OBJECTS))
	$(call link_kernel,--entry multiboot_entry)

$(BUILD)/probe.bin: $(BUILD)/kernel/probe.elf
	objcopy -O binary $< $@

.PHONY: test test-programs
test-programs: $(UNIT_TESTS) $(BUILD)/swap-codes $(BUILD)/probe.bin

test:
	@tools/packages install build run test
	@$(MAKE) -s -j$$(nproc) all test-programs
	@tests/run $(wildcard tests/system/*.bats) $(UNIT_TESTS)

# What takes too long for every change: CI runs it.
.PHONY: test-slow
test-slow:
	@tools/packages install build run test slow
	@$(MAKE) -s -j$$(nproc) all test-programs
	@tests/run $(wildcard tests/slow/*.bats)

$(BUILD)/swap-codes: $(BUILD)/host/tests/sweep/swap_codes.o $(BUILD)/host/portable.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(PEBSTOOL_LIBS) -o $@

.PHONY: sweep soak
sweep: all $(BUILD)/swap-codes
	tests/sweep/sweep 200 1

soak: all
	tests/sweep/soak $$(seq 200)

include tests/linux/build.mk
