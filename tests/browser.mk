# The page that steps through a game, in a real browser.

native_TESTS += test-browser

test-browser: $(VENV)/group-browser
	scripts/need chromium chromium
	scripts/need chromedriver chromium-driver
	cargo build --locked --all-features
	OUTFLANK="$${CARGO_TARGET_DIR:-target}/debug/outflank" $(BIN)/pytest -q tests/browser
