// Making texture and surface objects, and asking about them.

#include "cuseam/tests/arrays/support.h"

namespace cuseam::test {
namespace {

// A copy of a structure need not keep the padding between its members.
template <class T>
void ClearBytes(T& structure, std::size_t from, std::size_t to) {
  std::memset(reinterpret_cast<char*>(&structure) + from, 0, to - from);
}

void ClearPadding(CUDA_RESOURCE_DESC& it) {
  ClearBytes(it, sizeof it.resType, offsetof(CUDA_RESOURCE_DESC, res));
  ClearBytes(it, offsetof(CUDA_RESOURCE_DESC, flags) + sizeof it.flags, sizeof it);
}

void ClearPadding(CUDA_RESOURCE_VIEW_DESC& it) {
  ClearBytes(it, sizeof it.format, offsetof(CUDA_RESOURCE_VIEW_DESC, width));
}

template <class T>
bool SameMembers(T first, T second) {
  ClearPadding(first);
  ClearPadding(second);
  return SameBytes(first, second);
}

struct Request {
  CUDA_RESOURCE_DESC resource;
  CUDA_TEXTURE_DESC sampler{};
  CUDA_RESOURCE_VIEW_DESC view{};
  bool has_view = false;
};

int TryTexture(const Request& it) {
  CUtexObject texture = 0;
  const CUresult result =
      cuTexObjectCreate(&texture, &it.resource, &it.sampler, it.has_view ? &it.view : nullptr);
  if (result == CUDA_SUCCESS) Must(cuTexObjectDestroy(texture));
  return result;
}

// The result, and then what the getters give.
std::string DescribeTexture(const Request& it) {
  CUtexObject texture = 0;
  const CUresult result =
      cuTexObjectCreate(&texture, &it.resource, &it.sampler, it.has_view ? &it.view : nullptr);
  if (result != CUDA_SUCCESS) return List(result);
  CUDA_RESOURCE_DESC resource{};
  CUDA_TEXTURE_DESC s{};
  CUDA_RESOURCE_VIEW_DESC v{};
  Must(cuTexObjectGetResourceDesc(&resource, texture));
  Must(cuTexObjectGetTextureDesc(&s, texture));
  std::string seen = SameMembers(resource, it.resource) ? " same" : " other";
  seen += SameBytes(s, it.sampler)
              ? " same"
              : List(s.addressMode[0], s.addressMode[1], s.addressMode[2], s.filterMode, s.flags,
                     s.maxAnisotropy, s.mipmapFilterMode, s.mipmapLevelBias, s.minMipmapLevelClamp,
                     s.maxMipmapLevelClamp, s.borderColor[0]);
  seen += "," + List(cuTexObjectGetResourceViewDesc(&v, texture));
  seen += SameMembers(v, it.view) ? " same"
                                  : List(v.format, v.width, v.height, v.depth, v.firstMipmapLevel,
                                         v.lastMipmapLevel, v.firstLayer, v.lastLayer);
  Must(cuTexObjectDestroy(texture));
  return seen;
}

SCENE(TextureSamplers) {
  Start();
  const CUdeviceptr memory = NewMemory(Bytes(4096));
  const auto attempt = DescribeTexture;
  for (const CUDA_RESOURCE_DESC& resource :
       {Resource(NewArray({8, 8, 0, kF32, 1, 0})), Resource(NewMipmap({8, 8, 0, kF32, 1, 0}, 3)),
        Linear(memory, kF32, 1, 64), Pitched(memory, kF32, 1, 8, 8, 64)}) {
    const Request base{resource};
    WITH(it.resource.resType);
    for (const int mode : {1, 2, 3, 4}) {
      WITH(it.sampler = Sampler(mode, 0, 0));
      WITH(it.sampler = Sampler(mode, 1, CU_TRSF_NORMALIZED_COORDINATES));
    }
    WITH(Force(it.sampler.addressMode[1], 4));
    WITH(Force(it.sampler.addressMode[2], 4));
    WITH(it.sampler = Sampler(3, 0, 0), it.sampler.borderColor[0] = 0.3F);
    WITH(Force(it.sampler.filterMode, 2));
    WITH(Force(it.sampler.mipmapFilterMode, 2));
    for (const unsigned flags : {1, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x100})
      WITH(it.sampler.flags = flags);
    for (const unsigned most : {1, 3, 16, 99}) WITH(it.sampler.maxAnisotropy = most);
    WITH(it.sampler.mipmapFilterMode = CU_TR_FILTER_MODE_LINEAR, it.sampler.mipmapLevelBias = 0.3F,
         it.sampler.minMipmapLevelClamp = 0.7F, it.sampler.maxMipmapLevelClamp = 99);
    WITH(it.sampler.minMipmapLevelClamp = 2, it.sampler.maxMipmapLevelClamp = -1);
    WITH(it.sampler.borderColor[0] = 0.3F);
    WITH(it.sampler.reserved[0] = 1);
    WITH(it.resource.flags = 1);
    WITH(it.resource.res.reserved.reserved[20] = 1);
    WITH(Force(it.resource.resType, 4));
    WITH(it.has_view = true);
    WITH(it.has_view = true, it.view.width = it.view.height = 8);
    WITH(it.resource.res.array.hArray = nullptr);
  }
}

SCENE(TextureFormats) {
  Start();
  const CUdeviceptr memory = NewMemory(Bytes(4096));
  for (const auto& [number, channels] :
       {std::pair{1, 1U}, {1, 2},    {1, 3},    {1, 4},    {1, 0},    {2, 1},
        {3, 1},           {8, 4},    {9, 1},    {10, 1},   {16, 1},   {32, 4},
        {0, 1},           {0x50, 4}, {0x91, 4}, {0x92, 4}, {0xb0, 3}, {0xc0, 1},
        {0xc0, 2},        {0xc2, 4}, {0xc4, 2}, {0xc8, 4}, {0xcb, 4}}) {
    CUarray_format format{};
    Force(format, number);
    std::vector resources{Linear(memory, format, channels, 64),
                          Pitched(memory, format, channels, 8, 8, 128)};
    const Shape shape{8, 8, 0, format, channels, 0};
    if (CUarray array = nullptr; cuArray3DCreate(&array, &shape) == CUDA_SUCCESS)
      resources.push_back(Resource(array));
    if (CUmipmappedArray mipmap = nullptr;
        cuMipmappedArrayCreate(&mipmap, &shape, 2) == CUDA_SUCCESS)
      resources.push_back(Resource(mipmap));
    std::string results;
    for (const CUDA_RESOURCE_DESC& resource : resources) {
      for (const unsigned flags :
           {0, CU_TRSF_READ_AS_INTEGER, CU_TRSF_SRGB, CU_TRSF_SRGB | CU_TRSF_READ_AS_INTEGER}) {
        Request request{resource};
        request.sampler.flags = flags;
        results += List(TryTexture(request));
        request.sampler.mipmapFilterMode = CU_TR_FILTER_MODE_LINEAR;
        results += "/" + std::to_string(TryTexture(request));
        results += "/" + std::to_string(TryTexture({resource, Sampler(0, 1, flags)}));
      }
      results += ",";
    }
    size_t width = 0;
    const CUresult result = cuDeviceGetTexture1DLinearMaxWidth(&width, format, channels, 0);
    Note("format" + List(number, channels), results + List(result, width));
  }
  size_t width = 0;
  SEE(cuDeviceGetTexture1DLinearMaxWidth(&width, kU8, 1, 9));
  SEE(cuDeviceGetTexture1DLinearMaxWidth(nullptr, kU8, 1, 0));
}

SCENE(TextureMemory) {
  Start();
  const CUdeviceptr memory = NewMemory(Bytes(4096));
  CUdeviceptr large = 0;
  CUdeviceptr managed = 0;
  void* pinned = nullptr;
  alignas(512) static char pageable[512];
  Must(cuMemAlloc(&large, size_t{3} << 30));
  Must(cuMemAllocManaged(&managed, 4096, CU_MEM_ATTACH_GLOBAL));
  Must(cuMemAllocHost(&pinned, 4096));
  const auto attempt = [](const CUDA_RESOURCE_DESC& it) { return List(TryTexture({it})); };
  CUDA_RESOURCE_DESC base = Linear(memory, kF32, 1, 64);
  for (const int offset : {1, 4, 16, 32, 256, 512}) WITH(it.res.linear.devPtr += offset);
  for (const size_t size : {0, 2, 6, 4096, 4100, 1 << 24}) WITH(it.res.linear.sizeInBytes = size);
  WITH(it.res.linear.devPtr = managed);
  WITH(it.res.linear.devPtr = reinterpret_cast<CUdeviceptr>(pinned));
  WITH(it.res.linear.devPtr = reinterpret_cast<CUdeviceptr>(pageable));
  for (const int bits : {27, 28, 30, 31}) {
    WITH(it = Linear(large, kU8, 1, size_t{1} << bits));
    WITH(it = Linear(large, kU8, 1, (size_t{1} << bits) + 1));
  }
  WITH(it = Linear(large, kF32, 1, size_t{1} << 30));
  base = Pitched(memory, kF32, 1, 8, 8, 64);
  for (const int offset : {4, 32, 256, 512, 3584}) WITH(it.res.pitch2D.devPtr += offset);
  for (const size_t pitch : {0, 16, 32, 48, 96, 512, 576, 1024})
    WITH(it.res.pitch2D.pitchInBytes = pitch);
  for (const size_t width : {0, 16, 17}) WITH(it.res.pitch2D.width = width);
  for (const size_t height : {0, 64, 65}) WITH(it.res.pitch2D.height = height);
  WITH(it.res.pitch2D.devPtr = managed);
  WITH(it.res.pitch2D.devPtr = reinterpret_cast<CUdeviceptr>(pageable));
  for (const size_t width : {131072, 131073}) WITH(it = Pitched(large, kU8, 1, width, 2, 1 << 18));
  for (const size_t height : {65000, 65001, 65536, 65537})
    WITH(it = Pitched(large, kU8, 1, 2, height, 32));
  for (const size_t pitch : {2097120, 2097152}) WITH(it = Pitched(large, kU8, 1, 2, 2, pitch));
}

SCENE(TextureViews) {
  Start();
  const auto attempt = DescribeTexture;
  const Shape layers{8, 8, 4, kU8, 4, kLayered};
  for (const auto& [resource, height, depth] :
       {std::tuple{Resource(NewArray({8, 0, 0, kU8, 4, 0})), 0U, 0U},
        {Resource(NewArray({8, 8, 0, kU8, 4, 0})), 8, 0},
        {Resource(NewArray({8, 8, 4, kU8, 4, 0})), 8, 4},
        {Resource(NewArray(layers)), 8, 4},
        {Resource(NewMipmap(layers, 3)), 8, 4},
        {Resource(NewArray({8, 8, 12, kU8, 4, kLayered | kCubemap})), 8, 12}}) {
    Request base{resource};
    base.has_view = true;
    base.view = {CU_RES_VIEW_FORMAT_UINT_4X8, 8, height, depth};
    std::string formats;
    for (int format = 0; format <= 0x23; ++format) {
      Request request = base;
      Force(request.view.format, format);
      formats += List(TryTexture(request));
    }
    Note("formats", formats);
    WITH(it.view.width);
    WITH(it.view.width = 4);
    WITH(it.view.width = 0);
    WITH(++it.view.height);
    WITH(it.view.height = 0);
    WITH(++it.view.depth);
    WITH(it.view.depth = 0);
    WITH(it.view.depth = 2, it.view.lastLayer = 1);
    for (const unsigned last : {1, 2, 3})
      WITH(it.view.firstMipmapLevel = 1, it.view.lastMipmapLevel = last);
    WITH(it.view.firstMipmapLevel = 1);
    for (const unsigned last : {0, 1, 2, 3, 4, 11, 12})
      WITH(it.view.firstLayer = 1, it.view.lastLayer = last);
    WITH(it.view.reserved[0] = 1);
    WITH(it.view.format = CU_RES_VIEW_FORMAT_FLOAT_1X32,
         it.sampler = Sampler(0, 1, CU_TRSF_READ_AS_INTEGER));
    WITH(it.view.format = CU_RES_VIEW_FORMAT_UINT_1X32, it.sampler = Sampler(0, 1, 0));
  }
  SEE(TryTexture({Resource(NewArray({8, 8, 0, kU32, 2, 0})),
                  {},
                  {CU_RES_VIEW_FORMAT_UNSIGNED_BC1, 32, 32},
                  true}));
}

SCENE(ObjectHandles) {
  Start();
  CUarray array = NewArray({8, 8, 0, kF32, 1, kSurface});
  CUDA_RESOURCE_DESC base = Resource(array);
  const CUDA_TEXTURE_DESC sampler{};
  CUtexObject texture = NewTexture(base, sampler);
  CUsurfObject surface = NewSurface(array);
  CUDA_RESOURCE_DESC resource{};
  const auto attempt = [](const CUDA_RESOURCE_DESC& it) {
    CUsurfObject made = 0;
    return List(cuSurfObjectCreate(&made, &it));
  };
  CUmipmappedArray mipmap = NewMipmap({8, 8, 0, kF32, 1, kSurface}, 2);
  WITH(it = Resource(NewArray({8, 8, 0, kF32, 1, 0})));
  WITH(it = Resource(mipmap));
  WITH(it = Resource(LevelOf(mipmap, 1)));
  WITH(it = Linear(NewMemory(Bytes(64)), kF32, 1, 64));
  WITH(it = Resource(CUarray{}));
  WITH(it.flags = 1);
  WITH(it.res.reserved.reserved[20] = 1);
  WITH(it = Resource(NewArray({8, 8, 0, kF32, 1, kSurface | kDeferred})));
  SEE(TryTexture({Resource(NewArray({8, 8, 0, kF32, 1, kDeferred}))}));
  SEE(TryTexture({Resource(LevelOf(mipmap, 1))}));
  SEE(cuSurfObjectGetResourceDesc(&resource, surface));
  ClearPadding(resource);
  ClearPadding(base);
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the reserved bytes count too.
  SEE(std::memcmp(&resource, &base, sizeof base));
  SEE(cuTexObjectCreate(nullptr, &base, &sampler, nullptr));
  SEE(cuTexObjectCreate(&texture, nullptr, &sampler, nullptr));
  SEE(cuTexObjectCreate(&texture, &base, nullptr, nullptr));
}

SCENE(StaleObjects) {
  Start();
  CUarray array = NewArray({8, 8, 0, kF32, 1, kSurface});
  const CUtexObject texture = NewTexture(Resource(array), {});
  const CUsurfObject surface = NewSurface(array);
  CUDA_RESOURCE_DESC resource{};
  CUDA_TEXTURE_DESC sampler{};
  CUDA_RESOURCE_VIEW_DESC view{};
  SEE(cuArrayDestroy(array));
  SEE(cuTexObjectGetResourceDesc(&resource, texture));
  SEE(cuTexObjectDestroy(texture));
  SEE(cuSurfObjectDestroy(surface));
  for (const bool is_null : {true, false}) {
    SEE(cuTexObjectGetResourceDesc(&resource, is_null ? 0 : texture));
    SEE(cuTexObjectGetTextureDesc(&sampler, is_null ? 0 : texture));
    SEE(cuTexObjectGetResourceViewDesc(&view, is_null ? 0 : texture));
    SEE(cuSurfObjectGetResourceDesc(&resource, is_null ? 0 : surface));
    if (!is_null) break;  // The fake refuses to destroy one twice.
    SEE(cuTexObjectDestroy(is_null ? 0 : texture));
    SEE(cuSurfObjectDestroy(is_null ? 0 : surface));
  }
}

}  // namespace
}  // namespace cuseam::test
