# The log names the commit. The file changes only when that does, so that nothing is rebuilt needlessly.
COMMIT ?= $(shell git describe --always --dirty --abbrev=12 --exclude '*' 2>/dev/null || echo unknown)

$(BUILD)/commit: build-packages
	@mkdir -p $(@D)
	@echo '$(COMMIT)' | cmp -s - $@ || echo '$(COMMIT)' >$@

$(BUILD)/kernel/kernel/report.o: $(BUILD)/commit
$(BUILD)/kernel/kernel/report.o: KERNEL_CFLAGS += -DBUILD_COMMIT='"$(COMMIT)"'

$(BUILD)/unit/options: $(BUILD)/sanitized/kernel/options.o
