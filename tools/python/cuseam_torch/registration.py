"""Which of PyTorch's kernels are replaced, and by what."""

import functools
import warnings
from collections.abc import Callable
from typing import Any

import torch  # type: ignore[import-not-found]

from . import attention, copies, substitutes
from .fake import refuse
from .kernels import HostKernel, find_operator

# These launch no kernel themselves, or make tensors that are not dense. Views are left too.
_LEFT_ALONE = (
    "aten::_efficientzerotensor",
    "aten::_fused_sdp_choice",
    "aten::_local_scalar_dense",
    "aten::_make_per_",
    "aten::_nested_",
    "aten::_to_sparse",
    "aten::_use_cudnn_",
    "aten::_use_miopen_",
    "aten::empty",
    "aten::is_set_to",
    "aten::record_stream",
    "aten::resize_",
    "aten::set_",
)

# These have one kernel for all devices, which launches kernels or goes on to choose cuDNN.
_SHARED_BY_DEVICES = ["aten::convolution", "aten::_convolution"]

_SUBSTITUTES = substitutes.BY_NAME | attention.BY_NAME
_OWN_KERNELS: dict[str, Callable[..., Any]] = {
    "aten::copy_": copies.copy,
    "aten::zero_": copies.zero,
}

_library = torch.library.Library("aten", "IMPL")  # Its kernels last as long as it does.


def _is_view(name: str) -> bool:
    schema = torch._C._get_schema(*name.partition(".")[::2])
    return any(it.alias_info and not it.alias_info.is_write for it in schema.arguments)


@functools.cache
def _kernel_for(name: str) -> Callable[..., Any]:
    if name in _OWN_KERNELS:
        return _OWN_KERNELS[name]
    if name in _SUBSTITUTES:
        return HostKernel(name, _SUBSTITUTES[name])
    if not torch._C._dispatch_has_computed_kernel_for_dispatch_key(name, "CPU"):
        if "cudnn" in name:
            refuse(name, "it needs cuDNN. Set torch.backends.cudnn.enabled = False")
        refuse(name, "PyTorch has no CPU code for it")
    operator = find_operator(name)
    takes_generator = any(it.name == "generator" for it in operator._schema.arguments)
    if torch.Tag.nondeterministic_seeded in operator.tags and not takes_generator:
        refuse(name, "its CPU code would draw from the CPU's generator")
    return HostKernel(name)


def _call(name: str, /, *arguments: Any, **keywords: Any) -> Any:
    return _kernel_for(name)(*arguments, **keywords)


def _hide_from_compiler(function: Callable[..., Any]) -> None:
    """torch.compile would trace it, and what it calls, when an operator runs between two graphs."""
    frames = torch._C._dynamo.eval_frame
    skip = frames._FrameAction.SKIP
    frames.set_code_exec_strategy(function.__code__, frames._FrameExecStrategy(skip, skip))


def replace_kernels() -> None:
    names = {
        name
        for name in torch._C._dispatch_get_registrations_for_dispatch_key("CUDA")
        if name.startswith("aten::") and not name.startswith(_LEFT_ALONE) and not _is_view(name)
    }
    _hide_from_compiler(_call)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for name in sorted(names.union(_SHARED_BY_DEVICES, _OWN_KERNELS)):
            _library.impl(name, functools.partial(_call, name), "CUDA", allow_override=True)
