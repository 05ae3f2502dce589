// Sparse arrays, and those for deferred mapping, with memory from tile pools.

#include <algorithm>
#include <bit>

#include "cuseam/tests/arrays/support.h"

namespace cuseam::test {
namespace {

constexpr std::size_t kTile = 64 << 10;
constexpr std::size_t kPoolSize = 64 * kTile;

using Pool = CUmemGenericAllocationHandle;

CUmemAllocationProp PoolProperties(unsigned short usage = CU_MEM_CREATE_USAGE_TILE_POOL) {
  return {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
          .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0},
          .allocFlags = {.usage = usage}};
}

Pool NewPool(const CUmemAllocationProp& properties = PoolProperties()) {
  Pool pool = 0;
  Must(cuMemCreate(&pool, kPoolSize, &properties, 0));
  return pool;
}

CUarrayMapInfo Mapping(CUarray array, Pool pool, std::size_t tile = 0) {
  CUarrayMapInfo it;
  std::memset(&it, 0, sizeof it);
  it.resource.array = array;
  it.memOperationType = pool != 0 ? CU_MEM_OPERATION_TYPE_MAP : CU_MEM_OPERATION_TYPE_UNMAP;
  it.memHandle.memHandle = pool;
  it.offset = tile * kTile;
  it.deviceBitMask = 1;
  return it;
}

CUarrayMapInfo Mapping(CUmipmappedArray mipmap, Pool pool, std::size_t tile = 0) {
  CUarrayMapInfo it = Mapping(CUarray(), pool, tile);
  it.resourceType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
  it.resource.mipmap = mipmap;
  return it;
}

using Place = std::array<unsigned, 3>;

CUarrayMapInfo Region(CUarrayMapInfo it, Place at, Place size, unsigned level = 0,
                      unsigned layer = 0) {
  it.subresource.sparseLevel = {level, layer, at[0], at[1], at[2], size[0], size[1], size[2]};
  return it;
}

CUarrayMapInfo Tail(CUarrayMapInfo it, std::size_t size, unsigned layer = 0) {
  it.subresourceType = CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_MIPTAIL;
  it.subresource.miptail.layer = layer;
  it.subresource.miptail.size = size;
  return it;
}

CUresult Apply(CUarrayMapInfo mapping) {
  const CUresult result = cuMemMapArrayAsync(&mapping, 1, nullptr);
  Must(cuCtxSynchronize());
  return result;
}

// The tiles of this format are 128 texels square, or 32 by 32 by 16.
Shape Words(std::size_t width, std::size_t height, std::size_t depth, unsigned flags) {
  return {width, height, depth, kU32, 1, flags};
}

// Each word is one more than its index.
void Number(CUarray array) {
  Bytes bytes(SizeOf(ShapeOf(array)));
  for (std::uint32_t i = 1; i <= bytes.size() / sizeof i; ++i)
    std::memcpy(&bytes[(i - 1) * sizeof i], &i, sizeof i);
  Write(array, bytes);
}

// The first word of each square or cube of so many texels.
std::string Corners(CUarray array, std::size_t step, std::size_t slice_step = 1) {
  const Shape shape = ShapeOf(array);
  const Bytes bytes = Read(array);
  std::string corners;
  for (std::size_t z = 0; z < std::max<std::size_t>(shape.Depth, 1); z += slice_step) {
    for (std::size_t y = 0; y < shape.Height; y += step) {
      for (std::size_t x = 0; x < shape.Width; x += step) {
        std::uint32_t word = 0;
        std::memcpy(&word, &bytes[((z * shape.Height + y) * shape.Width + x) * 4], sizeof word);
        corners += List(word);
      }
    }
  }
  return corners;
}

SCENE(TilePools) {
  Start();
  const auto create = [](CUmemAllocationProp properties, std::size_t size = kPoolSize) {
    Pool pool = 0;
    return cuMemCreate(&pool, size, &properties, 0);
  };
  for (const unsigned short usage : {1, 3, 4, 0x100})
    Note("usage" + List(usage), List(create(PoolProperties(usage))));
  SEE(create(PoolProperties(), kTile));
  CUmemAllocationProp properties = PoolProperties();
  std::size_t granularity = 0;
  SEE(cuMemGetAllocationGranularity(&granularity, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  SEE(granularity);
  properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  SEE(create(properties));
  properties = PoolProperties();
  properties.location.type = CU_MEM_LOCATION_TYPE_HOST_NUMA;
  SEE(create(properties));

  const Pool pool = NewPool();
  CUdeviceptr address = 0;
  Must(cuMemAddressReserve(&address, kPoolSize, 0, 0, 0));
  SEE(cuMemMap(address, kPoolSize, 0, pool, 0));
  SEE(cuMemGetAllocationPropertiesFromHandle(&properties, pool));
  SEE(properties.allocFlags.usage);
}

SCENE(MappingArguments) {
  Start();
  const Pool pool = NewPool();
  CUarray sparse = NewArray(Words(300, 256, 0, kSparse));
  CUarray deferred = NewArray(Words(300, 256, 0, kDeferred));
  CUmipmappedArray mipmap = NewMipmap(Words(256, 256, 2, kSparse | kLayered), 4);
  const auto attempt = [](const CUarrayMapInfo& it) { return List(Apply(it)); };
  CUarrayMapInfo base = Region(Mapping(sparse, pool), {}, {128, 128, 1});
  SEE(cuMemMapArrayAsync(&base, 0, nullptr));
  SEE(cuMemMapArrayAsync(nullptr, 0, nullptr));
  SEE(cuMemMapArrayAsync(nullptr, 1, nullptr));
  for (int round = 0; round < 2; ++round) {
    WITH(0);
    WITH(0);
    WITH(Force(it.resourceType, 2));
    WITH(it.resource.array = nullptr);
    WITH(it.resource.array = NewArray(Words(300, 256, 0, 0)));
    WITH(it.resource.array = LevelOf(mipmap, 0));
    WITH(Force(it.subresourceType, 2));
    WITH(Force(it.memOperationType, 0));
    WITH(Force(it.memOperationType, 3));
    WITH(Force(it.memHandleType, 1));
    WITH(it.memHandle.memHandle = NewPool(PoolProperties(0)));
    WITH(it.memOperationType = CU_MEM_OPERATION_TYPE_UNMAP);
    WITH(it.memOperationType = CU_MEM_OPERATION_TYPE_UNMAP, it.memHandle.memHandle = 0);
    WITH(it.memOperationType = CU_MEM_OPERATION_TYPE_UNMAP, it.memHandle.memHandle = 0);
    WITH(it.memOperationType = CU_MEM_OPERATION_TYPE_UNMAP, it.memHandle.memHandle = 0,
         it.offset = 1);
    WITH(it.offset = 512);
    WITH(it.offset = kPoolSize - kTile);
    WITH(it.offset = kPoolSize);
    WITH(it.deviceBitMask = 0);
    WITH(it.deviceBitMask = 2);
    WITH(it.deviceBitMask = 3);
    WITH(it.flags = 1);
    WITH(it.reserved[1] = 1);
    base = Mapping(deferred, pool);
  }

  base = Mapping(sparse, pool);
  for (const Place& at :
       {Place{0, 0, 0}, {64, 0, 0}, {0, 64, 0}, {0, 0, 1}, {256, 128, 0}, {384, 0, 0}}) {
    std::string results;
    for (const Place& size : {Place{0, 128, 1},
                              {128, 0, 1},
                              {128, 128, 0},
                              {128, 128, 2},
                              {44, 128, 1},
                              {128, 64, 1},
                              {128, 128, 1},
                              {300, 256, 1},
                              {384, 256, 1},
                              {512, 256, 1},
                              {128, 384, 1}})
      results += List(Apply(Region(base, at, size)));
    Note("at" + List(at[0], at[1], at[2]), results);
  }
  SEE(Apply(Region(base, {}, {128, 128, 1}, 1)));
  SEE(Apply(Region(base, {}, {128, 128, 1}, 0, 1)));
  SEE(Apply(Region(Mapping(sparse, pool, 63), {}, {256, 128, 1})));
  SEE(Apply(Tail(base, kTile)));
  SEE(Apply(Tail(Mapping(NewArray(Words(20, 20, 0, kSparse)), pool), kTile)));
  SEE(Apply(Region(Mapping(NewArray(Words(20, 20, 0, kSparse)), pool), {}, {20, 20, 1})));
  SEE(Apply(Tail(Mapping(NewArray(Words(20, 20, 3, kSparse | kLayered)), pool), kTile, 1)));

  base = Mapping(mipmap, pool);
  for (const unsigned level : {0, 1, 2, 3, 4}) {
    Note("level" + List(level),
         List(Apply(Region(base, {}, {128, 128, 1}, level, 1)),
              Apply(Region(base, {}, {128, 128, 1}, level, 2)),
              Apply(Region(base, {}, {256U >> level, 256U >> level, 1}, level))));
  }
  SEE(Apply(Region(base, {0, 0, 1}, {128, 128, 1})));
  SEE(Apply(Region(base, {}, {128, 128, 2})));
  base = Tail(base, kTile);
  WITH(0);
  WITH(it.subresource.miptail.layer = 1);
  WITH(it.subresource.miptail.layer = 2);
  WITH(it.subresource.miptail.size = 0);
  WITH(it.subresource.miptail.size = 512);
  WITH(it.subresource.miptail.size = 2 * kTile);
  WITH(it.subresource.miptail.offset = 512);
  WITH(it.subresource.miptail.offset = kTile);
  WITH(it.resource.mipmap = nullptr);

  CUstream stream = NewStream();
  CUgraph graph = nullptr;
  Must(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  SEE(cuMemMapArrayAsync(&base, 1, stream));
  SEE(cuStreamEndCapture(stream, &graph));
  Must(cuCtxSetCurrent(nullptr));
  SEE(cuMemMapArrayAsync(&base, 1, stream));
  SEE(cuMemMapArrayAsync(&base, 1, nullptr));
}

SCENE(TilesHoldTheData) {
  Start();
  const Pool pool = NewPool();
  CUarray first = NewArray(Words(300, 256, 0, kSparse));
  CUarray second = NewArray(Words(128 * 6, 128, 0, kSparse));
  Must(Apply(Region(Mapping(first, pool), {}, {256, 256, 1})));
  Must(Apply(Region(Mapping(second, pool), {}, {512, 128, 1})));
  Number(first);
  Note("first", Corners(first, 128) + " " + Digest(Read(first)));
  Note("second", Corners(second, 128) + " " + Digest(Read(second)));
  Must(Apply(Region(Mapping(first, 0), {128, 0, 0}, {128, 128, 1})));
  Note("unmapped", Corners(first, 128) + Corners(second, 128));
  Must(Apply(Region(Mapping(first, pool, 1), {0, 128, 0}, {128, 128, 1})));
  Note("mapped over", Corners(first, 128));

  CUarrayMapInfo good_and_bad[] = {Region(Mapping(first, 0), {}, {128, 128, 1}),
                                   Mapping(first, pool)};
  good_and_bad[1].flags = 1;
  SEE(cuMemMapArrayAsync(good_and_bad, 2, nullptr));
  Note("after a refusal", Corners(first, 128));

  CUarray volume = NewArray(Words(64, 64, 32, kSparse));
  CUarray row = NewArray(Words(256, 32, 16, kSparse));
  Must(Apply(Region(Mapping(volume, pool, 8), {}, {64, 64, 32})));
  Must(Apply(Region(Mapping(row, pool, 8), {}, {256, 32, 16})));
  Number(volume);
  Note("volume", Corners(row, 32, 16) + " " + Digest(Read(row)));
  SEE(cuMemRelease(pool));
  Note("released", Corners(row, 32, 16));
}

SCENE(LevelsAndTailsAreMapped) {
  Start();
  const Pool pool = NewPool();
  CUmipmappedArray mipmap = NewMipmap(Words(256, 256, 2, kSparse | kLayered), 4);
  Must(Apply(Region(Mapping(mipmap, pool), {128, 0, 0}, {128, 256, 1}, 0, 1)));
  Must(Apply(Region(Mapping(mipmap, pool, 2), {}, {128, 128, 1}, 1, 0)));
  Must(Apply(Tail(Mapping(mipmap, pool, 3), kTile, 1)));
  for (unsigned level = 0; level < 4; ++level) Number(LevelOf(mipmap, level));
  for (unsigned level = 0; level < 4; ++level)
    Note("level" + List(level),
         Corners(LevelOf(mipmap, level), 128) + " " + Digest(Read(LevelOf(mipmap, level))));

  CUmipmappedArray deferred = NewMipmap(Words(200, 100, 3, kDeferred | kLayered), 3);
  CUmipmappedArray alias = NewMipmap(Words(200, 100, 3, kDeferred | kLayered), 3);
  Must(Apply(Mapping(deferred, pool, 8)));
  Must(Apply(Mapping(alias, pool, 8)));
  for (unsigned level = 0; level < 3; ++level) Number(LevelOf(deferred, level));
  for (unsigned level = 0; level < 3; ++level)
    Note("deferred" + List(level), Digest(Read(LevelOf(alias, level))));
}

SCENE(KernelsSeeWhatIsResident) {
  Start();
  const Pool pool = NewPool();
  for (const unsigned kind : {kSparse, kDeferred}) {
    for (const unsigned use : {kSurface, kGather}) {
      const Shape shape = Words(256, 256, 0, kind | use);
      CUarray made = nullptr;
      Note("flags" + List(shape.Flags), List(cuArray3DCreate(&made, &shape)));
    }
  }
  CUarray array = NewArray({256, 256, 0, kF32, 1, kSparse});
  const auto make_objects = [](CUarray of) {
    const CUDA_RESOURCE_DESC resource = Resource(of);
    const CUDA_TEXTURE_DESC sampler{};
    CUtexObject made = 0;
    return List(cuTexObjectCreate(&made, &resource, &sampler, nullptr),
                cuSurfObjectCreate(&made, &resource));
  };
  Note("nothing mapped", make_objects(array) + make_objects(NewArray(Words(64, 64, 0, kDeferred))));
  SEE(Apply(Region(Mapping(array, pool), {}, {128, 256, 1})));
  Note("some mapped", make_objects(array));
  const auto texture = [&](int addressing, int filter) {
    return NewTexture(Resource(array), Sampler(addressing, filter, 0));
  };
  const CUtexObject nearest = texture(CU_TR_ADDRESS_MODE_BORDER, CU_TR_FILTER_MODE_POINT);
  const CUtexObject linear = texture(CU_TR_ADDRESS_MODE_CLAMP, CU_TR_FILTER_MODE_LINEAR);

  Bytes texels(SizeOf(ShapeOf(array)));
  for (std::size_t at = 0; at < texels.size(); at += sizeof(float)) {
    const auto column = static_cast<float>(at / sizeof(float) % 256 + 1);
    std::memcpy(&texels[at], &column, sizeof column);
  }
  Write(array, texels);

  std::vector<Inputs> places;
  for (const float x : {-5.0F, 3.5F, 127.25F, 127.5F, 127.75F, 128.25F, 128.5F, 200.0F, 300.0F})
    places.push_back({std::bit_cast<std::uint32_t>(x), std::bit_cast<std::uint32_t>(5.5F)});
  for (const std::string fetch : {"tex.2d", "tld4.r.2d"}) {
    for (const CUtexObject object : {nearest, linear}) {
      std::string seen;
      for (const Outputs& got :
           Run(fetch +
                   ".v4.f32.f32 {%d0, %d1, %d2, %d3}|%p, [%t, {%r0, %r1}]; selp.b32 %d2, 1, 0, %p",
               object, places))
        seen += List(got[0], got[3], got[2]) + ",";
      Note(fetch, seen);
    }
  }

  CUarray deferred = NewArray(Words(64, 64, 0, kDeferred));
  Must(Apply(Mapping(deferred, pool, 8)));
  Number(deferred);
  const CUtexObject whole = NewTexture(
      Resource(deferred),
      Sampler(CU_TR_ADDRESS_MODE_CLAMP, CU_TR_FILTER_MODE_POINT, CU_TRSF_READ_AS_INTEGER));
  Note("deferred", Query("tex.2d.v4.u32.s32 {%d0, %d1, %d2, %d3}, [%t, {%r0, %r1}]", whole));
}

}  // namespace
}  // namespace cuseam::test
