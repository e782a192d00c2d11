"""The trainer, run as its user runs it, at a size that takes seconds."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch

import outflank

ROOT = Path(__file__).parents[3]
sys.path.insert(0, str(ROOT))

from examples.alphazero import storage  # noqa: E402
from examples.alphazero.config import Config  # noqa: E402
from examples.alphazero.network import DEVICE  # noqa: E402
from examples.alphazero.selfplay import value_targets  # noqa: E402
from examples.alphazero.starts import start_positions  # noqa: E402
from examples.alphazero.trainer import Trainer, untrained  # noqa: E402

# This keeps Ray on the loopback interface. It is read when Ray is first imported.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"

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
    for part in ("network", "average", "replay"):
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
        board = outflank.State("bayonet", "3P4/8/s7/8/8/S7/S7/3p4 w move - - 0").observation(player)
        arrays = {"player": np.array([player]), "observation": board[None], "rewards": rewards}
        return SimpleNamespace(**arrays, **flags)

    # White acts twice, Black acts and wins. In the next game White acts, and the game is cut.
    steps = [step(0), step(0), step(1), step(0, white_reward=-1), step(0, truncated=True)]
    values = [np.array([value], np.float32) for value in (0.1, 0.2, 0.3, 0.4, 0.9)]
    targets = value_targets(Config("bayonet", discount=0.5, trace=1, material=0), steps, values)
    np.testing.assert_allclose(targets.ravel(), [-0.25, -0.5, 1, 0.2])
    # White has three pieces to two.
    targets = value_targets(Config("bayonet", discount=0, material=1, advance=0), steps, values)
    np.testing.assert_allclose(targets.ravel(), [np.tanh(0.6), np.tanh(0.6), 1, np.tanh(0.6)])


def chance_to_win_at_once(network):
    """The policy's mean share for the winning actions, in positions that it has never seen."""
    config = Config("bayonet", scattered=1)
    shares = []
    for position in start_positions(config, config.rules, seed=99):
        state = outflank.State("bayonet", position)
        outcomes = [state.explain(action).outcome for action in state.legal_actions()]
        wins = torch.tensor([bool(end and end.winner == state.player) for end in outcomes])
        if wins.any():
            board, legal = torch.tensor(state.observation()), torch.tensor(state.legal_actions())
            logits, _ = network(board[None].to(DEVICE), legal[None].to(DEVICE))
            shares.append(logits[0].softmax(0).cpu()[wins].sum().item())
    assert len(shares) > 100
    return np.mean(shares)


def test_it_learns_and_plots_its_strength(tmp_path):
    small = """--channels 16 --blocks 1 --iterations 16 --turns 6 --scattered 1 --learning-rate 4e-3
        --evaluate-every 8 --evaluation-games 2 --opponents random --rule turn_limit=30"""
    bayonet = start("train bayonet", tmp_path / "b", small)
    finish(start("train manevar", tmp_path / "m", f"{TINY} --iterations 2 --rule turn_limit=6"))
    printed = finish(start("evaluate", tmp_path / "m", "untrained random --games 2"))
    assert re.fullmatch(r"against untrained: .*lost\)\nagainst random: .*lost\)\n", printed)
    assert "outside the network" in finish(bayonet)
    assert (tmp_path / "b/strength.png").read_bytes().startswith(b"\x89PNG")
    log = [json.loads(line) for line in (tmp_path / "b/log.jsonl").read_text().splitlines()]
    assert [entry["iteration"] for entry in log if entry["scores"]] == [8, 16]

    checkpoint = torch.load(tmp_path / "b/checkpoint.pt")
    network = untrained(Config(**checkpoint["config"]))
    before = chance_to_win_at_once(network)
    network.load_state_dict(checkpoint["network"])
    assert chance_to_win_at_once(network) > 1.5 * before


def test_a_killed_run_resumes_exactly(tmp_path, undisturbed):
    process = start("train bayonet", tmp_path, TINY)
    await_iteration(process, tmp_path, 3)
    process.kill()
    finish(process, -signal.SIGKILL)
    finish(start("train bayonet", tmp_path, "--iterations 12"))
    assert_same_run(tmp_path, undisturbed)


def test_a_run_that_was_killed_in_its_last_save_gets_its_log_back(tmp_path, undisturbed):
    shutil.copy(undisturbed / "checkpoint.pt", tmp_path)
    finish(start("train bayonet", tmp_path, "--iterations 12"))
    assert (tmp_path / "log.jsonl").read_text() == (undisturbed / "log.jsonl").read_text()
    assert (tmp_path / "strength.png").exists()


def test_a_worker_that_ran_out_of_memory_is_replaced(monkeypatch):
    import ray
    from examples.alphazero.cluster import Cluster

    def hire(error=None):
        return SimpleNamespace(run=SimpleNamespace(remote=lambda job: error or job))

    def get(result):
        if isinstance(result, Exception):
            raise result
        return result

    monkeypatch.setattr(ray, "wait", lambda running: (running[:1], running[1:]))
    monkeypatch.setattr(ray, "get", get)
    monkeypatch.setattr(ray, "kill", lambda actor: None)
    cluster = SimpleNamespace(actors=[hire(ray.exceptions.OutOfMemoryError("")), hire()], hire=hire)
    assert Cluster.run(cluster, ["first", "second"]) == ["first", "second"]


def test_a_checkpoint_of_the_first_release_plays_as_it_did_and_resumes(tmp_path):
    folder = shutil.copytree(ROOT / "tests/frozen/alphazero", tmp_path / "run")
    checkpoint = storage.load(folder)
    trainer, state = Trainer(Config(**checkpoint["config"]), checkpoint), outflank.State("bayonet")
    state.play_randomly(0, 30)
    board, legal = torch.tensor(state.observation()), torch.tensor(state.legal_actions()[:3])
    logits, value = trainer.average(board[None].to(DEVICE), legal[None].to(DEVICE))
    np.testing.assert_allclose(
        [*logits[0].tolist(), value.item()], [0.00201, 0.00314, 0.00314, 0.06454], atol=1e-4
    )
    assert "3 iterations" in finish(start("train bayonet", folder, "--iterations 3"))
    assert storage.load(folder)["log"][:2] == checkpoint["log"]


def test_other_settings_do_not_overwrite_a_run(undisturbed):
    printed = finish(start("train bayonet", undisturbed, "--channels 9"), 2)
    assert "holds a run with channels=8" in printed


@pytest.fixture
def two_nodes(tmp_path, monkeypatch):
    """A Ray cluster on the loopback interface, which reports nothing to anyone."""
    # Without this file, Ray's head asks the network which cloud it runs in.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_worker_niceness", "0")  # Or a busy machine starves the workers.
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
