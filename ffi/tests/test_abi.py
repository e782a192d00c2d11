"""The ABI may grow, and may not otherwise change."""

import subprocess

import pytest
from abi import HEADER, breaks

FREE = "void outflank_state_free(outflank_state *state);"
CHANGES = {
    "a function removed": (FREE, ""),
    "a parameter added": (FREE, FREE.replace(")", ", int32_t how)")),
    "a parameter widened": (
        "outflank_state *state, int32_t id)",
        "outflank_state *state, int64_t id)",
    ),
    "a return type changed": ("int64_t outflank_error_index", "int32_t outflank_error_index"),
    "a constant changed": ("OUTFLANK_LIMIT 7", "OUTFLANK_LIMIT 70"),
    "a constant removed": ("#define OUTFLANK_BLACK 1", ""),
    "a field of a fixed struct added": ("} outflank_piece;", "int32_t more; } outflank_piece;"),
    "a field inserted": ("uint32_t files;", "uint32_t more; uint32_t files;"),
    "a field renamed": ("uint32_t ranks;", "uint32_t height;"),
    "a field removed": ("uint64_t millis;", ""),
    "a field's type changed": ("float value;", "int32_t value;"),
    "an array resized": ("char text[16];", "char text[20];"),
}
ADDITIONS = {
    "a function": (FREE, FREE + "\nvoid outflank_more(outflank_state *state);"),
    "a constant": ("#define OUTFLANK_BLACK 1", "#define OUTFLANK_BLACK 1\n#define OUTFLANK_MORE 2"),
    "a last field of a struct with a size": (
        "} outflank_shape;",
        "uint64_t more; } outflank_shape;",
    ),
}


def edited(old, new):
    header = HEADER.read_text()
    assert old in header
    return header.replace(old, new, 1)


def test_the_header_keeps_the_baseline(tmp_path):
    report = breaks(HEADER.read_text(), tmp_path)
    assert not report, report


def test_the_cpp_api_of_the_first_release_compiles():
    program = HEADER.parents[1] / "tests/frozen/api.cpp"
    subprocess.run(["c++", "-std=c++17", "-fsyntax-only", "-I", HEADER.parent, program], check=True)


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_caught(change, tmp_path):
    assert "outflank_" in breaks(edited(*CHANGES[change]), tmp_path).lower()


@pytest.mark.parametrize("addition", ADDITIONS)
def test_an_addition_passes(addition, tmp_path):
    assert not breaks(edited(*ADDITIONS[addition]), tmp_path)
