// Internal: one allocation of each rank, mapped on all of them.

#ifndef CUSEAM_SYMM_MEM_SHARED_REGION_H_
#define CUSEAM_SYMM_MEM_SHARED_REGION_H_

#include <memory>
#include <vector>

#include "cuseam/symm_mem/survey.h"
#include "cuseam/symm_mem/virtual_memory.h"

namespace cuseam::symm {

// One rank's part of a multicast object. It must go before the memory that is bound to it.
class MulticastMapping {
 public:
  // Collective. Binding blocks until every device has been added, so ranks agree after each step.
  static Result<std::unique_ptr<MulticastMapping>> Create(const Survey& survey,
                                                          Agreement& agreement,
                                                          const Physical& ours);

  MulticastMapping(const MulticastMapping&) = delete;
  MulticastMapping& operator=(const MulticastMapping&) = delete;
  ~MulticastMapping();

  CUdeviceptr address() const { return mapping_.address(); }

 private:
  MulticastMapping(CUdevice device, std::size_t size) : device_(device), size_(size) {}

  CUdevice device_;
  std::size_t size_;
  OwnedMemoryHandle handle_;
  internal::Provenance binding_;
  Mapping mapping_;
};

class SharedRegion {
 public:
  // Collective. Every rank's memory has the same size and type.
  static Result<std::shared_ptr<SharedRegion>> Create(
      const Survey& survey, Agreement& agreement, const Result<std::shared_ptr<Physical>>& ours);

  const Physical& ours() const { return *ours_; }
  const std::vector<CUdeviceptr>& addresses() const { return addresses_; }

 private:
  std::shared_ptr<Physical> ours_;
  std::vector<Mapping> theirs_;  // Each keeps its peer's memory alive.
  std::vector<CUdeviceptr> addresses_;
};

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_SHARED_REGION_H_
