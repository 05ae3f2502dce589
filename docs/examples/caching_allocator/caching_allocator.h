#ifndef CUSEAM_DOCS_EXAMPLES_CACHING_ALLOCATOR_CACHING_ALLOCATOR_H_
#define CUSEAM_DOCS_EXAMPLES_CACHING_ALLOCATOR_CACHING_ALLOCATOR_H_

#include <cstddef>
#include <map>

#include "cuseam/driver/driver.h"
#include "cuseam/driver/owners.h"

// Keeps freed blocks for later requests of the same size, in the current context.
class CachingAllocator {
 public:
  explicit CachingAllocator(cuseam::IDriver& driver) : driver_(driver) {}

  cuseam::Result<CUdeviceptr> Allocate(std::size_t size);
  void Free(CUdeviceptr address);

 private:
  struct Block {
    std::size_t size;
    cuseam::OwnedDeviceMemory memory;
    bool in_use;
  };

  cuseam::IDriver& driver_;
  std::map<CUdeviceptr, Block> blocks_;
};

#endif  // CUSEAM_DOCS_EXAMPLES_CACHING_ALLOCATOR_CACHING_ALLOCATOR_H_
