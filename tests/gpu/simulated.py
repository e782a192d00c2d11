"""Makes the host's arrays pass for a GPU's, and has the simulator run the PTX on them."""

import ctypes
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from outflank import _devices

LIBRARY = Path(__file__).parents[2] / "build/gpu/libcuda.so.1"


class CupyArray(np.ndarray):
    ordinal = 0

    @property
    def device(self):
        return CupyPlace(self.ordinal)

    @property
    def data(self):
        return SimpleNamespace(ptr=self.ctypes.data)

    def get(self):
        return np.array(self)


class CupyPlace(nullcontext, int):
    id = property(int)


CUPY = SimpleNamespace(
    ndarray=CupyArray,
    empty=lambda *args: np.empty(*args).view(CupyArray),
    asarray=lambda *args, **keywords: np.asarray(*args, **keywords).view(CupyArray),
    cuda=SimpleNamespace(get_current_stream=lambda: SimpleNamespace(ptr=0)),
)


def install(replace=setattr):
    """A kernel can touch its own arrays alone: any other address fails the launch."""
    simulator, run = ctypes.CDLL(str(LIBRARY)), _devices.Device.run

    def run_within_bounds(self, kernel, arrays, *args, **keywords):
        simulator.simulator_forget()
        for array in arrays.values():
            simulator.simulator_allow(*map(ctypes.c_size_t, [self.address(array), array.nbytes]))
        run(self, kernel, arrays, *args, **keywords)

    replace(_devices.Device, "run", run_within_bounds)
    replace(_devices.TorchDevice, "stream", lambda _: (0, 0))
    sys.modules["cupy"] = CUPY
    return simulator


def counts(simulator, kernel):
    """Since the last time: its launches, all threads' instructions, and the warps' longest runs."""
    found = (ctypes.c_uint64 * 3)()
    simulator.simulator_counts(kernel.encode(), found)
    return tuple(found)
