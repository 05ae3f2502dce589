#include "cuseam/driver/fault_injector.h"

namespace cuseam::internal {

namespace {

template <class Properties>
const CUmemLocation* LocationIn(const Invocation& call, const char* declaration) {
  const auto* argument = call.Find<const Properties*>(declaration);
  return argument != nullptr && *argument != nullptr ? &(*argument)->location : nullptr;
}

}  // namespace

FaultInjector::FaultInjector(std::vector<FaultRule> rules, CurrentDevice current_device)
    : rules_(std::move(rules)),
      selected_(rules_.size()),
      current_device_(std::move(current_device)) {}

std::optional<std::size_t> FaultInjector::Match(const Invocation& call, std::optional<int> rank) {
  std::optional<std::size_t> first;
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    const FaultRule& rule = rules_[i];
    if (rule.entry != call.entry() || (rule.rank && rule.rank != rank) ||
        (rule.device && rule.device != DeviceOf(call))) {
      continue;
    }
    const std::uint64_t occurrence = ++selected_[i];
    const bool fires =
        rule.persistent ? occurrence >= rule.occurrence : occurrence == rule.occurrence;
    if (fires && !first) first = i;
  }
  return first;
}

std::optional<CUdevice> FaultInjector::DeviceOf(const Invocation& call) const {
  for (const char* declaration : {"CUdevice device", "int ordinal"}) {
    if (const auto* device = call.Find<CUdevice>(declaration)) return *device;
  }
  for (const CUmemLocation* location :
       {LocationIn<CUmemAllocationProp>(call, "const CUmemAllocationProp* properties"),
        LocationIn<CUmemPoolProps>(call, "const CUmemPoolProps* properties")}) {
    if (location != nullptr && location->type == CU_MEM_LOCATION_TYPE_DEVICE) return location->id;
  }
  return current_device_();
}

}  // namespace cuseam::internal
