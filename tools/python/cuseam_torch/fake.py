"""The fake driver's side of an operator: see fake_driver/abi/host_operators.h."""

import ctypes
import functools
import os
import threading
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from typing import Any, NoReturn

import torch  # type: ignore[import-not-found]

_INVALID_CONTEXT = 201
_STREAM_CAPTURE_UNSUPPORTED = 900

# CPU code releases the interpreter's lock, and a stream runs one thing at a time.
_locks_of_streams: dict[tuple[int, int], threading.RLock] = {}


@functools.cache
def _core() -> ctypes.CDLL:
    core = ctypes.CDLL(os.environ["CUSEAM_CORE"])
    signatures: list[tuple[Any, Any, list[Any]]] = [
        (core.CuseamOperatorBegin, c_void_p, [c_char_p, c_int, c_void_p]),
        (core.CuseamOperatorBorrow, c_void_p, [c_void_p, c_uint64, c_size_t, c_bool]),
        (core.CuseamOperatorZero, c_bool, [c_void_p, c_uint64, c_size_t]),
        (core.CuseamOperatorEnd, c_bool, [c_void_p]),
    ]
    for function, result, parameters in signatures:
        function.restype, function.argtypes = result, parameters
    return core


def refuse(name: str, reason: str) -> NoReturn:
    """Fails an operator that a GPU would run. The report has it, even if the error is caught."""
    text = f"cannot run under --torch-on-host: {reason}"
    _core().CuseamOperatorRefuse(name.encode(), text.encode())
    raise NotImplementedError(f"{name} {text}")


class Turn:
    """An operator's turn on the current stream of a device, as a context manager."""

    def __init__(self, name: str, device: int) -> None:
        self.name = name
        self.device = device
        self._core = _core()
        self._stream = torch._C._cuda_getCurrentRawStream(device)
        self._lock = _locks_of_streams.setdefault((device, self._stream), threading.RLock())

    def __enter__(self) -> "Turn":  # noqa: PYI034 (Python 3.10 has no Self.)
        self._lock.acquire()
        try:
            begun = self._begin()
            if not begun and self._failure()[0] == _INVALID_CONTEXT:
                torch.cuda.synchronize(self.device)  # Makes the context, as a launch would.
                begun = self._begin()
            self._begun = begun or self._fail()
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        try:
            if not self._core.CuseamOperatorEnd(self._begun):
                self._fail()
        finally:
            self._lock.release()

    def borrow(self, address: int, size: int, write: bool) -> int:
        """Where the host finds device memory, until the turn ends."""
        found: int | None = self._core.CuseamOperatorBorrow(self._begun, address, size, write)
        return found or self._fail()

    def zero(self, address: int, size: int) -> None:
        if not self._core.CuseamOperatorZero(self._begun, address, size):
            self._fail()

    def _begin(self) -> Any:
        return self._core.CuseamOperatorBegin(self.name.encode(), self.device, self._stream)

    def _failure(self) -> tuple[int, str]:
        text = c_char_p()
        code = self._core.CuseamOperatorFailure(ctypes.byref(text))
        return code, (text.value or b"").decode(errors="replace")

    def _fail(self) -> NoReturn:
        code, reason = self._failure()
        if code == _STREAM_CAPTURE_UNSUPPORTED:
            refuse(self.name, f"{reason}. Use a build of PyTorch that has PTX, without the option")
        cudart = torch.cuda.cudart()
        error = cudart.cudaGetErrorString(cudart.cudaError(code))
        raise torch.AcceleratorError(f"CUDA error: {error}\n{self.name}: {reason}")
