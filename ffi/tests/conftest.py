"""An installation, made as a user makes one and then moved, outside the checkout."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run_command(*command, cwd=None, stdin=None, status=0, **variables):
    env = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    done = subprocess.run(command, cwd=cwd, env=env, input=stdin, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="session")
def run():
    return run_command


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run_command("make", "install", "PROFILE=dev", f"PREFIX={folder / 'first place'}", cwd=ROOT)
    return (folder / "first place").rename(folder / "moved")


@pytest.fixture(scope="session")
def cmake_build(tmp_path_factory):
    def build(source, **options):
        folder = tmp_path_factory.mktemp("build")
        defines = [f"-D{name}={value}" for name, value in options.items()]
        run_command("cmake", "-S", source, "-B", folder, *defines)
        run_command("cmake", "--build", folder)
        return folder

    return build
