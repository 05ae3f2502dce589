// A plug-in with the stand-in for kernels.cu.

#include <cstdint>

#include "cuseam/fake_driver/stand_in.h"

namespace {

void Add(const cuseam::KernelLaunch& launch) {
  const unsigned threads = launch.grid()[0] * launch.block()[0];
  for (unsigned& word : launch.View<unsigned>(launch.Argument<std::uint64_t>(0), threads)) {
    word += launch.Argument<unsigned>(1);
  }
}

}  // namespace

void CuseamRegisterStandIns(const CuseamRegistry* registry) {
  cuseam::AddStandIn<Add>(registry, "_Z3addPjj");
}
