#include "cuseam/fake_driver/ptx/execution/device_memory.h"

namespace cuseam::ptx {

const Region* DeviceMemory::Find(std::uint64_t address) {
  const auto holds = [&](const Region& region) { return address - region.base < region.size; };
  if (last_found_ != nullptr && holds(*last_found_)) return last_found_;
  if (holds(grid_workspace_)) return &grid_workspace_;
  const auto known = by_end_.upper_bound(address);
  if (known != by_end_.end() && holds(known->second)) return last_found_ = &known->second;
  std::optional<Region> region = machine_.Find(address);
  if (!region) return nullptr;
  const std::uint64_t end = region->base + region->size;
  return last_found_ = &by_end_.insert_or_assign(end, std::move(*region)).first->second;
}

[[gnu::noinline]] void DeviceMemory::Correct(Extent& guess, std::uint64_t address) {
  const Region* region = Find(address);
  const bool is_ordinary = region != nullptr && region->is_readable && region->replicas.empty();
  guess = is_ordinary ? Extent{region->base, region->size, region->bytes, region->is_writable}
                      : Extent();
}

const Texture& DeviceMemory::FindTexture(std::uint64_t handle) {
  auto known = textures_.find(handle);
  if (known == textures_.end())
    known = textures_.emplace(handle, machine_.FindTexture(handle)).first;
  return *known->second;
}

void DeviceMemory::Clear() {
  revocations_seen_ = revocations_.load();
  by_end_.clear();
  last_found_ = nullptr;
  guesses_.fill({});
  textures_.clear();
}

}  // namespace cuseam::ptx
