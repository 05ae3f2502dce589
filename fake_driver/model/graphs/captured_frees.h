// What a graph frees, so that its later allocations can have the same addresses.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_CAPTURED_FREES_H_
#define CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_CAPTURED_FREES_H_

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam::model {

// Frees form chains, in which each comes after the one before it. So a count for each chain says
// which frees come before a node, and nothing has to walk the graph.
class CapturedFrees {
 public:
  // Counts by chain, or null for none. It may leave frees out, which costs only their reuse.
  using Seen = std::shared_ptr<const std::map<std::size_t, std::size_t>>;

  static Seen Merge(const Seen& left, const Seen& right);

  // Adds a free that comes after `before`. Gives what is seen from there on.
  Seen Add(const Seen& before, CUdevice device, std::size_t size, CUdeviceptr base);

  // The address of one of `seen` that has not been taken yet.
  std::optional<CUdeviceptr> Take(const Seen& seen, CUdevice device, std::size_t size);

 private:
  // The device, the size, the chain, and the place in it from 1.
  using Key = std::tuple<CUdevice, std::size_t, std::size_t, std::size_t>;

  std::vector<std::size_t> chain_lengths_;
  std::map<Key, CUdeviceptr> untaken_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_CAPTURED_FREES_H_
