"""The rules of the board games Bayonet and Manevar.

A `State` is one game, and a `VectorEnv` steps many at once. One step is one action, not one turn:
the same player often acts several times in a row.
"""

from outflank._errors import (
    IllegalActionError,
    InvalidActionError,
    InvalidPositionError,
    InvalidRulesError,
    OutflankError,
)
from outflank._native import GAMES, REASONS, Rules, State, VectorEnv, __version__
from outflank._values import Action, Explanation, Outcome, OutcomeExplanation, Piece, Step

__all__ = [
    "GAMES",
    "REASONS",
    "Action",
    "Explanation",
    "IllegalActionError",
    "InvalidActionError",
    "InvalidPositionError",
    "InvalidRulesError",
    "Outcome",
    "OutcomeExplanation",
    "OutflankError",
    "Piece",
    "Rules",
    "State",
    "Step",
    "VectorEnv",
    "__version__",
]

# Tracebacks and pickles name a class by its module, and only this module's name is public.
for _name in __all__:
    if isinstance(_class := globals()[_name], type) and _class.__module__ != __name__:
        _class.__module__ = __name__
