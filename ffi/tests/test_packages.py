"""Each way of getting the library into a project."""

import ctypes
import os
import re
import shlex
from pathlib import Path

import pytest
from header import constants, functions

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/c/playout.c"
HEADER = (ROOT / "include/outflank.h").read_text()
SONAME = f"liboutflank.so.{constants(HEADER)['OUTFLANK_MIN_COMPATIBLE_ABI_VERSION']}"
# Cargo has built here already, so the core is not compiled again.
CARGO_DIR = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")

RECIPES = {
    "find_package": "find_package(outflank 1.0 REQUIRED)\nfind_package(outflank REQUIRED)",
    "add_subdirectory": f'add_subdirectory("{ROOT}" outflank)',
    "FetchContent": """include(FetchContent)
        FetchContent_Declare(outflank URL ${CMAKE_SOURCE_DIR}/outflank.tar
            DOWNLOAD_EXTRACT_TIMESTAMP ON)
        FetchContent_MakeAvailable(outflank)""",
}


def check_example(run, program, static, **variables):
    ended = re.findall(r"^(\w+) ended after \d+ actions", run(program, **variables), re.MULTILINE)
    assert ended == ["bayonet", "manevar"]
    assert (f"[{SONAME}]" in run("readelf", "--dynamic", program)) != static


def test_the_library_exports_the_header_and_nothing_else(run, prefix):
    symbols = run("nm", "--dynamic", "--defined-only", prefix / "lib/liboutflank.so").splitlines()
    assert {line.split()[-1] for line in symbols} == {f.name for f in functions(HEADER)}


def test_the_soname_is_versioned(run, prefix):
    assert f"soname: [{SONAME}]" in run("readelf", "--dynamic", prefix / "lib" / SONAME)
    assert (prefix / "lib/liboutflank.so").readlink() == Path(SONAME)


def test_the_version_is_that_of_the_workspace(run, prefix):
    library = ctypes.CDLL(prefix / "lib" / SONAME)
    library.outflank_version.restype = ctypes.c_char_p
    version = library.outflank_version().decode()
    assert f'\nversion = "{version}"\n' in (ROOT / "Cargo.toml").read_text()
    query = ["pkg-config", "--modversion", "outflank"]
    assert run(*query, PKG_CONFIG_PATH=prefix / "lib/pkgconfig") == f"{version}\n"
    assert (
        f'"{version}"' in (prefix / "lib/cmake/outflank/outflank-config-version.cmake").read_text()
    )


@pytest.mark.parametrize("static", [False, True])
def test_pkg_config(run, prefix, tmp_path, static):
    query = ["pkg-config", "--cflags", "--libs", "outflank", *["--static"] * static]
    flags = shlex.split(run(*query, PKG_CONFIG_PATH=prefix / "lib/pkgconfig"))
    run("cc", "-std=c99", EXAMPLE, "-o", tmp_path / "playout", *flags, *["-static"] * static)
    check_example(run, tmp_path / "playout", static, LD_LIBRARY_PATH=prefix / "lib")


@pytest.mark.parametrize("static", [False, True])
@pytest.mark.parametrize("recipe", RECIPES)
def test_cmake(run, cmake_build, prefix, tmp_path, recipe, static):
    (tmp_path / "CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.24)
        project(host C)
        {RECIPES[recipe]}
        add_executable(playout "{EXAMPLE}")
        target_link_libraries(playout PRIVATE outflank::outflank)"""
    )
    if recipe == "FetchContent":
        files = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
        run("tar", "-cf", tmp_path / "outflank.tar", "--files-from=-", stdin=files, cwd=ROOT)
    options = {"OUTFLANK_CARGO_PROFILE": "dev", "OUTFLANK_CARGO_TARGET_DIR": CARGO_DIR}
    if recipe == "find_package":
        options = {"CMAKE_PREFIX_PATH": prefix}
    folder = cmake_build(tmp_path, OUTFLANK_STATIC=static, **options)
    check_example(run, folder / "playout", static)
