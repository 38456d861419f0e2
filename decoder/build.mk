$(BUILD)/sanitized/tests/unit/dumps.o $(BUILD)/sanitized/tests/unit/readings.o: UNIT_CFLAGS += $(PEBSTOOL_CFLAGS)
$(BUILD)/unit/dumps $(BUILD)/unit/readings: $(BUILD)/sanitized/pebstool.a
