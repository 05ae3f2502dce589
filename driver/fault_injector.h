// Internal: counts calls against fault rules.

#ifndef CUSEAM_DRIVER_FAULT_INJECTOR_H_
#define CUSEAM_DRIVER_FAULT_INJECTOR_H_

#include <atomic>
#include <functional>
#include <optional>
#include <vector>

#include "cuseam/driver/fault_rule.h"
#include "cuseam/driver/invocation.h"

namespace cuseam::internal {

// Thread-safe.
class FaultInjector {
 public:
  // The device of a call whose arguments hold no ordinal.
  using CurrentDevice = std::function<std::optional<CUdevice>()>;

  explicit FaultInjector(std::vector<FaultRule> rules);

  const std::vector<FaultRule>& rules() const { return rules_; }

  // Counts the call. Gives the index of the first rule that fails it.
  std::optional<std::size_t> Match(const AnyCall& call, std::optional<int> rank,
                                   const CurrentDevice& current_device);

 private:
  std::vector<FaultRule> rules_;
  std::vector<std::optional<Callee>> callees_;
  std::vector<std::atomic<std::uint64_t>> selected_;
};

}  // namespace cuseam::internal

#endif  // CUSEAM_DRIVER_FAULT_INJECTOR_H_
