# The computer players: their weights, and how strong they are. See docs/strength.md.

.PHONY: weights ladder bench-engine

GENERATIONS_bayonet := 240
GENERATIONS_manevar := 150

# Each game takes one core, so `make -j2 weights` does both at once.
weights: weights-bayonet weights-manevar

build/learn: FORCE
	cargo build --quiet --release --locked --no-default-features --features learn --example learn
	mkdir -p build && cp "$(CARGO_DIR)/release/examples/learn" $@

weights-%: build/learn
	$< $* $(GENERATIONS_$*) build/$*.bin
	mv build/$*.bin src/games/$*/weights.bin

ladder: $(VENV)/group-build
	cargo build --quiet --release --locked
	$(BIN)/python benches/ladder.py --outflank "$(CARGO_DIR)/release/outflank"

bench-engine: python
	$(BIN)/python benches/engine.py

FORCE:
