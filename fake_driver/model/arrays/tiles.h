// The memory of a sparse array, or of one for deferred mapping.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_ARRAYS_TILES_H_
#define CUSEAM_FAKE_DRIVER_MODEL_ARRAYS_TILES_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <shared_mutex>
#include <unordered_map>

#include "cuseam/fake_driver/memory/storage.h"
#include "cuseam/fake_driver/model/contexts/context.h"
#include "cuseam/fake_driver/ptx/texture.h"

namespace cuseam::model {

// The data lives in the pools, so arrays that map the same tile share it. Each pool that is in use
// has a device address that no caller learns. All but Find need the process's lock.
class Tiles final : public ptx::TileMap {
 public:
  Tiles(ContextPtr context, bool is_sparse) : context_(std::move(context)), is_sparse_(is_sparse) {}

  std::uint64_t Find(std::uint64_t offset) const override;

  // Null if work may use the array now. A sparse one need have nothing mapped.
  const char* WhyUnusable() const;

  // These replace what the tile had.
  void Map(Process& process, std::uint64_t tile, const std::shared_ptr<Storage>& pool,
           std::size_t offset);
  void Unmap(Process& process, std::uint64_t tile);

  // Lets go of the pools. Later mappings do nothing.
  void Destroy(Process& process);

 private:
  struct PoolInUse {
    CUdeviceptr base = 0;
    std::size_t tiles = 0;
  };
  struct Tile {
    const Storage* pool;
    CUdeviceptr address;
  };

  const ContextPtr context_;
  const bool is_sparse_;
  bool is_destroyed_ = false;
  std::map<const Storage*, PoolInUse> pools_;
  mutable std::shared_mutex mutex_;  // For kernels, which read `mapped_` with no other lock.
  std::unordered_map<std::uint64_t, Tile> mapped_;
};

// The part of such an array that a copy reads or writes.
struct TiledRegion {
  // As rows with no gaps. What is not mapped reads as zeros, and drops what is written.
  View Resolve(Process& process) const;

  std::shared_ptr<const Tiles> tiles;
  ptx::Texture::Level level;
  std::size_t x, y, z;
  std::size_t width, height, depth;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_ARRAYS_TILES_H_
