import pickle
import random

import pytest

import outflank
from outflank import Record, read_records, write_records
from support import played


def test_games_come_back_as_they_were_written(game, tmp_path):
    states = [played(game, 10_000, turn_limit=20), played(game, 5)]
    tagged = Record(states[0], tags={"white": "Zoë", "round": [1, 2.5, None]})
    assert write_records(tmp_path / "games.jsonl", iter([tagged, states[1]])) == 2
    first, second = read_records(tmp_path / "games.jsonl")
    assert first == tagged == pickle.loads(pickle.dumps(tagged))
    assert (first.tags, second.tags) == ({"white": "Zoë", "round": [1, 2.5, None]}, {})
    for record, state in zip([first, second], states, strict=True):
        assert (record.rules, record.outcome) == (state.rules, state.outcome)
        assert (record.start, record.actions) == (state.start_position, state.history_moves())
        assert record.replay().history() == state.history()


def test_numbers_in_tags_keep_every_digit(tmp_path):
    rng = random.Random(0)
    floats = [rng.uniform(-1, 1) * 10.0**exponent for exponent in range(-300, 300)]
    tags = {"floats": floats, "whole": [-(2**63), 2**64 - 1]}
    write_records(tmp_path / "games.jsonl", [Record(played("bayonet", 5), tags=tags)])
    [record] = read_records(tmp_path / "games.jsonl")
    assert record.tags == tags


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_reads_however_it_was_saved(tmp_path, encoding):
    record, path = Record(played("bayonet", 5)), tmp_path / "games.jsonl"
    path.write_bytes(f"{record.to_json()}\r\n\r\n{record.to_json()}".encode(encoding))
    assert list(read_records(str(path))) == [record, record]


def test_errors_name_the_line_and_the_rule(tmp_path):
    path = tmp_path / "games.jsonl"
    with pytest.raises(FileNotFoundError, match=r"games\.jsonl"):
        read_records(path)
    path.write_text('nonsense\n{"game": "bayonet", "actions": ["@a1", "@a5"]}\n')
    records = read_records(path)
    with pytest.raises(outflank.OutflankError, match="line 1"):
        next(records)
    with pytest.raises(outflank.IllegalActionError, match="action 2") as refusal:
        next(records).replay()
    assert refusal.value.rule == "B4"


def test_a_file_is_not_replaced_unasked_and_holds_whole_games(tmp_path):
    path, state = tmp_path / "games.jsonl", played("bayonet", 5)
    path.write_text("precious")
    with pytest.raises(FileExistsError):
        write_records(path, [state])
    assert path.read_text() == "precious"
    with pytest.raises(TypeError, match="a Record or a State"):
        write_records(path, [state, "@a1"], overwrite=True)
    assert list(read_records(path)) == [Record(state)]


def test_a_missing_file_or_folder_is_not_found(tmp_path):
    for call in (outflank.read_records, outflank.check, lambda p: outflank.write_records(p, [])):
        with pytest.raises(FileNotFoundError, match="absent"):
            call(tmp_path / "absent/games.jsonl")
