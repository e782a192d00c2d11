# The GPU's path. `test-gpu` needs a GPU; `test-ptx` does without one what can be done.

python_TESTS += test-ptx
.PHONY: test-gpu

SIMULATOR := build/gpu/libcuda.so.1

$(SIMULATOR): $(wildcard tests/gpu/simulator/*.rs)
	rustfmt --edition 2024 --check tests/gpu/simulator/lib.rs
	mkdir -p $(@D)
	clippy-driver --edition 2024 -O -D warnings --crate-type cdylib -Clink-arg=-Wl,-soname,$(@F) \
		tests/gpu/simulator/lib.rs -o $@

test-ptx: python-dev $(VENV)/group-test $(SIMULATOR)
	$(BIN)/pytest -q tests/gpu

test-gpu: python $(VENV)/group-gpu
	$(BIN)/python tests/gpu/check.py benches/worst-mates.jsonl tests/conformance/hard-mates.jsonl
