# Outflank and its peers, measured in one run. See docs/performance.md.

.PHONY: bench bench-gpu bench-growth

$(VENV)/peers: benches/requirements.txt | $(BIN)/uv
	$(PIP_INSTALL) --requirements $<
	touch $@

bench: $(VENV)/peers python
	$(BIN)/python benches/run.py

# See docs/gpu.md.
bench-gpu: python $(VENV)/group-gpu
	$(BIN)/python benches/gpu.py

# See docs/limits.md.
bench-growth: python
	$(BIN)/python benches/growth.py
