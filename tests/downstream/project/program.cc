// Uses both modules on whichever driver the machine has.

#include <iostream>
#include <random>
#include <string>

#include "cuseam/driver/real_driver.h"
#include "cuseam/green_context/partition.h"
#include "cuseam/symm_mem/group.h"
#include "scratch.h"

using cuseam::ValueOrThrow;

int main() try {
  const auto driver = ValueOrThrow(cuseam::RealDriver::Open());
  ValueOrThrow(cuseam::Initialize(*driver));
  const auto primary = ValueOrThrow(cuseam::PrimaryContext::Retain(*driver, 0));
  const auto scope = ValueOrThrow(cuseam::ScopedContext::Enter(*driver, primary.get()));
  ValueOrThrow(AllocateZeros(*driver, 64));

  const std::vector<unsigned> sizes = {16};
  if (cuseam::PartitionBySizes({*driver, 0}, sizes).has_value() != (driver->Version() >= 12040))
    return 1;
  if (driver->Version() < 12000) return 0;
  // The matrix runs releases at the same time, so each needs a name of its own.
  const std::string job = "downstream/" + std::to_string(std::random_device()());
  auto bootstrap = ValueOrThrow(cuseam::ConnectSocketBootstrap(job, 0, 1));
  const auto group = ValueOrThrow(cuseam::SymmetricGroup::Create(*driver, std::move(bootstrap)));
  ValueOrThrow(group.Rendezvous(ValueOrThrow(group.Allocate(1024))));
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
