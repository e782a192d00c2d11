"""The games with Pgx's interface: pure functions under `jit`, `vmap` and `scan`, on CPU and GPU."""

import dataclasses
from collections.abc import Iterable
from typing import Any

import outflank
from outflank import _kernels, _native, _registry
from outflank._errors import OutflankError
from outflank._native import Rules

_registry.require("jax", "jax")

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

__all__ = ["Env", "State", "make"]

_TARGET = "outflank"

for _platform, _handler in zip(["cpu", "CUDA"], _native.xla_handlers(), strict=True):
    jax.ffi.register_ffi_target(_TARGET, _handler, platform=_platform)


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class State:
    """One game, as a pytree. The first seven fields are Pgx's."""

    current_player: Array
    """int32: 0 for White and 1 for Black. It often acts several times in a row."""
    observation: Array
    """From the side of `current_player`."""
    rewards: Array
    """(2,) float32: White's and Black's, at the step that ends the game."""
    terminated: Array
    """bool: the game is won, drawn or forfeited."""
    truncated: Array
    """bool: the game has reached the turn limit."""
    legal_action_mask: Array
    """(num_actions,) bool. All are False once the game is over."""
    _step_count: Array
    discount: Array
    """float32: what turns this state's value into that of the player who acted last. It is 1 if
    that player acts again, -1 if the other does, and 0 at the start and once the game is over."""
    reason: Array
    """uint8: an index into `REASONS`, 0 while the game goes on."""
    illegal: Array
    """bool: the last action was not legal, and forfeited the game."""
    damaged: Array
    """bool: the row was no position. Such a state has no legal action, and never ends."""
    position: Array
    """(packed_size,) uint8: the game, as a row of `outflank.packed`."""
    env_id: str = dataclasses.field(metadata={"static": True})

    def replace(self, **changes: Any) -> "State":
        """A copy with other values in some fields."""
        return dataclasses.replace(self, **changes)


class Env:
    """A game under its house rules.

    start: "usual", "random_placement" (Bayonet), or positions or States, of which a key draws one.
    auto_reset: whether a step that ends a game starts the next, as Pgx's wrapper of that name does.
    dtype, channels_last: the form of observations; uint8, float32, float16 or bfloat16.
    Other keywords are house rules.
    """

    def __init__(
        self,
        game: str | Rules,
        *,
        start: str | outflank.State | Iterable[str | outflank.State] | None = None,
        auto_reset: bool = False,
        dtype: Any = None,
        channels_last: bool = True,
        **house_rules: int | str,
    ) -> None:
        self._rules = Rules(game, **house_rules)
        _, self._starts, self._placed, _ = _native.read_batch(self._rules, 1, start, "forfeit")
        self._auto_reset = _kernels.switch("auto_reset", auto_reset)
        self._format = _kernels.Format.read(dtype, channels_last)

    @property
    def rules(self) -> Rules:
        """The game and its house rules."""
        return self._rules

    @property
    def id(self) -> str:
        """The game's name."""
        return self._rules.game

    @property
    def version(self) -> str:
        """It would change with the games' behaviour, and never for speed."""
        return "v0"

    @property
    def num_players(self) -> int:
        """2."""
        return 2

    @property
    def num_actions(self) -> int:
        """The number of action ids."""
        return self._rules.num_actions

    @property
    def observation_shape(self) -> tuple[int, ...]:
        """The shape of an observation."""
        return _kernels.outputs(self._rules, self._format)["observation"][0]

    def init(self, key: Array) -> State:
        """A game at its start. The key matters only if `start` leaves a choice."""
        return self._advance("reset", self._start(key))

    def from_packed(self, row: Any) -> State:
        """A game at a packed position."""
        return self._advance("look", {"rows": self._row(row)})

    def step(self, state: State, action: Any, key: Array | None = None) -> State:
        """Plays an action. Once the game is over, a step only clears the rewards.

        A key is needed only with `auto_reset`, if `start` leaves a choice.
        """
        action = _unmasked(action)
        if isinstance(action, np.ndarray | np.integer) and action.dtype in (np.int64, np.uint64):
            # JAX may keep only the low 32 bits, which could be a legal id.
            action = np.where(np.abs(action) < 2**31, action.astype(np.int64), -1)
        action = jnp.asarray(action)
        if not jnp.issubdtype(action.dtype, jnp.integer):
            raise TypeError(f"an action must be an integer, not {action.dtype}")
        _kernels.check_shape("an action (use jax.vmap for a batch)", action, ())
        action = action if action.dtype.itemsize == 8 else action.astype(jnp.int32)
        inputs = {"rows": self._row(state.position), _kernels.action_array(action): action}
        was_over, count = state.terminated | state.truncated, state._step_count
        if self._auto_reset:
            after = self._advance("step", inputs | self._start(key))
            count = jnp.where(after.terminated | after.truncated, 0, count + 1)
        else:
            after = self._advance("step", inputs | {"closed": was_over})
            after = after.replace(
                **{
                    name: jnp.where(was_over, getattr(state, name), getattr(after, name))
                    for name in ("terminated", "truncated", "reason")
                }
            )
            count = jnp.where(was_over, count, count + 1)
        sign = jnp.where(after.current_player == state.current_player, 1, -1)
        discount = jnp.where(after.terminated | after.truncated | after.damaged, 0, sign)
        return after.replace(_step_count=count, discount=discount.astype(jnp.float32))

    def observe(self, state: State, player_id: Any = None) -> Array:
        """What a player observes: by default the one to act."""
        player = jnp.asarray(state.current_player if player_id is None else player_id)
        _kernels.check_shape("player_id", player, ())
        if not isinstance(player, jax.core.Tracer) and player.item() not in (0, 1):
            raise OutflankError(f"player_id must be 0 or 1, not {player}")
        inputs = {"rows": self._row(state.position), "viewer": player != 0}
        return self._call("look", inputs, ["observation", "damaged"])["observation"]

    def __repr__(self) -> str:
        return f"Env({self._rules!r})"

    def _row(self, row: Any) -> Array:
        if (dtype := jnp.result_type(row)) != jnp.uint8:
            raise TypeError(f"a packed position must be uint8, not {dtype}")
        what = "a packed position (use jax.vmap for a batch)"
        _kernels.check_shape(what, row, (self._rules.packed_size,))
        return jnp.asarray(_unmasked(row))

    def _start(self, key: Array | None) -> dict[str, Array]:
        """One start and a seed. Under `vmap` each game has its own: starts are dealt round."""
        starts = jnp.asarray(self._starts)
        if key is not None:
            shape = jax.random.key_data(key)[..., 0]
            _kernels.check_shape("a key (use jax.vmap for a batch)", shape, ())
        if len(starts) == 1 and not self._placed:
            return {"keys": jnp.zeros(2, jnp.uint32), "starts": starts}
        if key is None:
            raise TypeError("a key is needed, to draw the start of a game")
        choice, placement = jax.random.split(key)
        return {
            "keys": jax.random.bits(placement, (2,), jnp.uint32),
            "starts": starts[jax.random.randint(choice, (1,), 0, len(starts), jnp.int32)],
        }

    def _advance(self, task: str, inputs: dict[str, Array]) -> State:
        kept = ["observation", "rewards", "terminated", "truncated", "reason", "illegal", "damaged"]
        found = self._call(task, inputs, [*kept, "player", "action_mask", "positions", "ids"])
        return State(
            current_player=found["player"].astype(jnp.int32),
            legal_action_mask=found["action_mask"],
            _step_count=jnp.int32(0),
            discount=jnp.float32(0),
            position=found["positions"],
            env_id=self.id,
            **{name: found[name] for name in kept},
        )

    def _call(self, task: str, inputs: dict[str, Array], wanted: list[str]) -> dict[str, Array]:
        settings = {"forfeits": True, "random_placement": self._placed, **self._format._asdict()}
        layouts = _kernels.outputs(self._rules, self._format)
        results = [jax.ShapeDtypeStruct(*layouts[name]) for name in wanted]
        # A handler takes the games from all leading axes, so a batch of any rank is one call.
        found = jax.ffi.ffi_call(_TARGET, results, vmap_method="broadcast_all")(
            *inputs.values(),
            arrays=" ".join([*inputs, *wanted]),
            plan=_kernels.kernel(self._rules, task=task, **settings).json,
        )
        # `shard_map` takes the results of such a call to be the same on every device. This choice,
        # which XLA compiles to nothing, tells it that they vary as the inputs do.
        if traced := [array for array in inputs.values() if isinstance(array, jax.core.Tracer)]:
            either = jnp.stack([array.ravel()[0] == 0 for array in traced]).any()
            found = [jnp.where(either, array, array) for array in found]
        return dict(zip(wanted, found, strict=True))


def _unmasked(values: Any) -> Any:
    return _native.as_array(values) if isinstance(values, np.ndarray) else values


def make(game: str | Rules, **options: Any) -> Env:
    """An `Env` with these options, as `pgx.make` gives one."""
    return Env(game, **options)
