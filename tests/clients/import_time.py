"""Prints how long `import torch` takes under `cuseam run`, as a ratio to the time without."""

import os
import statistics
import subprocess
import sys
import time


def seconds(launcher):
    start = time.perf_counter()
    subprocess.run([*launcher, sys.executable, "-c", "import torch"], check=True)
    return time.perf_counter() - start


pairs = [(seconds([]), seconds([os.environ["CUSEAM"], "run", "--"])) for _ in range(10)][1:]
without, under = (statistics.median(times) for times in zip(*pairs, strict=True))
print(f"import torch: {under:.2f} s / {without:.2f} s = {under / without:.3f} (target: 1.1)")
