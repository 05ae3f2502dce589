"""The three fused kinds of attention that a GPU chooses among, in plain arithmetic."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch  # type: ignore[import-not-found]

from .fake import refuse
from .kernels import find_operator
from .seeds import host_generator


@dataclass
class _Attention:
    """Tensors are batch x heads x tokens x width. Keys and values may have fewer heads."""

    query: torch.Tensor
    key: torch.Tensor
    value: torch.Tensor
    bias: torch.Tensor
    last_diagonal: int | None  # Of the scores that a causal mask keeps.
    scale: float
    dropout: float
    seed: int

    def forward(self) -> tuple[torch.Tensor, torch.Tensor]:
        scores = self._scores()
        log_sum = scores.logsumexp(-1)
        weights = self._weights(scores, log_sum)
        return self._drop(weights) @ self._for_each_head(self.value), log_sum

    def backward(
        self, gradient: torch.Tensor, output: torch.Tensor, log_sum: torch.Tensor
    ) -> list[torch.Tensor]:
        """The gradients of the query, the key, the value and the bias."""
        gradient = gradient.float()
        rows = log_sum.flatten(2)[..., : self.query.size(2)]
        weights = self._weights(self._scores(), rows)
        of_weights = self._drop(gradient @ self._for_each_head(self.value).mT)
        of_scores = weights * (of_weights - (gradient * output).sum(-1, keepdim=True))
        of_key = of_scores.mT @ self.query.float() * self.scale
        of_value = self._drop(weights).mT @ gradient
        return [
            of_scores @ self._for_each_head(self.key) * self.scale,
            *(it.unflatten(1, (self.key.size(1), -1)).sum(2) for it in (of_key, of_value)),
            None if self.bias is None else of_scores.sum_to_size(self.bias.shape),
        ]

    def _for_each_head(self, shared: torch.Tensor) -> torch.Tensor:
        group = self.query.size(1) // shared.size(1)
        return shared.float().unsqueeze(2).expand(-1, -1, group, -1, -1).flatten(1, 2)

    def _scores(self) -> torch.Tensor:
        scores = (self.query.float() * self.scale) @ self._for_each_head(self.key).mT
        if self.bias is not None:
            scores += self.bias
        if self.last_diagonal is not None:
            later = scores.new_ones(scores.shape[2:], dtype=torch.bool).triu(self.last_diagonal + 1)
            scores.masked_fill_(later, -torch.inf)
        return scores

    @staticmethod
    def _weights(scores: torch.Tensor, log_sum: torch.Tensor) -> torch.Tensor:
        # A row that is all masked has no weight.
        return scores.sub_(log_sum.masked_fill(log_sum.isneginf(), 0).unsqueeze(-1)).exp_()

    def _drop(self, values: torch.Tensor) -> torch.Tensor:
        if self.dropout == 0:
            return values
        kept = values.new_empty(values.shape)
        kept.bernoulli_(1 - self.dropout, generator=host_generator(self.seed))
        return values * kept / (1 - self.dropout or 1)


def _describe(name: str, given: dict[str, Any], seed: int) -> _Attention:
    query, key = given["query"], given["key"]
    # Flash attention's mask ends at the last key, and the others' starts at the first.
    diagonal = key.size(2) - query.size(2) if "flash" in name else 0
    return _Attention(
        query,
        key,
        given["value"],
        given.get("attn_bias"),
        diagonal if given.get("is_causal") else None,
        query.size(-1) ** -0.5 if given.get("scale") is None else given["scale"],
        given.get("dropout_p", 0.0),
        seed,
    )


def _prepare(name: str, positional: Any, keywords: Any) -> tuple[dict[str, Any], list[Any]]:
    """The arguments by name, and results of zeros with the layouts that compiled code expects."""
    operator = find_operator(name)

    def moved(value: Any, device: str) -> Any:
        if not isinstance(value, torch.Tensor):
            return value
        return torch.empty_strided(value.shape, value.stride(), dtype=value.dtype, device=device)

    layouts = operator(*(moved(it, "meta") for it in positional), **keywords)
    results = [
        it.zero_() if torch.is_tensor(it) else it for it in (moved(it, "cpu") for it in layouts)
    ]
    names = (it.name for it in operator._schema.arguments)
    return dict(zip(names, positional, strict=False), **keywords), results


def _forward(
    name: str, place_of_seed: int, *positional: Any, draw_seed: Callable[[], int], **keywords: Any
) -> tuple[Any, ...]:
    given, results = _prepare(name, positional, keywords)
    if given.get("return_debug_mask"):
        refuse(name, "it has no debug mask")
    seed = draw_seed() if given.get("dropout_p") else 0
    output, log_sum = _describe(name, given, seed).forward()
    results[0].copy_(output)
    if results[1].numel() != 0:
        results[1].flatten(2)[..., : log_sum.size(2)].copy_(log_sum)
    results[place_of_seed].view(torch.int64).fill_(seed)
    return tuple(results)


def _backward(name: str, *positional: Any, **keywords: Any) -> tuple[Any, ...]:
    given, results = _prepare(name, positional, keywords)
    seed = int(given["philox_seed"].view(torch.int64).flatten()[0]) if given["dropout_p"] else 0
    attention = _describe(name, given, seed)
    gradients = attention.backward(positional[0], given["out"], given["logsumexp"])
    for result, gradient in zip(results, gradients, strict=False):
        if result is not None:
            result.copy_(gradient)
    return tuple(results)


BY_NAME: dict[str, Callable[..., Any]] = {}
for _kind, _place_of_seed in ("flash", 6), ("efficient", 2), ("cudnn", 6):
    _name = f"aten::_scaled_dot_product_{_kind}_attention"
    BY_NAME[_name] = functools.partial(_forward, _name, _place_of_seed)
    BY_NAME[f"{_name}_backward"] = functools.partial(_backward, f"{_name}_backward")
