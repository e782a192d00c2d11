"""What is wrong with a GPU is named. The driver is loaded once, so each case has its process."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

PRELUDE = """
    import os, sys, simulated
    from outflank import State, packed
    sys.modules["cupy"] = simulated.CUPY
    rows = simulated.CUPY.asarray(packed.pack("bayonet", [State("bayonet")]))

    def attempt():
        try:
            print(packed.action_mask("bayonet", rows).get().sum(), "actions", flush=True)
        except Exception as error:
            print(f"{type(error).__name__}: {error}", flush=True)
"""


def run(code, **variables):
    command = [sys.executable, "-c", textwrap.dedent(PRELUDE) + textwrap.dedent(code)]
    here, variables = Path(__file__).parent, os.environ | variables
    done = subprocess.run(command, cwd=here, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_no_driver(tmp_path):
    """The loader stops at a file that is no library, so a real driver is not found either."""
    (tmp_path / "libcuda.so.1").write_text("")
    [line] = run("attempt()", LD_LIBRARY_PATH=str(tmp_path))
    assert line.startswith("RuntimeError: NVIDIA's driver is not installed")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("DRIVER_VERSION", "10020", "RuntimeError: NVIDIA's driver is too old: it has CUDA 10.2"),
        ("CAPABILITY", "61", "RuntimeError: GPU 0 is too old: it has compute capability 6.1"),
        ("FAIL", "cuInit:100", "RuntimeError: cuInit failed"),
        ("FAIL", "cuModuleLoadData:2", "MemoryError: the GPU is out of memory"),
        ("FAIL", "cuLaunchKernel:2", "MemoryError: the GPU is out of memory"),
    ],
)
def test_a_failure_is_named_and_does_not_last(name, value, message):
    code = f"simulated.install(); attempt(); del os.environ['SIMULATOR_{name}']; attempt()"
    failure, success = run(code, **{f"SIMULATOR_{name}": value})
    assert failure.startswith(message)
    assert success == "16 actions"


def test_each_gpu_has_its_own_kernels():
    code = """
        simulated.install()
        for simulated.CupyArray.ordinal in [1, 0, 2]:
            attempt()
    """
    assert run(code) == [*["16 actions"] * 2, "RuntimeError: there is no GPU 2: the driver shows 2"]


def test_a_forked_child():
    code = """
        simulated.install()
        attempt()
        if os.fork() == 0:
            attempt()
            os._exit(0)
        os.wait()
        attempt()
    """
    before, child, after = run(code)
    assert before == after == "16 actions"
    assert child.startswith("RuntimeError: CUDA cannot be used in a process that was forked")
