"""A run's folder. Each file is replaced whole, so a kill at any moment leaves a usable one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import torch

VERSION = 1
CHECKPOINT = "checkpoint.pt"


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    draft = path.with_name(f"{path.name}.part")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save(folder: Path, checkpoint: dict[str, Any]) -> None:
    with replacing(folder / CHECKPOINT) as file:
        torch.save({"version": VERSION, **checkpoint}, file)


def load(folder: Path) -> dict[str, Any]:
    """Reads tensors and plain values alone, so a stranger's checkpoint cannot run code."""
    path = folder / CHECKPOINT
    if not path.is_file():
        raise ValueError(f"there is no {path}")
    try:
        checkpoint: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
        version = checkpoint["version"]
    except Exception as error:
        raise ValueError(f"{path} is not a checkpoint ({type(error).__name__})") from error
    if version != VERSION:
        raise ValueError(f"{path} has format version {version}; this trainer reads {VERSION}")
    return checkpoint
