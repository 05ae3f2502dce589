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

TEST(Watcher, OnlyCountsWhileThereIsNothingElseToDo) {
  constexpr Callee kCallee = Callee::k_cuCtxSynchronize;
  const Invocation call(EntryPoint::kCtxSynchronize, "cuCtxSynchronize", "()", {});
  LiveMachine machine = LiveMachine::Create({});
  machine.lookups = std::make_shared<LookupTrail>(machine.journal);
  Notices notices(machine.journal);
  const auto is_all_after_a_call = [&](Watcher& watcher) {
    const WatchedCall watched(watcher, call, false);
    return watcher.CountIfThatIsAll(kCallee);
  };

  Watcher watcher(machine, notices, std::nullopt);
  EXPECT_FALSE(watcher.CountIfThatIsAll(kCallee)) << "it has no ledger yet";
  EXPECT_TRUE(is_all_after_a_call(watcher));
  machine.lookups->Missed(NoteKind::kLookupFailed, "cuAbsent");
  EXPECT_FALSE(watcher.CountIfThatIsAll(kCallee));
  EXPECT_TRUE(is_all_after_a_call(watcher));
  const RunRecord run = ReadRun(machine.description, *machine.file, machine.journal);
  EXPECT_EQ(run.processes.at(0).record.calls[static_cast<int>(kCallee)], 4);

  machine.description.faults = {ValueOrThrow(FaultRule::Parse("cuInit=UNKNOWN"))};
  Watcher with_faults(machine, notices, std::nullopt);
  EXPECT_FALSE(is_all_after_a_call(with_faults));
}

}  // namespace
}  // namespace cuseam::model
