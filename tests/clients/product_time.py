"""Prints the CPU time of a 1,024-cubed fp32 product on "cuda", as a ratio to that on the CPU.

The devices take turns in one process. PyTorch has one thread, since its idle ones spin.
"""

import statistics
import time

import torch

ROUNDS = 15


def time_product(left, right, out):
    start = time.process_time()
    torch.mm(left, right, out=out)
    torch.cuda.synchronize()
    return time.process_time() - start


torch.set_num_threads(1)
on_cpu = [torch.randn(1024, 1024) for _ in range(3)]
on_fake = [it.cuda() for it in on_cpu]
rounds = [[time_product(*on_fake), time_product(*on_cpu)] for _ in range(ROUNDS)]
torch.testing.assert_close(on_fake[2].cpu(), on_cpu[2], rtol=1e-3, atol=1e-3)
fake, cpu = (statistics.median(times) * 1000 for times in zip(*rounds, strict=True))
print(f"a product of 1,024 cubed: {fake:.1f} ms / {cpu:.1f} ms = {fake / cpu:.2f}")
