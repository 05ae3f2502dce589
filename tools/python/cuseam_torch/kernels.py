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
        # For other operators, a layer above the kernel does that.
        self._bumps_versions = name.startswith("aten::_foreach_") and "self" in self._written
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
            if self._bumps_versions:
                torch._C._increment_version(arguments["self"])
            if device is None:  # PyTorch takes such a list a tensor at a time.
                return self._operator._op_dk(
                    _Key.CompositeExplicitAutograd, *positional, **keywords
                )
            self._rules.check(tensors, arguments)
            count = len(positional)
            with Turn(self._name, device) as turn:
                self._adapt(arguments, tensors, device)
                try:
                    return self._run(_Loans(turn, tensors, in_place=True), arguments, count)
                except RuntimeError as error:
                    if not self._written or "not resizable" not in str(error):
                        raise
            # An output has to grow, which borrowed memory cannot.
            with Turn(self._name, device) as turn:
                return self._run(_Loans(turn, tensors, in_place=False), arguments, count)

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

    def _run(self, loans: "_Loans", arguments: Arguments, positional: int) -> Any:
        on_host = arguments.copy()
        for name in self._written:
            on_host[name] = loans.lend_output(arguments.get(name))
        for name in self._with_tensors:
            if name in arguments and name not in self._written:
                on_host[name] = loans.lend_input(arguments[name])
        leading = [on_host.pop(name) for name in self._names[:positional]]
        result = self._compute(*leading, **on_host)
        loans.update_outputs()
        return loans.give_back(result)


class _Loans:
    """The CPU tensors that take the place of one call's arguments."""

    def __init__(self, turn: Turn, tensors: list[tuple[str, torch.Tensor]], in_place: bool) -> None:
        self._memory = Memory(turn, (tensor for _, tensor in tensors))
        self._in_place = in_place
        self._keeps_shapes = turn.name.startswith("aten::_foreach_") and "out" not in turn.name
        # By the id of what was lent: the output, that, and its address if it is the output's memory.
        self._outputs: dict[int, tuple[torch.Tensor, torch.Tensor, int | None]] = {}

    def lend_input(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self.lend_input, value))
        if not isinstance(value, torch.Tensor) or not value.is_cuda:
            return value
        return self._memory.on_host(value, False, may_reshape=False)

    def lend_output(self, value: Any) -> Any:
        if isinstance(value, list):
            if self._keeps_shapes:
                return [self._memory.on_host(item, True, may_reshape=False) for item in value]
            return list(map(self.lend_output, value))
        if value is None:
            return None
        lent = self._memory.on_host(value, True, may_reshape=True)
        lent = lent if self._in_place else lent.clone()
        is_shared = self._in_place and value.numel() != 0
        self._outputs[id(lent)] = value, lent, lent.data_ptr() if is_shared else None
        return lent

    def update_outputs(self) -> None:
        for output, lent, address in self._outputs.values():
            if lent.data_ptr() != address:
                self._memory.write_back(output, lent)
            elif output.shape != lent.shape or output.stride() != lent.stride():
                output.as_strided_(lent.shape, lent.stride())

    def give_back(self, result: Any) -> Any:
        if isinstance(result, (tuple, list)):
            return type(result)(map(self.give_back, result))
        if id(result) in self._outputs:
            return self._outputs[id(result)][0]
        return self._memory.on_device(result) if isinstance(result, torch.Tensor) else result
