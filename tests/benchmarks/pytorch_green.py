"""Prints the median microseconds that PyTorch takes to create a green context of 16 SMs."""

import statistics
import time

import torch
from torch.cuda.green_contexts import GreenContext

torch.zeros(1, device="cuda")
times = []
for _ in range(50):
    start = time.perf_counter()
    context = GreenContext.create(num_sms=16, device_id=0)
    times.append(time.perf_counter() - start)
    del context
print(statistics.median(times) * 1e6)
