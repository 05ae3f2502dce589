#include "cuseam/docs/examples/caching_allocator/caching_allocator.h"

#include <utility>

cuseam::Result<CUdeviceptr> CachingAllocator::Allocate(std::size_t size) {
  for (auto& [address, block] : blocks_) {
    if (block.size == size && !std::exchange(block.in_use, true)) return address;
  }
  auto memory = cuseam::AllocateDeviceMemory(driver_, size);
  if (!memory && memory.error().code == CUDA_ERROR_OUT_OF_MEMORY) {
    std::erase_if(blocks_, [](const auto& entry) { return !entry.second.in_use; });
    memory = cuseam::AllocateDeviceMemory(driver_, size);
  }
  CUSEAM_RETURN_IF_ERROR(memory);
  const CUdeviceptr address = memory->get();
  blocks_.emplace(address, Block{size, *std::move(memory), true});
  return address;
}

void CachingAllocator::Free(CUdeviceptr address) { blocks_.at(address).in_use = false; }
