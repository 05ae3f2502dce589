// The runtime's arrays, textures and surfaces.

#include <array>

#include "cuseam/tests/arrays/runtime_support.h"

namespace cuseam::test {
namespace {

cudaArray_t array;
cudaMipmappedArray_t mipmap;

std::string Describe(const cudaChannelFormatDesc& it) { return List(it.x, it.y, it.z, it.w, it.f); }

std::string Describe(cudaArray_t it) {
  cudaChannelFormatDesc format{};
  cudaExtent extent{};
  unsigned flags = 0;
  CUDA_ARRAY3D_DESCRIPTOR shape{};
  Must(cuArray3DGetDescriptor(&shape, reinterpret_cast<CUarray>(it)));
  const cudaError_t result = cudaArrayGetInfo(&format, &extent, &flags, it);
  cudaGetLastError();
  return List(result) + Describe(format) +
         List(extent.width, extent.height, extent.depth, flags, shape.Format, shape.NumChannels,
              shape.Flags);
}

SCENE(ChannelFormats) {
  for (int kind = 0; kind <= 32; ++kind) {
    std::string results;
    for (const auto [x, y, z, w] : {std::array{8, 0, 0, 0},
                                    {8, 8, 0, 0},
                                    {8, 8, 8, 0},
                                    {8, 8, 8, 8},
                                    {16, 0, 0, 0},
                                    {16, 16, 0, 0},
                                    {16, 16, 16, 0},
                                    {16, 16, 16, 16},
                                    {32, 0, 0, 0},
                                    {32, 32, 32, 32},
                                    {10, 10, 10, 2},
                                    {0, 0, 0, 0},
                                    {8, 16, 0, 0},
                                    {8, 0, 8, 0},
                                    {64, 0, 0, 0}}) {
      cudaChannelFormatDesc format{x, y, z, w, cudaChannelFormatKindNone};
      Force(format.f, kind);
      const cudaError_t result = cudaMallocArray(&array, &format, 16, 8);
      results += (result == cudaSuccess ? Describe(array) : List(result)) + ",";
    }
    Note("kind" + List(kind), results);
  }
}

SCENE(ArrayAllocation) {
  for (const unsigned flags : {0, 1, 2, 4, 5, 8, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200}) {
    std::string results;
    for (const cudaExtent extent : {cudaExtent{0, 0, 0},
                                    {0, 8, 0},
                                    {8, 0, 0},
                                    {8, 8, 0},
                                    {8, 0, 6},
                                    {8, 8, 6},
                                    {8, 4, 6},
                                    {8, 8, 7},
                                    {8, 8, 12},
                                    {1 << 20, 8, 0}}) {
      results += List(cudaMalloc3DArray(&array, &kWord, extent, flags));
      results += List(cudaMallocMipmappedArray(&mipmap, &kWord, extent, 2, flags));
      if (extent.depth == 0)
        results += List(cudaMallocArray(&array, &kWord, extent.width, extent.height, flags));
      results += ",";
    }
    Note("flags" + List(flags), results);
  }
  cudaGetLastError();
  array = NewArray(kWord, {8, 0, 3}, cudaArrayLayered);
  Note("layered", Describe(array));
  cudaChannelFormatDesc format{};
  CALL(cudaGetChannelDesc(&format, array));
  Note("format", Describe(format));
  CALL(cudaGetChannelDesc(nullptr, array));
  CALL(cudaGetChannelDesc(&format, nullptr));
  CALL(cudaArrayGetInfo(nullptr, nullptr, nullptr, array));
  CALL(cudaFreeArray(array));
  CALL(cudaMallocArray(&array, &kWord, 0, 0));
  SEE(array == nullptr);
  CALL(cudaFreeArray(nullptr));
  CALL(cudaFreeMipmappedArray(nullptr));
  CALL(cudaMallocMipmappedArray(&mipmap, &kWord, {8, 4, 0}, 0));
  CALL(cudaMallocMipmappedArray(&mipmap, &kWord, {8, 4, 0}, 99));
  CALL(cudaGetMipmappedArrayLevel(&array, mipmap, 3));
  Note("level", Describe(array));
  CALL(cudaGetMipmappedArrayLevel(&array, mipmap, 4));
  CALL(cudaGetMipmappedArrayLevel(&array, nullptr, 0));
  cudaArrayMemoryRequirements needs{};
  cudaArraySparseProperties sparse{};
  CALL(cudaMipmappedArrayGetMemoryRequirements(&needs, mipmap, 0));
  CALL(cudaMipmappedArrayGetSparseProperties(&sparse, mipmap));
  CALL(cudaArrayGetMemoryRequirements(&needs,
                                      NewArray(kWord, {300, 300, 0}, cudaArrayDeferredMapping), 0));
  Note("needs", List(needs.size, needs.alignment));
  CALL(cudaArrayGetMemoryRequirements(&needs,
                                      NewArray(kWord, {300, 300, 0}, cudaArrayDeferredMapping), 9));
  CALL(cudaArrayGetSparseProperties(&sparse, NewArray(kWord, {300, 300, 0}, cudaArraySparse)));
  Note("tile", List(sparse.tileExtent.width, sparse.tileExtent.height));
  CALL(cudaArrayGetPlane(&array, NewArray(kWord, {8, 8, 0}), 0));
  array = NewArray(kWord, {8, 8, 0});
  CALL(cudaMallocArray(nullptr, &kWord, 8));
  CALL(cudaMallocArray(&array, nullptr, 8));
  CALL(cudaMalloc3DArray(nullptr, &kWord, {8, 0, 0}));
  CALL(cudaMalloc3DArray(&array, nullptr, {8, 0, 0}));
  CALL(cudaMallocMipmappedArray(nullptr, &kWord, {8, 0, 0}, 1));
  CALL(cudaMallocMipmappedArray(&mipmap, nullptr, {8, 0, 0}, 1));
  CALL(cudaArrayGetMemoryRequirements(nullptr, array, 0));
  CALL(cudaArrayGetSparseProperties(nullptr, array));
  CALL(cudaMallocMipmappedArray(&mipmap, &kWord, {8, 4, 0}, 2));
  CALL(cudaGetMipmappedArrayLevel(nullptr, mipmap, 0));
  CALL(cudaFreeMipmappedArray(mipmap));
}

struct Request {
  cudaResourceDesc resource{};
  cudaTextureDesc sampler{};
  cudaResourceViewDesc view{};
  bool has_view = false;
};

// The result, the flags that the driver was given, and what the getters give.
std::string DescribeTexture(const Request& it) {
  cudaTextureObject_t texture = 0;
  const cudaError_t result = cudaCreateTextureObject(&texture, &it.resource, &it.sampler,
                                                     it.has_view ? &it.view : nullptr);
  if (result != cudaSuccess) return " " + WithLastError(result);
  CUDA_TEXTURE_DESC given{};
  Request got;
  Must(cuTexObjectGetTextureDesc(&given, texture));
  Must(cudaGetTextureObjectResourceDesc(&got.resource, texture));
  Must(cudaGetTextureObjectTextureDesc(&got.sampler, texture));
  const cudaTextureDesc& s = got.sampler;
  std::string seen = " flags" + List(given.flags) +
                     (SameBytes(got.resource.res, it.resource.res, 56) ? " same" : " other");
  seen += List(s.addressMode[0], s.filterMode, s.readMode, s.sRGB, s.normalizedCoords,
               s.maxAnisotropy, s.mipmapFilterMode, s.maxMipmapLevelClamp,
               s.disableTrilinearOptimization, s.seamlessCubemap);
  seen += " " + WithLastError(cudaGetTextureObjectResourceViewDesc(&got.view, texture));
  Must(cudaDestroyTextureObject(texture));
  return it.has_view ? seen + List(got.view.format, got.view.width) : seen;
}

SCENE(RuntimeTextures) {
  void* memory = DeviceWords(1024);
  for (const cudaChannelFormatDesc format :
       {kByte,
        kFloat,
        {16, 16, 0, 0, cudaChannelFormatKindSigned},
        {32, 0, 0, 0, cudaChannelFormatKindUnsigned},
        {16, 0, 0, 0, cudaChannelFormatKindFloat},
        {8, 8, 0, 0, cudaChannelFormatKindUnsignedNormalized8X2},
        {8, 8, 8, 0, cudaChannelFormatKindUnsigned}}) {
    for (int type = 0; type < 4; ++type) {
      Request request;
      Force(request.resource.resType, type);
      auto& place = request.resource.res;
      if (type == 0 && cudaMallocArray(&place.array.array, &format, 8, 8) != cudaSuccess) continue;
      if (type == 1 &&
          cudaMallocMipmappedArray(&place.mipmap.mipmap, &format, {8, 8, 0}, 2) != cudaSuccess)
        continue;
      if (type >= 2) place.linear.devPtr = memory;
      if (type >= 2) place.linear.desc = format;
      if (type >= 2) place.pitch2D.width = 8;
      if (type == 3) place.pitch2D.pitchInBytes = 8 * (place.pitch2D.height = 8);
      std::string results;
      for (int choice = 0; choice < 6; ++choice) {
        Force(request.sampler.readMode, choice % 2);
        Force(request.sampler.filterMode, choice / 2 == 1);
        Force(request.sampler.mipmapFilterMode, choice / 2 == 2);
        results += DescribeTexture(request) + ",";
      }
      Note(Describe(format) + List(type), results);
    }
    size_t width = 0;
    CALL(cudaDeviceGetTexture1DLinearMaxWidth(&width, &format, 0));
    SEE(width);
  }
  Request base;
  base.resource.res.array.array = NewArray(kFloat, {8, 8, 0}, cudaArraySurfaceLoadStore);
  const auto attempt = DescribeTexture;
  WITH(it.sampler.sRGB = 2);
  WITH(it.sampler.normalizedCoords = 2, it.sampler.addressMode[0] = cudaAddressModeMirror);
  WITH(it.sampler.disableTrilinearOptimization = 1);
  WITH(it.sampler.seamlessCubemap = 1);
  WITH(it.sampler.maxAnisotropy = 3, it.sampler.borderColor[2] = 2,
       it.sampler.maxMipmapLevelClamp = 3);
  WITH(Force(it.sampler.readMode, 2));
  WITH(Force(it.sampler.filterMode, 2));
  WITH(Force(it.resource.resType, 4));
  WITH(it.has_view = true, it.view = {cudaResViewFormatFloat1, 8, 8});
  WITH(it.has_view = true, it.view = {cudaResViewFormatUnsignedChar4, 8, 8});
  WITH(it.has_view = true, it.view = {cudaResViewFormatUnsignedChar4, 8, 8},
       it.sampler.readMode = cudaReadModeNormalizedFloat);
  WITH(it.has_view = true, it.view = {cudaResViewFormatUnsignedChar4, 8, 8},
       it.sampler.filterMode = cudaFilterModeLinear);
  WITH(it.resource.res.array.array = nullptr);
  unsigned long long object = 0;
  Request got;
  CALL(cudaCreateSurfaceObject(&object, &base.resource));
  CALL(cudaGetSurfaceObjectResourceDesc(&got.resource, object));
  SEE(got.resource.res.array.array == base.resource.res.array.array);
  CALL(cudaDestroySurfaceObject(object));
  CALL(cudaDestroySurfaceObject(0));
  CALL(cudaDestroyTextureObject(0));
  CALL(cudaGetTextureObjectResourceDesc(&got.resource, 0));
  CALL(cudaGetTextureObjectTextureDesc(&got.sampler, 0));
  got.resource.res.array.array = NewArray(kFloat, {8, 8, 0});
  CALL(cudaCreateSurfaceObject(&object, &got.resource));
  got.resource.res.array.array = nullptr;
  CALL(cudaCreateSurfaceObject(&object, &got.resource));
  size_t width = 0;
  CALL(cudaDeviceGetTexture1DLinearMaxWidth(&width, &kByte, 9));
  CALL(cudaCreateSurfaceObject(nullptr, &base.resource));
  CALL(cudaCreateSurfaceObject(&object, nullptr));
  CALL(cudaCreateTextureObject(nullptr, &base.resource, &base.sampler, nullptr));
  CALL(cudaCreateTextureObject(&object, nullptr, &base.sampler, nullptr));
  CALL(cudaCreateTextureObject(&object, &base.resource, nullptr, nullptr));
  CALL(cudaDeviceGetTexture1DLinearMaxWidth(nullptr, &kByte, 0));
  CALL(cudaDeviceGetTexture1DLinearMaxWidth(&width, nullptr, 0));
}

}  // namespace
}  // namespace cuseam::test
