#include "cuseam/symm_mem/tests/world.h"

#include <random>

#include <gtest/gtest.h>

#include "cuseam/driver/real_driver.h"
#include "cuseam/green_context/partition.h"

namespace cuseam::test {
namespace {

using Body = std::function<void(Rank&)>;

int CountGpus(IDriver& driver) {
  int gpus = 0;
  ValueOrThrow(Initialize(driver));
  CUSEAM_CALL_OR_THROW(driver, DeviceGetCount, &gpus);
  return gpus;
}

void RunIn(CUcontext context, IDriver& driver, std::unique_ptr<IBootstrap> bootstrap,
           const Body& body, const GroupOptions& options) {
  const ScopedContext scope = ValueOrThrow(ScopedContext::Enter(driver, context));
  Rank rank(driver, std::move(bootstrap), options);
  body(rank);
}

void RunThreads(int ranks, const Body& body, const GroupOptions& options) {
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 1);
  const auto driver = ValueOrThrow(RealDriver::Open());
  const int gpus = CountGpus(*driver);
  Partition partition;
  if (ranks > gpus) {
    if (const Result<> green = driver->Supports(EntryPoint::kGreenCtxCreate); !green)
      GTEST_SKIP() << green.error();
    partition = ValueOrThrow(PartitionEqually({*driver, 0}, ranks));
  }
  auto bootstraps = MakeInProcessBootstraps(ranks);
  RunRanks(ranks, [&](int rank) {
    const PrimaryContext primary =
        ValueOrThrow(PrimaryContext::Retain(*driver, ranks > gpus ? 0 : rank));
    RunIn(ranks > gpus ? partition.parts[rank].context() : primary.get(), *driver,
          std::move(bootstraps[rank]), body, options);
  });
}

}  // namespace

Rank::Rank(IDriver& its_driver, std::unique_ptr<IBootstrap> bootstrap, const GroupOptions& options)
    : driver(its_driver),
      owned_stream(ValueOrThrow(CreateStream(driver))),
      stream(owned_stream.get()),
      group(ValueOrThrow(SymmetricGroup::Create(driver, std::move(bootstrap), options))),
      rank(group.rank()),
      size(group.size()) {}

std::string UniqueName() {
  std::random_device random;
  return std::to_string(random()) + "/" + std::to_string(random());
}

void RunWorld(World world, const Body& body, const GroupOptions& options) {
  if (world.as == RanksAs::kThreads) {
    return RunRanks(1, [&](int) { RunThreads(world.ranks, body, options); }, {RanksAs::kProcesses});
  }
  const std::string job = UniqueName();
  const auto process = [&](int rank) {
    const auto driver = ValueOrThrow(RealDriver::Open());
    const PrimaryContext primary =
        ValueOrThrow(PrimaryContext::Retain(*driver, rank % CountGpus(*driver)));
    RunIn(primary.get(), *driver, ValueOrThrow(ConnectSocketBootstrap(job, rank, world.ranks)),
          body, options);
  };
  RunRanks(world.ranks, process, {RanksAs::kProcesses});
}

}  // namespace cuseam::test
