# The launcher and the machine model. They link nothing from the other folders.
QEMU_CFLAGS = $(BASE_CFLAGS) -D_GNU_SOURCE -fPIC -fvisibility=hidden $(call library_cflags,gio-unix-2.0)
qemu_objects = $(patsubst %.c,$(BUILD)/model/%.o,$(sort $(wildcard $(addsuffix /*.c,$(1)))))

$(BUILD)/model/%.o: %.c | build-packages
	@mkdir -p $(@D)
	$(CC) $(QEMU_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

$(BUILD)/pebscheck-qemu: $(call qemu_objects,qemu/launcher qemu/spec)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(call library_libs,gio-unix-2.0) -o $@

$(BUILD)/pebscheck-model.so: $(call qemu_objects,qemu/model qemu/spec)
	$(CC) -shared $(CFLAGS) $(LDFLAGS) $^ $(call library_libs,glib-2.0) -lZydis -o $@

$(BUILD)/machines:
	@mkdir -p $(@D)
	ln -sfnr qemu/machines $@

# For whoever starts QEMU without the launcher, as LAVA does.
$(BUILD)/pebscheck-%.settings: $(BUILD)/pebscheck-qemu $(wildcard qemu/machines/*.ini qemu/machines/*/*.ini) | $(BUILD)/machines
	$< --machine $* --print-settings >$@

all: $(BUILD)/pebscheck-qemu $(BUILD)/pebscheck-model.so $(BUILD)/pebscheck-spr.settings
