"""What takes the place of an operator's CUDA kernel."""

import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Any

import torch  # type: ignore[import-not-found]

from . import refusals
from .fake import Turn
from .memory import CPU, Memory
from .seeds import draw_seed, host_generator

Arguments = dict[str, Any]

_Key = torch._C.DispatchKey
_DONE_ALREADY = (
    torch._C.DispatchKeySet(_Key.AutocastCPU)
    .add(_Key.AutogradFunctionality)
    .add(_Key.ADInplaceOrView)
)


def find_operator(name: str) -> Any:
    packet, _, overload = name.removeprefix("aten::").partition(".")
    return getattr(getattr(torch.ops.aten, packet), overload or "default")


def _tensors_in(value: Any) -> Iterator[torch.Tensor]:
    for item in value if isinstance(value, list) else (value,):
        if isinstance(item, torch.Tensor):
            yield item


class HostKernel:
    """Computes an operator with its CPU kernel, or with a substitute that takes CPU tensors.

    A substitute that has a parameter `draw_seed` gets a function that gives it a seed.
    """

    def __init__(self, name: str, substitute: Callable[..., Any] | None = None) -> None:
        self._name = name
        self._operator = find_operator(name)
        self._compute = substitute or self._operator
        self._draws = substitute and "draw_seed" in inspect.signature(substitute).parameters
        parameters = self._operator._schema.arguments
        self._names = [it.name for it in parameters]
        self._written = [it.name for it in parameters if it.alias_info and it.alias_info.is_write]
        self._with_tensors = [it.name for it in parameters if "Tensor" in str(it.type)]
        takes_numbers = torch._C._should_allow_numbers_as_tensors(self._operator._opname)
        self._without_numbers = [] if takes_numbers else self._with_tensors
        self._rules = refusals.Rules(self._operator, self._written)

    def __call__(self, *positional: Any, **keywords: Any) -> Any:
        with torch._C.DisableTorchFunction(), torch._C._ExcludeDispatchKeyGuard(_DONE_ALREADY):
            arguments = dict(zip(self._names, positional, strict=False), **keywords)
            tensors = [
                (name, tensor)
                for name in self._with_tensors
                for tensor in _tensors_in(arguments.get(name))
            ]
            device = self._rules.find_device(tensors, arguments)
            if device is None:  # PyTorch takes such a list a tensor at a time.
                return self._operator._op_dk(
                    _Key.CompositeExplicitAutograd, *positional, **keywords
                )
            self._rules.check(tensors, arguments)
            with Turn(self._name, device) as turn:
                self._adapt(arguments, tensors, device)
                try:
                    memory = Memory(turn, (it for _, it in tensors))
                    return self._run(memory, arguments, len(positional), in_place=True)
                except RuntimeError as error:
                    if not self._written or "not resizable" not in str(error):
                        raise
            # An output has to grow, which borrowed memory cannot.
            with Turn(self._name, device) as turn:
                memory = Memory(turn, (it for _, it in tensors))
                return self._run(memory, arguments, len(positional), in_place=False)

    def _adapt(self, arguments: Arguments, tensors: list[Any], device: int) -> None:
        """Makes what is not a tensor fit for the CPU."""
        if "device" in arguments:
            arguments["device"] = CPU
        if "generator" in self._names:
            arguments["generator"] = host_generator(draw_seed(device, arguments.get("generator")))
        if self._draws:
            arguments["draw_seed"] = functools.partial(draw_seed, device)
        # A number that PyTorch had wrapped in a tensor comes unwrapped.
        for name in self._without_numbers:
            if isinstance(number := arguments.get(name), (int, float, complex)):
                widest = {float: torch.float64, complex: torch.complex128}.get(type(number))
                exact = torch.tensor(number, dtype=widest, device=CPU)
                arguments[name] = exact.to(torch.result_type(tensors[0][1], number))

    def _run(self, memory: Memory, arguments: Arguments, positional: int, in_place: bool) -> Any:
        outputs: dict[int, tuple[torch.Tensor, torch.Tensor, bool]] = {}

        def lend(value: Any, write: bool) -> Any:
            if isinstance(value, list):
                return [lend(item, write) for item in value]
            if not isinstance(value, torch.Tensor) or not value.is_cuda:
                return value
            lent = memory.on_host(value, write)
            if write:
                is_apart = not in_place or value.numel() == 0
                lent = lent.clone() if is_apart else lent
                outputs[id(lent)] = value, lent, is_apart
            return lent

        on_host = arguments.copy()
        for name in self._written:
            on_host[name] = lend(arguments.get(name), write=True)
        for name in self._with_tensors:
            if name in arguments and name not in self._written:
                on_host[name] = lend(arguments[name], write=False)
        leading = [on_host.pop(name) for name in self._names[:positional]]
        result = self._compute(*leading, **on_host)

        for tensor, lent, is_apart in outputs.values():
            if is_apart:
                memory.write_back(tensor, lent)
            elif tensor.shape != lent.shape or tensor.stride() != lent.stride():
                tensor.as_strided_(lent.shape, lent.stride())

        def give_back(value: Any) -> Any:
            return outputs[id(value)][0] if id(value) in outputs else memory.on_device(value)

        return tuple(map(give_back, result)) if isinstance(result, tuple) else give_back(result)
