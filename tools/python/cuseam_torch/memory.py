"""CPU tensors over the memory of CUDA tensors, and the way back for results."""

import ctypes
import functools
from collections.abc import Iterable
from typing import Any

import torch  # type: ignore[import-not-found]

from .fake import Turn, refuse

CPU = torch.device("cpu")

# Borrowing may mean copying. Of a larger storage, only the part that an operator reaches is taken.
_LARGEST_BORROWED_WHOLE = 1 << 20
_ALIGNMENT = 64


class Memory:
    """Good for one turn. Tensors that share a storage on the device share one on the host."""

    def __init__(self, turn: Turn, tensors: Iterable[torch.Tensor]) -> None:
        self._turn = turn
        self._tensors = tensors
        self._device = torch.device("cuda", turn.device)
        self._loans: dict[tuple[int, int], tuple[torch.UntypedStorage, int]] = {}

    @functools.cached_property
    def _reached(self) -> dict[int, tuple[int, int]]:
        """By the address of each storage, the start and end of the bytes that the tensors cover."""
        spans: dict[int, tuple[int, int]] = {}
        for tensor in self._tensors:
            if tensor.numel() != 0:
                first = tensor.storage_offset()
                steps = zip(tensor.shape, tensor.stride(), strict=True)
                last = first + sum((size - 1) * stride for size, stride in steps)
                start, end = first * tensor.itemsize, (last + 1) * tensor.itemsize
                address = tensor.untyped_storage().data_ptr()
                so_far = spans.get(address, (start, end))
                spans[address] = min(start, so_far[0]), max(end, so_far[1])
        return spans

    def _borrow(self, address: int, size: int, write: bool) -> tuple[torch.UntypedStorage, int]:
        """A storage on the host, and where in the device's it starts."""
        if size == 0 or address == 0:
            raise RuntimeError(
                f"{self._turn.name}: the tensor has a non-zero number of elements, "
                "but its data is not allocated"
            )
        start, end = (0, size) if size <= _LARGEST_BORROWED_WHOLE else self._reached[address]
        start -= start % _ALIGNMENT
        length = min(end, size) - start
        on_host = self._turn.borrow(address + start, length, write)
        return torch._C._construct_storage_from_data_pointer(on_host, CPU, length), start

    def on_host(self, tensor: torch.Tensor, write: bool) -> torch.Tensor:
        """One of the turn's tensors. The first request for a storage says if it is for writing."""
        if tensor.numel() == 0:
            return torch.empty_strided(
                tensor.shape, tensor.stride(), dtype=tensor.dtype, device=CPU
            )
        storage = tensor.untyped_storage()
        key = storage.data_ptr(), storage.nbytes()
        if key not in self._loans:
            self._loans[key] = self._borrow(*key, write)
        lent, start = self._loans[key]
        offset = tensor.storage_offset() - start // tensor.itemsize
        alias = torch.empty(0, dtype=tensor.dtype, device=CPU)
        alias.set_(lent, offset, tensor.shape, tensor.stride())
        if tensor.is_conj():
            torch._C._set_conj(alias, True)
        if tensor.is_neg():
            torch._C._set_neg(alias, True)
        return alias

    def on_device(self, result: Any) -> Any:
        """A copy of a result, in memory from PyTorch's allocator."""
        if isinstance(result, (tuple, list)):
            return type(result)(map(self.on_device, result))
        if not isinstance(result, torch.Tensor):
            return result
        if result.layout != torch.strided or result.is_quantized or result.is_nested:
            refuse(self._turn.name, "its result is not a dense tensor")
        copy = torch.empty_like(result, device=self._device)
        if size := copy.nbytes:
            if copy.stride() != result.stride() or result.is_conj() or result.is_neg():
                result = torch.empty_like(copy, device=CPU).copy_(result)
            ctypes.memmove(self._turn.borrow(copy.data_ptr(), size, True), result.data_ptr(), size)
        return copy

    def write_back(self, tensor: torch.Tensor, result: torch.Tensor) -> None:
        """Gives an output the shape and values of the CPU tensor that took its place."""
        if tensor.shape != result.shape:
            tensor.resize_(result.shape)
            tensor.as_strided_(result.shape, torch.empty_like(result, device="meta").stride())
        Memory(self._turn, [tensor]).on_host(tensor, write=True).copy_(result)
