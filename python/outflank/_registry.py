"""The adapters' optional libraries, and the games' entries in their registries."""

import importlib.util
import sys

from outflank._native import GAMES


def require(module: str, extra: str) -> None:
    """Says how to get an adapter's library, if it is missing."""
    if module not in sys.modules and importlib.util.find_spec(module) is None:
        message = f"outflank.{extra} needs {module}: pip install 'outflank[{extra}]'"
        raise ModuleNotFoundError(message, name=module)


def register_with_imported_libraries() -> None:
    """Registers the games with Gymnasium and PettingZoo, and imports neither."""
    gymnasium, pettingzoo = sys.modules.get("gymnasium"), sys.modules.get("pettingzoo")
    for game in GAMES:
        for form in ("", "Masked"):
            name = f"outflank/{game.title()}{form}-v0"
            if gymnasium and hasattr(gymnasium, "make_vec") and name not in gymnasium.registry:
                gymnasium.register(
                    name,
                    entry_point=f"outflank.gymnasium:{form}Env",
                    vector_entry_point=f"outflank.gymnasium:{form}VectorEnv",
                    kwargs={"game": game},
                )
        # PettingZoo's own names are in lower case, and its older releases have no registry.
        name = f"outflank/{game}-v0"
        if pettingzoo and name not in getattr(pettingzoo, "aec_registry", [name]):
            pettingzoo.register("aec", name, "outflank.pettingzoo:env", kwargs={"game": game})
