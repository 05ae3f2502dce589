#include "cuseam/driver/fault_injector.h"

#include "cuseam/driver/callees.h"

namespace cuseam::internal {

FaultInjector::FaultInjector(std::vector<FaultRule> rules)
    : rules_(std::move(rules)), selected_(rules_.size()) {
  for (const FaultRule& rule : rules_) callees_.push_back(CalleeOf(rule));
}

std::optional<std::size_t> FaultInjector::Match(const AnyCall& call, std::optional<int> rank,
                                                const CurrentDevice& current_device) {
  const auto device = [&] {
    const std::optional<CUdevice> named = call.NamedDevice();
    return named ? named : current_device();
  };
  std::optional<std::size_t> first;
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    const FaultRule& rule = rules_[i];
    if (callees_[i] != call.callee() || (rule.rank && rule.rank != rank) ||
        (rule.device && rule.device != device())) {
      continue;
    }
    const std::uint64_t occurrence = ++selected_[i];
    const bool fires =
        rule.persistent ? occurrence >= rule.occurrence : occurrence == rule.occurrence;
    if (fires && !first) first = i;
  }
  return first;
}

}  // namespace cuseam::internal
