#include "cuseam/fake_driver/harness/watcher.h"

#include <gmock/gmock.h>

#include "cuseam/fake_driver/harness/run_record.h"

namespace cuseam::model {
namespace {

TEST(Watcher, CountsAndFailsCallsWithNoBackEnd) {
  const LiveMachine machine = LiveMachine::Create(
      {.faults = {ValueOrThrow(FaultRule::Parse("cuCtxSynchronize=LAUNCH_FAILED@2,device=1"))}});
  Notices notices(machine.journal);
  Watcher watcher(machine, notices, std::nullopt);
  const auto synchronize = [&](CUdevice device) {
    const Invocation call(EntryPoint::kCtxSynchronize, "cuCtxSynchronize", "()", {});
    return WatchedCall(watcher, call, false)
        .FindFault([&] { return device; })
        .value_or(Failure())
        .code;
  };

  EXPECT_THAT(
      std::vector({synchronize(1), synchronize(0), synchronize(1), synchronize(1)}),
      testing::ElementsAre(CUDA_SUCCESS, CUDA_SUCCESS, CUDA_ERROR_LAUNCH_FAILED, CUDA_SUCCESS));
  const RunRecord run = ReadRun(machine.description, *machine.file, machine.journal);
  EXPECT_EQ(run.Firings(0), 1);
  EXPECT_EQ(run.processes.at(0).record.calls[static_cast<int>(Callee::k_cuCtxSynchronize)], 4);
}

}  // namespace
}  // namespace cuseam::model
