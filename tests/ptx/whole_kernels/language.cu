// C++ in kernels: calls, classes, variables, the heap, printf and the maths library.

#include <mma.h>

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "cuseam/tests/ptx/whole_kernels/scenes.h"

namespace {

__device__ int target[3] = {40, 41, 42};
__device__ int* pointer = &target[2];
__constant__ float weights[4] = {0.5F, 1.5F, 2.5F};
__managed__ int calls = 5;

__device__ __noinline__ int Ackermann(int m, int n) {
  return m == 0 ? n + 1 : Ackermann(m - 1, n == 0 ? 1 : Ackermann(m, n - 1));
}
__device__ int Twice(int x) { return 2 * x; }
__device__ int (*chosen)(int) = Twice;

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int Area() const = 0;
};

struct Square : Shape {
  __device__ explicit Square(int length) : side(length) {}
  __device__ int Area() const override { return side * side; }
  int side;
};

struct Dot : Shape {
  __device__ int Area() const override { return -1; }
};

__global__ void MakeShapes(Shape** shapes) {
  shapes[threadIdx.x] =
      threadIdx.x % 3 == 0 ? static_cast<Shape*>(new Dot) : new Square(threadIdx.x);
}

__global__ void UseShapes(Shape** shapes, int (*apply)(int), int* out) {
  const int i = threadIdx.x;
  out[i] = apply(shapes[i]->Area()) + Ackermann(i % 3, i % 2) + *pointer +
           static_cast<int>(4 * weights[i % 4]);
  delete shapes[i];
  atomicAdd(&calls, 1);
}

struct Large {
  int values[100];
};

__global__ void IndexParameters(const __grid_constant__ Large fixed, Large copied, int* out) {
  copied.values[threadIdx.x] += 3;
  out[threadIdx.x] = fixed.values[99 - threadIdx.x] * copied.values[(threadIdx.x * 7) % 100];
}

__global__ void Print(const char* word) {
  if (threadIdx.x == 0) {
    const int taken =
        printf("%d|%5u|%-4x|%lld|%hd|%c|%8.3f|%e|%g|%s|%.2s|%%|%p\n", -1, 2U, 255, -(1LL << 40),
               short{-3}, 'z', 1.5F, 1e-9, 0.25, "text", word, static_cast<void*>(nullptr));
    printf("%d %d\n", taken, printf("plain\n"));
  }
  __syncwarp();
  printf("%u,", threadIdx.x);
}

__global__ void ExhaustHeap(int* out) {
  void* small = malloc(1000);
  out[0] = small != nullptr && reinterpret_cast<std::uintptr_t>(small) % 16 == 0;
  out[1] = malloc(9 << 20) == nullptr;
  free(small);
  free(nullptr);
}

// Each of these is exact, or is built from exact instructions alone.
__global__ void Calculate(double* out) {
  const unsigned bits = Scramble(threadIdx.x);
  const float x = static_cast<float>(static_cast<int>(bits)) * 0x1p-26F;
  double* own = out + 12 * threadIdx.x;
  own[0] = exp(double{x});
  own[1] = sin(double{x});
  own[2] = sqrtf(fabsf(x)) / 3;
  own[3] = fmodf(x, 0.7F);
  own[4] = __half2float(__hfma(__float2half(x), __float2half(0.3F), __float2half(1)));
  own[5] = __bfloat162float(__hmul(__float2bfloat16(x), __float2bfloat16(x)));
  own[6] = static_cast<float>(__nv_fp8_e4m3(x));
  own[7] = __vabsdiffu4(bits, ~bits >> 3) + __vmaxs2(bits, 99) + __byte_perm(bits, 7, bits);
  own[8] = static_cast<double>((static_cast<unsigned __int128>(bits) << 70) / (bits | 1 << 20) %
                               1000003);
  own[9] = __fdiv_rz(x, 7) + llrint(x);
  own[10] = __ffs(bits) + __clzll(bits) + __mul64hi(-1234567LL * bits, 1LL << 50);
  own[11] = static_cast<long long>(x * 1e9F) / (threadIdx.x + 1);
}

// The accumulator's elements are where the hardware has them, as programs assume.
__global__ void MultiplyTiles(float* out) {
  using namespace nvcuda;
  __shared__ __align__(32) __half factors[256];
  for (int i = threadIdx.x; i < 256; i += 32) factors[i] = __int2half_rn(Scramble(i) >> 29);
  __syncwarp();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 1);
  wmma::load_matrix_sync(a, factors, 16);
  wmma::load_matrix_sync(b, factors, 16);
  wmma::mma_sync(sum, a, b, sum);
  for (int i = 0; i < sum.num_elements; ++i) out[threadIdx.x * sum.num_elements + i] = sum.x[i];
}

}  // namespace

void LanguageScenes() {
  int* out = NewArray<int>(100);
  Shape** shapes = NewArray<Shape*>(70);
  int (*apply)(int) = nullptr;
  cudaMemcpyFromSymbol(&apply, chosen, sizeof apply);
  MakeShapes<<<1, 70>>>(shapes);
  UseShapes<<<1, 70>>>(shapes, apply, out);
  Show("classes and pointers", out, 70);
  std::printf("a managed variable: %d\n", calls);
  std::printf("a heap that is in use: %d\n", cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  cudaGetLastError();
  ExhaustHeap<<<1, 1>>>(out);
  Show("a full heap", out, 2);

  Large large;
  for (int i = 0; i < 100; ++i) large.values[i] = i;
  IndexParameters<<<1, 100>>>(large, large, out);
  Show("large parameters", out, 100);

  char* word = NewArray<char>(4);
  word[0] = 'a', word[1] = 'b', word[2] = 'c';
  Print<<<1, 32>>>(word);
  std::printf("the host prints first\n");
  Show("printf", word, 4);

  double* results = NewArray<double>(12 * 200);
  Calculate<<<1, 200>>>(results);
  Show("maths", results, 12 * 200);

  float* tile = NewArray<float>(256);
  MultiplyTiles<<<1, 32>>>(tile);
  Show("wmma", tile, 256);
}

int main() {
  LanguageScenes();
  GroupScenes();
  LibraryScenes();
}
