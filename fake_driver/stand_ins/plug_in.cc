#include "cuseam/fake_driver/stand_ins/symm_mem.h"

void CuseamRegisterStandIns(const CuseamRegistry* registry) {
  const auto run = [](const CuseamLaunch* launch, void* data) {
    cuseam::KernelLaunch::Run(*launch, static_cast<const cuseam::NamedStandIn*>(data)->second);
  };
  for (const cuseam::NamedStandIn& named : cuseam::SymmMemStandIns()) {
    registry->add(registry, named.first, run, const_cast<cuseam::NamedStandIn*>(&named));
  }
}
