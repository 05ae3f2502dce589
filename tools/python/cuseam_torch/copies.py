"""Copies and clearing, of which the driver does what it can."""

from typing import Any

import torch  # type: ignore[import-not-found]

from .fake import Turn
from .kernels import HostKernel

_copy_on_host = HostKernel("aten::copy_")
_zero_on_host = HostKernel("aten::zero_")


def _copy_by_driver(target: torch.Tensor, source: torch.Tensor, non_blocking: bool) -> Any:
    own_kernel = torch._C.DispatchKey.CompositeExplicitAutograd
    return torch.ops.aten.copy_.default._op_dk(own_kernel, target, source, non_blocking)


def _is_plain(tensor: torch.Tensor) -> bool:
    return tensor.is_contiguous() and not tensor.is_conj() and not tensor.is_neg()


def copy(target: torch.Tensor, source: Any, non_blocking: bool = False) -> Any:
    with torch._C.DisableTorchFunction():
        # To and from the host, PyTorch itself makes a copy that the driver can do.
        if not (isinstance(source, torch.Tensor) and source.is_cuda and target.is_cuda):
            return _copy_by_driver(target, source, non_blocking)
        is_alike = target.dtype == source.dtype and target.shape == source.shape
        if is_alike and _is_plain(target) and _is_plain(source):
            return _copy_by_driver(target, source, non_blocking)
        if target.device == source.device:
            return _copy_on_host(target, source)
        sent = copy(source.new_empty(target.shape, dtype=target.dtype), source)
        received = target if _is_plain(target) else target.new_empty(target.shape)
        _copy_by_driver(received, sent, non_blocking)
        return target if received is target else _copy_on_host(target, received)


def zero(tensor: torch.Tensor) -> Any:
    """A cache of zeros may be larger than the host's memory."""
    with torch._C.DisableTorchFunction():
        end = tensor.storage_offset() * tensor.element_size() + tensor.nbytes
        if not tensor.is_contiguous() or not 0 < tensor.nbytes <= end <= _capacity(tensor):
            return _zero_on_host(tensor)
        with Turn("aten::zero_", tensor.get_device()) as turn:
            turn.zero(tensor.data_ptr(), tensor.nbytes)
        return tensor


def _capacity(tensor: torch.Tensor) -> Any:
    return tensor.untyped_storage().nbytes()
