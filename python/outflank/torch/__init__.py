"""Self-play in PyTorch's tensors, on a GPU or on the CPU."""

from outflank import _registry

_registry.require("torch", "torch")

from outflank.torch._env import VectorEnv
from outflank.torch._step import Step

__all__ = ["Step", "VectorEnv"]

# Pickles name a class by its module.
Step.__module__ = VectorEnv.__module__ = __name__
