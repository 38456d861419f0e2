# Times the decoder for `make bench`.
$(BUILD)/decode_words: $(BUILD)/host/bench/decode_words.o $(BUILD)/host/portable.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(PEBSTOOL_LIBS) -o $@
test-programs: $(BUILD)/decode_words

$(BUILD)/sanitized/tests/unit/dumps.o $(BUILD)/sanitized/tests/unit/readings.o: UNIT_CFLAGS += $(PEBSTOOL_CFLAGS)
$(BUILD)/unit/dumps $(BUILD)/unit/readings: $(BUILD)/sanitized/pebstool.a
