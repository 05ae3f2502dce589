"""What PyTorch's CUDA kernels refuse and its CPU kernels take.

The tables go by an operator's name without its overload or a final underscore.
"""

# ruff: noqa: SIM905 (A line for each name would bury the rules.)

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import torch  # type: ignore[import-not-found]

Arguments = dict[str, Any]

_BINARY = """add sub rsub mul div floor_divide fmod remainder atan2 copysign hypot xlogy fmax fmin
    maximum minimum eq ne ge gt le lt logical_and logical_or logical_xor bitwise_and bitwise_or
    bitwise_xor bitwise_left_shift bitwise_right_shift __lshift __rshift __ilshift __irshift
    special_xlog1py special_zeta""".split()

# Arguments that may be a CPU tensor with no dimensions.
_SCALARS_ON_CPU = {
    "addcmul": ["tensor2"],
    "bernoulli": ["p"],
    "fill": ["value"],
    "heaviside": ["self", "values"],
    "index_fill": ["value"],
    "_index_put_impl": ["values"],
    "lerp": ["weight"],
    "masked_fill": ["value"],
    "pow": ["self", "exponent"],
    "where": ["condition", "self", "other"],
    **{f"_fused_{name}": ["lr"] for name in ["adagrad", "adam", "adamw", "sgd"]},
    **{name: ["self", "other"] for name in _BINARY},
}

# Arguments that may be any CPU tensor.
_TENSORS_ON_CPU = {
    "index": ["indices"],
    "_index_put_impl": ["indices"],
    "_ctc_loss": ["input_lengths", "target_lengths"],
    "_ctc_loss_backward": ["input_lengths", "target_lengths"],
}

_WITHOUT_INTEGERS = """addbmm addmm addmv baddbmm bmm dot mm vdot _addmm_activation convolution
    _convolution avg_pool2d avg_pool2d_backward avg_pool3d avg_pool3d_backward
    embedding_dense_backward max_pool2d_with_indices max_pool3d_with_indices mse_loss_backward
    native_dropout native_dropout_backward upsample_bicubic2d upsample_bilinear2d
    _upsample_bicubic2d_aa _upsample_bilinear2d_aa""".split()

_WITHOUT_HALVES = ["angle", "histc", "igamma", "igammac"]

_INTEGERS = [torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]
_TYPES_REFUSED: dict[str, Sequence[torch.dtype]] = {
    **dict.fromkeys(_WITHOUT_INTEGERS, _INTEGERS),
    **dict.fromkeys(_WITHOUT_HALVES, (torch.float16, torch.bfloat16)),
    "_scaled_dot_product_cudnn_attention": [torch.float32, torch.float64],
    "_scaled_dot_product_efficient_attention": [torch.float64],
    "_scaled_dot_product_flash_attention": [torch.float32, torch.float64],
}

_NOT_DETERMINISTIC = """_adaptive_avg_pool2d_backward _adaptive_avg_pool3d_backward
    adaptive_max_pool2d_backward avg_pool3d_backward _ctc_loss_backward
    fractional_max_pool2d_backward fractional_max_pool3d_backward grid_sampler_2d_backward
    grid_sampler_3d_backward histc index_reduce max_pool3d_with_indices_backward put
    reflection_pad1d_backward reflection_pad2d_backward reflection_pad3d_backward
    replication_pad1d_backward replication_pad2d_backward replication_pad3d_backward
    upsample_bicubic2d_backward _upsample_bicubic2d_aa_backward upsample_bilinear2d_backward
    _upsample_bilinear2d_aa_backward upsample_linear1d_backward
    upsample_trilinear3d_backward""".split()

_NOT_DETERMINISTIC_IF: dict[str, Callable[[Arguments], bool]] = {
    "bincount": lambda given: given.get("weights") is not None,
    "median": lambda given: "dim" in given,
    "nanmedian": lambda given: "dim" in given,
    "nll_loss2d_forward": lambda given: given["reduction"] != 0,
    "scatter_reduce": lambda given: given["reduce"] == "prod",
    "_embedding_bag_dense_backward": lambda given: given["mode"] == 2,
}

# The CPU lets these take weights that are wider than their input.
_OF_ONE_TYPE = ["native_layer_norm", "native_group_norm"]


def _name_of_type(tensor: torch.Tensor) -> str:
    return str(tensor.type()).rpartition(".")[2].removesuffix("Tensor")


class Rules:
    """Those of one operator."""

    def __init__(self, operator: Any, written: list[str]) -> None:
        self._name = name = operator._opname.rstrip("_")
        self._scalars_on_cpu = set(_SCALARS_ON_CPU.get(name, [])).difference(written)
        self._tensors_on_cpu = _TENSORS_ON_CPU.get(name, [])
        self._types_refused = _TYPES_REFUSED.get(name)

    def find_device(self, tensors: list[tuple[str, torch.Tensor]], given: Arguments) -> int | None:
        """The one GPU of a call. None for lists of tensors that may be on several devices."""
        devices: list[int] = [tensor.get_device() for _, tensor in tensors]
        if not devices:
            index: int | None = given["device"].index
            return torch.cuda.current_device() if index is None else index
        device = max(devices)
        if min(devices) == device:
            return device
        if self._name.startswith("_foreach_"):
            return None
        for name, tensor in tensors:
            is_allowed = name in self._tensors_on_cpu or (
                name in self._scalars_on_cpu and tensor.dim() == 0
            )
            if tensor.get_device() != device and not (tensor.is_cpu and is_allowed):
                raise RuntimeError(
                    f"Expected all tensors to be on the same device, but got {name} is on "
                    f"{tensor.device}, different from other tensors on cuda:{device} "
                    f"(when checking argument in method {self._name})"
                )
        return device

    def check(self, tensors: list[tuple[str, torch.Tensor]], given: Arguments) -> None:
        if self._types_refused:
            first = tensors[0][1]
            if first.dtype in self._types_refused and first.numel() != 0:
                raise NotImplementedError(
                    f"\"{self._name}_cuda\" not implemented for '{_name_of_type(first)}'"
                )
        if self._name in _OF_ONE_TYPE:
            for _, tensor in tensors:
                if tensor.dtype != tensors[0][1].dtype:
                    raise RuntimeError(
                        f"expected scalar type {_name_of_type(tensors[0][1])} "
                        f"but found {_name_of_type(tensor)}"
                    )
        if torch.are_deterministic_algorithms_enabled():
            self._check_determinism(given)

    def _check_determinism(self, given: Arguments) -> None:
        condition = _NOT_DETERMINISTIC_IF.get(self._name)
        if condition(given) if condition else self._name in _NOT_DETERMINISTIC:
            text = (
                f"{self._name}_cuda does not have a deterministic implementation, but you set "
                "'torch.use_deterministic_algorithms(True)'"
            )
            if not torch.is_deterministic_algorithms_warn_only_enabled():
                raise RuntimeError(text)
            warnings.warn(text, stacklevel=1)
