"""Times PyTorch's symmetric memory with two processes on GPU 0, and prints "name microseconds".

That is PyTorch's test configuration, and not the one that it is tuned for.
"""

import os
import statistics
import sys
import tempfile
import time

os.environ["TORCH_SYMM_MEM_ALLOW_OVERLAPPING_DEVICES"] = "1"

import torch
import torch.distributed as dist
import torch.distributed._symmetric_memory as symm


def microseconds(action):
    dist.barrier()
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1e6


def time_all_reduce(operation, tensor, group, repeats=10):
    def run():
        for _ in range(repeats):
            operation(tensor, "sum", group)
        torch.cuda.synchronize()

    run()
    return microseconds(run) / repeats


def work(rank, store, sizes):
    dist.init_process_group("gloo", init_method=f"file://{store}", rank=rank, world_size=2)
    group = dist.group.WORLD.group_name
    tensors = [symm.empty(1 << 19, dtype=torch.float32, device="cuda:0") for _ in range(21)]
    figures = {
        "rendezvous": statistics.median(
            microseconds(lambda tensor=tensor: symm.rendezvous(tensor, group)) for tensor in tensors
        )
    }
    operations = [torch.ops.symm_mem.one_shot_all_reduce, torch.ops.symm_mem.two_shot_all_reduce_]
    for size in sizes:
        tensor = symm.empty(size // 4, dtype=torch.float32, device="cuda:0").zero_()
        symm.rendezvous(tensor, group)
        figures[size] = min(time_all_reduce(each, tensor, group) for each in operations)
    if rank == 0:
        print(*(f"{name} {figure}" for name, figure in figures.items()), sep="\n", flush=True)
    dist.barrier()
    os._exit(0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.spawn(work, (f"{folder}/store", [int(s) for s in sys.argv[1:]]), 2)
