# The kernel: compiled once, linked twice (Multiboot and EFI), and put on an ISO with GRUB.
KERNEL_DIRS    := $(PORTABLE_DIRS) arch/x86 pmu measure measure/record kernel boot
KERNEL_SOURCES := $(sort $(wildcard $(addsuffix /*.c,$(KERNEL_DIRS)) $(addsuffix /*.asm,$(KERNEL_DIRS))))
kernel_objects  = $(patsubst %.c,$(BUILD)/kernel/%.o,$(patsubst %.asm,$(BUILD)/kernel/%.asm.o,$(1)))
MULTIBOOT_ONLY := boot/multiboot_header.asm boot/multiboot_main.c
EFI_ONLY       := boot/efi_header.asm boot/efi_main.c boot/efi_services.c
KERNEL_OBJECTS := $(call kernel_objects,$(filter-out $(MULTIBOOT_ONLY) $(EFI_ONLY),$(KERNEL_SOURCES)))

# CFLAGS and LDFLAGS are for host programs: a distribution's hardening flags have no place here.
EFI_CFLAGS    := -isystem /usr/include/efi -isystem /usr/include/efi/x86_64
KERNEL_CFLAGS += $(BASE_CFLAGS) $(EFI_CFLAGS) $(call library_cflags,qrcodegen) -O2 -g -ffreestanding -fpie \
                 -mno-red-zone -mgeneral-regs-only -fno-stack-protector -fcf-protection=none -U_FORTIFY_SOURCE \
                 -fno-asynchronous-unwind-tables -ffunction-sections -fdata-sections
KERNEL_LIBS    = $(foreach name,libz.a libqrcodegen.a libgnuefi.a,$(shell $(CC) -print-file-name=$(name)))
KERNEL_FONT   := /usr/share/consolefonts/Lat15-Fixed16.psf.gz

$(BUILD)/kernel/%.o: %.c | build-packages
	@mkdir -p $(@D)
	$(CC) $(KERNEL_CFLAGS) -c $< -o $@

$(BUILD)/kernel/%.asm.o: %.asm $(wildcard */*.inc */*/*.inc) | build-packages
	@mkdir -p $(@D)
	nasm -f elf64 -I. -I$(BUILD)/kernel $(if $(WERROR),-Werror) $< -o $@

$(BUILD)/kernel/arch/x86/font.asm.o: $(BUILD)/kernel/font.psf
$(BUILD)/kernel/font.psf: | build-packages
	@mkdir -p $(@D)
	gzip -dc $(KERNEL_FONT) >$@

# No loader relocates the image. It does so itself, and knows one kind of relocation.
define link_kernel
	$(LD) -pie --no-dynamic-linker -z text -z noexecstack -z norelro --hash-style=gnu --gc-sections \
	    --no-warn-rwx-segments -T linker.ld $(1) $(filter %.o,$^) $(KERNEL_LIBS) -o $@
	@! readelf --wide --relocs $@ | grep R_X86_64_ | grep -v R_X86_64_RELATIVE
endef

$(BUILD)/kernel/multiboot.elf: linker.ld $(call kernel_objects,$(MULTIBOOT_ONLY)) $(KERNEL_OBJECTS)
	$(call link_kernel,--entry multiboot_entry)

$(BUILD)/kernel/efi.elf: linker.ld $(call kernel_objects,$(EFI_ONLY)) $(KERNEL_OBJECTS)
	$(call link_kernel,--entry _start $(shell $(CC) -print-file-name=crt0-efi-x86_64.o))

$(BUILD)/pebscheck.bin: $(BUILD)/kernel/multiboot.elf
	objcopy -O binary $< $@

$(BUILD)/pebscheck.efi: $(BUILD)/kernel/efi.elf
	objcopy -O binary $< $@

$(BUILD)/pebscheck.ipxe: boot/pebscheck.ipxe
	@mkdir -p $(@D)
	cp $< $@

# Rewritten only when CMDLINE changes, so that the ISO is made again only then. `qemu/run --boot usb-*` uses the room.
export CMDLINE
.PHONY: iso-options
$(BUILD)/kernel/options.cfg: iso-options
	@mkdir -p $(@D)
	@printf "set timeout=3\nset options='%s'\n" "$$(printf %s "$$CMDLINE" | tr -d \')" >$@.new
	@{ echo '# Room for later settings.' && printf %1200s '' | tr ' ' '\n'; } >>$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

# grub-mkrescue's start-up script asks for every partition map, and shows an error for each that is missing.
GRUB_MODULES := normal configfile test serial terminal multiboot2 all_video minicmd \
                $(addprefix part_,acorn amiga apple bsd dfly dvh gpt msdos plan sun sunpc)
$(BUILD)/pebscheck.iso: $(BUILD)/pebscheck.bin boot/grub.cfg $(BUILD)/kernel/options.cfg
	grub-mkrescue --fonts= --locales= --themes= --install-modules='$(GRUB_MODULES)' -o $@ -quiet -volid PEBSCHECK \
	    /boot/pebscheck.bin=$< /boot/grub/grub.cfg=boot/grub.cfg /boot/grub/options.cfg=$(BUILD)/kernel/options.cfg \
	    2>$(BUILD)/kernel/iso.log || { cat $(BUILD)/kernel/iso.log >&2 && false; }

all: $(addprefix $(BUILD)/pebscheck.,bin efi iso ipxe)

$(BUILD)/sanitized/boot/efi_services.o $(BUILD)/sanitized/tests/unit/efi_services.o: UNIT_CFLAGS += $(EFI_CFLAGS)
$(BUILD)/unit/efi_services: $(BUILD)/sanitized/boot/efi_services.o
$(BUILD)/unit/photos: $(BUILD)/sanitized/pebstool/photos.o
