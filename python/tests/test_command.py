"""The `outflank` command, as the package installs it."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import outflank

SCRIPT = [str(Path(sys.executable).with_name("outflank"))]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.mark.parametrize("command", [SCRIPT, [sys.executable, "-m", "outflank"]])
def test_output_and_exit_status(command):
    def run(*args):
        return subprocess.run([*command, *args], **PIPES)

    assert run("--version").stdout == f"outflank {outflank.__version__}\n"
    assert "f4-f6" in json.dumps(json.loads(run("moves", "manevar", "--json").stdout))
    assert run("explain", "manevar", "g1-g2").returncode == 1
    unknown = run("show", "chess")
    assert (unknown.returncode, unknown.stdout) == (2, "")
    assert "unknown game" in unknown.stderr


def test_ctrl_c_lets_selfplay_leave_whole_games(tmp_path):
    path = tmp_path / "games.jsonl"
    endless = ["selfplay", "bayonet", "--games", "1000000000", "--threads", "1", "--out", path]
    with subprocess.Popen([*SCRIPT, *endless], **PIPES) as process:
        while not (path.exists() and path.stat().st_size) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    assert {record.outcome is None for record in outflank.read_records(path)} == {False}


def test_ctrl_c_kills_a_command_that_has_nothing_to_save():
    with subprocess.Popen(
        [*SCRIPT, "engine", "bayonet"], stdin=subprocess.PIPE, **PIPES
    ) as process:
        print("ugi", file=process.stdin, flush=True)
        assert process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=20) == -signal.SIGINT


def test_a_closed_pipe_ends_a_command_quietly():
    with subprocess.Popen([*SCRIPT, "moves", "manevar"], **PIPES) as process:
        process.stdout.close()
        assert process.stderr.read() == ""
