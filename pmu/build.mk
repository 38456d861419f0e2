$(BUILD)/unit/pmu: $(patsubst %.c,$(BUILD)/sanitized/%.o,$(wildcard pmu/*.c))
