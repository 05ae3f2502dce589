"""Unmodified CuPy, on a GPU or under `cuseam run`."""

import unittest

import cupy
import numpy
from cupy.testing import assert_allclose, assert_array_equal

RAW = r"""
extern "C" __global__ void count_bytes(const unsigned char* bytes, int size, unsigned* bins) {
  extern __shared__ unsigned own[];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * 256 + threadIdx.x; i < size; i += gridDim.x * 256)
    atomicAdd(&own[bytes[i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
"""


class CupyTest(unittest.TestCase):
    def setUp(self):
        self.host = numpy.random.default_rng(1).standard_normal((300, 170))
        self.device = cupy.asarray(self.host)

    def test_element_wise(self):
        for kind, tolerance in ("float64", 1e-12), ("float32", 1e-5), ("float16", 1e-2):
            with self.subTest(kind):
                x, y = self.host.astype(kind), self.device.astype(kind)
                expected = numpy.tanh(x.T) + numpy.exp(x.T) * 2
                assert_allclose(cupy.tanh(y.T) + cupy.exp(y.T) * 2, expected, tolerance, tolerance)
        assert_array_equal(cupy.arange(-50, 50) // 7, numpy.arange(-50, 50) // 7)

    def test_own_element_wise(self):
        clip = cupy.ElementwiseKernel("T x, T most", "T y", "y = x < most ? x : most", "clip")
        assert_array_equal(clip(self.device, 0.5), numpy.minimum(self.host, 0.5))

    def test_reductions(self):
        for axis in None, 0, 1:
            with self.subTest(axis):
                assert_allclose(self.device.sum(axis), self.host.sum(axis), atol=1e-10)
                assert_array_equal(self.device.argmax(axis), self.host.argmax(axis))
                assert_allclose(self.device.cumsum(axis), self.host.cumsum(axis), atol=1e-10)

    def test_own_reduction(self):
        norm = cupy.ReductionKernel("T x", "T y", "x * x", "a + b", "y = sqrt(a)", "0", "length")
        assert_allclose(norm(self.device, axis=1), numpy.linalg.norm(self.host, axis=1))

    def test_raw(self):
        bins = cupy.zeros(256, "uint32")
        arguments = (self.device, numpy.int32(self.host.nbytes), bins)
        cupy.RawKernel(RAW, "count_bytes")((7,), (256,), arguments, shared_mem=1024)
        assert_array_equal(bins, numpy.bincount(self.host.view("uint8").ravel()))


if __name__ == "__main__":
    unittest.main()
