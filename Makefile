# `make selfplay` and `make test` install what they need beyond Rust, Python and a C/C++ compiler.
# Each part of the project adds its targets in a .mk file, and names its checks in TESTS.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DELETE_ON_ERROR:
.DEFAULT_GOAL := selfplay

PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
# Installs Python packages into the virtual environment: $(PIP_INSTALL) NAME...
PIP_INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python

TESTS := lint-rust test-rust

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet uv

include $(wildcard python/*.mk ffi/*.mk ffi/unity/*.mk fuzz/*.mk tests/*.mk tests/*/*.mk benches/*.mk examples/*/*.mk)

.PHONY: test $(TESTS)
test: $(TESTS)

lint-rust:
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --all-features

test-rust:
	cargo test --locked --all-features
