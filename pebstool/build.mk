# The host tool.
PEBSTOOL_LIBRARIES := glib-2.0 jansson zlib
PEBSTOOL_SOURCES   := $(sort $(wildcard pebstool/*.c))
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

# Unit tests of pebstool's modules take this archive as a prerequisite.
$(BUILD)/sanitized/pebstool/%.o: UNIT_CFLAGS += $(PEBSTOOL_CFLAGS)
$(BUILD)/sanitized/pebstool.a: $(patsubst %.c,$(BUILD)/sanitized/%.o,$(filter-out %/main.c,$(PEBSTOOL_SOURCES)))
	rm -f $@ && $(AR) qcs $@ $^
