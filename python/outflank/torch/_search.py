"""Search trees that lie in a tensor, and are searched by the core's kernels."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import torch
from torch import Tensor

from outflank import _kernels, _native, packed
from outflank._devices import FLOATS, INTEGERS, TorchDevice, dtype_name
from outflank._errors import OutflankError
from outflank._native import Rules, State
from outflank.torch._env import VectorEnv, find_device
from outflank.torch._refusals import Refusals

_Games: TypeAlias = VectorEnv | Tensor | Iterable[State] | Any

_SEED, _SEARCHES, _PLANTED = range(3)
_NO_LEAF = -2


@dataclass(frozen=True, slots=True, eq=False)
class Leaves:
    """`leaves_per_tree` rows for each root, or with `pad` for each tree.

    A row with no legal action is padding, and its answer is not read. A tensor that is switched off
    is None.
    """

    observation: Tensor
    """(k, planes, ranks, files), from the acting player's side."""
    action_mask: Tensor | Any
    """(k, num_actions) bool: True for a legal action."""
    legal_actions: Tensor | Any
    """(k, max_legal_actions) int16: the legal ids, ascending, and then -1."""
    legal_counts: Tensor
    """(k,) int32: the number of legal actions."""
    player: Tensor
    """(k,) int8: the side to act, 0 for White and 1 for Black."""
    _trees: Tensor

    @property
    def index(self) -> Tensor:
        """(k,) int64: each leaf's tree, or -1 for padding."""
        return torch.where(self.legal_counts > 0, self._trees, -1)

    def __len__(self) -> int:
        return len(self.player)


@dataclass(frozen=True, slots=True, eq=False)
class TreeResults:
    """What a search from n games has found. The lists have `max_legal_actions` columns."""

    actions: Tensor
    """(n,) int64: the action to play."""
    values: Tensor
    """(n,) float32: the root's mean value, for its side to act."""
    policy: Tensor | Any
    """(n, num_actions) float32: the policy to train toward; None with `policy=False`."""
    legal_actions: Tensor
    """int16: the legal ids, ascending, and then -1."""
    legal_policy: Tensor
    """float32: the policy in the order of `legal_actions`, and then 0."""
    legal_visits: Tensor
    """int32: the visits, those of a reused tree included, and then 0."""
    legal_q: Tensor
    """float32: each action's mean value, or what it was taken to be without visits, and then 0."""


class TreeSearch:
    """`outflank.TreeSearch` with its trees, leaves and answers on one device.

    One seed gives the same search on every device. On a GPU, with one leaf to a tree, `run` is put
    on the current stream with no wait, so it can be captured in a CUDA graph.

    device: "cpu", "cuda" or "cuda:1"; by default PyTorch's default device.
    dtype: of observations: uint8 (the default), float32, float16 or bfloat16.
    Other keywords are the settings of `outflank.TreeSearch`, and house rules.
    """

    def __init__(
        self,
        game: str | Rules,
        num_trees: int,
        *,
        device: str | int | torch.device | None = None,
        seed: int | None = None,
        threads: int | None = None,
        pad: bool = False,
        action_mask: bool = False,
        legal_actions: bool = False,
        dtype: Any = None,
        channels_last: bool = False,
        **settings: Any,
    ) -> None:
        model = _native.TreeSearch(game, 1, seed=seed, threads=1, pad=True, **settings)
        form, place = _kernels.Format.read(dtype, channels_last), find_device(device, threads)
        self._rules, self._options, self._device = model.rules, model._options, TorchDevice(place)
        self._simulations, self._width = model.simulations, model.leaves_per_tree
        self._pad = _kernels.switch("pad", pad)
        self._threads = (
            _native.Threads(0 if threads is None else threads) if place.type == "cpu" else None
        )
        self._expand = _kernels.kernel(self._rules, task="expand", **form._asdict())
        self._layouts = _kernels.outputs(self._rules, form)
        switches = {"action_mask": action_mask, "legal_actions": legal_actions}
        self._wanted = [name for name, on in switches.items() if _kernels.switch(name, on)]
        size = self._kernel("begin").tree_bytes(num_trees)
        trees, start = operator.index(num_trees), packed.pack(self._rules, [State(self._rules)])
        # Tensors made in inference mode could not be updated outside it.
        with torch.inference_mode(False):
            self._refusals = Refusals(self._rules, trees, self._device)
            self._trees = {
                "trees": self._device.empty((trees, size // trees), "uint8"),
                "rows": self._empty("positions", trees),
                "counters": self._device.empty((trees, 3), "int64").zero_(),
                "refusals": self._refusals.kept,
            }
            slots = trees * self._width
            self._leaves = {
                "rows": self._device.convert(start, "uint8").repeat(slots, 1),
                "actions": self._device.empty((slots,), "int32"),
                **{name: self._empty(name, slots) for name in ("ids", "player", "rewards")},
            }
            self._owners = torch.arange(slots, device=place) // self._width
        self._running = False
        self.reset(model.seed)

    @property
    def rules(self) -> Rules:
        """The game and its house rules."""
        return self._rules

    @property
    def device(self) -> torch.device:
        """Where the trees and all tensors are."""
        return self._owners.device

    @property
    def num_trees(self) -> int:
        """The most games that a search can start from."""
        return len(self._trees["trees"])

    @property
    def simulations(self) -> int:
        """What a search adds to each tree, unless it is given fewer."""
        return self._simulations

    @property
    def leaves_per_tree(self) -> int:
        """The most leaves that a tree hands out at a time."""
        return self._width

    @property
    def seed(self) -> int:
        """The seed that was set last."""
        return self._seed

    @property
    def memory_bound(self) -> int:
        """The bytes that the trees take."""
        return int(self._trees["trees"].nbytes)

    def reset(self, seed: int | None = None) -> None:
        """Forgets the trees, as after a change to the network, and sets any seed given."""
        self._refuse_overlap()
        counters = self._trees["counters"]
        if seed is not None:
            self._seed = seed = _native.read_seed(seed)
            counters[:, _SEED].fill_(_kernels.signed(seed))
            counters[:, _SEARCHES].zero_()
        counters[:, _PLANTED].zero_()

    def run(
        self,
        games: _Games,
        network: Callable[[Leaves], tuple[Tensor, Tensor]],
        *,
        simulations: Any = None,
        policy: bool = True,
    ) -> TreeResults:
        """Searches from `games` with `network(leaves) -> (logits, values)`.

        games: a VectorEnv, packed positions, or States.
        simulations: fewer than the search was made with: one number, or a tensor with each tree's.

        On a GPU, a tree with a bad root, number or answer gets the action -1, and `check` raises.
        After an error the trees are forgotten.
        """
        self._refuse_overlap()
        roots = self._read_roots(games)
        budgets, most = self._read_budgets(simulations, len(roots))
        try:
            self._running = True
            self._refusals.poll()
            self._begin(roots, budgets)
            for done in range(most + 1):
                # On a GPU the question waits, so it is put only once the search may be done.
                may_ask = self._threads is not None or done > -(-most // self._width)
                if may_ask and not self._has_leaves(len(roots)):
                    break
                self._answer(network, len(roots))
            return self._report(len(roots), policy)
        except BaseException:
            self._trees["counters"][:, _PLANTED].zero_()
            raise
        finally:
            self._running = False

    def check(self) -> None:
        """Waits for the GPU, and raises the first bad input of the lowest tree that has had one."""
        self._refusals.check()

    def __repr__(self) -> str:
        return f"TreeSearch({self._rules!r}, {self.num_trees}, device='{self.device}')"

    def _refuse_overlap(self) -> None:
        if self._running:
            raise RuntimeError("this search is in the middle of a run")

    def _read_roots(self, games: _Games) -> Tensor:
        if isinstance(games, VectorEnv | _native.VectorEnv):
            rules, games = [games.rules], games.positions()
        elif hasattr(games, "shape"):
            rules = []
        else:
            states = list(games)
            if not all(isinstance(state, State) for state in states):
                raise TypeError("games must be a VectorEnv, packed positions or a list of States")
            for index, state in enumerate(states):
                if state.outcome:
                    raise OutflankError(f"game {index}: the game is over", None, index)
            rules, games = [state.rules for state in states], packed.pack(self._rules, states)
        for other in set(rules) - {self._rules}:
            raise OutflankError(f"the search is for {self._rules}, not {other}")
        roots: Tensor = self._device.read("packed positions", games, ["uint8"])
        _kernels.check_shape("packed positions", roots, (*roots.shape[:1], self._rules.packed_size))
        if not 1 <= len(roots) <= self.num_trees:
            raise OutflankError(f"the search takes 1 to {self.num_trees} games, not {len(roots)}")
        return roots

    def _read_budgets(self, simulations: Any, roots: int) -> tuple[Tensor, int]:
        """Each tree's simulations, and a bound on them that takes no wait."""
        if simulations is None:
            simulations = self._simulations
        if isinstance(simulations, list | tuple) or getattr(simulations, "ndim", 0) > 0:
            budgets = self._device.read("simulations", simulations, ("int64", *INTEGERS))
            _kernels.check_shape("simulations", budgets, (roots,))
            return budgets, self._simulations
        if isinstance(simulations, bool):
            raise TypeError("simulations must be a whole number, not bool")
        if not 1 <= (most := operator.index(simulations)) <= self._simulations:
            message = f"simulations must be from 1 to the search's {self._simulations}, not {most}"
            raise OutflankError(message)
        return torch.full((roots,), most, device=self.device), most

    def _begin(self, roots: Tensor, budgets: Tensor) -> None:
        rows, counts = self._trees["rows"][: len(roots)], self._empty("legal_counts", len(roots))
        rows.copy_(roots)
        # This finds a damaged row, which then has no legal action. The trees trust the others.
        arrays = {"rows": rows, "ids": self._leaves["ids"][: len(roots)], "legal_counts": counts}
        self._device.run(_kernels.kernel(self._rules, task="look"), arrays, threads=self._threads)
        self._trees["counters"][:, _SEARCHES] += 1
        self._leaves["actions"][len(roots) * self._width :].fill_(_NO_LEAF)
        self._search(self._kernel("begin"), len(roots), budgets=budgets, legal_counts=counts)

    def _has_leaves(self, roots: int) -> bool:
        return bool((self._leaves["actions"][: roots * self._width] != _NO_LEAF).any())

    def _answer(self, network: Callable[[Leaves], tuple[Tensor, Tensor]], roots: int) -> None:
        rules, rows = self._rules, (self.num_trees if self._pad else roots) * self._width
        own = {name: tensor[:rows] for name, tensor in self._leaves.items()}
        seen = {n: self._empty(n, rows) for n in ("observation", "legal_counts", *self._wanted)}
        self._device.run(self._expand, own | seen, threads=self._threads)
        names = ("observation", "action_mask", "legal_actions", "legal_counts")
        fields: list[Any] = [*map(seen.get, names), own["player"].clone(), self._owners[:rows]]
        answer = network(Leaves(*fields))
        if not isinstance(answer, tuple) or len(answer) != 2:
            found = type(answer).__name__
            raise TypeError(f"the network's answer must be a tuple (logits, values), not {found}")
        logits = self._device.read("logits", answer[0], FLOATS, kept=3)
        listed = _kernels.check_logits(rules, logits, rows)
        values = self._device.read("values", answer[1], ("float32", *FLOATS))
        _kernels.check_shape("values", values, (rows,), (rows, 1))
        kernel = self._kernel("answer", logits=dtype_name(logits.dtype), listed=listed)
        used = roots * self._width
        self._search(kernel, roots, leaf_logits=logits[:used], leaf_values=values[:used])

    def _report(self, roots: int, policy: bool) -> TreeResults:
        found = {name: self._empty(name, roots) for name in ("sampled", "values")}
        found["legal_actions"] = ids = self._empty("legal_actions", roots).fill_(-1)
        for name in ("legal_policy", "legal_visits", "legal_q"):
            found[name] = self._empty(name, roots).zero_()
        self._search(self._kernel("report"), roots, **found)
        dense = None
        if policy:
            dense = self._device.empty((roots, self._rules.num_actions), "float32").zero_()
            dense.scatter_add_(1, ids.clamp(min=0).long(), found["legal_policy"])
        return TreeResults(actions=found.pop("sampled"), policy=dense, **found)

    def _kernel(self, task: str, **settings: str | bool) -> _native.Kernel:
        return _kernels.kernel(self._rules, self._options, task=task, **settings)

    def _empty(self, name: str, rows: int) -> Tensor:
        shape, dtype = self._layouts[name]
        tensor: Tensor = self._device.empty((rows, *shape), dtype)
        return tensor

    def _search(self, kernel: _native.Kernel, roots: int, **given: Tensor) -> None:
        arrays = {name: tensor[:roots] for name, tensor in self._trees.items()}
        arrays |= {f"leaf_{name}": t[: roots * self._width] for name, t in self._leaves.items()}
        self._device.run(kernel, arrays | given, threads=self._threads)
        if self._threads is not None:
            self._refusals.check()
