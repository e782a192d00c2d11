"""Games that a batch records, and the rows that they become."""

import pickle

import numpy as np
import pytest

import outflank
from outflank import Dataset, Record, VectorEnv, packed
from support import assert_same_step, played


@pytest.mark.parametrize("options", [{}, {"seat": "random", "opponent": "greedy"}])
def test_recording_keeps_whole_games_and_changes_none(game, options):
    options = options | {"seed": 0, "turn_limit": 6, "on_illegal": "forfeit"}
    env, plain, ended = (
        VectorEnv(game, 40, record=True, **options),
        VectorEnv(game, 40, **options),
        0,
    )
    for count in range(40):
        actions = env.sample_actions()
        np.testing.assert_equal(actions, plain.sample_actions())
        actions[count] = -1
        step = env.step(actions)
        assert_same_step(step, plain.step(actions))
        env = pickle.loads(pickle.dumps(env)) if count % 7 == 0 else env
        for index in step.finished:
            state, ended = env.final_state(index), ended + 1
            assert state.start_position == outflank.State(game).position
            assert (state, state.outcome) == (
                plain.final_state(index),
                plain.final_state(index).outcome,
            )
        assert Record(env.state(count)).replay() == plain.state(count)
    assert ended > 60


def test_a_replaced_game_begins_a_new_history(game):
    env = VectorEnv(game, 2, record=True)
    env.step(env.sample_actions())
    env.set_positions([0], env.positions()[1:])
    assert [len(env.state(index).history()) for index in range(2)] == [0, 1]


def test_every_action_becomes_a_row(game, tmp_path):
    states = [played(game, length, seed) for seed, length in enumerate([5000, 0, 30, 5000])]
    states[2].conclude("black", "resignation")
    outflank.write_records(tmp_path / "games.jsonl", map(Record, states))
    expected = []
    for number, whole in enumerate(states):
        state = outflank.State(game)
        for action in whole.history():
            expected.append((state.position, action, whole.outcome.rewards[state.player], number))
            state.apply(action)
    for games in (states, tmp_path / "games.jsonl"):
        dataset = pickle.loads(pickle.dumps(Dataset(games)))
        positions, *others = dataset[:]
        assert list(zip(packed.unpack(dataset.rules, positions), *others, strict=True)) == expected
        assert len(dataset) == len(expected)


def test_a_bad_game_is_named(tmp_path):
    good = Record(played("bayonet", 3))
    (tmp_path / "bad").write_text(f"{good.to_json()}\n{good.to_json().replace('@', 'a1-', 1)}\n")
    for games, error, message in [
        (tmp_path / "bad", outflank.OutflankError, "game 1: "),
        ([good, outflank.State("manevar")], outflank.OutflankError, "game 1: it is of manevar"),
        ([], outflank.OutflankError, "at least one game"),
        ([outflank.State("manevar")], outflank.OutflankError, "record=True"),
        ([good, "@a1"], TypeError, "a Record or a State"),
    ]:
        with pytest.raises(error, match=message):
            Dataset(games)


@pytest.mark.frameworks
def test_a_data_loader_takes_rows_singly_or_in_batches():
    from torch.utils.data import BatchSampler, DataLoader

    dataset = Dataset([played("manevar", 50)])
    sampler = BatchSampler(range(len(dataset)), 16, drop_last=False)
    loaders = DataLoader(dataset, 16), DataLoader(dataset, None, sampler=sampler)
    for one, other in zip(*loaders, strict=True):
        assert all(a.equal(b) for a, b in zip(one, other, strict=True))
        mask = packed.action_mask(dataset.rules, one.positions)
        assert mask.gather(1, one.actions[:, None]).all()


@pytest.mark.frameworks
def test_a_tensor_of_one_index_gives_a_batch_of_one():
    import torch

    dataset = outflank.Dataset([played("bayonet", 5)])
    assert dataset[torch.tensor([2])].positions.shape == (1, dataset.rules.packed_size)
