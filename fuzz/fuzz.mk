# Fuzzing. `make test` only replays the seeds: the core's in test-rust, and the C ABI's here.

native_TESTS += test-c-calls
.PHONY: fuzz

FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= $(notdir $(wildcard fuzz/seeds/*))

CARGO_FUZZ_VERSION := 0.13.2
CARGO_FUZZ ?= build/tools/bin/cargo-fuzz

build/tools/bin/cargo-fuzz:
	cargo install --quiet --locked --debug --root build/tools cargo-fuzz@$(CARGO_FUZZ_VERSION)

test-c-calls:
	cargo test --locked --package outflank-ffi --lib

fuzz: $(CARGO_FUZZ)
	for target in $(FUZZ_TARGETS); do fuzz/run $(CARGO_FUZZ) $$target $(FUZZ_SECONDS); done
