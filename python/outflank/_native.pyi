from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from typing_extensions import Self

from outflank._policy import Policy
from outflank._search import Leaves, TreeResults
from outflank._values import (
    Action,
    Choice,
    Explanation,
    Line,
    Outcome,
    OutcomeExplanation,
    Piece,
    Solution,
    Step,
)

_Action: TypeAlias = SupportsIndex | str | tuple[str, str]
_Player: TypeAlias = SupportsIndex | Literal["white", "black"]
_Path: TypeAlias = str | PathLike[str]
_Roots: TypeAlias = VectorEnv | Iterable[State] | NDArray[np.uint8]
_Out: TypeAlias = Step | Mapping[str, Any] | None
__all__ = [
    "GAMES",
    "REASONS",
    "Agent",
    "Catalogue",
    "Kernel",
    "Record",
    "Rules",
    "State",
    "Suite",
    "Thought",
    "Threads",
    "TreeSearch",
    "VectorEnv",
    "__version__",
    "as_array",
    "check_replacements",
    "find_case",
    "pack",
    "read_batch",
    "read_examples",
    "read_records",
    "read_seed",
    "refuse",
    "run_arena",
    "run_checks",
    "run_command",
    "skirmish",
    "solve",
    "subtract",
    "unpack",
    "without_piece",
    "write_case",
    "write_records",
    "xla_handlers",
]
__version__: str
GAMES: tuple[str, ...]
REASONS: tuple[str | None, ...]

@final
class Rules:
    """A game and its house rules, which are keywords: `Rules("bayonet", files=6)`.

    It can stand wherever a game's name can, and gives the shapes that a network needs.
    """

    def __new__(cls, game: str | Rules, **house_rules: int | str) -> Self: ...
    @property
    def game(self) -> str:
        """The game's name."""

    @property
    def house_rules(self) -> dict[str, int | str]:
        """The value of every house rule, by name."""

    @property
    def files(self) -> int:
        """The board's width."""

    @property
    def ranks(self) -> int:
        """The board's height."""

    @property
    def observation_shape(self) -> tuple[int, int, int]:
        """The planes, ranks and files of an observation."""

    @property
    def action_shape(self) -> tuple[int, int, int]:
        """The planes, ranks and files that action ids map onto."""

    @property
    def num_actions(self) -> int:
        """The number of action ids, and so the length of a mask or a policy."""

    @property
    def max_legal_actions(self) -> int:
        """No position has more legal actions than this."""

    @property
    def packed_size(self) -> int:
        """The bytes of a packed position. See `outflank.packed`."""

    @property
    def planes(self) -> tuple[str, ...]:
        """The names of an observation's planes, in order."""

    @property
    def plane_maxima(self) -> tuple[int, ...]:
        """The largest value that each plane can hold."""

    def mirrored_actions(self) -> NDArray[np.int64]:
        """For each action id, the id of the same action mirrored left to right."""

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, int | str]]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class State:
    """One game, with its history: `State("manevar", position=None, mate="full")`.

    House rules are keywords. An action is an id, text such as "f4-f6", or a pair of squares. A
    player is 0 or "white", 1 or "black". Equal states have the same rules, position and outcome.
    """

    def __new__(
        cls, game: str | Rules, position: str | None = None, **house_rules: int | str
    ) -> Self: ...
    @property
    def game(self) -> str:
        """The game's name."""

    @property
    def rules(self) -> Rules:
        """The game and its house rules."""

    @property
    def position(self) -> str:
        """The position, in the game's notation."""

    @property
    def player(self) -> int:
        """The side to act: 0 for White, 1 for Black. It often acts several times in a row."""

    @property
    def turns(self) -> int:
        """The turns played, by both sides together."""

    @property
    def outcome(self) -> Outcome | None:
        """The result, or None while the game goes on."""

    @property
    def key(self) -> int:
        """A 64-bit hash of the rules and the position, the same on every platform and in every release."""

    @property
    def repetition_key(self) -> int:
        """The `key` that the position would have with no turns played: it tells a repetition."""

    @property
    def can_redo(self) -> bool:
        """Whether something has been taken back, and nothing played since. A pickle does not keep it."""

    @property
    def start_position(self) -> str:
        """The position at which the history begins."""

    def legal_actions(self) -> list[int]:
        """The ids of the legal actions, ascending. There are none once the game is over."""

    def legal_moves(self) -> list[str]:
        """The same actions as `legal_actions`, in the same order, as text."""

    def apply(self, action: _Action, /) -> None:
        """Plays an action. An illegal one raises IllegalActionError and changes nothing."""

    def apply_at(self, key: int, action: _Action) -> None:
        """`apply` for an action that was chosen in the position with this `key`; any other refuses it."""

    def legal_turns(self, distinct: bool = False) -> Iterator[tuple[int, ...]]:
        """Iterates over every way to finish the turn, as tuples of ids that are made as they are asked for.

        With `distinct`, only the first that reaches each position. A side's set-up counts as one turn.
        """

    def apply_turn(self, actions: str | Iterable[_Action], /) -> None:
        """Plays the rest of a turn, or nothing: text such as "f4-f6 h4-h6", or a list of actions.

        A last "end" may be left out, or be given needlessly.
        """

    def conclude(self, winner: _Player | None, reason: str) -> None:
        """Ends the game where it stands: by "resignation", "timeout", "agreement" or "forfeit".

        By agreement the winner may be None. JSON, pickles and records keep the conclusion.
        """

    def _length(self) -> int: ...
    def _truncate(self, length: int) -> None: ...
    def undo(self) -> int | Any:
        """Takes back the last action, and returns its id; or a conclusion, and returns None."""

    def undo_turn(self) -> int:
        """Takes back all of `last_turn`, or else a conclusion. Returns how many times that took `undo`."""

    def redo(self) -> int | None:
        """Reverses the last `undo`, and returns what that returned."""

    def redo_turn(self) -> int:
        """Plays actions again until the other side is next. Returns how many times that took `redo`."""

    def action_id(self, action: _Action) -> int:
        """The id of a legal action."""

    def action(self, action: _Action) -> Action:
        """An action's text, kind and squares, whether or not it is legal."""

    def explain(self, action: _Action) -> Explanation:
        """Says whether an action is legal, by which rule, and what it would do."""

    def explain_outcome(self) -> OutcomeExplanation | None:
        """Says why the game is over, or returns None if it is not."""

    def history(self) -> list[int]:
        """The ids of the actions played since `start_position`."""

    def history_moves(self) -> list[str]:
        """The same actions as `history`, as text."""

    def last_turn(self) -> list[str]:
        """The actions so far of the turn under way, or else those of the turn before it, as text."""

    def observation(
        self,
        player: _Player | None = None,
        *,
        dtype: DTypeLike | None = None,
        channels_last: bool = False,
    ) -> NDArray[Any]:
        """The planes of `rules.planes`, from the side of `player` or else of the side to act.

        `dtype` is uint8 (the default) or float32; the values are the same.
        """

    def action_mask(self) -> NDArray[np.int8]:
        """An int8 for each action id: 1 if it is legal, and otherwise 0."""

    def piece_at(self, square: str) -> Piece | None:
        """The piece on a square, or None if it is empty or off the board."""

    def pieces(self) -> dict[str, Piece]:
        """Every piece, by its square."""

    def targets(self, square: str) -> list[str]:
        """The squares on which the piece on `square` can legally act now."""

    def path(self, action: _Action) -> list[str]:
        """The squares that a legal move, capture or shot passes between its two, in that order."""

    def engaged(self) -> list[str]:
        """Manevar: the squares of the engaged pieces of both sides (M13)."""

    def covered(self, by: _Player) -> list[str]:
        """Manevar: the squares in range of a player's archers and horse archers (M12)."""

    def threats(self, to: _Player) -> list[str]:
        """Manevar: the squares of the enemy pieces that threaten a player's Leader (M21)."""

    def clock(self, player: _Player) -> int | None:
        """Bayonet: a player's clock while it runs, and otherwise None (B12)."""

    def wires(self) -> list[int]:
        """Bayonet: for each wire, the number of ranks on White's side of it (B2)."""

    def perft(self, depth: int) -> int:
        """The number of sequences of `depth` actions from here. It releases the GIL."""

    def play_randomly(self, seed: int | None = None, max_actions: int | None = None) -> int:
        """Plays uniformly random actions, to the end or for `max_actions`, and returns their number.

        Without a turn limit some games never end, and play stops when the history is full.
        """

    def to_text(self, *, colour: bool = False) -> str:
        """The board as text; `colour` adds the escape codes of a terminal."""

    def to_svg(self) -> str:
        """The board as an SVG document, which is also what a notebook shows."""

    def to_rgb(self) -> NDArray[np.uint8]:
        """The same picture as pixels: uint8, of shape (height, width, 3)."""

    def to_html(self, title: str | None = None) -> str:
        """A self-contained web page that steps through the history and explains each action."""

    def _repr_svg_(self) -> str: ...
    def mirrored(self) -> State:
        """The same game, history and all, mirrored left to right."""

    def copy(self) -> State:
        """An independent copy, with the history."""

    def to_json(self) -> str:
        """The game, house rules, first position and actions, as versioned JSON."""

    @classmethod
    def from_json(cls, json: str) -> State:
        """Reads what `to_json` wrote."""

    def __copy__(self) -> State: ...
    def __deepcopy__(self, memo: object, /) -> State: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Catalogue:
    """The templates that put explanations into words.

    templates: a dict of them by key, or that as JSON. English stands in for each that it lacks.
    """

    def __new__(cls, templates: dict[str, str] | str | None = None) -> Self: ...
    def to_json(self) -> str:
        """Every template by its key, as JSON: the file to translate."""

    def message(self, explanation: Explanation | OutcomeExplanation | dict[str, Any]) -> str:
        """The sentence for what `explain` or `explain_outcome` has returned, or for a dict with its JSON."""

@final
class VectorEnv:
    """Many games under one set of rules, stepped in one call with the GIL released.

    A game that ends restarts within the same step. The arrays of a Step are the caller's: no later
    call writes to them unless they are passed as `out`. One seed gives the same games on any number
    of threads, and a copy or a pickle resumes exactly. Overlapping calls from two threads raise
    RuntimeError. A call that raises, on Ctrl-C too, has changed no game.

    seed: of all randomness; None takes a fresh one.
    threads: the most to use, the caller's included; 0 is one for each core.
    start: "usual", "random_placement" (Bayonet), or positions or States to deal round in order.
    on_illegal: "raise" refuses the whole step; "forfeit" ends that game as a loss.
    seat: "both" for self-play. With "white", "black" or "random" the caller plays one colour,
        and an opponent replies within each step.
    opponent: an Agent or its spec, which takes its seeds from `seed`, or a Policy; "random" by default.
    record: whether it keeps the games' actions, for the histories of `state` and `final_state`.
    borrow: every Step has the same arrays, which are read-only and hold it until the next reset or
        step begins. Only what has changed in the mask is then written, which is faster.
    observation, action_mask, legal_actions: whether a Step has these arrays.
    dtype, channels_last: the form of observations; uint8 (the default) or float32.
    Other keywords are house rules.
    """

    def __new__(
        cls,
        game: str | Rules,
        num_envs: int,
        *,
        seed: int | None = None,
        threads: int | None = None,
        start: str | State | Iterable[str | State] | None = None,
        on_illegal: Literal["raise", "forfeit"] = "raise",
        seat: Literal["both", "white", "black", "random"] = "both",
        opponent: str | Agent | Policy | None = None,
        record: bool = False,
        borrow: bool = False,
        observation: bool = True,
        action_mask: bool = True,
        legal_actions: bool = False,
        dtype: DTypeLike | None = None,
        channels_last: bool = False,
        **house_rules: int | str,
    ) -> Self: ...
    @property
    def rules(self) -> Rules:
        """The game and its house rules."""

    @property
    def num_envs(self) -> int:
        """The number of games."""

    @property
    def num_actions(self) -> int:
        """The number of action ids."""

    @property
    def observation_shape(self) -> tuple[int, int, int]:
        """The shape of one game's observation."""

    @property
    def seed(self) -> int:
        """The seed that was set last."""

    @property
    def threads(self) -> int:
        """The most threads that a call uses. Small batches use fewer."""

    @property
    def opponent(self) -> str | Policy | None:
        """A spec or a Policy; None in self-play. One that is set plays on in the games under way."""

    @opponent.setter
    def opponent(self, opponent: str | Agent | Policy) -> None:
        """A spec or a Policy; None in self-play. One that is set plays on in the games under way."""
    _seating: object

    def positions(self) -> NDArray[np.uint8]:
        """Every game's position, packed: `(num_envs, rules.packed_size)` uint8."""

    def set_positions(self, indices: ArrayLike, rows: ArrayLike, *, out: _Out = None) -> Step:
        """Puts game `indices[k]` at the packed position `rows[k]`, and returns the Step of all games.

        A row that is damaged, whose game is over, or in which the opponent is to act is refused.
        """

    def reset(
        self, seed: int | None = None, *, mask: ArrayLike | None = None, out: _Out = None
    ) -> Step:
        """Restarts every game. A seed does the same here as it does before the first reset.

        mask: a boolean for each game; only those with True restart. It does not go with a seed.
        """

    def step(
        self, actions: ArrayLike, *, active: ArrayLike | None = None, out: _Out = None
    ) -> Step:
        """Plays one action in each game: any integer array, list or CPU tensor of ids.

        active: a boolean for each game; those with False stay as they are.
        out: an earlier Step, or a dict of arrays or CPU tensors by field name, to write into.
        """

    def step_async(self, actions: ArrayLike, *, active: ArrayLike | None = None) -> None:
        """Starts `step` on a thread of the environment's own, and returns at once.

        Until `step_wait`, whatever reads or changes the games raises RuntimeError. Against a Policy,
        which stays on the caller's thread, `step_wait` does the step.
        """

    def step_wait(self) -> Step:
        """Waits for the step that `step_async` has started, and returns or raises what `step` would."""

    @property
    def _started(self) -> bool: ...
    def observe(self, *, out: _Out = None) -> Step:
        """The Step of the last reset or step again, such as after unpickling."""

    def sample_actions(self) -> NDArray[np.int32]:
        """A uniformly random legal action for each game, as int32."""

    def sample_logits(
        self, logits: ArrayLike, temperature: float = 1.0
    ) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Draws from the softmax of `logits / temperature` over each game's legal actions.

        Returns the actions and their log-probabilities. A temperature of 0 takes the best. Each
        game's logits have the shape `(num_actions,)` or `rules.action_shape` by id, or
        `(max_legal_actions,)` in the order of its legal ids.
        """

    def state(self, index: SupportsIndex) -> State:
        """A copy of one game at its current position. With `record` it has its history."""

    def final_state(self, index: SupportsIndex) -> State:
        """The last position of a game that the last step ended, concluded if it was forfeited.

        With `record` it has the game's history.
        """

    def copy(self) -> VectorEnv:
        """An independent copy, which goes on exactly as this one would. It has the same Policy."""

    def to_json(self) -> str:
        """The games and the random numbers to come, as versioned JSON: for checkpoints without pickle."""

    @classmethod
    def from_json(
        cls,
        json: str,
        *,
        opponent: Policy | None = None,
        observation: bool = True,
        action_mask: bool = True,
        legal_actions: bool = False,
        dtype: DTypeLike | None = None,
        channels_last: bool = False,
        borrow: bool = False,
    ) -> VectorEnv:
        """Resumes `to_json` exactly. The JSON does not say which arrays a Step has; the keywords do.

        opponent: a Policy to go on against. The JSON holds none, so one that it had has to be given.
        """

    def _mark(self) -> None: ...
    def _rewind(self) -> None: ...
    def __copy__(self) -> VectorEnv: ...
    def __deepcopy__(self, memo: object, /) -> VectorEnv: ...
    def __len__(self) -> int: ...

@final
class Record:
    """A played game as a file holds it: `Record(state, tags={"event": "practice"})`."""

    def __new__(cls, state: State, tags: dict[str, Any] | None = None) -> Self: ...
    @property
    def rules(self) -> Rules:
        """The game and its house rules."""

    @property
    def start(self) -> str | None:
        """The first position; None stands for the game's usual start."""

    @property
    def actions(self) -> list[str]:
        """The actions, as text."""

    @property
    def outcome(self) -> Outcome | None:
        """The result that the record states, if the game was finished."""

    @property
    def tags(self) -> dict[str, Any]:
        """A copy of whatever else the writer had to say, such as the players' names."""

    def replay(self) -> State:
        """Plays the game through, and returns its last State with the whole history.

        It raises at the first illegal action, or if the outcome is not the one stated.
        """

    def to_text(self) -> str:
        """The game by turns, with its tags and its result. It raises as `replay` does."""

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Reads what `to_text` wrote, or one typed game with a tag such as `[Game "manevar"]`."""

    def to_json(self) -> str:
        """The record as one line of JSON."""

    @classmethod
    def from_json(cls, json: str) -> Record:
        """Reads what `to_json` wrote."""

    def __eq__(self, other: object, /) -> bool: ...

@final
class Agent:
    """A computer player of either game: `Agent("alphabeta:level=3", seed=0)`.

    The spec is "random", "greedy", "mcts" or "alphabeta", with options after a colon. Calling the
    agent with a State gives an action id. A copy or a pickle goes on as the original would.
    """

    def __new__(cls, spec: str, seed: int | None = None) -> Self: ...
    @property
    def spec(self) -> str:
        """The spec that it was made from."""

    @property
    def seed(self) -> int:
        """The seed that it was made with."""

    def choose(
        self,
        state: State,
        *,
        nodes: int | None = None,
        depth: int | None = None,
        millis: int | None = None,
    ) -> Choice:
        """Chooses an action for the side to act, with the GIL released.

        Any limit that is given replaces those of the spec. A level that it names keeps its nodes,
        unless `nodes` is given.
        """

    def begin(
        self,
        state: State,
        *,
        nodes: int | None = None,
        depth: int | None = None,
        millis: int | None = None,
    ) -> Thought:
        """Begins `choose`, to be carried on in slices. `millis` counts only the time inside `think`."""

    def analyse(
        self,
        state: State,
        lines: int = 1,
        *,
        nodes: int | None = None,
        depth: int | None = None,
        millis: int | None = None,
    ) -> list[Line]:
        """The best turns of the side to act, best first: so many, unless fewer reach different positions.

        It is for alphabeta. Each line gets a search within the limits, without a level's errors. The
        agent's later choices stay as they were.
        """

    def choose_batch(
        self,
        env: VectorEnv,
        *,
        nodes: int | None = None,
        depth: int | None = None,
        millis: int | None = None,
    ) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Chooses in every game of a VectorEnv, on its threads, and plays nothing.

        Returns the ids as int32, and the agent's values. It knows the positions alone.
        """

    def stop(self) -> None:
        """From any thread: makes the search under way answer at once, with its best action so far.

        If none is under way, the next one does.
        """

    def __call__(self, state: State) -> int: ...
    def __copy__(self) -> Agent: ...
    def __deepcopy__(self, memo: object, /) -> Agent: ...

@final
class Thought:
    """A choice in the making, from `Agent.begin`. However it is sliced, the choice is the same."""

    def think(self, nodes: int | None = None) -> bool:
        """Looks at so many more positions, by default all that are left, and tells whether it is done.

        For mcts they are simulations. It releases the GIL, and Ctrl-C only makes the slice shorter.
        """

    def best(self) -> Choice:
        """The best action so far. There is one from the start."""

def solve(state: State, turns: int, *, nodes: int | None = None) -> Solution:
    """Whether the side to act wins by force by the end of so many of its turns, with the GIL released.

    The turn under way is its first. The answer is exact, or "unknown" after `nodes` positions: by
    default some seconds' worth. Whether the first turn is unique gets a thirty-second as many more.
    """

@final
class TreeSearch:
    """Search trees that advance together and share your network, which can be in any framework.

    `run` does a whole search. To drive it yourself, call `begin`, then `leaves` and `submit` while
    `pending` is not 0, then `results`. Values are for the side to act. One seed gives the same
    search on any number of threads.

    algorithm: "gumbel" (Gumbel AlphaZero) or "puct".
    simulations: what each search adds to each tree, unless it is given fewer.
    leaves_per_tree: the most that a tree hands out at a time.
    pad: whether Leaves always has `num_trees * leaves_per_tree` rows, for a compiled network.
    reuse: whether tree i keeps what it knows of game i's new position.
    max_considered, gumbel_scale, c_visit, c_scale: Gumbel's settings.
    c_puct, dirichlet_alpha, dirichlet_fraction, temperature: PUCT's settings.
    action_mask, legal_actions, dtype, channels_last: the arrays of Leaves, as in VectorEnv.
    Other keywords are house rules.
    """

    def __new__(
        cls,
        game: str | Rules,
        num_trees: int,
        *,
        algorithm: Literal["gumbel", "puct"] | None = None,
        simulations: int | None = None,
        seed: int | None = None,
        threads: int | None = None,
        reuse: bool | None = None,
        max_considered: int | None = None,
        gumbel_scale: float | None = None,
        c_visit: float | None = None,
        c_scale: float | None = None,
        c_puct: float | None = None,
        dirichlet_alpha: float | None = None,
        dirichlet_fraction: float | None = None,
        temperature: float | None = None,
        leaves_per_tree: int | None = None,
        pad: bool | None = None,
        action_mask: bool = False,
        legal_actions: bool = False,
        dtype: DTypeLike | None = None,
        channels_last: bool = False,
        **house_rules: int | str,
    ) -> Self: ...
    @property
    def rules(self) -> Rules:
        """The game and its house rules."""

    @property
    def num_trees(self) -> int:
        """The most games that a search can start from."""

    @property
    def seed(self) -> int:
        """The seed that was set last."""

    @property
    def simulations(self) -> int:
        """What a search adds to each tree, unless it is given fewer."""

    @property
    def leaves_per_tree(self) -> int:
        """The most leaves that a tree hands out at a time."""

    @property
    def _options(self) -> str: ...
    @property
    def memory_bound(self) -> int:
        """The bytes that the trees can take at most."""

    @property
    def pending(self) -> int:
        """The number of leaves that wait for the network; 0 once the search is done."""

    def reset(self, seed: int | None = None) -> None:
        """Forgets the trees, as after a change to the network, and sets the seed if one is given."""

    def begin(self, games: _Roots, *, simulations: ArrayLike | None = None) -> None:
        """Starts a search from each game of a VectorEnv, from some States, or from packed positions.

        simulations: fewer than the search was made with: one number, or one for each game.
        """

    def leaves(self) -> Leaves:
        """The positions that wait for the network, in the order of their trees."""

    def submit(self, logits: ArrayLike, values: ArrayLike) -> None:
        """Takes the network's answer for the k rows of `leaves`, and finds the next ones.

        logits: (k, num_actions) or (k, *action_shape) by id, or (k, max_legal_actions) in the order
            of `Leaves.legal_actions`. Entries of illegal actions are not read.
        values: (k,) or (k, 1), from -1 to 1, for the side to act in each leaf.
        """

    def results(self, *, policy: bool = True) -> TreeResults:
        """What the finished search has found. `policy=False` leaves out the dense policy."""

    def run(
        self,
        games: _Roots,
        network: Callable[[Leaves], tuple[Any, Any]],
        *,
        simulations: ArrayLike | None = None,
        policy: bool = True,
    ) -> TreeResults:
        """Searches from `games` with `network(leaves) -> (logits, values)`, and returns the results.

        `games` and `simulations` are those of `begin`.
        If it raises, the search is as it was. Meanwhile any other method raises RuntimeError.
        """

def as_array(values: Any) -> NDArray[Any]:
    """The same memory as a NumPy array, or a new array for a list. Masked values are refused."""

def run_arena(
    start: State,
    players: Sequence[object],
    names: Sequence[str],
    settings: tuple[int, int, int, int],
    sprt: tuple[int, int] | None,
) -> tuple[str, str, list[Record]]:
    """Plays a match between specs, callables or policies, and returns its report as JSON and as text.

    `settings` is the pairs, the seed, the opening turns and the threads. The records come third.
    """

@final
class Suite:
    """A file's checks, to be run one by one."""

    def __new__(cls, path: _Path) -> Self: ...
    def titles(self) -> list[tuple[int, str]]:
        """Each check's line and title."""

    def run(self, index: int, strict: bool) -> tuple[str, str, str]:
        """As `run_checks`, for one of them."""

def find_case(
    rules: Rules,
    start: str | None,
    predicate: Callable[[State, list[str], State], object],
    settings: tuple[int, int],
    shrink: bool,
) -> tuple[tuple[State, list[str], State] | None, str]:
    """Returns the case if there is one, and as JSON what was tried.

    `settings` is the seed and the turns.
    """

def write_case(before: State, turn: Sequence[str], name: str) -> str:
    """A turn as a check in TOML."""

def skirmish(rules: Rules, seed: int) -> State:
    """Random pieces, most of them close together."""

def without_piece(state: State, square: str) -> State | None:
    """The position without a piece, if that is possible."""

def subtract(first: Sequence[float], second: Sequence[float]) -> tuple[float, float, float]:
    """The difference between two figures, each with the ends of its interval."""

def run_checks(
    paths: Sequence[_Path],
    documents: Sequence[tuple[str, str]],
    keywords: Sequence[str],
    house_rules: Sequence[tuple[str, str]],
    switches: tuple[bool, bool],
) -> tuple[str, str, str]:
    """Runs rule checks, and returns the report as JSON, as text and as JUnit XML.

    `documents` are names and JSON, and `switches` are `strict` and `coverage`.
    """

def read_examples(
    games: Iterable[Record | State], threads: int
) -> tuple[Rules | None, list[NDArray[Any]]]:
    """The rules of Records or States, and for each action its position, id, result and game."""

def read_records(path: _Path) -> Iterator[Record]:
    """Iterates over the records of a JSONL file, in constant memory.

    A line that is no record raises an error that names it, and iteration can go on after that. A
    last line that was cut off, as by `kill -9`, only gives a warning.
    """

def write_records(path: _Path, games: Iterable[Record | State], *, overwrite: bool = False) -> int:
    """Writes Records or States to a JSONL file, and returns their number.

    A new file is written as they come, and holds whole games at every moment. An existing one
    needs `overwrite`, and stays as it is until the last game is written.
    """

def run_command(args: Sequence[str]) -> int:
    """Runs the command on the process's standard streams, and returns its exit status."""

@final
class Kernel:
    """A task for the kernels, from rules and from settings in JSON: one object, or two for a search."""

    def __new__(cls, rules: Rules, settings: str) -> Self: ...
    def tree_bytes(self, trees: int) -> int:
        """The bytes that so many trees take."""

    @property
    def json(self) -> str:
        """The rules and the settings, as XLA's handlers take them."""

    def run(
        self,
        arrays: Sequence[tuple[str, int, int]],
        temperature: float,
        stream: tuple[int, int] | None,
        threads: Threads | None,
    ) -> None:
        """Runs on the CPU, or is put on a stream: a GPU's number and a handle.

        Each array is a name, an address and a number of bytes. The caller vouches for the memory.
        """

@final
class Threads:
    """Threads for the kernels of one batch, which one call at a time can use."""

    def __new__(cls, threads: int) -> Self: ...

def pack(rules: Rules, positions: Iterable[str | State]) -> NDArray[np.uint8]:
    """The rows of States or of positions as text."""

def unpack(rules: Rules, rows: ArrayLike, first: int) -> list[str]:
    """The texts of rows. An error counts them from `first`."""

def read_batch(
    rules: Rules, num_envs: int, start: str | State | Iterable[str | State] | None, on_illegal: str
) -> tuple[int, NDArray[np.uint8], bool, bool]:
    """Reads arguments as VectorEnv does.

    Returns the number of games, the rows of the starts, whether pieces are placed at random, and
    whether an illegal action forfeits.
    """

def read_seed(seed: int | None) -> int:
    """The caller's seed, or a fresh one."""

def check_replacements(rules: Rules, games: int, indices: ArrayLike, rows: ArrayLike) -> list[int]:
    """Refuses what VectorEnv.set_positions would. Returns the indices, counted from the front."""

def refuse(rules: Rules, index: int, words: Sequence[int], row: bytes) -> None:
    """Raises the error that a game has kept in its `refusals`."""

def xla_handlers() -> tuple[object, object]:
    """Capsules of the handlers for the CPU and for CUDA."""
