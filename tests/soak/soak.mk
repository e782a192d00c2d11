# A billion batched steps and a million create-and-free cycles in each language, with flat memory.
# `make test` runs a thousandth of it.

final_TESTS += test-soak
.PHONY: soak
SOAK := build/soak

soak test-soak: export DOTNET_ROOT := $(DOTNET_SDK)
soak test-soak: export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT := 1

# $(call run_soak,CARGO PROFILE,ITS FOLDER,SCALE)
define run_soak
	$(PIP_INSTALL) pytest
	cargo build --quiet --locked --profile $1 --package outflank-ffi
	ffi/csharp/csc $(SOAK)/Soak.exe -unsafe -recurse:'ffi/unity/Runtime/*.cs' tests/soak/Soak.cs
	cp "$(CARGO_DIR)/$2/liboutflank.so" $(SOAK)
	ln -sf liboutflank.so $(SOAK)/liboutflank.so.1
	$(CC) -std=c99 -O2 -Wall -Wextra -Werror tests/soak/soak.c -o $(SOAK)/soak -Iinclude -Iffi/tests \
		-L$(SOAK) -Wl,-rpath,$(abspath $(SOAK)) -loutflank
	$(BIN)/python tests/soak/watch.py $3 Python='$(BIN)/python tests/soak/soak.py' C=$(SOAK)/soak \
		.NET='$(DOTNET_SDK)/dotnet $(SOAK)/Soak.exe' Mono='mono $(SOAK)/Soak.exe'
endef

soak: python need-mono $(DOTNET_SDK)/dotnet
	$(call run_soak,release,release,1)

test-soak: python-dev need-mono $(DOTNET_SDK)/dotnet
	$(call run_soak,dev,debug,0.001)
