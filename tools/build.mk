# Every object waits for this check, so that a missing package is named before a compiler trips over it.
.PHONY: build-packages
build-packages:
	@tools/packages check build

.PHONY: lint lint-objects
lint:
	@tools/packages check build test lint
	@tools/lint

lint-objects: all test-programs
