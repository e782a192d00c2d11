"""One agent against an opponent, as Gymnasium environments.

Importing this module registers `outflank/Bayonet-v0` and `outflank/Manevar-v0`, for
`gymnasium.make` and `gymnasium.make_vec`.
"""

from outflank import _registry

_registry.require("gymnasium", "gymnasium")

from outflank.gymnasium._single import Env
from outflank.gymnasium._vector import VectorEnv

__all__ = ["Env", "VectorEnv"]

Env.__module__ = VectorEnv.__module__ = __name__
_registry.register_with_imported_libraries()
