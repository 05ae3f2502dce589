"""usage: pytorch_operators.py [NAME...]

Runs the first samples of each operator in PyTorch's own table on "cuda" and on the CPU, with their
gradients and their variants that write. Lists those that raise, and fails if a value differs.
"""

import collections
import itertools
import sys
import warnings

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_leaves, tree_map

SAMPLES = 4

# Their results are random, or are whatever the memory held.
UNCOMPARABLE = """empty dropout rand normal bernoulli multinomial uniform cauchy exponential
    geometric rrelu fractional_max_pool lowrank scaled_dot_product multi_head""".split()  # noqa: SIM905


def moved(value, device):
    if isinstance(value, torch.Tensor):
        return value.detach().to(device, copy=True).requires_grad_(value.requires_grad)
    return device if isinstance(value, (str, torch.device)) and str(value) == "cpu" else value


def results(operator, sample, device):
    given = sample.input, sample.args, sample.kwargs
    first, others, options = tree_map(lambda it: moved(it, device), given)
    result = operator(first, *others, **options)
    found = tree_leaves(result)
    if roots := [it for it in found if getattr(it, "requires_grad", False)]:
        torch.autograd.backward(roots, [torch.ones_like(it) for it in roots])
        found += [it.grad for it in tree_leaves((first, others)) if torch.is_tensor(it)]
    with torch.no_grad():
        if operator.supports_out and torch.is_tensor(result):
            found.append(operator(first, *others, **options, out=result.new_empty(0)))
        fits = torch.is_tensor(result) and torch.is_tensor(first) and result.dtype == first.dtype
        if operator.inplace_variant and fits and not sample.broadcasts_input:
            found.append(operator.inplace_variant(first.clone(), *others, **options))
    return [moved(it, "cpu") for it in found]


def verdict(operator):
    kinds = operator.supported_dtypes("cpu") & operator.supported_dtypes("cuda")
    kind = next((it for it in (torch.float32, torch.int64, torch.complex64) if it in kinds), None)
    if kind is None or any(word in operator.name for word in UNCOMPARABLE):
        return "skipped", ""
    has_gradient = operator.supports_autograd and kind != torch.int64
    outcome = "skipped"
    for sample in itertools.islice(operator.sample_inputs("cpu", kind, has_gradient), SAMPLES):
        try:
            expected = results(operator, sample, "cpu")
        except (RuntimeError, TypeError):
            continue
        try:
            actual = results(operator, sample, "cuda")
        except RuntimeError as error:
            return "raised", str(error)
        try:
            torch.testing.assert_close(actual, expected, rtol=1e-4, atol=1e-4, equal_nan=True)
        except AssertionError as error:
            return "differed", str(error)
        outcome = "agreed"
    return outcome, ""


warnings.simplefilter("ignore")
torch.backends.cudnn.set_flags(False)
counts = collections.Counter()
for operator in op_db:
    if operator.name in (sys.argv[1:] or [operator.name]):
        outcome, why = verdict(operator)
        counts[outcome] += 1
        if why:
            print(operator.full_name, outcome, " ".join(why.split())[:150], flush=True)
print(dict(counts))
sys.exit(counts["differed"] != 0 or counts["agreed"] == 0)
