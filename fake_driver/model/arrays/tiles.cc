#include "cuseam/fake_driver/model/arrays/tiles.h"

#include <algorithm>
#include <mutex>

#include "cuseam/fake_driver/model/process.h"

namespace cuseam::model {

std::uint64_t Tiles::Find(std::uint64_t offset) const {
  const std::shared_lock lock(mutex_);
  const auto tile = mapped_.find(offset / ptx::kTileSize);
  return tile != mapped_.end() ? tile->second.address + offset % ptx::kTileSize : 0;
}

const char* Tiles::WhyUnusable() const {
  if (is_destroyed_ || !context_->alive) return "an array that has been destroyed";
  return is_sparse_ || !pools_.empty() ? nullptr : "an array with nothing mapped";
}

void Tiles::Map(Process& process, std::uint64_t tile, const std::shared_ptr<Storage>& pool,
                std::size_t offset) {
  if (is_destroyed_ || !context_->alive) return;
  Unmap(process, tile);
  PoolInUse& in_use = pools_[pool.get()];
  if (in_use.tiles == 0) {
    in_use.base = AddAllocation(process, {.base = process.memory.addresses.MapAnywhere(pool),
                                          .size = pool->size(),
                                          .device = context_->device->ordinal,
                                          .context = context_,
                                          .of_module = true})
                      .base;
  }
  ++in_use.tiles;
  const std::lock_guard lock(mutex_);
  mapped_[tile] = {pool.get(), in_use.base + offset};
}

void Tiles::Unmap(Process& process, std::uint64_t tile) {
  const std::lock_guard lock(mutex_);
  const auto unmapped = mapped_.extract(tile);
  if (unmapped.empty() || !context_->alive) return;
  const auto in_use = pools_.find(unmapped.mapped().pool);
  if (--in_use->second.tiles > 0) return;
  FreeRetired(process, Retire(process, in_use->second.base));
  pools_.erase(in_use);
}

void Tiles::Destroy(Process& process) {
  is_destroyed_ = true;
  while (!mapped_.empty()) Unmap(process, mapped_.begin()->first);
  ++process.memory.revocations;
}

View TiledRegion::Resolve(Process& process) const {
  const auto nowhere = std::make_shared<HostStorage>(ptx::kTileSize);
  View view;
  view.KeepAlive(nowhere);
  for (std::size_t row = 0; row < height * depth; ++row) {
    for (std::size_t byte = x, size = 0; byte < x + width; byte += size) {
      const std::uint64_t offset = level.AddressOf(byte, y + row % height, z + row / height);
      size =
          std::min(x + width - byte, level.tile[0] != 0 ? level.tile[0] - byte % level.tile[0]
                                                        : ptx::kTileSize - offset % ptx::kTileSize);
      const CUdeviceptr address = tiles->Find(offset);
      const Mapping* pool = address != 0 ? process.memory.addresses.FindMapping(address) : nullptr;
      if (pool == nullptr) {
        view.Append({nowhere->data(), size}, 0);
      } else {
        pool->storage->AppendTo(view, address - pool->base, size);
      }
    }
  }
  return view;
}

}  // namespace cuseam::model
