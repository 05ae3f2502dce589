#include "cuseam/fake_driver/harness/runtime_twins.h"

#include <array>
#include <utility>

namespace cuseam::model {

internal::Callee TwinOf(internal::Callee callee) {
  using internal::Callee;
  static constexpr auto kTwins = [] {
    using enum Callee;
    constexpr std::pair<Callee, Callee> kRows[] = {
#include "cuseam/fake_driver/harness/runtime_twins.inc"
    };
    std::array<Callee, internal::kCalleeCount> twins{};
    for (std::size_t i = 0; i < twins.size(); ++i) twins[i] = static_cast<Callee>(i);
    for (const auto& [runtimes, drivers] : kRows)
      twins[static_cast<std::size_t>(runtimes)] = drivers;
    return twins;
  }();
  return kTwins[static_cast<std::size_t>(callee)];
}

}  // namespace cuseam::model
