"""An unmodified CUDA build of PyTorch, under `cuseam run --gpus 2xH100`. No test needs a kernel."""

import os
import subprocess
import sys
import tempfile
import unittest

import torch
import torch.distributed as dist
import torch.distributed._symmetric_memory as symmetric_memory


def rendezvous(rank, store):
    torch.cuda.set_device(rank)
    dist.init_process_group("gloo", f"file://{store}", rank=rank, world_size=2)
    mine = symmetric_memory.empty(1024, dtype=torch.int32, device=f"cuda:{rank}")
    handle = symmetric_memory.rendezvous(mine, dist.group.WORLD)
    mine.copy_(torch.arange(1024, dtype=torch.int32) + rank)
    torch.cuda.synchronize()
    dist.barrier()
    theirs = handle.get_buffer(1 - rank, (1024,), torch.int32).cpu()
    assert torch.equal(theirs, torch.arange(1024, dtype=torch.int32) + 1 - rank)
    dist.barrier()
    dist.destroy_process_group()


def errors_on(driver, statement):
    command = [os.environ["CUSEAM"], "run", "--driver", driver, "--", sys.executable, "-c"]
    command.append(f"import torch; {statement}")
    return subprocess.run(command, capture_output=True, text=True, check=False).stderr


class PyTorchTest(unittest.TestCase):
    def test_sees_the_gpus(self):
        self.assertTrue(torch.cuda.is_available())
        self.assertEqual(torch.cuda.device_count(), 2)
        properties = torch.cuda.get_device_properties(1)
        self.assertEqual(properties.name, "NVIDIA H100 80GB HBM3")
        self.assertEqual((properties.major, properties.multi_processor_count), (9, 132))
        self.assertEqual(properties.L2_cache_size, 50 << 20)
        self.assertEqual(properties.total_memory, torch.cuda.mem_get_info(1)[1])

    def test_runs_out_of_memory(self):
        held = torch.empty(60 << 30, dtype=torch.uint8, device="cuda")
        with self.assertRaisesRegex(torch.OutOfMemoryError, "Tried to allocate 30.00 GiB"):
            torch.empty(30 << 30, dtype=torch.uint8, device="cuda")
        del held
        self.assertEqual(torch.empty(30 << 30, dtype=torch.uint8, device="cuda").numel(), 30 << 30)

    def test_copies_to_between_and_from_gpus(self):
        values = torch.randn(1000, generator=torch.Generator().manual_seed(1))
        self.assertTrue(torch.equal(values.to("cuda:0").to("cuda:1").clone().cpu(), values))

    def test_uses_pinned_memory_streams_and_events(self):
        values = torch.arange(1000).pin_memory()
        self.assertTrue(values.is_pinned())
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        with torch.cuda.stream(torch.cuda.Stream()):
            start.record()
            on_gpu = values.to("cuda", non_blocking=True)
            end.record()
        torch.cuda.current_stream().wait_event(end)
        self.assertTrue(torch.equal(on_gpu.cpu(), values))
        self.assertGreaterEqual(start.elapsed_time(end), 0)

    def test_enters_a_green_context(self):
        values = torch.arange(10)
        before = torch.cuda.current_stream()
        green = torch.cuda.green_contexts.GreenContext.create(16, 0)
        green.set_context()
        self.assertTrue(torch.equal(values.cuda().cpu(), values))
        green.pop_context()
        self.assertEqual(torch.cuda.current_stream(), before)

    def test_shares_symmetric_memory_between_processes(self):
        with tempfile.TemporaryDirectory() as folder:
            torch.multiprocessing.spawn(rendezvous, (f"{folder}/store",), nprocs=2)

    def test_says_that_a_kernel_cannot_run(self):
        errors = errors_on("newest", "torch.ones(4, device='cuda')")
        self.assertRegex(errors, "FillFunctor.* cannot run: (it has no PTX|its only PTX is for)")

    def test_collect_env_reports_the_machine(self):
        for driver, gpus, names in [
            ("570.86.10", "2xRTX5090", ["GPU 0: NVIDIA GeForce RTX 5090", "GPU 1: NVIDIA GeForce"]),
            ("580.178.04", "1xT4", ["GPU models and configuration: GPU 0: Tesla T4"]),
        ]:
            command = [os.environ["CUSEAM"], "run", "--driver", driver, "--gpus", gpus, "--"]
            command += [sys.executable, "-m", "torch.utils.collect_env"]
            report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
            for line in [f"Nvidia driver version: {driver}", *names]:
                self.assertIn(line, report)

    def test_gives_its_usual_error_on_an_old_driver(self):
        errors = errors_on("11.4", "torch.cuda.init()")
        self.assertIn("driver on your system is too old (found version 11040)", errors)


if __name__ == "__main__":
    unittest.main()
