// Making arrays and mipmapped arrays, and asking about them.

#include "cuseam/tests/arrays/support.h"

namespace cuseam::test {
namespace {

CUarray array;
CUmipmappedArray mipmap;

int TryArray(const Shape& shape) {
  const CUresult result = cuArray3DCreate(&array, &shape);
  if (result == CUDA_SUCCESS) Must(cuArrayDestroy(array));
  return result;
}

int TryMipmap(const Shape& shape, unsigned levels = 2) {
  const CUresult result = cuMipmappedArrayCreate(&mipmap, &shape, levels);
  if (result == CUDA_SUCCESS) Must(cuMipmappedArrayDestroy(mipmap));
  return result;
}

const Shape kKinds[] = {{16, 0, 0, kU8, 1, 0},
                        {16, 16, 0, kU8, 1, 0},
                        {16, 16, 6, kU8, 1, 0},
                        {16, 0, 6, kU8, 1, kLayered},
                        {16, 16, 6, kU8, 1, kLayered},
                        {16, 16, 6, kU8, 1, kCubemap},
                        {16, 16, 12, kU8, 1, kCubemap | kLayered}};

SCENE(ArrayFormats) {
  Start();
  for (int format = 0; format < 0xd0; ++format) {
    Shape shape{16, 16, 0, kU8, 0, 0};
    Force(shape.Format, format);
    std::string results;
    unsigned channels = 0;
    for (shape.NumChannels = 0; shape.NumChannels <= 5; ++shape.NumChannels) {
      const int result = TryArray(shape);
      results += List(result);
      if (result == 0) channels = shape.NumChannels;
    }
    if (results == " 1 1 1 1 1 1") continue;
    shape.NumChannels = channels;
    results += ", kinds";
    for (Shape kind : kKinds) {
      kind.Format = shape.Format;
      kind.NumChannels = channels;
      results += List(TryArray(kind));
    }
    results += ", odd" + List(TryArray({15, 16, 0, shape.Format, channels, 0}),
                              TryArray({16, 15, 0, shape.Format, channels, 0}),
                              TryArray({18, 18, 0, shape.Format, channels, 0}));
    results += ", surface" + List(TryArray({16, 16, 0, shape.Format, channels, kSurface}));
    results += ", mipmap" + List(TryMipmap(shape));
    Note("format" + List(format), results);
    if (cuArray3DCreate(&array, &shape) != CUDA_SUCCESS) continue;
    std::string planes = Describe(ShapeOf(array));
    for (unsigned i = 0; i < 4; ++i) {
      CUarray plane = nullptr;
      const CUresult result = cuArrayGetPlane(&plane, array, i);
      planes += "," + (result == CUDA_SUCCESS ? Describe(ShapeOf(plane)) : List(result));
    }
    Note("planes", planes);
  }
}

SCENE(ArrayShapes) {
  Start();
  for (const unsigned extra : {0U, kSurface, kGather, 0x10U, 0x20U, kSparse, kDeferred,
                               kSparse | kDeferred, 0x100U, 0x200U}) {
    for (const unsigned kind : {0U, kLayered, kCubemap, kLayered | kCubemap}) {
      std::string arrays;
      std::string mipmaps;
      for (const auto [width, height, depth] : {std::array<std::size_t, 3>{0, 0, 0},
                                                {0, 8, 0},
                                                {8, 0, 0},
                                                {8, 1, 0},
                                                {8, 8, 0},
                                                {8, 0, 1},
                                                {8, 0, 6},
                                                {8, 8, 1},
                                                {8, 8, 6},
                                                {8, 4, 6},
                                                {8, 8, 7},
                                                {8, 8, 12}}) {
        arrays += List(TryArray({width, height, depth, kF32, 1, kind | extra}));
        mipmaps += List(TryMipmap({width, height, depth, kF32, 1, kind | extra}));
      }
      Note("flags" + List(kind | extra), Joined(arrays, ",", mipmaps));
    }
  }
}

// The largest size up to 2^20 that `accepts` takes, and what it says of the next.
template <class Attempt>
std::string Largest(std::size_t step, Attempt attempt) {
  std::size_t low = 0;
  for (std::size_t bit = 1 << 19; bit != 0; bit /= 2) {
    if (attempt((low + bit) * step) == 0) low += bit;
  }
  return List(low * step) + "/" + std::to_string(attempt((low + 1) * step));
}

SCENE(ArrayLimits) {
  Start();
  for (const unsigned extra : {0U, kSurface, kGather}) {
    for (const Shape& kind : kKinds) {
      for (const bool mipmapped : {false, true}) {
        const bool is_cube = (kind.Flags & kCubemap) != 0;
        const auto with = [&](std::size_t Shape::* field, std::size_t size) {
          Shape shape = kind;
          shape.Flags |= extra | (is_cube && field == &Shape::Width ? kDeferred : 0);
          shape.*field = size;
          if (is_cube) shape.Height = shape.Width;
          return mipmapped ? TryMipmap(shape) : TryArray(shape);
        };
        std::string results = Largest(1, [&](std::size_t n) { return with(&Shape::Width, n); });
        if (kind.Height != 0 && !is_cube)
          results += Largest(1, [&](std::size_t n) { return with(&Shape::Height, n); });
        if (kind.Depth != 0)
          results +=
              Largest(is_cube ? 6 : 1, [&](std::size_t n) { return with(&Shape::Depth, n); });
        Note("limits" + Describe(kind) + List(extra, mipmapped), results);
      }
    }
  }
  SEE(TryArray({8192, 8192, 4, kU8, 1, 0}));
  SEE(TryArray({16385, 2, 2, kU8, 1, 0}));
  SEE(TryArray({8192, 2, 32768, kU8, 1, 0}));
  SEE(TryArray({8193, 2, 16385, kU8, 1, 0}));
  SEE(TryArray({2, 8193, 16385, kU8, 1, 0}));
  SEE(TryArray({131072, 1, 0, kF32, 4, kSurface}));
  SEE(TryArray({16384, 16384, 16384, kF32, 4, 0}));
}

SCENE(ArrayCalls) {
  const CUDA_ARRAY_DESCRIPTOR flat{16, 4, kF32, 2};
  SEE(cuArrayCreate(&array, &flat));
  Must(cuInit(0));
  SEE(cuArrayCreate(&array, &flat));
  SEE(cuArrayCreate(nullptr, nullptr));
  SEE(TryMipmap(kKinds[1]));
  CUcontext context = Start();
  SEE(cuArrayCreate(nullptr, &flat));
  SEE(cuArrayCreate(&array, nullptr));
  SEE(cuArray3DCreate(nullptr, kKinds));
  SEE(cuArray3DCreate(&array, nullptr));
  SEE(cuMipmappedArrayCreate(nullptr, kKinds, 1));
  SEE(cuMipmappedArrayCreate(&mipmap, nullptr, 1));
  for (const Shape& kind : kKinds) {
    auto got = Unwritten<CUDA_ARRAY_DESCRIPTOR>();
    array = NewArray(kind);
    const CUresult result = cuArrayGetDescriptor(&got, array);
    Note("described" + Describe(ShapeOf(array)),
         List(result, got.Width, got.Height, got.NumChannels));
  }
  for (const Shape& kind :
       {kKinds[0], kKinds[1], kKinds[3], kKinds[5], kKinds[6], Shape{5, 20, 0, kU8, 1, kSurface},
        Shape{3, 5, 33, kU8, 1, 0}, Shape{3, 5, 33, kU8, 1, kLayered}}) {
    for (const unsigned levels : {0, 2, 99}) {
      const CUresult result = cuMipmappedArrayCreate(&mipmap, &kind, levels);
      std::string seen = List(result);
      for (unsigned i = 0;
           result == CUDA_SUCCESS && cuMipmappedArrayGetLevel(&array, mipmap, i) == CUDA_SUCCESS;
           ++i)
        seen += "," + Describe(ShapeOf(array));
      Note("levels" + Describe(kind) + List(levels), seen);
    }
  }
  mipmap = NewMipmap(kKinds[1], 3);
  SEE(LevelOf(mipmap, 1) == LevelOf(mipmap, 1));
  SEE(cuMipmappedArrayGetLevel(&array, mipmap, 3));
  SEE(cuMipmappedArrayGetLevel(nullptr, mipmap, 0));
  SEE(cuMipmappedArrayGetLevel(&array, nullptr, 0));
  Shape shape{};
  CUDA_ARRAY_DESCRIPTOR got{};
  array = NewArray(kKinds[1]);
  SEE(cuArray3DGetDescriptor(nullptr, array));
  SEE(cuArray3DGetDescriptor(&shape, nullptr));
  SEE(cuArray3DGetDescriptor(nullptr, nullptr));
  SEE(cuArrayGetDescriptor(nullptr, array));
  SEE(cuArrayGetDescriptor(&got, nullptr));
  SEE(cuArrayDestroy(nullptr));
  SEE(cuMipmappedArrayDestroy(nullptr));
  CUarray plane = nullptr;
  SEE(cuArrayGetPlane(&plane, nullptr, 0));
  CUarray second = NewArray(kKinds[1]);
  Must(cuCtxSetCurrent(nullptr));
  SEE(cuArray3DGetDescriptor(&shape, array));
  SEE(cuArrayGetDescriptor(&got, array));
  SEE(cuMipmappedArrayGetLevel(&plane, mipmap, 0));
  SEE(cuArrayDestroy(array));
  NewContext();
  SEE(cuArray3DGetDescriptor(&shape, second));
  SEE(Read(second).size());
  SEE(cuArrayDestroy(second));
  Must(cuCtxSetCurrent(context));
  SEE(cuArrayDestroy(LevelOf(mipmap, 1)));
  SEE(cuMipmappedArrayGetLevel(&array, mipmap, 1));
  SEE(cuArray3DGetDescriptor(&shape, array));
  SEE(cuMipmappedArrayDestroy(mipmap));
}

SCENE(ArrayMemory) {
  Start();
  for (const auto [width, height, depth] : {std::array<std::size_t, 3>{1, 0, 0},
                                            {100000, 0, 0},
                                            {16000, 0, 0},
                                            {1, 1, 0},
                                            {16000, 1, 0},
                                            {16000, 9, 0},
                                            {16000, 17, 0},
                                            {16000, 33, 0},
                                            {16000, 65, 0},
                                            {16000, 129, 0},
                                            {16000, 257, 0},
                                            {1, 16000, 0},
                                            {65, 16000, 0},
                                            {1000, 1000, 0},
                                            {1000, 1000, 1},
                                            {1000, 1000, 3},
                                            {1000, 9, 5},
                                            {1000, 17, 17},
                                            {1000, 130, 33},
                                            {100, 100, 100},
                                            {1000, 0, 100},
                                            {300, 300, 6}}) {
    std::string sizes;
    for (const unsigned kind : {0U, kLayered}) {
      for (const unsigned channels : {1, 4}) {
        const Shape shape{width,    height,          depth, channels == 1 ? kU8 : kF32,
                          channels, kind | kDeferred};
        CUDA_ARRAY_MEMORY_REQUIREMENTS needs{};
        if (cuArray3DCreate(&array, &shape) == CUDA_SUCCESS)
          cuArrayGetMemoryRequirements(&needs, array, 0);
        sizes += "," + List(needs.size, needs.alignment);
        needs = {};
        if (cuMipmappedArrayCreate(&mipmap, &shape, 4) == CUDA_SUCCESS)
          cuMipmappedArrayGetMemoryRequirements(&needs, mipmap, 0);
        sizes += List(needs.size);
      }
    }
    Note("needs" + List(width, height, depth), sizes);
  }
  const auto describe = [](CUresult result, const CUDA_ARRAY_SPARSE_PROPERTIES& it) {
    return List(result, it.tileExtent.width, it.tileExtent.height, it.tileExtent.depth,
                it.miptailFirstLevel, it.miptailSize, it.flags);
  };
  CUDA_ARRAY_SPARSE_PROPERTIES sparse{};
  for (Shape shape : {Shape{1000, 600, 0, kU8, 1, 0},
                      {20, 20, 0, kU8, 1, 0},
                      {1000, 600, 3, kU8, 1, kLayered},
                      {300, 200, 100, kU8, 1, 0}}) {
    shape.Flags |= kSparse;
    for (const auto& [format, channels] :
         {std::pair{kU8, 1U}, {kU8, 2}, {kU8, 4}, {kF32, 2}, {kF32, 4}}) {
      shape.Format = format;
      shape.NumChannels = channels;
      const std::string plain =
          describe(cuArrayGetSparseProperties(&sparse, NewArray(shape)), sparse);
      Note("sparse" + Describe(shape),
           plain + "," +
               describe(cuMipmappedArrayGetSparseProperties(&sparse, NewMipmap(shape, 8)), sparse));
    }
  }
  for (const Shape& shape : {Shape{512, 512, 0, kF32, 4, kSparse},
                             {100, 30, 5, kU8, 4, kSparse | kLayered},
                             {20, 20, 9, kF32, 4, kSparse | kLayered},
                             {500, 70, 20, kU8, 1, kSparse},
                             {500, 20, 90, kU8, 2, kSparse},
                             {30, 300, 90, kU8, 4, kSparse},
                             {900, 600, 0, CU_AD_FORMAT_BC1_UNORM, 4, kSparse}}) {
    for (const unsigned levels : {2, 9}) {
      Note(
          "sparse" + Describe(shape) + List(levels),
          describe(cuMipmappedArrayGetSparseProperties(&sparse, NewMipmap(shape, levels)), sparse));
    }
  }
  CUDA_ARRAY_MEMORY_REQUIREMENTS needs{};
  CUarray plain = NewArray(kKinds[1]);
  mipmap = NewMipmap(kKinds[1], 2);
  array = NewArray({64, 64, 0, kU8, 1, kDeferred});
  SEE(cuArrayGetMemoryRequirements(&needs, plain, 0));
  SEE(cuArrayGetMemoryRequirements(&needs, array, 9));
  SEE(cuArrayGetMemoryRequirements(nullptr, array, 0));
  SEE(cuArrayGetMemoryRequirements(&needs, nullptr, 0));
  SEE(cuMipmappedArrayGetMemoryRequirements(&needs, mipmap, 0));
  SEE(cuMipmappedArrayGetMemoryRequirements(&needs, nullptr, 0));
  SEE(cuArrayGetSparseProperties(&sparse, plain));
  SEE(cuArrayGetSparseProperties(&sparse, array));
  SEE(cuArrayGetSparseProperties(&sparse, nullptr));
  SEE(cuArrayGetSparseProperties(nullptr, plain));
  SEE(cuMipmappedArrayGetSparseProperties(&sparse, mipmap));
  SEE(cuMipmappedArrayGetSparseProperties(&sparse, nullptr));
}

SCENE(ArraysInACapture) {
  CUcontext context = Start();
  CUstream stream = NewStream();
  const CUdeviceptr memory = NewMemory(Bytes(64));
  array = NewArray(kKinds[1]);
  mipmap = NewMipmap(kKinds[1], 2);
  const CUDA_RESOURCE_DESC resource = Resource(array);
  const CUDA_TEXTURE_DESC sampler{};
  CUtexObject texture = NewTexture(resource, sampler);
  CUsurfObject surface = NewSurface(array);
  const auto captured = [&](const std::function<CUresult()>& attempt) {
    CUgraph graph = nullptr;
    Must(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    const CUresult result = attempt();
    return List(result, cuStreamEndCapture(stream, &graph));
  };
#define CAPTURE(...) Note(#__VA_ARGS__, captured([&] { return __VA_ARGS__; }))
  CAPTURE(cuMemcpyHtoAAsync(array, 0, &sampler, 16, stream));
  CAPTURE(cuMemcpyPeerAsync(memory, context, memory + 32, context, 16, stream));
  CAPTURE(cuMemcpyPeerAsync(memory, context, memory + 32, context, 0, stream));
  CAPTURE(cuArrayDestroy(array));
  CAPTURE(cuMipmappedArrayDestroy(mipmap));
  CAPTURE(cuTexObjectDestroy(texture));
  CAPTURE(cuSurfObjectDestroy(surface));
  CAPTURE(cuTexObjectDestroy(0));
  CAPTURE(cuTexObjectCreate(&texture, &resource, &sampler, nullptr));
  CAPTURE(cuSurfObjectCreate(&surface, &resource));
  CAPTURE(cuArray3DCreate(&array, kKinds));
  CAPTURE(cuMipmappedArrayCreate(&mipmap, kKinds, 2));
}

}  // namespace
}  // namespace cuseam::test
