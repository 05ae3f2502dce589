"""CPU tensors over the memory of CUDA tensors, and the way back for results."""

import ctypes
import functools
from collections.abc import Iterable

import torch  # type: ignore[import-not-found]

from .fake import Turn, refuse

CPU = torch.device("cpu")

# Borrowing may mean copying. Of a larger storage, only the part that an operator reaches is taken.
_LARGEST_BORROWED_WHOLE = 1 << 20
_ALIGNMENT = 64


@functools.lru_cache(maxsize=1 << 12)
def _storage_at(address: int, size: int) -> torch.UntypedStorage:
    return torch._C._construct_storage_from_data_pointer(address, CPU, size)


def _new_alias(dtype: torch.dtype, *place: object) -> torch.Tensor:
    return torch.empty(0, dtype=dtype, device=CPU).set_(*place)


# Making one is most of a small operator's cost, and each step of a loop asks for the same ones.
# They own no memory.
_shared_alias = functools.lru_cache(maxsize=1 << 12)(_new_alias)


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
        return _storage_at(self._turn.borrow(address + start, length, write), length), start

    def on_host(self, tensor: torch.Tensor, write: bool, may_reshape: bool) -> torch.Tensor:
        """One of the turn's tensors. The first request for a storage says if it is for writing."""
        shape, dtype = tensor.shape, tensor.dtype
        if 0 in shape:
            return torch.empty_strided(shape, tensor.stride(), dtype=dtype, device=CPU)
        storage = tensor.untyped_storage()
        key = storage.data_ptr(), storage.nbytes()
        loan = self._loans.get(key)
        if loan is None:
            loan = self._loans[key] = self._borrow(*key, write)
        place = loan[0], tensor.storage_offset() - loan[1] // dtype.itemsize, shape, tensor.stride()
        is_conj, is_neg = tensor.is_conj(), tensor.is_neg()
        if not (may_reshape or is_conj or is_neg):
            return _shared_alias(dtype, *place)
        alias = _new_alias(dtype, *place)
        torch._C._set_conj(alias, is_conj)
        torch._C._set_neg(alias, is_neg)
        return alias

    def on_device(self, result: torch.Tensor) -> torch.Tensor:
        """A copy of a result, in memory from PyTorch's allocator."""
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
        Memory(self._turn, [tensor]).on_host(tensor, True, may_reshape=False).copy_(result)
