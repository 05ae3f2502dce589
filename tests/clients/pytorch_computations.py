"""Everyday computations give the same results on "cuda" as on the CPU.

It runs on a GPU, on the fake with a PyTorch that has PTX, and under --torch-on-host. Inputs are
made on the CPU, and results are compared there, so that no check rests on what it checks.
"""

import copy
import unittest

import torch
from torch import nn
from torch.nn import functional

torch.backends.cudnn.enabled = False


def normal(*shape, seed=1):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


def integers(limit, *shape):
    return torch.randint(limit, shape, generator=torch.Generator().manual_seed(2))


def train(model, make_optimizer, inputs, labels):
    """The losses of three steps, then the last gradients, the weights and the buffers."""
    model = copy.deepcopy(model).to(inputs.device)
    optimizer = make_optimizer(model.parameters())
    losses = []
    for _ in range(3):
        optimizer.zero_grad()
        loss = functional.cross_entropy(model(inputs).flatten(0, -2), labels.flatten())
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        losses.append(loss.detach())
    return [*losses, *(it.grad for it in model.parameters()), *model.state_dict().values()]


def sgd(parameters):
    return torch.optim.SGD(parameters, lr=0.1, momentum=0.9)


def adamw(parameters):
    # With the default epsilon, Adam makes a whole step of a gradient that is only rounding.
    return torch.optim.AdamW(parameters, lr=0.01, eps=1e-3)


class ComputationTest(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)

    def check(self, compute, *inputs, tolerance=1e-5):
        expected = compute(*(it.clone() for it in inputs))
        actual = compute(*(it.cuda() for it in inputs))
        self.assertEqual({it.device.type for it in actual}, {"cuda"})
        torch.testing.assert_close(
            [it.detach().cpu() for it in actual],
            [it.detach() for it in expected],
            rtol=tolerance,
            atol=tolerance,
        )

    def test_printing(self):
        for values in normal(3, 4), integers(100, 5), normal(40, 50), normal(4) > 0:
            self.assertEqual(
                "".join(str(values.cuda()).split()),
                "".join(str(values).split())[:-1] + ",device='cuda:0')",
            )

    def test_casts(self):
        kinds = torch.float16, torch.bfloat16, torch.float64, torch.int32, torch.int8, torch.bool
        self.check(lambda x: [x.to(it) for it in kinds], normal(33, 7) * 20, tolerance=0)
        self.check(lambda x: [x.t().contiguous(), x[:, ::2].half()], normal(9, 8), tolerance=0)

    def test_arithmetic(self):
        self.check(
            lambda x, y: [x + y, 2 - x * y, x / 3, x.exp(), x.tanh(), torch.where(x > y, x, 0.5)],
            normal(17, 9),
            normal(9, seed=2),
        )

    def test_views_and_writes_in_place(self):
        def compute(x):
            column = x[:, 1]
            x.t()[1:3].mul_(2)
            x[::2].add_(1)
            x.diagonal().zero_()
            return [x, column]

        self.check(compute, normal(6, 6))

    def test_reductions(self):
        self.check(
            lambda x: [x.sum(), x.mean(0), x.amax(1), x.argmax(1), x.var(1), x.norm(), x.cumsum(1)],
            normal(37, 50),
            tolerance=1e-4,
        )

    def test_sorting(self):
        self.check(lambda x: [*x.sort(), *x.topk(3), x.argsort(0)], normal(5, 40), tolerance=0)
        self.check(lambda x: [*x.sort(stable=True), x.unique()], integers(20, 300), tolerance=0)

    def test_indexing(self):
        def compute(x, rows):
            written = x.clone()
            written[rows] = 7.0
            added = torch.zeros_like(x).index_add_(0, rows, x[: len(rows)])
            return [x[rows], x[x > 0], x.gather(1, rows.expand(12, -1)), written, added]

        self.check(compute, normal(12, 12), integers(12, 8))

    def test_matrix_products(self):
        self.check(
            lambda x, y: [x[0] @ y[0], x @ y, functional.linear(x, y[0].t(), y[1, 0])],
            normal(3, 20, 16),
            normal(3, 16, 24, seed=2),
            tolerance=1e-4,
        )

    def test_attention(self):
        def attend(packed, **options):
            packed = packed.detach().requires_grad_()
            result = functional.scaled_dot_product_attention(*packed, **options)
            return [result, *torch.autograd.grad(result.square().sum(), packed)]

        packed = normal(3, 2, 2, 24, 16)
        self.check(attend, packed, tolerance=1e-3)
        self.check(lambda x: attend(x, is_causal=True), packed, tolerance=1e-3)
        self.check(lambda x, y: attend(x, attn_mask=y), packed, normal(24, 24), tolerance=1e-3)

    def test_compile(self):
        def function(x, weight):
            return functional.gelu(x @ weight).softmax(-1).square().sum(0)

        def compute(x, weight):
            run = torch.compile(function, fullgraph=True) if x.is_cuda else function
            result = run(x, weight.requires_grad_())
            return [result, *torch.autograd.grad(result.sum(), weight)]

        self.check(compute, normal(8, 16), normal(16, 32, seed=2), tolerance=1e-4)

    def check_training(self, model, make_optimizer, inputs, labels):
        self.check(lambda x, y: train(model, make_optimizer, x, y), inputs, labels, tolerance=1e-3)

    def test_training_an_mlp(self):
        model = nn.Sequential(nn.Linear(20, 32), nn.ReLU(), nn.Linear(32, 5))
        self.check_training(model, adamw, normal(16, 20), integers(5, 16))

    def test_training_a_convolutional_net(self):
        model = nn.Sequential(
            nn.Conv2d(3, 4, 3, padding=1),
            nn.BatchNorm2d(4),
            nn.ReLU(),
            nn.MaxPool2d(2),
            nn.Conv2d(4, 6, 3),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            nn.Linear(6, 5),
        )
        self.check_training(model, sgd, normal(4, 3, 12, 12), integers(5, 4))

    def test_training_a_transformer(self):
        layers = [nn.TransformerEncoderLayer(32, 2, 64, 0.0, batch_first=True) for _ in range(2)]
        model = nn.Sequential(nn.Embedding(50, 32), *layers, nn.Linear(32, 50))
        tokens = integers(50, 2, 17)
        self.check_training(model, adamw, tokens[:, :-1], tokens[:, 1:])

    def test_replaying_a_graph(self):
        def function(x):
            return (x * 2 + 1).relu().sum(1)

        held = normal(8, 16).cuda()
        function(held)
        graph = torch.cuda.CUDAGraph()
        try:
            with torch.cuda.graph(graph):
                result = function(held)
        except NotImplementedError as error:
            if "--torch-on-host" not in str(error):
                raise
            self.skipTest(str(error))
        for seed in 2, 3:
            held.copy_(normal(8, 16, seed=seed))
            graph.replay()
            torch.testing.assert_close(result.cpu(), function(normal(8, 16, seed=seed)))


if __name__ == "__main__":
    unittest.main()
