"""The trainer, run as its user runs it, at a size that takes seconds."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch

ROOT = Path(__file__).parents[3]
sys.path.insert(0, str(ROOT))

from examples.alphazero.config import Config  # noqa: E402
from examples.alphazero.selfplay import value_targets  # noqa: E402

TINY = """--channels 8 --blocks 1 --games 16 --steps 12 --simulations 4 --turns 8 --batch 64
    --replay 1 --workers 2 --iterations 12 --save-every 0 --scattered 0.05"""


def start(command, folder, flags=""):
    words = [sys.executable, "-m", "examples.alphazero", *command.split(), folder, *flags.split()]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(words, cwd=ROOT, **pipes)


def finish(process, status=0):
    try:
        printed = process.communicate(timeout=300)[0]
    finally:
        process.kill()
    assert process.returncode == status, printed
    return printed


def await_iteration(process, folder, count):
    log, deadline = folder / "log.jsonl", time.monotonic() + 200
    while not (log.exists() and len(log.read_text().splitlines()) >= count):
        assert process.poll() is None, process.stdout.read()
        assert time.monotonic() < deadline
        time.sleep(0.01)


def assert_same_run(folder, reference):
    ours, theirs = (torch.load(path / "checkpoint.pt") for path in (folder, reference))
    for part in ("network", "replay"):
        torch.testing.assert_close(ours[part], theirs[part], rtol=0, atol=0)
    endings = [[entry["endings"] for entry in run["log"]] for run in (ours, theirs)]
    assert endings[0] == endings[1]
    assert sum(sum(counts.values()) for counts in endings[0]) > 50
    assert ours["envs"] == theirs["envs"]


@pytest.fixture(scope="module", autouse=True)
def _one_thread():
    """PyTorch's sums depend on the number of threads, and a Ray worker has one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_NUM_THREADS", "1")
        yield


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    finish(start("train bayonet", folder, TINY))
    return folder


def test_value_targets_follow_the_player_and_stop_at_a_games_end():
    def step(player, white_reward=0.0, truncated=False):
        flags = {"terminated": np.array([white_reward != 0]), "truncated": np.array([truncated])}
        rewards = np.array([[white_reward, -white_reward]], np.float32)
        return SimpleNamespace(player=np.array([player]), rewards=rewards, **flags)

    # White acts twice, Black acts and wins. In the next game White acts, and the game is cut.
    steps = [step(0), step(0), step(1), step(0, white_reward=-1), step(0, truncated=True)]
    values = [np.array([value], np.float32) for value in (0.1, 0.2, 0.3, 0.4, 0.9)]
    targets = value_targets(Config("bayonet", discount=0.5, trace=1.0), steps, values)
    np.testing.assert_allclose(targets.ravel(), [-0.25, -0.5, 1, 0.2])


def test_it_learns_and_plots_its_strength(tmp_path):
    small = """--channels 16 --blocks 1 --games 128 --simulations 8 --iterations 14
        --evaluate-every 7 --evaluation-games 8 --opponents random"""
    bayonet = start("train bayonet", tmp_path / "b", small)
    finish(start("train manevar", tmp_path / "m", f"{TINY} --iterations 2"))
    assert "outside the network" in finish(bayonet)
    assert (tmp_path / "b/strength.png").read_bytes().startswith(b"\x89PNG")
    log = [json.loads(line) for line in (tmp_path / "b/log.jsonl").read_text().splitlines()]
    assert [entry["iteration"] for entry in log if entry["scores"]] == [7, 14]
    printed = finish(start("evaluate", tmp_path / "b", "untrained --games 60 --simulations 2"))
    assert float(re.search(r"95%: ([\d.]+)%", printed)[1]) > 50, printed


def test_a_killed_run_resumes_exactly(tmp_path, undisturbed):
    process = start("train bayonet", tmp_path, TINY)
    await_iteration(process, tmp_path, 3)
    process.kill()
    finish(process, -signal.SIGKILL)
    finish(start("train bayonet", tmp_path, "--iterations 12"))
    assert_same_run(tmp_path, undisturbed)


def test_other_settings_do_not_overwrite_a_run(undisturbed):
    printed = finish(start("train bayonet", undisturbed, "--channels 9"), 2)
    assert "holds a run with channels=8" in printed


@pytest.fixture
def two_nodes(tmp_path, monkeypatch):
    """A Ray cluster that talks to nothing but the loopback interface."""
    # Without this file, Ray's head asks the network which cloud it runs in.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    from ray.cluster_utils import Cluster

    cluster, node = Cluster(), {"num_cpus": 1, "node_ip_address": "127.0.0.1"}
    try:
        cluster.add_node(**node, include_dashboard=False)
        cluster.add_node(**node)
        yield cluster
    finally:
        cluster.shutdown()


def test_on_ray_a_killed_worker_is_replaced_and_every_game_counts_once(
    tmp_path, undisturbed, two_nodes
):
    import ray

    folder = tmp_path / "run"
    process = start("train bayonet", folder, f"{TINY} --ray {two_nodes.address}")
    await_iteration(process, folder, 3)
    ray.init(two_nodes.address)
    try:
        actors = list(ray._private.state.actors().values())
    finally:
        ray.shutdown()
    assert len({actor["Address"]["NodeID"] for actor in actors}) == 2
    os.kill(actors[0]["Pid"], signal.SIGKILL)
    assert "replacing worker" in finish(process)
    assert_same_run(folder, undisturbed)
