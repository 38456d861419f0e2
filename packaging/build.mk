PREFIX  ?= /usr/local
VERSION ?= 0.1+$(shell git rev-list --count HEAD 2>/dev/null || echo 0).$(subst -,.,$(COMMIT))
INSTALLED = $(DESTDIR)$(PREFIX)

.PHONY: install deb
install: all
	install -D -t $(INSTALLED)/bin $(BUILD)/pebstool $(BUILD)/pebscheck-qemu
	install -D -m 644 -t $(INSTALLED)/lib/pebscheck $(BUILD)/*.so
	install -D -m 644 -t $(INSTALLED)/share/pebscheck $(addprefix $(BUILD)/pebscheck.,bin efi iso) $(BUILD)/pebscheck.ipxe \
	    $(wildcard $(BUILD)/*.settings)
	install -D -m 644 -t $(INSTALLED)/share/pebscheck/machines qemu/machines/*.ini
	install -D -m 644 -t $(INSTALLED)/share/pebscheck/machines/common qemu/machines/common/*.ini
	install -D -m 644 -t $(INSTALLED)/share/pebscheck/lava lava/*
	install -D -m 644 -t $(INSTALLED)/share/man/man1 pebstool/pebstool.1
	install -D -m 644 -t $(INSTALLED)/share/doc/pebscheck README.md
	install -D -m 644 -t $(INSTALLED)/share/doc/pebscheck/docs docs/*
	install -m 644 LICENSE $(INSTALLED)/share/doc/pebscheck/copyright

deb: all
	@tools/packages check build deb
	rm -rf $(BUILD)/deb
	$(MAKE) install PREFIX=/usr DESTDIR=$(PEBSCHECK_BUILD)/deb/debian/pebscheck
	packaging/make-deb $(BUILD)/deb '$(VERSION)'
