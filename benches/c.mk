# The cost of the C ABI. Standard output is JSON lines alone, in steps per second.

.PHONY: bench-c
HOST_SECONDS ?= 2

bench-c:
	@cargo build --quiet --release --locked --package outflank-ffi --lib --example state
	@$(MAKE) --no-print-directory install PROFILE=release PREFIX=$(C_BUILD)/bench >&2
	@$(CC) -O2 benches/hosts/playout.c -o $(C_BUILD)/bench/playout -I$(C_BUILD)/bench/include \
		-L$(C_BUILD)/bench/$(LIBDIR) -Wl,-rpath,$(C_BUILD)/bench/$(LIBDIR) -loutflank
	@$(CARGO_DIR)/release/examples/state $(HOST_SECONDS)
	@$(C_BUILD)/bench/playout $(HOST_SECONDS)
