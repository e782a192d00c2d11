"""What programs and files of earlier releases depend on, held against tests/frozen/."""

import dataclasses
import importlib.metadata
import inspect
import pickle
import zlib

import numpy as np
import pytest

import outflank
from support import ROOT, arrays

FROZEN = ROOT / "tests/frozen"
MODULES = ["", ".packed", ".symmetry", ".gymnasium", ".pettingzoo", ".openspiel"]
MODULES += [".hypothesis", ".pytest"]
FRAMEWORKS = [pytest.param(m, marks=pytest.mark.frameworks) for m in [".sb3", ".torch", ".jax"]]
PROTOCOLS = ["__bool__", "__call__", "__len__", "__eq__", "__hash__", "__str__", "_repr_svg_"]
PROTOCOLS += ["__getitem__", "__iter__", "__sub__"]


def signature(name, function):
    """A line for what a call needs, and one for each parameter: a new option changes none."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    needed = [p.name for p in parameters if p.default is p.empty and "VAR" not in p.kind.name]
    yield f"{name}({', '.join(needed)})"
    for index, parameter in enumerate(parameters):
        place = "keyword" if "KEYWORD_ONLY" in parameter.kind.name else index
        place = "others" if "VAR" in parameter.kind.name else place
        only = " alone" if parameter.kind is parameter.POSITIONAL_ONLY else ""
        yield f"{name} takes {parameter.replace(annotation=parameter.empty)} as {place}{only}"


def members(name, kind):
    bases = [base for base in kind.__mro__[1:-1] if base.__name__[0] != "_"]
    yield from (f"{name} is a {base.__name__}" for base in bases[:1])
    own = dict.fromkeys(vars(kind).get("__annotations__", {})) | dict(vars(kind))
    if dataclasses.is_dataclass(kind):
        # Pickles hold the fields in this order.
        fields = [field.name for field in dataclasses.fields(kind)]
        public = ((index, field) for index, field in enumerate(fields) if field[0] != "_")
        yield from (f"{name}.{field} is field {index}" for index, field in public)
        hidden = [*fields, "__eq__", "__hash__"]
        own = {member: value for member, value in own.items() if member not in hidden}
    elif not issubclass(kind, Exception):
        yield from signature(name, kind)
    for member, value in own.items():
        if member in PROTOCOLS and value:
            yield f"{name}.{member}"
        elif member[0] != "_":
            called = inspect.isroutine(value)
            full = f"{name}.{member}"
            yield from signature(full, getattr(kind, member)) if called else [full]


def surface(module):
    for short in module.__all__:
        name, value = f"{module.__name__}.{short}", getattr(module, short)
        if isinstance(value, type):
            yield from members(name, value)
        else:
            yield from signature(name, value) if callable(value) else [name]


@pytest.mark.parametrize("module", MODULES + FRAMEWORKS)
def test_the_signatures(module):
    sections = (FROZEN / "python.txt").read_text().split("\n\n")
    [frozen] = [
        set(lines)
        for head, *lines in map(str.splitlines, sections)
        if head == f"# outflank{module}"
    ]
    found = list(surface(importlib.import_module(f"outflank{module}")))
    assert not frozen.difference(found), "released programs use these"
    assert not [line for line in found if line not in frozen], "add these to python.txt"


def test_the_version_is_that_of_the_workspace():
    assert f'\nversion = "{outflank.__version__}"\n' in (ROOT / "Cargo.toml").read_text()
    assert importlib.metadata.version("outflank") == outflank.__version__


def unpickled(name):
    return pickle.loads((FROZEN / f"pickles/{name}.pickle").read_bytes())


def digest(values):
    return zlib.crc32(b"".join(np.ascontiguousarray(value).tobytes() for value in values))


def test_a_pickled_state_and_its_values():
    state, rules, record, explanation, why, choice, error = unpickled("state")
    assert state.rules == rules == outflank.Rules("manevar", charge="engaged", turn_limit=50)
    assert state.history_moves() == ["f5xf7", "sac@e7", "m12-l12", "f7-c7", "end"]
    assert state.position == "11k1/13/13/13/5N7/2Q10/13/13/13/13/13/K12 b - 9"
    assert (record.replay(), record.tags) == (state, {"event": "practice"})
    assert (explanation.rule, explanation.owes_sacrifice) == ("M15", True)
    assert (explanation.action.kind, explanation.removed["f7"].letter) == ("capture", "h")
    assert (why.rule, why.outcome) == ("B18", outflank.Outcome(None, "turn_limit", True, (0, 0)))
    assert choice == outflank.Choice(action=7, value=0.5, nodes=9, depth=2, stopped=False)
    assert (type(error), error.rule) == (outflank.IllegalActionError, "M4")


def test_a_pickled_environment_and_agent_resume():
    env, step, agent = unpickled("vector_env")
    np.testing.assert_equal(arrays(env.observe()), arrays(step))
    assert (step.observation.dtype, step.observation.shape) == (np.float32, (3, 6, 4, 17))
    assert step.action_mask is None
    assert len(step.finished) > 0
    steps = [env.step(env.sample_actions()) for _ in range(50)]
    assert digest(array for step in steps for array in arrays(step).values()) == 4008591690
    assert [agent(outflank.State("manevar")) for _ in range(3)] == [2538, 10164, 1292]


def test_a_stored_batch_has_the_games_that_it_recorded():
    env = outflank.VectorEnv.from_json((FROZEN / "batch-recording.json").read_text())
    ended = env.final_state(0)
    assert (len(ended.history()), ended.position) == (18, "s1ss/Psss/4/1S2/p1S1/SSSS b move - - 3")
    env.step([384, 385])
    assert env.state(1).history_moves() == ["@b1"]


def test_pickled_adapters_resume():
    single, vector, aec = unpickled("adapters")
    assert single.game_state.position == "4/4/4/4/SSp1/SSSS b place - - 0"
    assert single.step(single.action_masks().argmax())[0].shape == (17, 6, 4)
    assert vector.game_state(1).position == "4/4/4/4/1SSS/SSSp b place - - 0"
    assert vector.step(vector.sample_actions())[0].shape == (2, 17, 6, 4)
    assert aec.game_state.history_moves() == ["@a1"]
    aec.step(aec.last()[0]["action_mask"].argmax())
    assert aec.game_state.history_moves() == ["@a1", "@b1"]
