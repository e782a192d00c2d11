"""The interface of `outflank.torch`. tests/gpu holds its games against `outflank.VectorEnv`."""

import copy
import io

import pytest

from outflank import IllegalActionError, InvalidActionError, OutflankError, State, packed
from support import ROOT, played

pytestmark = pytest.mark.frameworks


@pytest.fixture
def torch():
    import torch

    return torch


@pytest.fixture
def make():
    from outflank.torch import VectorEnv

    return VectorEnv


def run(env, steps):
    for _ in range(steps):
        step = env.step(env.sample_actions())
    return step


def test_the_tensors_have_their_types(torch, make, game):
    env = make(game, 3, dtype=torch.bfloat16, channels_last=True)
    step = env.reset()
    assert step.observation.shape == (3, *env.observation_shape)
    assert step.observation.shape[-1] == env.rules.observation_shape[0]
    assert (step.observation.dtype, step.action_mask.dtype) == (torch.bfloat16, torch.bool)
    assert step.legal_actions is step.legal_counts is None
    assert make(game, 1, observation=False).reset().final_observation is None
    rows = env.positions()
    assert torch.equal(packed.action_mask(game, rows), step.action_mask)


def test_a_step_keeps_its_tensors_unless_it_is_given_as_out(torch, make, game):
    env = make(game, 3)
    first = env.reset()
    kept, second = first.observation.clone(), run(env, 1)
    assert torch.equal(first.observation, kept)
    third = env.step(env.sample_actions(), out=first)
    assert third.observation is first.observation
    assert not torch.equal(third.observation, second.observation)
    buffer = torch.zeros(2, *kept.shape, dtype=torch.uint8)
    env.observe(out={"observation": buffer[1]})
    assert torch.equal(buffer[1], third.observation)
    assert not buffer[0].any()


def test_autograd_notices_an_observation_that_was_overwritten(torch, make):
    env = make("bayonet", 2, dtype=torch.float32)
    step, weight = env.reset(), torch.ones((), requires_grad=True)
    loss = (step.observation * weight).sum()
    env.step(env.sample_actions(), out=step)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_it_can_be_made_in_inference_mode_and_used_outside(torch, make):
    with torch.inference_mode():
        env = make("bayonet", 2)
        step = env.reset()
    env.step(env.sample_actions(), out=step)
    env.reset(seed=1)
    assert env.state(0) == State("bayonet")


def test_an_illegal_action_waits_for_the_check(make, game):
    env = make(game, 3)
    actions = env.sample_actions()
    actions[1] = State(game).action_mask().argmin()
    assert env.step(actions).illegal.tolist() == [False, True, False]
    assert env.state(1) == State(game) != env.state(0)
    with pytest.raises(IllegalActionError, match="game 1") as refusal:
        env.check()
    assert refusal.value.rule == State(game).explain(int(actions[1])).rule


def test_a_loop_that_never_checks_is_told_too(make):
    env = make("bayonet", 1)
    env.step([-1])
    with pytest.raises(InvalidActionError, match="game 0"):
        run(env, 300)


def test_a_checkpoint_and_a_copy_resume_exactly(torch, make, game):
    options = {"start": [played(game, 20, seed) for seed in range(3)], "turn_limit": 25}
    env, file = make(game, 5, seed=2**64 - 1, **options), io.BytesIO()
    run(env, 30)
    torch.save(env.state_dict(), file)
    resumed, twin = make(game, 5, **options), copy.deepcopy(env)
    resumed.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
    expected = run(env, 99).observation
    assert torch.equal(run(resumed, 99).observation, expected)
    assert torch.equal(run(twin, 99).observation, expected)


def test_what_was_stored_resumes(torch, make):
    stored, env, step = torch.load(ROOT / "tests/frozen/pickles/torch.pt", weights_only=False)
    resumed = make(env.rules, 3, start="random_placement")
    resumed.load_state_dict(stored)
    assert torch.equal(env.observe().observation, step.observation)
    assert step.final_observation.dtype == torch.float16
    for each in (env, resumed):
        run(each, 50)
        assert each.state(2).position == "ssPs/1sss/4/1S2/2Sp/SSSS w move - - 2"


def test_bad_input_changes_nothing(torch, make):
    env = make("bayonet", 2, seed=0)
    step, actions = run(env, 3), env.sample_actions()
    before, flags = env.state_dict(), torch.zeros(2, dtype=torch.bool)
    other = make("bayonet", 2).state_dict()
    for call, error, message in [
        (lambda: env.step(actions.float()), TypeError, "not float32"),
        (lambda: env.step(actions[:1]), OutflankError, "actions must have shape"),
        (lambda: env.step(actions.to("meta")), OutflankError, "must be on cpu, not on meta"),
        (lambda: env.step(actions, active=actions), TypeError, "active must be bool"),
        (lambda: env.step(actions, out={"mask": flags}), OutflankError, "out has 'mask'"),
        (lambda: env.step(actions, out={"reason": flags}), TypeError, "uint8"),
        (lambda: env.step(actions, active=flags, out={"illegal": flags}), ValueError, "overlap"),
        (lambda: env.observe(out={"rewards": step.rewards.T}), ValueError, "contiguous"),
        (lambda: env.reset(1, mask=flags), OutflankError, "does not go with a mask"),
        (lambda: env.reset(-1), ValueError, "negative"),
        (lambda: env.sample_logits(torch.zeros(2, 7)), OutflankError, "logits must have shape"),
        (lambda: env.sample_logits(torch.zeros(2, 1920), -1), OutflankError, "temperature"),
        (lambda: env.set_positions([0, 0], other["positions"]), OutflankError, "twice"),
        (lambda: env.set_positions([0, 1], other["positions"] * 2), OutflankError, "row 0: "),
        (lambda: env.load_state_dict(other | {"version": 2}), OutflankError, "version 2"),
        (lambda: env.load_state_dict(make("bayonet", 3).state_dict()), OutflankError, "3 games"),
        (lambda: env.load_state_dict({"version": 1, "seed": 0}), OutflankError, "lacks positions"),
        (lambda: env.load_state_dict({"env": other}), OutflankError, "no state_dict"),
        (lambda: env.load_state_dict(make("bayonet", 2, camp=3).state_dict()), ValueError, "rules"),
    ]:
        with pytest.raises(error, match=message):
            call()
    torch.testing.assert_close(env.state_dict(), before)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"num_envs": 0}, ValueError, "at least one game"),
        ({"device": "meta"}, ValueError, "on cpu and on cuda"),
        ({"device": "cuda:99"}, RuntimeError, "(?i)cuda|driver"),
        ({"dtype": "int64"}, ValueError, "dtype must be one of"),
        ({"on_illegal": "ignore"}, ValueError, "raise, forfeit"),
        ({"observation": "no"}, TypeError, "True or False"),
        ({"start": "random_placement"}, ValueError, "no placement"),
        ({"seat": "white"}, ValueError, "seat"),
    ],
)
def test_bad_options(make, options, error, message):
    with pytest.raises(error, match=message):
        make("manevar", **{"num_envs": 2} | options)


def test_advantages_change_sign_only_when_the_player_does(torch):
    from outflank.torch import advantages

    # White acts twice, Black acts and wins. In the next game White acts, and Black is next.
    player = torch.tensor([[0], [0], [1], [0], [1]])
    values = torch.tensor([[0.1], [0.2], [0.3], [0.4], [0.8]])
    rewards, ended = torch.zeros(4, 1, 2), torch.tensor([[False], [False], [True], [False]])
    rewards[2] = torch.tensor([-1, 1])
    for trace, expected in [
        (1, [-0.25, -0.5, 1, -0.4]),
        (0, [0.1, -0.15, 1, -0.4]),
        (0.5, [-0.03125, -0.325, 1, -0.4]),
    ]:
        gains, returns = advantages(values, player, rewards, ended, discount=0.5, trace=trace)
        torch.testing.assert_close(returns[:, 0], torch.tensor(expected))
        torch.testing.assert_close(gains, returns - values[:-1])
    with pytest.raises(OutflankError, match="values must have shape"):
        advantages(values[1:], player, rewards, ended)


def test_logits_in_the_order_of_the_legal_ids_draw_as_those_by_id(torch, make):
    env = make("manevar", 20, seed=0, legal_actions=True)
    logits = torch.randn(20, env.num_actions)
    listed = logits.gather(1, env.observe().legal_actions.long().clamp(min=0))
    torch.testing.assert_close(copy.deepcopy(env).sample_logits(listed), env.sample_logits(logits))


def test_padded_leaves_keep_their_shape_whatever_the_roots(torch, make):
    from outflank.torch import TreeSearch

    def network(leaves):
        seen.append(leaves.index)
        return torch.zeros(len(leaves), leaves.legal_actions.shape[1]), torch.zeros(len(leaves))

    settings = {"simulations": 8, "leaves_per_tree": 2, "legal_actions": True, "seed": 0}
    searches = [TreeSearch("bayonet", 3, pad=pad, **settings) for pad in (False, True)]
    for roots in (3, 1):
        found = []
        for search in searches:
            seen = []
            found.append(search.run(make("bayonet", roots), network).legal_visits)
        assert found[0].equal(found[1])
        assert (torch.stack(seen).shape[1], torch.stack(seen).max()) == (6, roots - 1)


def test_a_search_refuses_bad_input_and_goes_on(torch, make):
    from outflank.torch import TreeSearch

    search, env = TreeSearch("bayonet", 2, simulations=4), make("bayonet", 2)

    def network(leaves):
        return torch.zeros(len(leaves), env.num_actions), torch.zeros(len(leaves))

    for call, error, message in [
        (
            lambda: search.run(make("manevar", 2), network),
            OutflankError,
            "the search is for .*bayonet",
        ),
        (lambda: search.run(make("bayonet", 3), network), OutflankError, "1 to 2 games"),
        (lambda: search.run([played("bayonet", 5000)], network), OutflankError, "is over"),
        (lambda: search.run(env, network, simulations=5), OutflankError, "from 1 to"),
        (lambda: search.run(env, lambda leaves: network(leaves)[0]), TypeError, "a tuple"),
        (lambda: search.run(env, lambda leaves: network(leaves)[::-1]), OutflankError, "shape"),
        (lambda: search.run(env, lambda _: search.reset()), RuntimeError, "middle of a run"),
        (lambda: TreeSearch("bayonet", 0), OutflankError, "at least"),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert not env.step(search.run(env, network).actions).illegal.any()
