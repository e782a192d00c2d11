import copy
import pickle

import numpy as np
import pytest

import outflank
from outflank import REASONS, State, VectorEnv, packed
from support import LAST_ACTION, assert_same_step, played


def test_every_step_agrees_with_single_states(game):
    """Also across restarts: the first step of a new game is not off by one."""
    env = VectorEnv(game, 5, seed=1, legal_actions=True, turn_limit=40)
    step, states, endings = env.reset(), [State(env.rules) for _ in range(5)], 0
    while endings < 15:
        actions = env.sample_actions()
        step = env.step(actions)
        assert step.finished.tolist() == np.flatnonzero(step.terminated | step.truncated).tolist()
        for index, state in enumerate(states):
            state.apply(actions[index])
            outcome = state.outcome
            assert REASONS[step.reason[index]] == (outcome and outcome.reason)
            assert tuple(step.rewards[index]) == (outcome.rewards if outcome else (0, 0))
            assert step.truncated[index] == bool(outcome and outcome.truncated)
            assert step.terminated[index] == bool(outcome and not outcome.truncated)
            if outcome:
                row = step.finished.tolist().index(index)
                assert (env.final_state(index), step.final_player[row]) == (state, state.player)
                np.testing.assert_array_equal(step.final_observation[row], state.observation())
                state = states[index] = State(env.rules)
                endings += 1
            assert (env.state(index), step.player[index]) == (state, state.player)
            np.testing.assert_array_equal(step.observation[index], state.observation())
            np.testing.assert_array_equal(step.action_mask[index], state.action_mask())
            ids, count = step.legal_actions[index], step.legal_counts[index]
            assert ids[:count].tolist() == state.legal_actions()
            assert (ids[count:] == -1).all()


def test_a_win_terminates(game):
    position, action, _, reason = LAST_ACTION[game]
    env = VectorEnv(game, 1, start=position)
    step = env.step([env.state(0).action_id(action)])
    assert (step.terminated[0], step.truncated[0], REASONS[step.reason[0]]) == (True, False, reason)
    assert step.rewards.tolist() == [[1, -1]]


def run(env, steps):
    for _ in range(steps):
        step = env.step(env.sample_actions())
    return step


def test_one_seed_gives_the_same_games_on_any_threads(game):
    envs = [VectorEnv(game, 700, seed=5, threads=n, turn_limit=9) for n in (1, 2, 5)]
    steps = [run(env, 40) for env in envs]
    assert [env.threads for env in envs] == [1, 2, 5]
    assert_same_step(steps[0], steps[1])
    assert_same_step(steps[0], steps[2])


def test_the_seed_given_to_reset_counts(game):
    env = VectorEnv(game, 8)
    assert env.seed != VectorEnv(game, 8).seed
    made_so = VectorEnv(game, 8, seed=3)
    made_so.reset()
    expected = run(made_so, 9)
    env.reset(seed=3)
    assert_same_step(run(env, 9), expected)
    env.reset(seed=4)
    assert (run(env, 9).observation != expected.observation).any()


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
)
def test_a_copy_resumes_exactly(game, duplicate):
    options = {"dtype": np.float32, "channels_last": True, "action_mask": False, "seat": "random"}
    env = VectorEnv(game, 40, seed=2, legal_actions=True, turn_limit=12, **options)
    while not len((step := run(env, 1)).finished):
        pass
    twin = duplicate(env)
    assert_same_step(twin.observe(), pickle.loads(pickle.dumps(step)))
    assert_same_step(run(twin, 50), run(env, 50))


def test_an_illegal_action_names_its_game_and_touches_none(game):
    env = VectorEnv(game, 70, seed=0)
    before, actions = run(env, 3), env.sample_actions()
    actions[66] = before.action_mask[66].argmin()
    with pytest.raises(outflank.IllegalActionError, match="game 66") as refusal:
        env.step(actions)
    assert (refusal.value.index, refusal.value.rule) == (
        66,
        env.state(66).explain(actions[66]).rule,
    )
    assert_same_step(env.observe(), before)


def test_an_illegal_action_can_forfeit(game):
    env = VectorEnv(game, 2, on_illegal="forfeit")
    step = env.step([env.sample_actions()[0], -1])
    assert step.rewards.tolist() == [[0, 0], [-1, 1]]
    assert [REASONS[reason] for reason in step.reason] == [None, "forfeit"]
    assert step.terminated.tolist() == [False, True]


def test_inactive_games_stay(game):
    env = VectorEnv(game, 2)
    env.step([env.sample_actions()[0], -1], active=[True, False])
    assert env.state(0) != env.state(-1) == State(game)
    with pytest.raises(IndexError, match="no game 2"):
        env.state(2)


def test_chosen_games_are_set_or_reset(game):
    env, state = VectorEnv(game, 40, seed=0), played(game, 9)
    run(env, 3)
    expected = packed.unpack(game, env.positions())
    step = env.set_positions([-1, 2], packed.pack(game, [state, state]))
    np.testing.assert_array_equal(step.action_mask[39], state.action_mask())
    step = env.reset(mask=np.arange(40) == 7)
    expected[39], expected[2], expected[7] = state.position, state.position, State(game).position
    assert packed.unpack(game, env.positions()) == expected
    assert_same_step(step, env.observe())


def test_a_bad_choice_of_games_changes_none(game):
    env = VectorEnv(game, 3, seed=0)
    before, rows = run(env, 3), packed.pack(game, [State(game)] * 2)
    for call, error, message in [
        (lambda: env.set_positions([0, 3], rows), IndexError, "no game 3"),
        (lambda: env.set_positions([2, -1], rows), ValueError, "game 2 is given twice"),
        (lambda: env.set_positions([0], rows), ValueError, "indices must have shape"),
        (lambda: env.set_positions([0, 1], rows * np.uint8([[1], [0]])), ValueError, "row 1: "),
        (lambda: env.reset(mask=[0, 1, 2]), TypeError, "mask"),
        (lambda: env.reset(1, mask=[True] * 3), ValueError, "does not go with a mask"),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert_same_step(env.observe(), before)


def test_starts():
    states = [played("bayonet", 20, seed) for seed in range(2)]
    env = VectorEnv("bayonet", 3, start=[states[0], states[1].position])
    assert [env.state(index) for index in range(3)] == [*states, states[0]]
    assert VectorEnv("bayonet", 1, start=states[1]).state(0) == states[1]
    env = VectorEnv("bayonet", 20, seed=0, start="random_placement")
    assert len({env.state(index).position for index in range(20)}) == 20
    assert len(env.state(0).pieces()) == 14


def test_outputs_can_be_switched_off(game):
    step = VectorEnv(game, 2, observation=False, action_mask=False).reset()
    assert step.observation is step.action_mask is step.legal_actions is None
    assert step.final_observation is step.legal_counts is None


def test_sampling_follows_the_logits_under_the_mask():
    env = VectorEnv("bayonet", 4000, seed=0)
    first, second = env.state(0).legal_actions()[:2]
    logits = np.where(env.reset().action_mask, -np.inf, 99.0)
    logits[:, first], logits[:, second] = 2 * np.log(3), 0
    actions, log_probs = env.sample_logits(logits, temperature=2)
    assert set(actions) == {first, second}
    assert np.mean(actions == first) == pytest.approx(0.75, abs=0.03)
    np.testing.assert_allclose(np.exp(log_probs), np.where(actions == first, 0.75, 0.25), 1e-5)
    planes = logits.reshape(-1, *env.rules.action_shape)
    assert (env.sample_logits(planes, temperature=0)[0] == first).all()
    logits[7, second] = np.nan
    with pytest.raises(outflank.OutflankError, match=r"game 7.*NaN"):
        env.sample_logits(logits)
    with pytest.raises(outflank.OutflankError, match="logits must have shape"):
        env.sample_logits(logits.T)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"num_envs": 0}, ValueError, "at least one game"),
        ({"num_envs": -1}, ValueError, "num_envs is negative"),
        ({"num_envs": 2**40}, ValueError, "the limit is"),
        ({"num_envs": 2.0}, TypeError, "num_envs must be an integer"),
        ({"seed": -1}, ValueError, "seed is negative"),
        ({"threads": 10**6}, ValueError, "the limit is"),
        ({"on_illegal": "ignore"}, ValueError, "raise, forfeit"),
        ({"start": "random"}, ValueError, "random_placement"),
        ({"start": "random_placement"}, ValueError, "no placement"),
        ({"start": []}, ValueError, "empty"),
        ({"start": [3]}, TypeError, "a position or a State"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        VectorEnv("manevar", **{"num_envs": 2} | options)
