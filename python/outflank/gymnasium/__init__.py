"""One agent against an opponent, as Gymnasium environments.

Importing this module registers `outflank/BayonetMasked-v0` and `outflank/ManevarMasked-v0`, and the
same without `Masked`, for `gymnasium.make` and `gymnasium.make_vec`.
"""

from outflank import _registry

_registry.require("gymnasium", "gymnasium")

from outflank.gymnasium._masked import MaskedEnv, MaskedVectorEnv
from outflank.gymnasium._single import Env
from outflank.gymnasium._vector import VectorEnv

__all__ = ["Env", "MaskedEnv", "MaskedVectorEnv", "VectorEnv"]

for _name in __all__:
    globals()[_name].__module__ = __name__
_registry.register_with_imported_libraries()
