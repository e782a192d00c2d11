"""Who owns the arrays that come out, and what may go in."""

import gc

import numpy as np
import pytest

import outflank
from outflank import VectorEnv
from support import arrays, assert_same_step


def address(array):
    return array.__array_interface__["data"][0]


def check_kept(keep, read=np.asarray):
    """What `keep` makes of an observation outlives later steps and the environment."""
    env, kept = VectorEnv("bayonet", 32, seed=0), []
    for index in range(40):
        observation = env.step(env.sample_actions()).observation
        if index % 3:
            held = keep(observation)
            kept.append((held, np.array(read(held))))
    del env, observation
    gc.collect()
    VectorEnv("bayonet", 32).reset().observation.fill(255)
    for held, expected in kept:
        np.testing.assert_array_equal(read(held), expected)


@pytest.mark.parametrize(
    "keep", [lambda a: a, lambda a: a[3, 1:].T, lambda a: a.base, memoryview, np.from_dlpack]
)
def test_a_kept_array_is_never_overwritten_or_freed(keep):
    check_kept(keep)


def test_memory_that_nobody_holds_is_used_again():
    env, spoilers, addresses = VectorEnv("bayonet", 32, seed=0), [], set()
    for _ in range(20):
        step = env.step(env.sample_actions())
        assert step.observation.flags.writeable
        addresses.add(address(step.observation))
        step.observation.flags.writeable = False
        # Takes whatever the allocator has just got back.
        spoilers.append(np.empty_like(step.observation.base))
    assert len(addresses) == 2


def test_what_the_caller_scribbles_is_gone_in_the_next_step(game):
    env, twin = (VectorEnv(game, 3, seed=0, legal_actions=True, turn_limit=3) for _ in range(2))
    for _ in range(30):
        step = env.step(env.sample_actions())
        assert_same_step(step, twin.step(twin.sample_actions()))
        for array in arrays(step).values():
            assert array.flags.c_contiguous
            array.fill(1)


@pytest.mark.parametrize("kind", ["i2", "u2", "i4", "u4", "i8", "u8", ">i4", ">i8"])
def test_actions_of_any_integer_type(kind):
    env = VectorEnv("bayonet", 4, seed=0)
    actions = env.sample_actions()
    expected = env.copy().step(actions)
    for given in (actions.astype(kind), actions.astype(kind).repeat(2)[::2], actions.tolist()):
        assert_same_step(env.copy().step(given), expected)


@pytest.mark.parametrize(
    ("actions", "error", "message"),
    [
        ([1.0, 2.0], TypeError, "must be integers, not float64"),
        ([True, False], TypeError, "must be integers, not bool"),
        (["@a1", "@a1"], TypeError, "must be integers"),
        ([[1], [2]], ValueError, r"shape \(2,\), not \(2, 1\)"),
        ([1], ValueError, r"shape \(2,\), not \(1,\)"),
        (1, ValueError, r"shape \(2,\), not \(\)"),
        ([0, 2**32], outflank.InvalidActionError, "game 1: 4294967296 is not"),
        (np.array([2**64 - 1, 0], "u8"), outflank.InvalidActionError, "game 0: 1844"),
    ],
)
def test_bad_actions(actions, error, message):
    with pytest.raises(error, match=message):
        VectorEnv("bayonet", 2).step(actions)


def test_out_is_written_in_place(game):
    env = VectorEnv(game, 3, seed=0)
    first, actions = env.reset(), env.sample_actions()
    expected = env.copy().step(actions)
    second = env.step(actions, out=first)
    assert second.observation is first.observation
    assert_same_step(first, expected)
    rollout = np.ones((2, 3), bool)
    env.observe(out={"terminated": rollout[1]})
    assert rollout.tolist() == [[True] * 3, [False] * 3]


SHARED = np.zeros(2, bool)


@pytest.mark.parametrize(
    ("out", "error", "message"),
    [
        ({"reward": np.zeros((2, 2), "f4")}, ValueError, "this environment writes"),
        ({"legal_counts": np.zeros(2, "i4")}, ValueError, "this environment writes"),
        ({"rewards": np.zeros((2, 2))}, TypeError, "must be float32, not float64"),
        ({"rewards": np.zeros(4, "f4")}, ValueError, "must have shape"),
        ({"rewards": np.zeros((2, 2), "f4").T}, ValueError, "C-contiguous"),
        ({"player": np.frombuffer(b"ab", "i1")}, ValueError, "read-only"),
        ({"terminated": [False, False]}, TypeError, "an array or a CPU tensor"),
        ({"terminated": SHARED, "truncated": SHARED}, ValueError, "overlaps"),
        (np.zeros(2), TypeError, "a Step or a dict"),
    ],
)
def test_a_bad_out_changes_nothing(out, error, message):
    env = VectorEnv("bayonet", 2)
    with pytest.raises(error, match=message):
        env.step(env.sample_actions(), out=out)
    assert env.state(0) == outflank.State("bayonet")


@pytest.mark.frameworks
def test_pytorch():
    import torch

    check_kept(torch.from_numpy)
    env = VectorEnv("bayonet", 4, seed=0)
    step = env.reset()
    assert torch.from_dlpack(step.observation).data_ptr() == address(step.observation)
    actions, _ = env.sample_logits(torch.zeros(4, env.num_actions, requires_grad=True))
    # Pinned memory needs an accelerator. It is a CPU tensor like any other.
    out = torch.empty(
        step.observation.shape, dtype=torch.uint8, pin_memory=torch.cuda.is_available()
    )
    env.step(torch.from_numpy(actions).long(), out={"observation": out})
    np.testing.assert_array_equal(out.numpy(), env.observe().observation)
    env.state(0).apply(torch.tensor(env.sample_actions()[0]))
    with pytest.raises(TypeError, match="must be integers"):
        env.step(torch.zeros(4))


@pytest.mark.frameworks
def test_jax():
    import jax

    check_kept(jax.device_put)
    env = VectorEnv("manevar", 5, dtype="float32")
    step = env.step(jax.numpy.asarray(env.sample_actions()))
    for array in (step.observation, step.action_mask, step.rewards):
        assert jax.numpy.from_dlpack(array, copy=False).unsafe_buffer_pointer() == address(array)
    with pytest.raises(ValueError, match="read-only"):
        env.observe(out={"rewards": jax.numpy.zeros((5, 2))})


@pytest.mark.frameworks
def test_logits_may_be_bfloat16():
    import jax.numpy as jnp
    import torch

    env = VectorEnv("bayonet", 2)
    best, logits = env.state(0).legal_actions()[3], np.zeros((2, env.num_actions), np.float32)
    logits[:, best] = 1
    for narrow in (torch.tensor(logits, dtype=torch.bfloat16), jnp.asarray(logits, jnp.bfloat16)):
        assert env.sample_logits(narrow, temperature=0)[0].tolist() == [best, best]


def test_outputs_that_share_memory_are_refused():
    env, memory = outflank.VectorEnv("bayonet", 4, seed=0), np.zeros(8, np.bool_)
    before, actions = env.to_json(), env.observe().action_mask.argmax(1)
    for other in (memory[:4], memory[3:7], memory[:4].view(np.uint8).view(np.bool_)):
        with pytest.raises(ValueError, match="overlap"):
            env.step(actions, out={"terminated": memory[:4], "truncated": other})
    with pytest.raises(ValueError, match="overlap"):
        env.observe(out={"terminated": memory[:4], "player": memory[2:6].view(np.int8)})
    assert env.to_json() == before
    env.step(actions, out={"terminated": memory[:4], "truncated": memory[4:]})


def test_an_output_that_would_be_copied_is_refused():
    class Copying:
        def __array__(self, dtype=None, copy=None):
            return np.zeros(4, np.int8)

    for copied in (Copying(), [0] * 4):
        with pytest.raises(TypeError, match="player"):
            outflank.VectorEnv("bayonet", 4).observe(out={"player": copied})


def test_a_masked_arrays_mask_is_not_ignored():
    def hide(values):
        return np.ma.masked_array(values, np.ones(np.shape(values)))

    env = outflank.VectorEnv("bayonet", 2)
    actions, rows, logits = env.sample_actions(), env.positions(), np.zeros((2, env.num_actions))
    for call in [
        lambda: env.step(hide(actions)),
        lambda: env.step(actions, active=hide([True, True])),
        lambda: env.sample_logits(hide(logits)),
        lambda: env.set_positions([0, 1], hide(rows)),
        lambda: outflank.packed.step(env.rules, rows, hide(actions)),
        lambda: outflank.symmetry.mirror_action(env.rules, hide(actions)),
        lambda: env.state(0).apply(hide(actions[0])),
    ]:
        with pytest.raises(TypeError, match="masked array"):
            call()
    env.step(np.ma.masked_array(actions))
