# The GPU's kernels. Their PTX is committed, so that stable Rust alone builds the Python package.
# Its first line has a digest of all that it was compiled from.

native_TESTS += test-kernels
.PHONY: kernels

PTX := src/cuda/kernels.ptx
KERNELS := src/cuda/kernels
KERNEL_SOURCES = $(shell find src/{base,board,games,packed} $(KERNELS) -name '*.rs' ! -name tests.rs ! -path '*/avx2/*' \
	| LC_ALL=C sort | xargs grep -L '^.!\[cfg(not(target_os = "cuda"))\]')
KERNEL_STAMP = // Written by `make kernels`, from sources with the digest $(shell \
	{ cat $(KERNEL_SOURCES) $(KERNELS)/{compile,registers.awk}; grep -A1 '^name = "libm"' Cargo.lock; } | git hash-object --stdin)

# Cargo writes the PTX only if it compiles, hence the touch.
kernels:
	touch $(KERNELS)/lib.rs
	$(KERNELS)/compile rustc --crate-type cdylib -- -Clinker=true --emit=asm=$(CURDIR)/build/kernels/kernels.ptx
	{ echo '$(KERNEL_STAMP)'; awk -f $(KERNELS)/registers.awk build/kernels/kernels.ptx; } > $(PTX)

test-kernels:
	@test "$$(head -n 1 $(PTX))" = '$(KERNEL_STAMP)' \
		|| { echo 'error: $(PTX) is stale; run `make kernels`' >&2; exit 1; }
	$(KERNELS)/compile clippy -- -D warnings
