# Unmodified Linux as a check on the machine model: see docs/linux.md.
LINUX := $(BUILD)/linux

$(BUILD)/host/tests/linux/%.o: tests/linux/%.asm | build-packages
	@mkdir -p $(@D)
	nasm -f elf64 -Werror $< -o $@

$(LINUX)/init: $(patsubst %,$(BUILD)/host/%.o,$(basename $(wildcard tests/linux/init/*.c tests/linux/init/*.asm))) \
               $(BUILD)/host/portable.a
	@mkdir -p $(@D)
	$(CC) -static -s $^ -o $@

$(LINUX)/initrd: $(LINUX)/init
	echo init | cpio --quiet --create --format=newc --directory $(@D) >$@

$(LINUX)/judge: $(patsubst %.c,$(BUILD)/host/%.o,$(wildcard tests/linux/*.c)) $(BUILD)/host/portable.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(call library_libs,glib-2.0) -o $@

# A kernel that cannot be had makes its tests skip.
$(LINUX)/vmlinuz-stable:
	-tests/linux/fetch-kernel '6\.12' $@ bookworm bookworm-security

$(LINUX)/vmlinuz-newer:
	-tests/linux/fetch-kernel '[7-9]\.[0-9]+' $@ trixie-backports

.PHONY: linux-images test-linux
linux-images: all $(addprefix $(LINUX)/,initrd judge vmlinuz-stable vmlinuz-newer)
lint-objects: $(LINUX)/init $(LINUX)/judge

test-linux:
	@tools/packages install build run test
	@$(MAKE) -s -j$$(nproc) linux-images
	@tests/run $(wildcard tests/linux/*.bats)
