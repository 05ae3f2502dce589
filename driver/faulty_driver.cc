#include "cuseam/driver/faulty_driver.h"

#include <cstdio>

namespace cuseam {

FaultyDriver::FaultyDriver(IDriver& target, std::vector<FaultRule> rules, std::optional<int> rank)
    : InterceptingDriver(target),
      injector_(std::move(rules)),
      rank_(rank),
      fired_(injector_.rules().size()) {
  SetEnabled(!fired_.empty());
}

FaultyDriver::~FaultyDriver() {
  if (was_asked_) return;
  for (const FaultRule& rule : UnfiredRules()) {
    std::fprintf(stderr, "cuseam: rule never fired: %s\n", rule.ToString().c_str());
  }
}

// A rule for another rank is not this driver's to fire.
std::vector<FaultRule> FaultyDriver::UnfiredRules() {
  was_asked_ = true;
  std::vector<FaultRule> unfired;
  for (std::size_t i = 0; i < fired_.size(); ++i) {
    const FaultRule& rule = injector_.rules()[i];
    const bool is_anothers = rule.rank && rank_ && rule.rank != rank_;
    if (!fired_[i] && !is_anothers) unfired.push_back(rule);
  }
  return unfired;
}

CUresult FaultyDriver::Intercept(const Invocation& call, const Proceed& proceed) {
  const std::optional<std::size_t> rule =
      injector_.Match(call, rank_, [this] { return CurrentDevice(); });
  if (!rule) return proceed();
  fired_[*rule] = true;
  return injector_.rules()[*rule].error;
}

std::optional<CUdevice> FaultyDriver::CurrentDevice() const {
  CUdevice device = 0;
  return target().CtxGetDevice(&device) == CUDA_SUCCESS ? std::optional(device) : std::nullopt;
}

}  // namespace cuseam
