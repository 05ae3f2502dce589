"""Unmodified Triton, on a GPU or under `cuseam run`. PyTorch only holds and copies the tensors."""

import unittest

import torch
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit
def add(x, y, out, count, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < count
    tl.store(out + at, tl.load(x + at, inside) + tl.load(y + at, inside), inside)


@triton.jit
def softmax(x, out, width, BLOCK: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    at = tl.program_id(0) * width + columns
    row = tl.load(x + at, columns < width, -float("inf"))
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(out + at, powers / tl.sum(powers, 0), columns < width)


@triton.jit
def layer_norm(x, weight, bias, out, width, BLOCK: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    inside = columns < width
    at = tl.program_id(0) * width + columns
    row = tl.load(x + at, inside, 0).to(tl.float32)
    centred = tl.where(inside, row - tl.sum(row, 0) / width, 0)
    scaled = centred / tl.sqrt(tl.sum(centred * centred, 0) / width + 1e-5)
    result = scaled * tl.load(weight + columns, inside) + tl.load(bias + columns, inside)
    tl.store(out + at, result, inside)


@triton.jit
def matmul(a, b, out, m, n, k, BLOCK: tl.constexpr, STEP: tl.constexpr):
    rows = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)[:, None]
    columns = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)[None, :]
    total = tl.zeros((BLOCK, BLOCK), out.dtype.element_ty)
    for first in range(0, k, STEP):
        along = first + tl.arange(0, STEP)
        left = tl.load(a + rows * k + along[None, :], (rows < m) & (along[None, :] < k), 0.0)
        right = tl.load(b + along[:, None] * n + columns, (along[:, None] < k) & (columns < n), 0.0)
        total = tl.dot(left, right, total, out_dtype=out.dtype.element_ty)
    tl.store(out + rows * n + columns, total, (rows < m) & (columns < n))


@triton.jit
def matmul_by_descriptors(a, b, out, n, k, BLOCK: tl.constexpr):
    row, column = tl.program_id(0) * BLOCK, tl.program_id(1) * BLOCK
    total = tl.zeros((BLOCK, BLOCK), tl.float32)
    for first in range(0, k, BLOCK):
        total = tl.dot(a.load([row, first]), b.load([first, column]), total)
    made_here = tl.make_tensor_descriptor(out, [n, n], [n, 1], [BLOCK, BLOCK])
    made_here.store([row, column], total)


@triton.jit
def causal_attention(q, k, v, out, length, scale, WIDTH: tl.constexpr, BLOCK: tl.constexpr):
    head = tl.program_id(1) * length * WIDTH + tl.arange(0, WIDTH)[None, :]
    rows = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    queries = tl.load(q + head + rows[:, None] * WIDTH)
    peak = tl.full((BLOCK,), -float("inf"), tl.float32)
    mass = tl.zeros((BLOCK,), tl.float32)
    total = tl.zeros((BLOCK, WIDTH), tl.float32)
    for first in range(0, (tl.program_id(0) + 1) * BLOCK, BLOCK):
        seen = first + tl.arange(0, BLOCK)
        scores = tl.dot(queries, tl.trans(tl.load(k + head + seen[:, None] * WIDTH))) * scale
        scores = tl.where(rows[:, None] >= seen[None, :], scores, -float("inf"))
        higher = tl.maximum(peak, tl.max(scores, 1))
        weights, decay = tl.exp(scores - higher[:, None]), tl.exp(peak - higher)
        values = tl.load(v + head + seen[:, None] * WIDTH)
        total = tl.dot(weights.to(tl.float16), values, total * decay[:, None])
        mass, peak = mass * decay + tl.sum(weights, 1), higher
    tl.store(out + head + rows[:, None] * WIDTH, total / mass[:, None])


def empty(*shape, dtype=torch.float32):
    return torch.empty(shape, dtype=dtype, device="cuda")


class TritonTest(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(1)

    def test_vector_add(self):
        x, y, out = torch.randn(98432), torch.randn(98432), empty(98432)
        add[(97,)](x.cuda(), y.cuda(), out, 98432, 1024)
        self.assertTrue(torch.equal(out.cpu(), x + y))

    def test_softmax(self):
        x, out = torch.randn(183, 781), empty(183, 781)
        softmax[(183,)](x.cuda(), out, 781, 1024)
        torch.testing.assert_close(out.cpu(), x.softmax(1))

    def test_layer_norm(self):
        x, weight, bias = torch.randn(115, 1000).half(), torch.randn(1000), torch.randn(1000)
        out = empty(115, 1000)
        layer_norm[(115,)](x.cuda(), weight.cuda(), bias.cuda(), out, 1000, 1024)
        expected = torch.nn.functional.layer_norm(x.float(), (1000,), weight, bias)
        torch.testing.assert_close(out.cpu(), expected)

    def test_matmul(self):
        kinds = [torch.float16, torch.bfloat16, torch.float32, torch.int8]
        if torch.cuda.get_device_capability() >= (9, 0):
            kinds.append(torch.float8_e4m3fn)
        for kind in kinds:
            with self.subTest(kind):
                a, b = torch.randint(-4, 5, (200, 272)), torch.randint(-4, 5, (272, 144))
                out = empty(200, 144, dtype=torch.int32 if kind == torch.int8 else torch.float32)
                matmul[(2, 2)](a.to(kind).cuda(), b.to(kind).cuda(), out, 200, 144, 272, 128, 32)
                self.assertTrue(torch.equal(out.cpu().long(), a @ b))

    def test_matmul_with_tensor_descriptors(self):
        triton.set_allocator(lambda size, alignment, stream: empty(size, dtype=torch.int8))
        a, b = torch.randn(160, 200).half(), torch.randn(200, 160).half()
        out = empty(160, 160)
        described = [TensorDescriptor.from_tensor(it.cuda(), [64, 64]) for it in (a, b)]
        matmul_by_descriptors[(3, 3)](*described, out, 160, 200, 64)
        torch.testing.assert_close(out.cpu(), a.float() @ b.float(), atol=1e-3, rtol=1e-3)

    def test_attention(self):
        q, k, v = (torch.randn(3, 256, 64).half() for _ in range(3))
        out = empty(3, 256, 64)
        causal_attention[(4, 3)](q.cuda(), k.cuda(), v.cuda(), out, 256, 0.125, 64, 64)
        attend = torch.nn.functional.scaled_dot_product_attention
        expected = attend(q.float(), k.float(), v.float(), is_causal=True)
        torch.testing.assert_close(out.cpu(), expected, atol=2e-3, rtol=2e-3)


if __name__ == "__main__":
    unittest.main()
