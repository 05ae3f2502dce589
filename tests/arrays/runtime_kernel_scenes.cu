// Each function of CUDA C++ for textures and surfaces, as nvcc compiles it.

#include "cuseam/tests/arrays/runtime_support.h"

namespace cuseam::test {
namespace {

constexpr int kThreads = 64;
constexpr cudaChannelFormatDesc kColour{8, 8, 8, 8, cudaChannelFormatKindUnsigned};

enum Kind { kRow, kPlane, kVolume, kRows, kPlanes, kCube, kCubes, kKinds };

struct Objects {
  unsigned long long of[kKinds];
  cudaTextureObject_t buffer;
};

constexpr int kReads = 16;

__global__ void ReadTextures(Objects textures, float4* results) {
  const int i = static_cast<int>(threadIdx.x);
  const float x = static_cast<float>(i * 37 % 101) / 64 - 0.25F;
  const float y = static_cast<float>(i * 53 % 97) / 64 - 0.5F;
  const float z = static_cast<float>(i * 29 % 89) / 64 - 0.75F;
  const float level = static_cast<float>(i) / 29;
  const auto& of = textures.of;
  const float4 read[kReads] = {tex1Dfetch<float4>(textures.buffer, i - 2),
                               tex1D<float4>(of[kRow], x),
                               tex2D<float4>(of[kPlane], x, y),
                               tex3D<float4>(of[kVolume], x, y, z),
                               tex1DLayered<float4>(of[kRows], x, i % 3),
                               tex2DLayered<float4>(of[kPlanes], x, y, i % 3),
                               texCubemap<float4>(of[kCube], x, y, z),
                               texCubemapLayered<float4>(of[kCubes], x, y, z, i % 2),
                               tex1DLod<float4>(of[kRow], x, level),
                               tex2DLod<float4>(of[kPlane], x, y, level),
                               tex3DLod<float4>(of[kVolume], x, y, z, level),
                               tex2DLayeredLod<float4>(of[kPlanes], x, y, i % 3, level),
                               texCubemapLod<float4>(of[kCube], x, y, z, level),
                               tex2DGrad<float4>(of[kPlane], x, y, {z, 0}, {0, 0}),
                               tex1DLayeredGrad<float4>(of[kRows], x, i % 3, z, 0),
                               tex2Dgather<float4>(of[kPlane], x, y, 2)};
  for (int n = 0; n < kReads; ++n) results[n * kThreads + i] = read[n];
}

// Moves each texel from one surface to the next.
__global__ void PassAlongSurfaces(Objects surfaces) {
  const int x = static_cast<int>(threadIdx.x % 8 * sizeof(uchar4));
  const int y = static_cast<int>(threadIdx.x / 8);
  const auto& of = surfaces.of;
  surf2Dwrite(surf1Dread<uchar4>(of[kRow], x + 4, cudaBoundaryModeZero), of[kPlane], x, y);
  surf3Dwrite(surf2Dread<int>(of[kPlane], x, y), of[kVolume], x, y, y % 2);
  surf2DLayeredwrite(surf3Dread<float>(of[kVolume], x, y, y % 2), of[kPlanes], x, y, 2);
  surfCubemapwrite(surf1DLayeredread<short2>(of[kRows], x, y, cudaBoundaryModeClamp), of[kCube], x,
                   y, y % 6);
  surfCubemapLayeredwrite(surfCubemapread<unsigned>(of[kCube], x, y, y % 6), of[kCubes], x, y, 7);
}

// Fills it with noise, or else gives what it holds.
Bytes Exchange(cudaArray_t array, bool fills) {
  cudaExtent size{};
  Must(cudaArrayGetInfo(nullptr, &size, nullptr, array));
  size = {size.width, std::max<size_t>(size.height, 1), std::max<size_t>(size.depth, 1)};
  Bytes bytes = Noise(size.width * size.height * size.depth * sizeof(uchar4));
  cudaMemcpy3DParms copy{};
  (fills ? copy.dstArray : copy.srcArray) = array;
  (fills ? copy.srcPtr : copy.dstPtr) =
      make_cudaPitchedPtr(bytes.data(), size.width * sizeof(uchar4), 0, size.height);
  copy.extent = size;
  copy.kind = cudaMemcpyDefault;
  Must(cudaMemcpy3D(&copy));
  return bytes;
}

SCENE(CompiledKernels) {
  const std::pair<cudaExtent, unsigned> shapes[kKinds] = {
      {{8, 0, 0}, 0},
      {{8, 8, 0}, 0},
      {{8, 8, 4}, 0},
      {{8, 0, 3}, cudaArrayLayered},
      {{8, 8, 3}, cudaArrayLayered},
      {{8, 8, 6}, cudaArrayCubemap},
      {{8, 8, 12}, cudaArrayCubemap | cudaArrayLayered}};
  cudaTextureDesc sampler{};
  sampler.addressMode[1] = cudaAddressModeMirror;
  sampler.filterMode = sampler.mipmapFilterMode = cudaFilterModeLinear;
  sampler.readMode = cudaReadModeNormalizedFloat;
  sampler.normalizedCoords = 1;
  sampler.maxMipmapLevelClamp = 2;
  Objects textures{};
  Objects surfaces{};
  cudaArray_t arrays[kKinds];
  cudaResourceDesc resource{};
  for (int kind = 0; kind < kKinds; ++kind) {
    resource.resType = cudaResourceTypeMipmappedArray;
    Must(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &kColour, shapes[kind].first, 3,
                                  shapes[kind].second | cudaArraySurfaceLoadStore));
    for (const unsigned level : {2, 1, 0}) {
      Must(cudaGetMipmappedArrayLevel(&arrays[kind], resource.res.mipmap.mipmap, level));
      Exchange(arrays[kind], true);
    }
    Must(cudaCreateTextureObject(&textures.of[kind], &resource, &sampler, nullptr));
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = arrays[kind];
    Must(cudaCreateSurfaceObject(&surfaces.of[kind], &resource));
  }
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {DeviceWords(50), kColour, 200};
  Must(cudaMemcpy(resource.res.linear.devPtr, Noise(200).data(), 200, cudaMemcpyDefault));
  Must(cudaCreateTextureObject(&textures.buffer, &resource, &sampler, nullptr));

  auto* results = reinterpret_cast<float4*>(DeviceWords(4 * kReads * kThreads));
  ReadTextures<<<1, kThreads>>>(textures, results);
  for (int n = 0; n < kReads; ++n) {
    Bytes read(kThreads * sizeof(float4));
    Must(cudaMemcpy(read.data(), results + n * kThreads, read.size(), cudaMemcpyDefault));
    Note("read" + List(n), Digest(read));
  }
  PassAlongSurfaces<<<1, kThreads>>>(surfaces);
  for (cudaArray_t array : arrays) Note("written", Digest(Exchange(array, false)));
}

}  // namespace
}  // namespace cuseam::test
