"""Exceptions. The call that raised one changed nothing."""


class OutflankError(ValueError):
    """Input that was refused."""

    def __init__(self, message: str, rule: str | None = None, index: int | None = None) -> None:
        super().__init__(message)
        self.rule = rule
        """The number of the rule that forbids an illegal action, such as "M4"."""
        self.index = index
        """The game at fault, for an error from a batch."""


class IllegalActionError(OutflankError):
    """An action that may not be played."""


class InvalidActionError(IllegalActionError):
    """Text that is no action, or an id outside the action space. It has no `rule`."""


class InvalidPositionError(OutflankError):
    """A position that is malformed or impossible."""


class InvalidRulesError(OutflankError):
    """An unknown game, an unknown house rule, or a value that a house rule does not take."""


class UnknownKeywordError(InvalidRulesError, TypeError):
    """A keyword that is neither a parameter nor a house rule. Callers catch one of its bases."""
