"""Operators that a GPU's path reaches and the CPU's does not, in terms of those that it does."""

import functools
from collections.abc import Callable
from typing import Any, TypeAlias

import torch  # type: ignore[import-not-found]

from .seeds import host_generator

Tensor: TypeAlias = torch.Tensor
aten = torch.ops.aten


def _wide(tensor: Tensor) -> Tensor:
    """In the type that a kernel accumulates in."""
    return tensor.to(torch.promote_types(tensor.dtype, torch.float32))


def _dropout(x: Tensor, p: float, train: bool | None, draw_seed: Callable[[], int]) -> Any:
    kept = torch.ones_like(x, dtype=torch.bool)
    if train is False:
        return x, kept
    kept.bernoulli_(1 - p, generator=host_generator(draw_seed()))
    return x * kept * (1 / (1 - p) if p < 1 else 0), kept


def _softmax(operator: Any, x: Tensor, dim: int, half_to_float: bool) -> Tensor:
    return operator(x.float() if half_to_float else x, dim, False)


def _softmax_backward(operator: Any, gradient: Tensor, output: Tensor, dim: int, kind: Any) -> Any:
    return operator(gradient, output, dim, gradient.dtype).to(kind)


def _product_as(operator: Any, *arguments: Any, out: Tensor = None, **factors: Any) -> Tensor:
    *matrices, kind = arguments
    result = operator(*map(_wide, matrices), **factors).to(kind)
    return result if out is None else out.resize_(result.shape).copy_(result)


def _rms_norm_backward(
    gradient: Tensor, x: Tensor, shape: list[int], rstd: Tensor, weight: Tensor, wanted: list[bool]
) -> Any:
    normal = _wide(x) * rstd
    scaled = _wide(gradient) if weight is None else _wide(gradient) * weight
    along = (scaled * normal).mean(list(range(-len(shape), 0)), keepdim=True)
    return (
        ((scaled - normal * along) * rstd).to(x.dtype) if wanted[0] else None,
        (gradient * normal).sum_to_size(shape).to(weight.dtype) if wanted[1] else None,
    )


def _cudnn_batch_norm(x: Tensor, *others: Any) -> Any:
    return *aten.native_batch_norm(x, *others), x.new_empty(0, dtype=torch.uint8)


def _cudnn_batch_norm_backward(x: Tensor, gradient: Tensor, *others: Any) -> Any:
    *statistics, eps, _ = others
    return aten.native_batch_norm_backward(gradient, x, *statistics, True, eps, [True] * 3)


# SyncBatchNorm's steps.


def _by_channel(values: Tensor, x: Tensor) -> Tensor:
    return values.reshape(-1, *[1] * (x.dim() - 2))


def _but_channels(x: Tensor) -> list[int]:
    return [0, *range(2, x.dim())]


def _batch_norm_stats(x: Tensor, eps: float) -> Any:
    variance, mean = torch.var_mean(_wide(x), _but_channels(x), correction=0)
    return mean, (variance + eps).rsqrt()


def _batch_norm_gather_stats(
    _: Tensor,
    means: Tensor,
    invstds: Tensor,
    running_mean: Tensor,
    running_variance: Tensor,
    momentum: float,
    eps: float,
    counts: Tensor,
) -> Any:
    counts = counts.to(means.dtype).unsqueeze(1)
    total = counts.sum()
    mean = (means * counts).sum(0) / total
    squares = ((invstds**-2 - eps + (means - mean) ** 2) * counts).sum(0)
    for running, now in (running_mean, mean), (running_variance, squares / (total - 1)):
        if running is not None:
            running.copy_(running * (1 - momentum) + now * momentum)
    return mean, (squares / total + eps).rsqrt()


def _batch_norm_elemt(
    x: Tensor, weight: Tensor, bias: Tensor, mean: Tensor, invstd: Tensor, _: float
) -> Tensor:
    scale = invstd if weight is None else invstd * weight
    result = (x - _by_channel(mean, x)) * _by_channel(scale, x)
    return (result if bias is None else result + _by_channel(bias, x)).to(x.dtype)


def _batch_norm_backward_reduce(
    gradient: Tensor, x: Tensor, mean: Tensor, invstd: Tensor, weight: Tensor, *wanted: bool
) -> Any:
    plain = _wide(gradient).sum(_but_channels(x))
    centred = (gradient * (x - _by_channel(mean, x))).sum(_but_channels(x))
    return (
        *((plain, centred) if wanted[0] else (None, None)),
        (centred * invstd).to(weight.dtype) if wanted[1] else None,
        plain.to(weight.dtype) if wanted[2] else None,
    )


def _batch_norm_backward_elemt(
    gradient: Tensor,
    x: Tensor,
    mean: Tensor,
    invstd: Tensor,
    weight: Tensor,
    plain: Tensor,
    centred: Tensor,
    counts: Tensor,
) -> Tensor:
    total = counts.sum()
    slope = _by_channel(centred / total * invstd**2, x)
    result = gradient - _by_channel(plain / total, x) - (x - _by_channel(mean, x)) * slope
    return (result * _by_channel(invstd if weight is None else invstd * weight, x)).to(x.dtype)


# Recurrent cells. What the forward pass keeps for the backward one has the kernels' layout.


def _biased(gates: Tensor, bias: Tensor) -> Tensor:
    return gates if bias is None else gates + bias


def _lstm_cell(
    of_input: Tensor, of_hidden: Tensor, cell: Tensor, bias: Tensor = None, other: Tensor = None
) -> Any:
    gates = (_biased(of_input, bias) + _biased(of_hidden, other)).chunk(4, 1)
    admit, keep, new, show = (it.tanh() if i == 2 else it.sigmoid() for i, it in enumerate(gates))
    next_cell = keep * cell + admit * new
    return show * next_cell.tanh(), next_cell, torch.cat([admit, keep, new, show], 1)


def _lstm_cell_backward(
    of_hidden: Tensor, of_cell: Tensor, cell: Tensor, next_cell: Tensor, kept: Tensor, biased: bool
) -> Any:
    of_hidden, of_cell = (0 if it is None else it for it in (of_hidden, of_cell))
    admit, keep, new, show = kept.chunk(4, 1)
    squashed = next_cell.tanh()
    of_cell = of_cell + of_hidden * show * (1 - squashed**2)
    of_gates = torch.cat(
        [
            of_cell * new * admit * (1 - admit),
            of_cell * cell * keep * (1 - keep),
            of_cell * admit * (1 - new**2),
            of_hidden * squashed * show * (1 - show),
        ],
        1,
    )
    return of_gates, of_cell * keep, of_gates.sum(0) if biased else None


def _gru_cell(
    of_input: Tensor, of_hidden: Tensor, hidden: Tensor, bias: Tensor = None, other: Tensor = None
) -> Any:
    inputs, hiddens = _biased(of_input, bias).chunk(3, 1), _biased(of_hidden, other).chunk(3, 1)
    reset, keep = ((inputs[i] + hiddens[i]).sigmoid() for i in (0, 1))
    new = (inputs[2] + reset * hiddens[2]).tanh()
    return new + keep * (hidden - new), torch.cat([reset, keep, new, hidden, hiddens[2]], 1)


def _gru_cell_backward(gradient: Tensor, kept: Tensor, biased: bool) -> Any:
    reset, keep, new, hidden, recalled = kept.chunk(5, 1)
    of_new = gradient * (1 - keep) * (1 - new**2)
    shared = [
        of_new * recalled * reset * (1 - reset),
        gradient * (hidden - new) * keep * (1 - keep),
    ]
    of_gates = torch.cat([*shared, of_new], 1), torch.cat([*shared, of_new * reset], 1)
    return *of_gates, gradient * keep, *(it.sum(0) if biased else None for it in of_gates)


BY_NAME: dict[str, Callable[..., Any]] = {
    "aten::native_dropout": _dropout,
    "aten::_fused_rms_norm_backward": _rms_norm_backward,
    "aten::cudnn_batch_norm": _cudnn_batch_norm,
    "aten::cudnn_batch_norm_backward": _cudnn_batch_norm_backward,
    "aten::batch_norm_stats": _batch_norm_stats,
    "aten::batch_norm_gather_stats_with_counts": _batch_norm_gather_stats,
    "aten::batch_norm_elemt": _batch_norm_elemt,
    "aten::batch_norm_backward_reduce": _batch_norm_backward_reduce,
    "aten::batch_norm_backward_elemt": _batch_norm_backward_elemt,
    "aten::_thnn_fused_lstm_cell": _lstm_cell,
    "aten::_thnn_fused_lstm_cell_backward_impl": _lstm_cell_backward,
    "aten::_thnn_fused_gru_cell": _gru_cell,
    "aten::_thnn_fused_gru_cell_backward": _gru_cell_backward,
}
for _name in "_softmax", "_log_softmax":
    BY_NAME[f"aten::{_name}"] = functools.partial(_softmax, getattr(aten, _name))
    _name += "_backward_data"
    BY_NAME[f"aten::{_name}"] = functools.partial(_softmax_backward, getattr(aten, _name))
for _name in "mm", "addmm", "bmm", "baddbmm":
    for _overload in "dtype", "dtype_out":
        BY_NAME[f"aten::{_name}.{_overload}"] = functools.partial(_product_as, getattr(aten, _name))
