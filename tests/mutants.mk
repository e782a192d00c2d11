# `make mutants` plants one fault at a time in the rules, and fails if the tests miss one. It is too
# slow for `make test`. MUTANTS takes options of cargo-mutants: MUTANTS='--iterate --re notation'.

.PHONY: mutants

CARGO_MUTANTS_VERSION := 27.1.0
CARGO_MUTANTS ?= build/tools/bin/cargo-mutants

build/tools/bin/cargo-mutants:
	cargo install --quiet --locked --debug --root build/tools cargo-mutants@$(CARGO_MUTANTS_VERSION)

mutants: $(CARGO_MUTANTS)
	tests/mutants/copy build/mutants/tree
	cd build/mutants/tree && CARGO_TARGET_DIR=../target $(abspath $(CARGO_MUTANTS)) mutants \
		--in-place --output .. --timeout 900 \
		--no-default-features --features check --cargo-arg=--lib $(MUTANTS)
