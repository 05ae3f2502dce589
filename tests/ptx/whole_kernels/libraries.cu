// CUB and Thrust.

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_histogram.cuh>

#include "cuseam/tests/ptx/whole_kernels/scenes.h"

namespace {

struct Scrambled {
  __device__ unsigned operator()(unsigned i) const { return Scramble(i); }
};

struct IsOdd {
  __device__ bool operator()(unsigned x) const { return x % 2 != 0; }
};

struct ByLowByte {
  __device__ bool operator()(unsigned a, unsigned b) const { return a % 256 < b % 256; }
};

__global__ void SortAndScanBlock(unsigned* values) {
  using Sort = cub::BlockRadixSort<unsigned, 96, 4>;
  using Scan = cub::BlockScan<unsigned, 96>;
  __shared__ Sort::TempStorage sorting;
  __shared__ Scan::TempStorage scanning;
  auto& own = reinterpret_cast<unsigned (*)[4]>(values)[blockIdx.x * 96 + threadIdx.x];
  Sort(sorting).Sort(own);
  Scan(scanning).ExclusiveSum(own, own);
}

}  // namespace

void LibraryScenes() {
  constexpr int kCount = 30011;
  unsigned* values = NewArray<unsigned>(kCount);
  unsigned* kept = NewArray<unsigned>(kCount);
  thrust::tabulate(thrust::device, values, values + kCount, Scrambled());
  std::printf("reduce: %u\n", thrust::reduce(thrust::device, values, values + kCount));
  Show("select", kept,
       thrust::copy_if(thrust::device, values, values + kCount, kept, IsOdd()) - kept);
  thrust::stable_sort(thrust::device, values, values + kCount, ByLowByte());
  Show("merge sort", values, kCount);
  thrust::inclusive_scan(thrust::device, values, values + kCount, values);
  Show("scan", values, kCount);
  thrust::sort(thrust::device, values, values + kCount);
  Show("radix sort", values, kCount);
  SortAndScanBlock<<<3, 96>>>(kept);
  Show("block algorithms", kept, 3 * 96 * 4);

  const auto* bytes = reinterpret_cast<const unsigned char*>(values);
  std::size_t room = 0;
  cub::DeviceHistogram::HistogramEven(nullptr, room, bytes, kept, 65, 0, 256, kCount);
  cub::DeviceHistogram::HistogramEven(NewArray<char>(room), room, bytes, kept, 65, 0, 256, kCount);
  Show("histogram", kept, 64);
}
