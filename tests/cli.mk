# The command's tests run the JavaScript port, and hold the JSON Schema against the reader of checks.

native_TESTS += test-schema
.PHONY: node

tools test-rust: node
node:
	scripts/need node nodejs

test-schema: $(BIN)/uv
	$(PIP_INSTALL) pytest jsonschema tomli
	cargo build --locked --all-features
	OUTFLANK=$(abspath $(or $(CARGO_TARGET_DIR),target))/debug/outflank $(BIN)/pytest -q tests/test_schema.py
