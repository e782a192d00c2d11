"""Arrays of NumPy, PyTorch and CuPy, as the kernels take them: by address, on one device."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outflank._errors import OutflankError
from outflank._native import Kernel, Threads, as_array

INTEGERS = ("int32", "int64", "int16", "int8", "uint8", "uint16", "uint32", "uint64")
FLOATS = ("float16", "bfloat16", "float32", "float64")


def dtype_name(dtype: Any) -> str:
    """The name of any library's type of element."""
    name = str(dtype).removeprefix("torch.")
    return name if name in (*INTEGERS, *FLOATS) or name != str(dtype) else np.dtype(dtype).name


@dataclass(frozen=True)
class Device:
    """NumPy's memory. A subclass is another library's, on the device that it calls `place`."""

    place: Any = "cpu"

    def __str__(self) -> str:
        return str(self.place)

    def empty(self, shape: Sequence[int], dtype: str) -> Any:
        if dtype == "bfloat16":
            raise OutflankError("NumPy has no bfloat16; give the rows as a tensor of PyTorch")
        return np.empty(shape, dtype)

    def convert(self, array: Any, dtype: str) -> Any:
        """The array as this device's, contiguous and of this type, with a copy only if need be."""
        return np.asarray(array, dtype, order="C")

    def to_host(self, array: Any) -> NDArray[Any]:
        return as_array(array)

    def address(self, array: Any) -> int:
        return int(array.ctypes.data)

    def stream(self) -> tuple[int, int] | None:
        """On a GPU: its number, and the handle of the library's current stream."""
        return None

    def read(self, what: str, values: Any, dtypes: Sequence[str], kept: int = 1) -> Any:
        """A caller's array of one of `dtypes`, which is one of the first `kept` or becomes the last
        of those.

        A list or an array of NumPy is copied to the device. Any other has to be there.
        """
        home = device_of(values)
        if home == NUMPY:
            values = as_array(memoryview(values) if isinstance(values, bytes) else values)
        elif str(home) != str(self):
            raise OutflankError(f"{what} must be on {self}, not on {home}")
        elif self != NUMPY and type(home) is not type(self):
            raise TypeError(f"{what} must be an array of the same library as the games")
        # NumPy takes an empty list for floats.
        dtype = dtypes[0] if 0 in values.shape else dtype_name(values.dtype)
        if dtype not in dtypes:
            raise TypeError(f"{what} must be {' or '.join(dtypes[:kept])}, not {dtype}")
        array = self.convert(values, dtype if dtype in dtypes[:kept] else dtypes[kept - 1])
        # The kernels read packed positions eight bytes at a time.
        if self.address(array) % (8 if dtype == "uint8" else array.itemsize):
            aligned = self.empty(array.shape, dtype_name(array.dtype))
            aligned[...] = array
            return aligned
        return array

    def run(
        self,
        kernel: Kernel,
        arrays: Mapping[str, Any],
        temperature: float = 1.0,
        threads: Threads | None = None,
    ) -> None:
        """The arrays are this device's, contiguous and apart. The first has a row for each game."""
        spans = [(name, self.address(array), array.nbytes) for name, array in arrays.items()]
        kernel.run(spans, temperature, self.stream(), threads)


NUMPY = Device()


class TorchDevice(Device):
    def empty(self, shape: Sequence[int], dtype: str) -> Any:
        torch = sys.modules["torch"]
        return torch.empty(shape, dtype=getattr(torch, dtype), device=self.place)

    def convert(self, array: Any, dtype: str) -> Any:
        torch = sys.modules["torch"]
        if not isinstance(array, torch.Tensor):
            array = torch.from_numpy(np.array(array, dtype))
        return array.detach().to(self.place, getattr(torch, dtype)).resolve_neg().contiguous()

    def to_host(self, array: Any) -> NDArray[Any]:
        return np.asarray(array.detach().cpu())

    def address(self, array: Any) -> int:
        return int(array.data_ptr())

    def stream(self) -> tuple[int, int] | None:
        if self.place.type == "cuda":
            stream = sys.modules["torch"].cuda.current_stream(self.place)
            return self.place.index, stream.cuda_stream
        if self.place.type != "cpu":
            raise OutflankError(f"the kernels run on cpu and on cuda, not on {self}")
        return None


class CupyDevice(Device):
    def __str__(self) -> str:
        return f"cuda:{self.place.id}"

    def empty(self, shape: Sequence[int], dtype: str) -> Any:
        with self.place:
            return sys.modules["cupy"].empty(shape, dtype)

    def convert(self, array: Any, dtype: str) -> Any:
        with self.place:
            return sys.modules["cupy"].asarray(array, dtype, order="C")

    def to_host(self, array: Any) -> NDArray[Any]:
        return np.asarray(array.get())

    def address(self, array: Any) -> int:
        return int(array.data.ptr)

    def stream(self) -> tuple[int, int] | None:
        with self.place:
            return self.place.id, sys.modules["cupy"].cuda.get_current_stream().ptr


def device_of(array: Any) -> Device:
    """Where an array is. NumPy stands for all that is neither PyTorch's nor CuPy's."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and isinstance(array, torch.Tensor):
        return TorchDevice(array.device)
    if cupy and isinstance(array, cupy.ndarray):
        return CupyDevice(array.device)
    return NUMPY
