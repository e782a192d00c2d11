"""Each package of the last commit is made, installed outside the checkout, and plays both games."""

import json
import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
[VERSION] = re.findall(r'^version = "(.*)"$', (ROOT / "Cargo.toml").read_text(), re.MULTILINE)
MATURIN = Path(sys.executable).with_name("maturin")


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module", autouse=True)
def _shared_builds(tmp_path_factory):
    """Third-party crates are compiled once for all the packages."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARGO_TARGET_DIR", str(tmp_path_factory.mktemp("target")))
        yield


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", ROOT, folder)
    return folder


def unpack(archive, folder):
    with tarfile.open(archive) as files:
        files.extractall(folder / "unpacked", filter="data")
    [top] = (folder / "unpacked").iterdir()
    assert {path.name for path in top.rglob("LICENSE-*")} == {"LICENSE-APACHE", "LICENSE-MIT"}
    return top


def check_command(command, folder):
    assert run(command, "--version") == f"outflank {VERSION}\n"
    for game in ["bayonet", "manevar"]:
        run(command, "selfplay", game, "--games", "20", "--out", f"{game}.jsonl", cwd=folder)
    replayed = run(command, "replay", "bayonet.jsonl", "manevar.jsonl", "--json", cwd=folder)
    assert json.loads(replayed)["games"] == 40


def check_with_pip(requirement, folder, base=sys.executable):
    run(base, "-m", "venv", folder / "venv")
    python = folder / "venv/bin/python"
    run(python, "-m", "pip", "install", "--no-cache-dir", requirement)
    versions = (
        "import importlib.metadata as m, outflank as o; print(m.version('outflank'), o.__version__)"
    )
    assert run(python, "-c", versions, cwd=folder).split() == [VERSION, VERSION]
    played = run(python, ROOT / "examples/selfplay.py", "--seconds", "0.2", cwd=folder)
    assert played.count("games ended") == 2
    [package] = folder.glob("venv/lib/*/site-packages/outflank")
    assert (package / "py.typed").exists()
    assert (package / "_native.pyi").exists()
    check_command(python.with_name("outflank"), folder)
    return python


def test_the_crate(clone, tmp_path):
    run("cargo", "package", "--locked", cwd=clone)
    crate = unpack(f"{os.environ['CARGO_TARGET_DIR']}/package/outflank-{VERSION}.crate", tmp_path)
    run("cargo", "install", "--locked", "--path", crate, "--root", tmp_path)
    check_command(tmp_path / "bin/outflank", tmp_path)


def test_cargo_install_from_git(clone, tmp_path):
    run("cargo", "install", "--git", clone.as_uri(), "--root", tmp_path)
    check_command(tmp_path / "bin/outflank", tmp_path)


def test_the_sdist(clone, tmp_path):
    run(MATURIN, "sdist", "--out", tmp_path / "dist", cwd=clone)
    [sdist] = (tmp_path / "dist").iterdir()
    check_with_pip(sdist, tmp_path)


def test_the_wheel(clone, tmp_path):
    run("make", "dist-wheel", cwd=clone)
    [wheel] = clone.glob("dist/*-abi3-*manylinux_2_17_*.whl")
    check_with_pip(wheel, tmp_path)


def test_the_free_threaded_wheel(clone, tmp_path):
    run(ROOT / "scripts/conda-env", tmp_path / "python", "python-freethreading=3.14")
    base = tmp_path / "python/bin/python"
    run("make", "dist-wheel", f"WHEEL_PYTHON={base}", cwd=clone)
    [wheel] = clone.glob("dist/*-cp314t-*.whl")
    python = check_with_pip(wheel, tmp_path, base)
    assert run(python, Path(__file__).with_name("without_gil.py"), cwd=tmp_path) == "no GIL\n"


def test_pip_install_from_git(clone, tmp_path):
    check_with_pip(f"git+{clone.as_uri()}", tmp_path)


def test_the_c_archive(clone, tmp_path):
    run("make", "dist-c", cwd=clone)
    [archive] = clone.glob(f"dist/outflank-c-{VERSION}-*.tar.gz")
    prefix = unpack(archive, tmp_path)
    flags = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-loutflank"]
    run("cc", ROOT / "examples/c/playout.c", *flags, cwd=tmp_path)
    assert run(tmp_path / "a.out").count(" ended after ") == 2
