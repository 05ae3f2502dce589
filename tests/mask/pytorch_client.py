"""Unmodified PyTorch on a real GPU: `pytorch_client.py train|green|allocate|serve`."""

import copy
import os
import sys
import time
from collections.abc import Callable

import torch
from torch import nn


def make_model() -> nn.Module:
    torch.manual_seed(0)
    return nn.Sequential(
        nn.Conv2d(3, 16, 3),
        nn.BatchNorm2d(16),
        nn.ReLU(),
        nn.Conv2d(16, 16, 3),
        nn.Flatten(),
        nn.Linear(16 * 12 * 12, 64),
        nn.ReLU(),
        nn.Linear(64, 10),
    )


def make_step(model: nn.Module, device: str) -> Callable[[], torch.Tensor]:
    generator = torch.Generator().manual_seed(1)
    images = torch.randn(32, 3, 16, 16, generator=generator).to(device)
    labels = torch.randint(10, (32,), generator=generator).to(device)
    model = copy.deepcopy(model).to(device)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05)

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimizer.step()
        return loss.detach()

    return step


def train() -> None:
    """The losses fall, and follow those on the CPU."""
    torch.backends.cudnn.allow_tf32 = False
    model = make_model()
    on_gpu, on_cpu = make_step(model, "cuda"), make_step(model, "cpu")
    losses = torch.stack([on_gpu().cpu() for _ in range(20)])
    torch.testing.assert_close(
        losses, torch.stack([on_cpu() for _ in range(20)]), rtol=0.02, atol=0.01
    )
    assert losses[-1] < losses[0] / 4, losses
    assert torch.backends.cudnn.is_acceptable(torch.empty(1, device="cuda"))
    print(f"trained from {losses[0]:.3f} to {losses[-1]:.3f}")


def green() -> None:
    torch.empty(1, device="cuda")
    try:
        torch.cuda.green_contexts.GreenContext.create(16, 0)
        print("made a green context")
    except RuntimeError as error:
        print("refused:", error)


def allocate() -> None:
    try:
        torch.empty(1 << 20, device="cuda")
        print("allocated")
    except torch.OutOfMemoryError as error:
        print("torch.OutOfMemoryError:", error)


def serve() -> None:
    """For each line that comes, prints the seconds of ten steps."""
    step = make_step(make_model(), "cuda")
    step()
    cores = sorted(os.sched_getaffinity(0))[-2:]  # For this thread and autograd's.
    for thread in os.listdir("/proc/self/task"):
        os.sched_setaffinity(int(thread), cores)
    for _ in sys.stdin:
        start = time.perf_counter()
        for _ in range(10):
            step()
        torch.cuda.synchronize()
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    {"train": train, "green": green, "allocate": allocate, "serve": serve}[sys.argv[1]]()
