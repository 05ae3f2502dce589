"""PyTorch over NCCL, with a rank on each GPU of the machine.

It runs on the fake with a PyTorch that has PTX, and under --torch-on-host. The tests start this
file again as each rank, with the name of a function.
"""

import os
import signal
import subprocess
import sys
import tempfile
import unittest

import torch
import torch.distributed as dist
from torch import nn
from torch.distributed.fsdp import FullyShardedDataParallel, fully_shard
from torch.nn.parallel import DistributedDataParallel

RANK = int(os.environ.get("RANK", "0"))
SIZE = int(os.environ.get("WORLD_SIZE", "1"))


def make_model():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(12, 33), nn.Tanh(), nn.Linear(33, 5))


def train(model, device, rows, read_gradients):
    """The gradients of two steps on some rows of each batch. The second shows the first's update."""
    generator = torch.Generator().manual_seed(1)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.5)
    gradients = []
    for _ in range(2):
        inputs, targets = (torch.randn(4 * SIZE, n, generator=generator) for n in (12, 5))
        optimizer.zero_grad()
        outputs = model(inputs[rows].to(device))
        nn.functional.mse_loss(outputs, targets[rows].to(device)).backward()
        gradients += read_gradients(model)
        optimizer.step()
    return gradients


def plain_gradients(model):
    return [it.grad.cpu().clone() for it in model.parameters()]


def flat_gradients(model):
    with FullyShardedDataParallel.summon_full_params(model, with_grads=True, writeback=False):
        return plain_gradients(model)


def sharded_gradients(model):
    return [it.grad.full_tensor().cpu() for it in model.parameters()]


def shard(model):
    fully_shard(model[0])
    return fully_shard(model)


def compare_gradients():
    dist.init_process_group("nccl", device_id=torch.device("cuda", RANK))
    expected = train(make_model(), "cpu", slice(None), plain_gradients)
    for name, wrap, read_gradients in [
        ("DDP", DistributedDataParallel, plain_gradients),
        ("FSDP", lambda it: FullyShardedDataParallel(it, use_orig_params=True), flat_gradients),
        ("fully_shard", shard, sharded_gradients),
    ]:
        model = wrap(make_model().cuda())
        actual = train(model, "cuda", slice(4 * RANK, 4 * RANK + 4), read_gradients)
        torch.testing.assert_close(actual, expected, rtol=1e-4, atol=1e-6)
        os.write(1, f"{name} agrees on rank {RANK}\n".encode())

    half = dist.new_subgroups(SIZE // 2)[0]
    names = [None] * (SIZE // 2)
    dist.all_gather_object(names, RANK, half)
    assert names == dist.get_process_group_ranks(half), names
    mine, theirs = torch.tensor([RANK]).cuda(), torch.tensor([-1]).cuda()
    ring = [
        dist.P2POp(dist.isend, mine, (RANK + 1) % SIZE),
        dist.P2POp(dist.irecv, theirs, (RANK - 1) % SIZE),
    ]
    for request in dist.batch_isend_irecv(ring):
        request.wait()
    assert theirs.item() == (RANK - 1) % SIZE, theirs
    dist.barrier()
    dist.destroy_process_group()


def train_until_one_is_killed():
    dist.init_process_group("nccl", os.environ["STORE"], rank=RANK, world_size=SIZE)

    def read_gradients_and_die(model):
        gradients = plain_gradients(model)
        if RANK == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        return gradients

    model = DistributedDataParallel(make_model().cuda())
    train(model, "cuda", slice(4 * RANK, 4 * RANK + 4), read_gradients_and_die)
    dist.destroy_process_group()


class DistributedTest(unittest.TestCase):
    def setUp(self):
        self.size = torch.cuda.device_count()
        self.assertGreater(self.size, 1)

    def test_ddp_and_fsdp_give_the_gradients_of_one_process(self):
        torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
        torchrun += ["--local-addr=127.0.0.1", f"--nproc-per-node={self.size}"]
        run = subprocess.run(
            [*torchrun, __file__, "compare_gradients"], capture_output=True, text=True, check=False
        )
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertEqual(run.stdout.count(" agrees on rank "), 3 * self.size)

    # Not under torchrun, which would end the others itself.
    def test_a_killed_rank_ends_the_others_with_an_error_that_names_it(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        environment = os.environ | {
            "WORLD_SIZE": str(self.size),
            "STORE": f"file://{folder}/store",
            "TORCH_NCCL_WAIT_TIMEOUT_DUMP_MILSEC": "100",  # The watchdog sleeps four times as long.
            "TORCH_FR_DUMP_TEMP_FILE": f"{folder}/dump",
        }
        logs = [self.enterContext(tempfile.TemporaryFile("w+")) for _ in range(self.size)]
        ranks = [
            subprocess.Popen(
                [sys.executable, __file__, "train_until_one_is_killed"],
                env=environment | {"RANK": str(rank)},
                stderr=log,
            )
            for rank, log in enumerate(logs)
        ]
        statuses = [process.wait() for process in ranks]
        self.assertEqual(statuses[1], -signal.SIGKILL)
        for rank in set(range(self.size)) - {1}:
            logs[rank].seek(0)
            errors = logs[rank].read()
            self.assertNotEqual(statuses[rank], 0, errors)
            self.assertIn("remote process exited", errors)
            self.assertIn(f"for rank 1, whose process {ranks[1].pid} has ended", errors)


if __name__ == "__main__":
    if "RANK" in os.environ:
        torch.cuda.set_device(RANK)
        globals()[sys.argv[1]]()
    else:
        unittest.main()
