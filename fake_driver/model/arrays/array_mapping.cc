// cuMemMapArrayAsync.

#include <span>

#include "cuseam/fake_driver/model/allocations/virtual_memory.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

using ptx::kTileSize;
using TileRun = op::MapTiles::Run;

std::vector<ArrayPtr> LevelsToMap(Call& call, const CUarrayMapInfo& entry) {
  const ArrayArea& arrays = call.process().arrays;
  Require(ValueOf(entry.resourceType) <= CU_RESOURCE_TYPE_MIPMAPPED_ARRAY,
          "the resource is neither an array nor a mipmapped one");
  if (entry.resourceType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
    return call.Find(arrays.mipmapped, entry.resource.mipmap, CUDA_ERROR_INVALID_VALUE)->levels;
  const ArrayPtr array =
      call.Find(arrays.by_handle, entry.resource.array, CUDA_ERROR_INVALID_VALUE);
  Require(!array->is_level, "the array is a level of a mipmapped one");
  return {array};
}

// A run for each row of tiles, in the order in which they take the pool's.
std::vector<TileRun> TilesOfRegion(std::span<const ArrayPtr> levels, const CUarrayMapInfo& entry) {
  const auto& it = entry.subresource.sparseLevel;
  Require(it.level < levels.size() && levels[it.level]->place.tile[0] != 0,
          "the array has no such level, or it is in the tail");
  const ArrayShape& shape = levels[it.level]->shape;
  const ptx::Texture::Level& place = levels[it.level]->place;
  const auto tile = SparsePropertiesOf(shape, 1).tileExtent;
  Require(it.layer < (shape.is_volume() ? 1 : shape.slices()), "the array has no such layer");
  const auto tiles = [](std::size_t offset, std::size_t extent, std::size_t side,
                        std::size_t size) {
    Require(extent > 0 && offset % side == 0 && (extent % side == 0 || offset + extent == size) &&
                offset + extent <= size,
            "the region is not whole tiles of the level");
    return std::pair(offset / side, RoundUp(offset + extent, side) / side);
  };
  const auto [left, right] = tiles(it.offsetX, it.extentWidth, tile.width, shape.described.Width);
  const auto [top, bottom] =
      tiles(it.offsetY, it.extentHeight, tile.height, shape.described.Height);
  const auto [front, back] =
      tiles(it.offsetZ, it.extentDepth, tile.depth, shape.is_volume() ? shape.slices() : 1);
  std::vector<TileRun> runs;
  for (std::size_t z = front + it.layer; z < back + it.layer; ++z) {
    for (std::size_t y = top; y < bottom; ++y) {
      const std::size_t row = place.address + z * place.slice_pitch + y * place.row_pitch;
      runs.push_back({row / kTileSize + left, right - left});
    }
  }
  return runs;
}

TileRun TilesOfTail(std::span<const ArrayPtr> levels, const CUarrayMapInfo& entry) {
  const auto& it = entry.subresource.miptail;
  const ArrayShape& shape = levels[0]->shape;
  const CUDA_ARRAY_SPARSE_PROPERTIES tail = SparsePropertiesOf(shape, levels.size());
  const bool has_one = shape.is_volume() || tail.flags == CU_ARRAY_SPARSE_PROPERTIES_SINGLE_MIPTAIL;
  Require(it.layer < (has_one ? 1 : shape.slices()), "the array has no tail for that layer");
  Require(it.size > 0 && it.size % kTileSize == 0 && it.offset % kTileSize == 0 &&
              Fits(it.offset, it.size, tail.miptailSize),
          "the range is not whole tiles of the tail");
  const std::size_t start = levels[tail.miptailFirstLevel]->place.address;
  return {(start + it.layer * tail.miptailSize + it.offset) / kTileSize, it.size / kTileSize};
}

std::vector<TileRun> TilesOf(std::span<const ArrayPtr> levels, const CUarrayMapInfo& entry) {
  const ArrayShape& shape = levels[0]->shape;
  Require(shape.awaits_mapping(), "the array is neither sparse nor for deferred mapping");
  if (shape.Has(CUDA_ARRAY3D_DEFERRED_MAPPING))
    return {{0, RoundUp(FootprintOf(shape, levels.size()), kTileSize) / kTileSize}};
  Require(ValueOf(entry.subresourceType) <= CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_MIPTAIL,
          "the type of subresource is unknown");
  if (entry.subresourceType == CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_MIPTAIL)
    return {TilesOfTail(levels, entry)};
  return TilesOfRegion(levels, entry);
}

op::MapTiles::Change CheckChange(Call& call, const Device& device, const CUarrayMapInfo& entry) {
  const std::vector<ArrayPtr> levels = LevelsToMap(call, entry);
  op::MapTiles::Change change{levels[0]->tiles, TilesOf(levels, entry)};
  Require(entry.flags == 0 && entry.reserved[0] == 0 && entry.reserved[1] == 0,
          "the flags and the reserved words must be 0");
  Require(entry.deviceBitMask == 1ULL << device.ordinal && levels[0]->context->device == &device,
          "the mask and the array must be of the stream's device alone");
  if (ValueOf(entry.memOperationType) == CU_MEM_OPERATION_TYPE_UNMAP) {
    return change;
  }
  Require(ValueOf(entry.memOperationType) == CU_MEM_OPERATION_TYPE_MAP, "the operation is unknown");
  Require(ValueOf(entry.memHandleType) == CU_MEM_HANDLE_TYPE_GENERIC,
          "the handle's type is unknown");
  if (entry.memHandle.memHandle == 0)
    call.Misuse(CUDA_ERROR_INVALID_VALUE, "was given null for the pool");
  const std::shared_ptr<MemoryHandle> pool = FindMemoryHandle(call, entry.memHandle.memHandle);
  Require(pool->is_tile_pool() && pool->properties.location.id == device.ordinal,
          "the memory is not a tile pool of the stream's device");
  std::size_t size = 0;
  for (const TileRun& run : change.runs) size += run.count * kTileSize;
  Require(entry.offset % kTileSize == 0 && Fits(entry.offset, size, pool->storage->size()),
          "the range is not whole tiles of the pool");
  change.pool = pool->storage;
  change.offset = entry.offset;
  return change;
}

}  // namespace

void Run(const op::MapTiles& mapping, Execution& execution) {
  for (const op::MapTiles::Change& change : mapping.changes) {
    std::size_t offset = change.offset;
    for (const auto& [first, count] : change.runs) {
      for (std::uint64_t tile = first; tile < first + count; ++tile, offset += kTileSize) {
        if (change.pool == nullptr) change.tiles->Unmap(execution.process, tile);
        if (change.pool != nullptr) change.tiles->Map(execution.process, tile, change.pool, offset);
      }
    }
  }
}

void MemMapArrayAsync(Call& call, CUarrayMapInfo* entries, unsigned count, CUstream stream) {
  const StreamPtr found = FindStream(call, stream);
  Require(entries != nullptr && count > 0, "there are no entries");
  ForbidWhileCapturing(*found);
  op::MapTiles mapping;
  for (const CUarrayMapInfo& entry : std::span(entries, count))
    mapping.changes.push_back(CheckChange(call, *found->context->device, entry));
  Submit(call, found, std::move(mapping));
}

}  // namespace cuseam::model
