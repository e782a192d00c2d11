"""A batch of games that lies in tensors, and is played by the core's kernels."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

import torch
from torch import Tensor

from outflank import _atomic, _kernels, _native, packed
from outflank._atomic import atomic
from outflank._devices import FLOATS, INTEGERS, TorchDevice, device_of, dtype_name
from outflank._errors import OutflankError
from outflank._native import Rules, State
from outflank.torch._refusals import Refusals
from outflank.torch._step import Step, read_out

_Out: TypeAlias = Step | Mapping[str, Tensor] | None

_FIELDS = [name for name in Step.__slots__ if not name.startswith("_")]
_SEED, _TICK, _ROUND = range(3)
_STORED_VERSION = 1


class VectorEnv:
    """Self-play in many games, with tensors on one device in and out.

    One seed gives the same games on every device, and the same as `outflank.VectorEnv`. On a GPU,
    `reset`, `step`, `observe`, `positions` and the samplers are put on the current stream with no
    wait, so they can be captured in a CUDA graph. A game that ends restarts within the step.

    device: "cpu", "cuda" or "cuda:1"; by default PyTorch's default device.
    seed, start, observation, action_mask, legal_actions, channels_last: as in `outflank.VectorEnv`.
    threads: on the CPU, the most to use; by default one for each core.
    on_illegal: an illegal action is flagged in `Step.illegal`. With "forfeit" it loses its game.
        With "raise" that game stays as it is, and `check` raises.
    dtype: of observations: uint8 (the default), float32, float16 or bfloat16.
    Other keywords are house rules.
    """

    _seed: int

    def __init__(
        self,
        game: str | Rules,
        num_envs: int,
        *,
        device: str | int | torch.device | None = None,
        seed: int | None = None,
        threads: int | None = None,
        start: str | State | Iterable[str | State] | None = None,
        on_illegal: Literal["raise", "forfeit"] = "raise",
        observation: bool = True,
        action_mask: bool = True,
        legal_actions: bool = False,
        dtype: Any = None,
        channels_last: bool = False,
        **house_rules: int | str,
    ) -> None:
        rules, seed = Rules(game, **house_rules), _native.read_seed(seed)
        games, starts, placed, forfeits = _native.read_batch(rules, num_envs, start, on_illegal)
        switches = {
            "observation": _kernels.switch("observation", observation),
            "action_mask": _kernels.switch("action_mask", action_mask),
            "legal_actions": _kernels.switch("legal_actions", legal_actions),
            "legal_counts": legal_actions,
        }
        form, place = _kernels.Format.read(dtype, channels_last), find_device(device, threads)
        self._set_up(
            rules,
            games,
            TorchDevice(place).convert(starts, "uint8"),
            0 if threads is None else threads,
            [name for name in _FIELDS if switches.get(name, True)],
            {**form._asdict(), "forfeits": forfeits, "random_placement": placed},
        )
        self._set_counters(seed, tick=0)
        self._run("reset", {})
        # So the first `reset` deals these same games, with or without the seed.
        self._set_counters(seed, tick=0)

    def _set_up(
        self,
        rules: Rules,
        games: int,
        starts: Tensor,
        threads: int,
        fields: list[str],
        settings: dict[str, Any],
    ) -> None:
        """Pickles hold these arguments."""
        self._arguments = (rules, games, starts, threads, fields, settings)
        self._rules, self._games, self._device = rules, games, TorchDevice(starts.device)
        self._threads = _native.Threads(threads) if starts.device.type == "cpu" else None
        self._format = _kernels.Format(settings["observation"], settings["channels_last"])
        self._kernels = {
            task: _kernels.kernel(rules, task=task, **settings)
            for task in ("look", "reset", "step")
        }
        self._layouts = {
            name: ((games, *shape), dtype)
            for name, (shape, dtype) in _kernels.outputs(rules, self._format).items()
        }
        self._fields = {name: self._layouts[name] for name in fields}
        # Tensors made in inference mode could not be updated outside it.
        with torch.inference_mode(False):
            self._refusals = Refusals(rules, games, self._device)
            self._rows = self._empty("positions").zero_()
            self._counters = self._device.empty((games, 3), "int64").zero_()
            self._batch = {
                "rows": self._rows,
                "counters": self._counters,
                "ids": self._empty("ids").zero_(),
                "refusals": self._refusals.kept,
                "starts": starts,
            }

    @property
    def rules(self) -> Rules:
        """The game and its house rules."""
        return self._rules

    @property
    def device(self) -> torch.device:
        """Where the games and all tensors are."""
        return self._rows.device

    @property
    def num_envs(self) -> int:
        """The number of games."""
        return self._games

    @property
    def num_actions(self) -> int:
        """The number of action ids."""
        return self._rules.num_actions

    @property
    def observation_shape(self) -> tuple[int, ...]:
        """The shape of one game's observation."""
        return self._layouts["observation"][0][1:]

    @property
    def seed(self) -> int:
        """The seed that was set last."""
        return self._seed

    @atomic
    def reset(self, seed: int | None = None, *, mask: Any = None, out: _Out = None) -> Step:
        """Restarts every game. A seed does the same here as it does before the first reset.

        mask: a bool for each game; only those with True restart. It does not go with a seed.
        """
        if seed is not None and mask is not None:
            raise OutflankError("a seed restarts every game, so it does not go with a mask")
        inputs = {} if mask is None else {"active": self._flags("mask", mask)}
        outputs = self._outputs(out, inputs)
        if seed is not None:
            self._set_counters(_native.read_seed(seed), tick=0)
        return self._step("reset", inputs, outputs)

    @atomic
    def step(self, actions: Any, *, active: Any = None, out: _Out = None) -> Step:
        """Plays one action in each game: a tensor of ids.

        active: a bool for each game; those with False stay as they are.
        out: an earlier Step, or a dict of tensors by field name, to write into.
        """
        actions = self._device.read("actions", actions, INTEGERS, kept=2)
        _kernels.check_shape("actions", actions, (self._games,))
        inputs = {_kernels.action_array(actions): actions}
        if active is not None:
            inputs["active"] = self._flags("active", active)
        outputs = self._outputs(out, inputs)
        self._refusals.poll()
        return self._step("step", inputs, outputs)

    def observe(self, *, out: _Out = None) -> Step:
        """The games as they stand, in a Step in which none has ended."""
        return self._step("look", {}, self._outputs(out, {}))

    @atomic
    def sample_actions(self) -> Tensor:
        """A uniformly random legal action for each game, as int64."""
        actions = self._empty("sampled")
        self._sample({"sampled": actions})
        return actions

    @atomic
    def sample_logits(self, logits: Any, temperature: float = 1.0) -> tuple[Tensor, Tensor]:
        """Draws from the softmax of `logits / temperature` over each game's legal actions.

        Returns the actions and their log-probabilities, which have no gradient. A temperature of 0
        takes the best. Each game's logits have the shape `(num_actions,)` or `rules.action_shape`
        by id, or `(max_legal_actions,)` in the order of its legal ids.
        Where they make no distribution, the action is -1 and `check` raises.
        """
        logits = self._device.read("logits", logits, FLOATS, kept=3)
        listed = _kernels.check_logits(self._rules, logits, self._games)
        actions, log_probs = self._empty("sampled"), self._empty("log_probs")
        arrays = {"logits": logits, "sampled": actions, "log_probs": log_probs}
        self._sample(arrays, temperature, logits=dtype_name(logits.dtype), listed=listed)
        return actions, log_probs

    def check(self) -> None:
        """Waits for the GPU, and raises the first bad input of the lowest game that has had one.

        That is an illegal action that did not forfeit, or logits that made no distribution. All are
        then forgotten. `step` does this by itself within a few hundred steps, outside a CUDA graph.
        """
        self._refusals.check()

    def positions(self) -> Tensor:
        """Every game's position, packed: `(num_envs, rules.packed_size)` uint8."""
        return self._rows.clone()

    @atomic
    def set_positions(self, indices: Any, rows: Any, *, out: _Out = None) -> Step:
        """Puts game `indices[k]` at the packed position `rows[k]`, and returns all games' Step.

        It waits for the GPU, and refuses a row that is damaged or whose game is over.
        """
        outputs = self._outputs(out, {})
        self._replace(indices, rows)
        return self._step("look", {}, outputs)

    def state(self, index: int) -> State:
        """A copy of one game at its current position, without its history."""
        if not -self._games <= index < self._games:
            raise IndexError(f"there is no game {index} in a batch of {self._games}")
        return State(self._rules, *packed.unpack(self._rules, self._rows[index]))

    def state_dict(self) -> dict[str, Any]:
        """The games and the random numbers to come, as numbers and tensors for `torch.save`."""
        return {
            "version": _STORED_VERSION,
            "rules": State(self._rules).key,
            "seed": self._seed,
            "tick": int(self._counters[0, _TICK]),
            "positions": self.positions(),
            "rounds": self._counters[:, _ROUND].clone(),
        }

    @atomic
    def load_state_dict(self, stored: Mapping[str, Any]) -> None:
        """Resumes a `state_dict` from any device exactly, given the same `start`."""
        self._load(stored)

    def _load(self, stored: Mapping[str, Any]) -> None:
        if "version" not in stored:
            raise OutflankError("this is no state_dict of a VectorEnv: it has no version")
        if stored["version"] != _STORED_VERSION:
            message = f"the state_dict has version {stored['version']}"
            raise OutflankError(f"{message}, and this release reads {_STORED_VERSION}")
        if missing := {"seed", "tick", "positions", "rounds"} - stored.keys():
            raise OutflankError(f"the state_dict lacks {', '.join(sorted(missing))}")
        # The key is optional in this version of the format.
        if "rules" in stored and stored["rules"] != State(self._rules).key:
            raise OutflankError(f"the state_dict is of other rules than {self._rules!r}")
        if (games := len(stored["rounds"])) != self._games:
            raise OutflankError(f"the state_dict has {games} games, and not {self._games}")
        seed, tick = (_native.read_seed(stored[name]) for name in ("seed", "tick"))
        rounds = self._device.read("rounds", stored["rounds"].to(self.device), ["int64"])
        _kernels.check_shape("the state_dict's rounds", rounds, (self._games,))
        self._replace(range(self._games), stored["positions"])
        self._counters[:, _ROUND] = rounds
        self._set_counters(seed, tick)
        self._run("look", {})

    def __getstate__(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return self._arguments, self.state_dict()

    def __setstate__(self, state: tuple[tuple[Any, ...], dict[str, Any]]) -> None:
        self._set_up(*state[0])
        self._load(state[1])

    def __len__(self) -> int:
        return self._games

    def __repr__(self) -> str:
        return f"VectorEnv({self._rules!r}, {self._games}, device='{self.device}')"

    def _checkpoint(self) -> _atomic.Restore:
        # On a GPU the copies would cost as much as the step.
        if self._threads is None:
            return lambda: None
        rows, counters, seed = self._rows.clone(), self._counters.clone(), self._seed

        def restore() -> None:
            self._rows.copy_(rows)
            self._counters.copy_(counters)
            self._seed = seed
            self._run("look", {})

        return restore

    def _empty(self, name: str) -> Tensor:
        tensor: Tensor = self._device.empty(*self._layouts[name])
        return tensor

    def _flags(self, what: str, flags: Any) -> Any:
        flags = self._device.read(what, flags, ["bool"])
        _kernels.check_shape(what, flags, (self._games,))
        return flags

    def _set_counters(self, seed: int, tick: int) -> None:
        for column, value in [(_SEED, seed), (_TICK, tick)]:
            self._counters[:, column].fill_(_kernels.signed(value))
        self._seed = seed

    def _replace(self, indices: Any, rows: Any) -> None:
        indices, rows = (device_of(array).to_host(array) for array in (indices, rows))
        # The kernels trust a batch's own rows, so what goes in is the copy that is checked.
        rows = rows.copy()
        indices = _native.check_replacements(self._rules, self._games, indices, rows)
        self._rows[self._device.convert(indices, "int64")] = self._device.convert(rows, "uint8")

    def _outputs(self, out: _Out, inputs: Mapping[str, Tensor]) -> dict[str, Tensor]:
        given = {} if out is None else read_out(out, self._fields, self.device, inputs)
        for tensor in given.values():
            if not tensor.is_inference():
                # Autograd then notices if it had saved the old values.
                torch.autograd.graph.increment_version(tensor)
        return {name: given[name] if name in given else self._empty(name) for name in self._fields}

    def _run(self, task: str, arrays: dict[str, Tensor]) -> None:
        self._device.run(self._kernels[task], self._batch | arrays, threads=self._threads)

    def _step(self, task: str, inputs: dict[str, Tensor], outputs: dict[str, Tensor]) -> Step:
        self._run(task, inputs | outputs)
        fields: list[Any] = [outputs.get(name) for name in _FIELDS]
        fields += [self._rules, tuple(self._format)]
        return Step(*fields)

    def _sample(
        self, arrays: dict[str, Tensor], temperature: float = 1.0, **settings: str | bool
    ) -> None:
        kernel = _kernels.kernel(self._rules, task="sample", **settings)
        self._device.run(kernel, self._batch | arrays, temperature, self._threads)


def find_device(device: str | int | torch.device | None, threads: int | None) -> torch.device:
    """With its index, as tensors give it. PyTorch says what is wrong with an unusable GPU."""
    if device is not None and not isinstance(device, int) and torch.device(device).type != "cuda":
        TorchDevice(torch.device(device)).stream()
    try:
        place = torch.empty(0, device=device).device
    except AssertionError as error:
        # That is how a PyTorch without CUDA refuses.
        raise RuntimeError(f"{device} cannot be used: {error}") from None
    TorchDevice(place).stream()
    if threads is not None and place.type != "cpu":
        raise OutflankError(f"threads are for the CPU, and the device is {place}")
    return place
