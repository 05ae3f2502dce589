// A plug-in with the stand-ins for kernels.ptx.

#include <algorithm>
#include <cstdint>

#include "cuseam/fake_driver/stand_in.h"

namespace {

using cuseam::KernelLaunch;

void Add(const KernelLaunch& launch) {
  const unsigned threads = launch.grid()[0] * launch.block()[0];
  const unsigned count = std::min(launch.Argument<unsigned>(2), threads);
  for (unsigned& word : launch.View<unsigned>(launch.Argument<std::uint64_t>(0), count)) {
    word += launch.Argument<std::uint8_t>(1);
  }
}

void MarkSms(const KernelLaunch& launch) {
  for (const std::uint64_t sm : launch.sms()) {
    launch.Atomic<unsigned>(launch.Argument<std::uint64_t>(0) + 4 * sm) = 1;
  }
}

void Nothing(const KernelLaunch& /*launch*/) {}

}  // namespace

void CuseamRegisterStandIns(const CuseamRegistry* registry) {
  cuseam::AddStandIn<Add>(registry, "add");
  cuseam::AddStandIn<MarkSms>(registry, "mark_sms");
  cuseam::AddStandIn<Nothing>(registry, "bounded");
  cuseam::AddStandIn<Nothing>(registry, "nothing");
}
