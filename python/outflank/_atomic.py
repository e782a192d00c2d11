"""Calls that are done whole, or not at all."""

import functools
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np

from outflank._native import State

Restore: TypeAlias = Callable[[], None]
_Method = TypeVar("_Method", bound=Callable[..., Any])

_running: dict[int, object] = {}
"""The calls under way, by the id of their object. Its attributes would end up in pickles."""


def atomic(method: _Method) -> _Method:
    """Takes the call back if it raises, on Ctrl-C too, and refuses calls that overlap.

    The object's `_checkpoint()` returns the function that takes it back.
    """

    @functools.wraps(method)
    def whole(self: Any, *args: Any, **keywords: Any) -> Any:
        key, this_call = id(self), object()
        try:
            if _running.setdefault(key, this_call) is not this_call:
                raise RuntimeError("the environment is in the middle of another call")
            restore = self._checkpoint()
            try:
                return method(self, *args, **keywords)
            except BaseException:
                restore()
                raise
        finally:
            # With no call here, Python runs no signal handler.
            if key in _running and _running[key] is this_call:
                del _running[key]

    return cast(_Method, whole)


def checkpoint(owner: object, rng: np.random.Generator | None, *others: Restore) -> Restore:
    """Keeps the attributes, not their contents: a call replaces an array, and never changes it."""
    attributes = vars(owner).copy()
    numbers = rng and rng.bit_generator.state

    def restore() -> None:
        owner.__dict__ = attributes
        if rng and numbers:
            rng.bit_generator.state = numbers
        for other in others:
            other()

    return restore


def history_checkpoint(state: State) -> Restore:
    if state.outcome:
        return lambda: None
    return functools.partial(state._truncate, state._length())
