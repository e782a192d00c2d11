# The AlphaZero example. `make alphazero` readies the virtual environment for it.

python_TESTS += test-alphazero
.PHONY: alphazero

alphazero: python $(VENV)/group-alphazero

lint-python: $(VENV)/group-alphazero $(VENV)/group-ray

test-alphazero: python-dev $(VENV)/group-test $(VENV)/group-alphazero $(VENV)/group-ray
	$(BIN)/pytest -q examples/alphazero/tests
