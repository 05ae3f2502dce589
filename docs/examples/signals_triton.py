"""Prints PTX for signals.cc: the kernel of signals.cu, in Triton and on the pad's words alone.

python signals_triton.py > signals.ptx && signals --triton signals.ptx
"""

import triton  # type: ignore[import-not-found]
import triton.language as tl  # type: ignore[import-not-found]
from triton.backends.compiler import GPUTarget  # type: ignore[import-not-found]
from triton.compiler import ASTSource  # type: ignore[import-not-found]

READY = tl.constexpr(0)  # Channels.
READ = tl.constexpr(1)
COUNT = tl.constexpr(128)
MOST_TRIES = tl.constexpr(50_000_000)  # Not a clock, which each warp would read differently.


@triton.jit  # type: ignore[untyped-decorator]
def words_of(addresses: tl.tensor, rank: tl.tensor) -> tl.tensor:
    return tl.load(addresses + rank).to(tl.pointer_type(tl.int32))


@triton.jit  # type: ignore[untyped-decorator]
def flip(flag: tl.tensor, old: tl.constexpr) -> tl.tensor:
    """Waits for the flag to be `old`, and makes it the other of 0 and 1. False if it never was."""
    seen = tl.atomic_cas(flag, old, 1 - old, sem="acq_rel", scope="sys")
    tries = 1
    while seen != old and tries < MOST_TRIES:
        tries += 1
        seen = tl.atomic_cas(flag, old, 1 - old, sem="acq_rel", scope="sys")
    return seen == old


@triton.jit  # type: ignore[untyped-decorator]
def add_previous(
    buffers: tl.tensor, pads: tl.tensor, rank: tl.tensor, ranks: tl.tensor, sums: tl.tensor
) -> None:
    previous = (rank + ranks - 1) % ranks
    if flip(words_of(pads, rank) + READY * ranks + previous, 1):
        tl.debug_barrier()
        at = tl.arange(0, COUNT)
        ours = tl.load(words_of(buffers, rank) + at)
        tl.store(sums + at, ours + tl.load(words_of(buffers, previous) + at))
        tl.debug_barrier()
        flip(words_of(pads, previous) + READ * ranks + rank, 0)


if __name__ == "__main__":
    signature = {"buffers": "*i64", "pads": "*i64", "rank": "i32", "ranks": "i32", "sums": "*i32"}
    kernel = triton.compile(ASTSource(add_previous, signature), target=GPUTarget("cuda", 90, 32))
    print(kernel.asm["ptx"])
