# The Python package. Its native module is built in place, in python/outflank/.

python_TESTS += lint-python test-python
.PHONY: selfplay python python-dev stub test-lowest

export PYO3_PYTHON := $(BIN)/python
DEVELOP := VIRTUAL_ENV=$(abspath $(VENV)) PATH="$(BIN):$$PATH" maturin develop --uv --locked
# All Python in the repository but the tests.
PYTHON_SOURCES = $(shell git ls-files --cached --others --exclude-standard '*.py' | grep -Ev '(^|/)tests/|^conftest')

# $(VENV)/group-NAME: a dependency group of pyproject.toml is installed.
$(VENV)/group-%: pyproject.toml | $(BIN)/uv
	$(PIP_INSTALL) --group $*
	touch $@

lint-rust: | $(BIN)/uv

python: $(VENV)/group-build
	@echo 'Building the Python module. From nothing that takes about four minutes, most of them on the last two crates.'
	$(DEVELOP) --release

# With every feature of the core, as in SHARED_BUILD.
python-dev: $(VENV)/group-build
	$(DEVELOP) --quiet --features outflank/learn

selfplay: python
	$(BIN)/python examples/selfplay.py

STUB := python/outflank/_native.pyi
DOCUMENTED_STUB := $(BIN)/python python/document_stub.py \
	| $(BIN)/ruff check --quiet --fix-only --stdin-filename $(STUB) | $(BIN)/ruff format --stdin-filename $(STUB)

# Run it after changing a docstring in python/src.
stub: python-dev $(VENV)/group-test
	text=$$($(DOCUMENTED_STUB)) && echo "$$text" > $(STUB)

lint-python: python-dev $(VENV)/group-test
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy $(PYTHON_SOURCES)
	$(BIN)/python -m mypy.stubtest --concise outflank._native
	$(DOCUMENTED_STUB) | diff -u $(STUB) - \
		|| { echo 'error: $(STUB) is stale; run `make stub`' >&2; exit 1; }

test-python: python-dev $(VENV)/group-test
	$(BIN)/pytest -q

# The manual's examples, with the lowest versions that pyproject.toml allows. It is no part of `make test`.
LOWEST := build/lowest
test-lowest: python-dev
	$(BIN)/uv venv --quiet --clear --python $(or $(LOWEST_PYTHON),3.10) $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --all-extras \
		--requirements pyproject.toml 'pytest>=8' 'mctx>=0.0.5'
	PYTHONPATH=python $(LOWEST)/bin/pytest -q python/tests/test_{examples,jax}.py -k "not (pgx or devices)"
