"""Prints the CPU time of a transformer's training step on "cuda", as a ratio to that on the CPU.

The model has two layers of width 128. The devices take turns in one process, and PyTorch has one
thread, since its idle ones spin.
"""

import statistics
import time

import torch
from torch import nn

WARMING_ROUNDS = 3
ROUNDS = 15


def make_step(device, batch, length):
    layers = [nn.TransformerEncoderLayer(128, 4, 512, 0.0, batch_first=True) for _ in range(2)]
    model = nn.Sequential(nn.Embedding(256, 128), *layers, nn.Linear(128, 256)).to(device)
    optimizer = torch.optim.AdamW(model.parameters())
    tokens = torch.randint(256, (batch, length)).to(device)

    def step():
        start = time.process_time()
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(model(tokens).flatten(0, 1), tokens.flatten())
        loss.backward()
        optimizer.step()
        loss.item()
        return time.process_time() - start

    return step


torch.set_num_threads(1)
for batch, length in (8, 64), (2, 16):
    steps = [make_step(device, batch, length) for device in ("cuda", "cpu")]
    rounds = [[step() for step in steps] for _ in range(WARMING_ROUNDS + ROUNDS)][WARMING_ROUNDS:]
    fake, cpu = (statistics.median(times) * 1000 for times in zip(*rounds, strict=True))
    print(f"a step of {batch} x {length} tokens: {fake:.1f} ms / {cpu:.1f} ms = {fake / cpu:.2f}")
