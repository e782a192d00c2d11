"""Bad input that the kernels have met and kept, since they cannot raise."""

import torch

from outflank import _native
from outflank._devices import TorchDevice
from outflank._native import Rules

STEPS_PER_POLL = 128


class Refusals:
    def __init__(self, rules: Rules, games: int, device: TorchDevice) -> None:
        self._rules, self._device, self._steps = rules, device, 0
        on_gpu = device.place.type == "cuda"
        self.kept = device.empty((games, 2 + rules.packed_size // 8), "int64").zero_()
        """For each game, two words that say what was refused, and the position. 0 for nothing."""
        self._found = torch.zeros((), dtype=torch.bool, device="cpu", pin_memory=on_gpu)
        self._arrived = torch.cuda.Event() if on_gpu else None  # type: ignore[no-untyped-call]

    def check(self) -> None:
        games = self.kept[:, 0].nonzero()
        if len(games) > 0:
            index = int(games[0])
            kept = self.kept[index].cpu().numpy().copy()
            self.kept.zero_()
            _native.refuse(self._rules, index, kept[:2].tolist(), kept[2:].tobytes())

    def poll(self) -> None:
        """Now and then asks the GPU whether anything is kept, and reads its answer later."""
        self._steps += 1
        if self._steps < STEPS_PER_POLL:
            return
        # In a forked child this gives a clear error, and the next calls would not.
        self._device.stream()
        if self._arrived and torch.cuda.is_current_stream_capturing():
            return
        if self._arrived and not self._arrived.query():  # type: ignore[no-untyped-call]
            return
        self._steps = 0
        if self._found:
            self._found.zero_()
            self.check()
        self._found.copy_(self.kept[:, 0].any(), non_blocking=True)
        if self._arrived:
            self._arrived.record(torch.cuda.current_stream(self.kept.device))
