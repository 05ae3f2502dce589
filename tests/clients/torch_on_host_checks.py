"""What --torch-on-host must get right besides values, on two GPUs under any schedule."""

import copy
import gc
import json
import os
import subprocess
import sys
import tempfile
import threading
import unittest

import torch
import torch.distributed as dist
from torch import nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.testing import assert_close
from torch.utils.checkpoint import checkpoint


def cuseam(words, program, **variables):
    command = [os.environ["CUSEAM"], *words.split(), "--torch-on-host", "--", sys.executable]
    command += ["-c", f"import torch\n{program}"]
    return subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, check=False
    )


def results_and_gradients(model, x):
    x = x.detach().requires_grad_()
    result = model(x)
    result = result[0] if isinstance(result, tuple) else result
    result.sin().sum().backward()
    tensors = [result, x.grad, *(it.grad for it in model.parameters()), *model.buffers()]
    return [it.detach().cpu() for it in tensors]


class MemoryTest(unittest.TestCase):
    def test_results_come_from_the_caching_allocator(self):
        x = torch.ones(1024, device="cuda:1")
        gc.collect()
        before = torch.cuda.memory_allocated(1)
        y = x + 1
        self.assertEqual((y.device, torch.cuda.memory_allocated(1) - before), (x.device, 4096))
        y.add_(1)
        del y
        self.assertEqual(torch.cuda.memory_allocated(1), before)

    def test_a_cache_of_zeros_costs_the_host_nothing(self):
        cache = torch.zeros(70 << 30, dtype=torch.uint8, device="cuda")
        cache[-3:] += 2
        self.assertEqual(cache[-4:].tolist(), [0, 2, 2, 2])
        del cache
        torch.cuda.empty_cache()

    def test_an_output_is_resized(self):
        x = torch.arange(6.0, device="cuda").view(2, 3)
        for size in 0, 2, 6, 9:
            out = torch.empty(size, device="cuda")
            with self.assertWarns(UserWarning) if size else self.subTest():
                self.assertIs(torch.add(x, 1, out=out), out)
            self.assertEqual(out.tolist(), [[1, 2, 3], [4, 5, 6]])

    def test_overlapping_arguments_are_refused(self):
        x = torch.ones(8, device="cuda")
        with self.assertRaisesRegex(RuntimeError, "single memory location"):
            x[1:].add_(x[:-1])

    def test_a_freed_storage_is_an_error(self):
        x = torch.ones(8, device="cuda")
        x.untyped_storage().resize_(0)
        for use in x.sum, x.zero_:
            self.assertRaisesRegex(RuntimeError, "not allocated", use)

    def test_copies_between_gpus_convert(self):
        x = torch.randn(4, 5)
        target = torch.zeros(5, 8, dtype=torch.float64, device="cuda:1")
        target[:, ::2] = x.cuda().t()
        assert_close(target[:, ::2].cpu(), x.t().double())
        self.assertEqual(target[:, 1::2].count_nonzero().item(), 0)

    def test_conjugates(self):
        x = torch.randn(3, 3, dtype=torch.complex64)
        assert_close((x.cuda().mH @ x.cuda()).cpu(), x.mH @ x)
        assert_close(x.cuda().conj().imag.clone().cpu(), -x.imag)

    def test_an_operator_may_be_a_gpus_first_use(self):
        finished = cuseam("run --gpus 2xH100", "print(torch.tril_indices(2, 2, device=1).tolist())")
        self.assertEqual(finished.stdout, "[[0, 1, 1], [0, 0, 1]]\n", finished.stderr)

    def test_other_allocators(self):
        program = """
pieces = [torch.ones(5 << 20, device='cuda') for _ in range(4)]
del pieces[::2]
torch.cuda.empty_cache()
x = torch.arange(12 << 20, device='cuda')
print(x.add_(1)[1::2].sum().item() == (6 << 20) * ((6 << 20) + 1))"""
        for setting in "expandable_segments:True", "backend:cudaMallocAsync":
            finished = cuseam("run", program, PYTORCH_CUDA_ALLOC_CONF=setting)
            self.assertEqual(finished.stdout, "True\n", finished.stderr)


class OrderTest(unittest.TestCase):
    def test_an_operator_follows_its_streams_copies(self):
        x = torch.zeros(1 << 22, device="cuda")
        side = torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        ones = torch.ones(1 << 22).pin_memory()
        with torch.cuda.stream(side):
            x.copy_(ones, non_blocking=True)
        torch.cuda.current_stream().wait_stream(side)
        self.assertEqual(x.sum().item(), 1 << 22)

    def test_a_missing_wait_shows_under_the_lazy_schedule(self):
        program = """
x, side = torch.zeros(4, device='cuda'), torch.cuda.Stream()
torch.cuda.synchronize()
with torch.cuda.stream(side):
    x += 1
print(x.sum().item())
torch.cuda.current_stream().wait_stream(side)
print(x.sum().item())"""
        finished = cuseam("run --schedule lazy --flush-after 60", program)
        self.assertEqual(finished.stdout.split(), ["0.0", "4.0"], finished.stderr)

    def test_streams_may_write_between_each_others_elements(self):
        x = torch.zeros(6, device="cuda")
        torch.cuda.synchronize()
        for start in 0, 1:
            with torch.cuda.stream(torch.cuda.Stream()):
                x[start::2] += start + 1
        torch.cuda.synchronize()
        self.assertEqual(x.tolist(), [1, 2] * 3)

    def test_threads_on_one_stream_lose_no_write(self):
        x = torch.zeros(1 << 16, device="cuda:1")
        threads = [
            threading.Thread(target=lambda: [x.add_(1) for _ in range(100)]) for _ in range(4)
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assertEqual(x.unique().tolist(), [400])

    def test_autograd_crosses_gpus_and_streams(self):
        x = torch.arange(4.0, device="cuda", requires_grad=True)
        side = torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            y = x.square()
        torch.cuda.current_stream().wait_stream(side)
        (y.to("cuda:1") * 3).sum().backward()
        self.assertEqual(x.grad.tolist(), [0, 6, 12, 18])


class RandomTest(unittest.TestCase):
    @staticmethod
    def draw():
        x = torch.rand(1, 1, 16, 8, device="cuda")
        attended = functional.scaled_dot_product_attention(x, x, x, dropout_p=0.5)
        return functional.dropout(attended).tolist() + torch.randperm(9, device="cuda").tolist()

    def test_follows_the_gpus_generator_alone(self):
        torch.manual_seed(1)
        of_cpu, of_other = torch.get_rng_state(), torch.cuda.get_rng_state(1)
        first, state, second = self.draw(), torch.cuda.get_rng_state(), self.draw()
        self.assertNotEqual(first, second)
        self.assertTrue(of_cpu.equal(torch.get_rng_state()))
        self.assertTrue(of_other.equal(torch.cuda.get_rng_state(1)))
        torch.cuda.set_rng_state(state)
        self.assertEqual(self.draw(), second)
        for seed in 1, 1 + 2**32:
            torch.cuda.manual_seed(seed)
            self.assertEqual(self.draw() == first, seed == 1)

    def test_differs_from_the_cpus_as_a_gpus_does(self):
        torch.manual_seed(1)
        self.assertNotEqual(torch.rand(4).tolist(), torch.rand(4, device="cuda").tolist())

    def test_dropout_keeps_the_mean(self):
        values, counts = functional.dropout(torch.ones(40000, device="cuda"), 0.75).unique(
            return_counts=True
        )
        self.assertEqual(values.tolist(), [0, 4])
        self.assertAlmostEqual(counts[1].item(), 10000, delta=600)

    def test_a_checkpoint_drops_the_same_again(self):
        layer = nn.TransformerEncoderLayer(16, 2, 16, 0.5, device="cuda")
        x = torch.randn(8, 2, 16, device="cuda", requires_grad=True)
        gradients = []
        for run in layer, lambda x: checkpoint(layer, x, use_reentrant=False):
            torch.manual_seed(1)
            gradients += torch.autograd.grad(run(x).sin().sum(), x)
        assert_close(*gradients)

    def test_attention_drops_the_same_in_both_passes(self):
        x = torch.randn(1, 1, 8, 8, device="cuda")
        value = torch.eye(8, device="cuda")[None, None].requires_grad_()
        weights = functional.scaled_dot_product_attention(x, x, value, dropout_p=0.5)
        weights.backward(x)
        self.assertIn(0, weights)
        assert_close(value.grad, weights.mT @ x)


class SubstituteTest(unittest.TestCase):
    def test_layers_that_take_another_path_on_a_gpu(self):
        x = torch.randn(5, 4, 8)
        for layer in nn.LSTM(8, 6), nn.GRU(8, 6), nn.RMSNorm(8), nn.BatchNorm1d(4):
            has_cudnn = isinstance(layer, nn.BatchNorm1d)
            with self.subTest(layer), torch.backends.cudnn.flags(enabled=has_cudnn):
                actual = results_and_gradients(copy.deepcopy(layer).cuda(), x.cuda())
                assert_close(actual, results_and_gradients(layer, x), rtol=1e-4, atol=1e-4)

    def test_each_kind_of_attention(self):
        def attend(*inputs, **options):
            inputs = [it.detach().requires_grad_() for it in inputs]
            result = functional.scaled_dot_product_attention(*inputs, **options)
            tensors = result, *torch.autograd.grad(result.sin().sum(), inputs)
            return [it.float().cpu() for it in tensors]

        query, key, value = torch.randn(3, 2, 4, 24, 16).half()
        mask = torch.randn(1, 4, 24, 24).half()
        mask[:, :, 3] = -torch.inf
        for backend, inputs, options in [
            (SDPBackend.FLASH_ATTENTION, (query, key[:, :2], value[:, :2]), {"enable_gqa": True}),
            (SDPBackend.FLASH_ATTENTION, (query, key, value), {"is_causal": True, "scale": 0.1}),
            (SDPBackend.CUDNN_ATTENTION, (query, key, value), {"is_causal": True}),
            (SDPBackend.EFFICIENT_ATTENTION, (query[:, :, :8], key, value), {"is_causal": True}),
            (SDPBackend.EFFICIENT_ATTENTION, (query, key, value, mask), {}),
        ]:
            expected = attend(*(it.float() for it in inputs), **options)
            with self.subTest(backend, **options), sdpa_kernel(backend):
                actual = attend(*(it.cuda() for it in inputs), **options)
                assert_close(actual, expected, rtol=0.01, atol=0.01)

    def test_mixed_precision_skips_a_step_that_overflows(self):
        model = nn.Linear(4, 3, device="cuda")
        optimizer = torch.optim.AdamW(model.parameters(), fused=True)
        for scale, steps in (2.0**40, False), (2.0, True):
            scaler, before = torch.amp.GradScaler(init_scale=scale), model.weight.clone()
            optimizer.zero_grad()
            with torch.autocast("cuda"):
                logits = model(torch.ones(2, 4, device="cuda"))
                loss = logits.softmax(1)[:, 0].sum()
            self.assertEqual((logits.dtype, loss.dtype), (torch.float16, torch.float32))
            scaler.scale(loss).backward()
            scaler.step(optimizer)
            self.assertEqual(not before.equal(model.weight), steps)

    def test_the_threads_settings_do_not_reach_the_cpu_code(self):
        with torch.autocast("cpu"), torch.device("cuda"):
            x = torch.full((2, 2), 1.001)
            self.assertEqual((x @ x).dtype, torch.float32)

    def test_operators_run_between_compiled_graphs(self):
        @torch.compile(backend="eager")
        def function(x):
            return x.nonzero().sum().item() + x.unique().sum()

        self.assertEqual(function(torch.arange(4, device="cuda")).item(), 12)


class RefusalTest(unittest.TestCase):
    def test_what_a_gpu_refuses(self):
        x, on_cpu = torch.ones(2, 2, device="cuda"), torch.ones(2, 2)
        rows = torch.zeros(2, dtype=torch.int64)
        for message, use in [
            ("same device", lambda: x + on_cpu),
            ("same device", lambda: x + x.to("cuda:1")),
            ("same device", lambda: x @ on_cpu),
            ("same device", lambda: torch.cat([x, on_cpu])),
            ("same device", lambda: torch.add(x, x, out=on_cpu)),
            ("same device", lambda: torch.tensor(1.0).add_(x[0, 0])),
            ("same device", lambda: x.clamp(torch.tensor(0.0))),
            ("same device", lambda: functional.embedding(rows, x)),
            ("same device", lambda: torch._foreach_add_([x], [on_cpu])),
            ("same device", lambda: on_cpu[rows.cuda()]),
            ("not implemented for 'Long'", lambda: x.long() @ x.long()),
            ("scalar type", lambda: functional.layer_norm(x.bfloat16(), [2], x[0], x[0])),
            ("'cuda' device type", lambda: x.normal_(generator=torch.Generator())),
        ]:
            with self.subTest(line=use.__code__.co_firstlineno):
                self.assertRaisesRegex(RuntimeError, message, use)

    def test_autograd_notices_a_write_to_a_list(self):
        x = torch.ones(2, device="cuda")
        loss = (x * torch.ones_like(x, requires_grad=True)).sum()
        torch._foreach_add_([x], 1)
        self.assertRaisesRegex(RuntimeError, "modified by an inplace operation", loss.backward)

    def test_what_a_gpu_takes_from_the_host(self):
        x, two = torch.ones(2, device="cuda"), torch.tensor(2.0)
        x[torch.tensor([0])] = two
        torch._foreach_mul_([x, other := x.to("cuda:1")], 2)
        self.assertEqual((two * x + two).tolist() + other.tolist(), [10, 6, 4, 2])

    def test_what_is_not_deterministic_on_a_gpu(self):
        self.addCleanup(torch.use_deterministic_algorithms, False)
        torch.use_deterministic_algorithms(True)
        x = torch.ones(4, device="cuda")
        self.assertEqual((x + x).tolist(), [2] * 4)
        self.assertRaisesRegex(RuntimeError, "deterministic implementation", x.histc)

    def test_what_cannot_run_fails_a_matrix_even_if_it_is_caught(self):
        program = """
x = torch.ones(4, device='cuda')
try:
    with torch.cuda.graph(torch.cuda.CUDAGraph()):
        x.neg()
except NotImplementedError:
    pass"""
        finished = cuseam("matrix --drivers 13.0", program)
        self.assertEqual(finished.returncode, 1)
        self.assertIn("exit 0; could not run kernel aten::neg", finished.stdout)

    def test_cudnn_is_named_with_the_way_round(self):
        errors = cuseam("run", "torch.nn.LSTM(4, 4).cuda()").stderr
        self.assertRegex(errors, "cuseam: aten::_cudnn.* Set torch.backends.cudnn.enabled = False")


class ReportTest(unittest.TestCase):
    PROGRAM = "x = torch.ones(4, device='cuda'); x.neg(); x.neg(); torch.ones(4).abs()"

    def test_counts_each_operator(self):
        finished = cuseam("run --strict --ignore leaks --report /dev/stdout", self.PROGRAM)
        self.assertEqual(finished.returncode, 0, finished.stderr)
        counts = json.loads(finished.stdout)["host_operators"]
        self.assertEqual(counts, {"aten::fill_.Scalar": 1, "aten::neg": 2})
        self.assertEqual(finished.stderr, "cuseam: 2 PyTorch operators ran on the host (3 calls)\n")

    def test_a_matrix_says_so_beside_a_pass(self):
        table = cuseam("matrix --drivers 12.9,13.0", self.PROGRAM).stdout
        self.assertRegex(table, "12.9 +failed .*needs driver 13.0")
        self.assertRegex(table, r"13.0 +passed +2 PyTorch operators ran on the host \(3 calls\)")


def train_on_rank(rank, store):
    from torch.distributed.fsdp import fully_shard

    torch.cuda.set_device(rank)
    dist.init_process_group("gloo", f"file://{store}", rank=rank, world_size=2)
    torch.manual_seed(0)
    x = torch.randn(8, 6)
    mine = x.chunk(2)[rank].cuda()

    def gradients(model, inputs):
        model(inputs).sin().mean().backward()
        return [it.grad.cpu() for it in model.parameters()]

    model = nn.Sequential(nn.Linear(6, 5), nn.BatchNorm1d(5), nn.Linear(5, 3))
    shared = nn.SyncBatchNorm.convert_sync_batchnorm(copy.deepcopy(model)).cuda()
    assert_close(gradients(nn.parallel.DistributedDataParallel(shared), mine), gradients(model, x))
    assert_close([it.cpu() for it in shared.buffers()], list(model.buffers()))

    model = nn.Sequential(nn.Linear(6, 4), nn.Tanh(), nn.Linear(4, 2))
    sharded = fully_shard(copy.deepcopy(model), mesh=dist.init_device_mesh("cuda", (2,)))
    sharded(mine).sin().mean().backward()
    for part, whole in zip(sharded.parameters(), gradients(model, x), strict=True):
        assert_close(part.grad.to_local().cpu(), whole.chunk(2)[rank])
    dist.destroy_process_group()


class RanksTest(unittest.TestCase):
    def test_ddp_and_fsdp_give_the_gradients_of_one_process(self):
        with tempfile.TemporaryDirectory() as folder:
            torch.multiprocessing.spawn(train_on_rank, (f"{folder}/store",), nprocs=2)


if __name__ == "__main__":
    unittest.main()
