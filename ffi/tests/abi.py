"""Compares the header's ABI with its baseline. Run as a script, it writes a new one.

abidiff reads debug information, and Rust's describes Rust: the insides of opaque handles, and no
const. So it is given a C library of empty functions that is compiled from the header. Other checks
hold the header to the Rust source and to the real library's symbols.
"""

import re
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from header import code, constants, functions

HEADER = Path(__file__).parents[2] / "include/outflank.h"
BASELINE = HEADER.parents[1] / "tests/frozen/c.abi"


def without_later_fields(header):
    """Drops the fields that structs with a size have gained at their ends since the baseline."""
    structs = ElementTree.parse(BASELINE).iter("class-decl")
    counts = {struct.get("name"): len(struct.findall("data-member")) for struct in structs}

    def trim(match):
        fields = re.findall(r"[^;]+;", match[1])[: counts.get(match[2])]
        return f"typedef struct {{{''.join(fields)}}} {match[2]};"

    return re.sub(r"typedef struct \{(\s*uint32_t size;[^}]*)\} (\w+);", trim, code(header))


def build_stub(header, folder):
    """A function stands for each constant too, so that a changed value is a removed function."""
    lines = [header]
    for returns, name, parameters in functions(header):
        declared = ", ".join(map(" ".join, parameters)) or "void"
        lines.append(f"{returns} {name}({declared}) {{}}")
    for name, value in constants(header).items():
        if name != "OUTFLANK_ABI_VERSION":
            spelling = re.sub(r"\W", "", value.replace("-", "minus"))
            lines.append(f"void {name}_is_{spelling}(void) {{}}")
    (folder / "stub.c").write_text("\n".join(lines))
    subprocess.run(
        ["cc", "-g", "-w", "-shared", "-fPIC", "-o", "stub.so", "stub.c"], cwd=folder, check=True
    )
    return folder / "stub.so"


def breaks(header, folder):
    """abidiff's report on what a header has removed or changed; empty if it has only added."""
    stub = build_stub(without_later_fields(header), folder)
    options = ["--no-added-syms", "--harmless", "--no-architecture", "--no-default-suppression"]
    run = subprocess.run(["abidiff", *options, BASELINE, stub], capture_output=True, text=True)
    assert run.returncode & 3 == 0, run.stderr
    return run.stdout if run.returncode else ""


def write_baseline():
    with tempfile.TemporaryDirectory() as name:
        header, folder = HEADER.read_text(), Path(name)
        if BASELINE.exists() and (report := breaks(header, folder)):
            raise SystemExit(f"{report}\nThe header breaks the baseline, which is left as it was.")
        omitted = ["corpus-path", "comp-dir-path", "show-locs", "elf-needed", "parameter-names"]
        options = [f"--no-{what}" for what in omitted] + ["--type-id-style", "hash"]
        stub = build_stub(header, folder)
        subprocess.run(["abidw", *options, "--out-file", BASELINE, stub], check=True)


if __name__ == "__main__":
    write_baseline()
