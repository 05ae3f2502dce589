// Every driver call failing in turn, and a rank dying at each one.

#include <csignal>
#include <filesystem>

#include "cuseam/fake_driver/stand_ins/symm_mem.h"
#include "cuseam/fake_driver/testing/matchers.h"
#include "cuseam/fake_driver/testing/sweep.h"
#include "cuseam/symm_mem/tests/fake_world.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam::test {
namespace {

// With a deadline beyond the fake's, a wait that is left to time out shows as a hang.
constexpr GroupOptions kPatient{.timeout = std::chrono::hours(1)};

void Work(IDriver& driver, std::unique_ptr<IBootstrap> bootstrap, int gpus) {
  const OnItsGpu current(driver, bootstrap->rank(), gpus);
  const SymmetricGroup group =
      ValueOrThrow(SymmetricGroup::Create(driver, std::move(bootstrap), kPatient));
  const SymmetricMemory memory = ValueOrThrow(group.Rendezvous(ValueOrThrow(group.Allocate(256))));
  ValueOrThrow(AllReduce(memory, memory, 64, DataType::kFloat32, nullptr));
  ValueOrThrow(memory.Barrier(0, nullptr));
  ValueOrThrow(group.Synchronize(nullptr));
}

std::ptrdiff_t OpenDescriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

std::string NameOfMachine(const testing::TestParamInfo<MachineDescription>& info) {
  if (info.param.topology == Topology::kFabric) return "Fabric";
  return info.param.gpus.size() > 1 ? "NvSwitch" : "OneGpu";
}

using Failures = testing::TestWithParam<MachineDescription>;
INSTANTIATE_TEST_SUITE_P(On, Failures,
                         testing::Values(Machine({{"gpus", "2"}, {"hang_after", "20"}}),
                                         Machine({{"gpus", "2"},
                                                  {"hang_after", "20"},
                                                  {"topology", "fabric"},
                                                  {"schedule", "lazy"}}),
                                         Machine({{"gpus", "1"}, {"hang_after", "20"}})),
                         NameOfMachine);

TEST_P(Failures, TheSweepFindsNothing) {
  const auto scenario = [](const FakeMachine& machine) {
    auto bootstraps = MakeInProcessBootstraps(2);
    RunRanks(machine, 2, [&](int rank, FakeDriver& driver) {
      AddSymmMemStandIns(driver);
      try {
        Work(driver, std::move(bootstraps[rank]),
             static_cast<int>(machine.description().gpus.size()));
      } catch (const DriverException& error) {
        EXPECT_FALSE(machine.description().faults.empty()) << error.what();
      }
    });
  };
  const std::ptrdiff_t descriptors = OpenDescriptors();
  testing::internal::CaptureStderr();  // Destructors say so when a release fails.
  const SweepResult result = SweepMachine(scenario, {GetParam()});
  testing::internal::GetCapturedStderr();
  EXPECT_TRUE(FoundNothing(result));
  EXPECT_EQ(OpenDescriptors(), descriptors);
}

// Ends its process, with no clean-up, in place of one of its calls.
class Dying : public InterceptingDriver {
 public:
  Dying(IDriver& driver, int calls_left) : InterceptingDriver(driver), calls_left_(calls_left) {}

 protected:
  CUresult Intercept(const Invocation& /*call*/, const Proceed& proceed) override {
    if (calls_left_-- == 0) raise(SIGKILL);
    return proceed();
  }

 private:
  std::atomic<int> calls_left_;
};

TEST_P(Failures, ARankIsKilledAtEachCallAndItsPeerLeaksNothing) {
  const int gpus = static_cast<int>(GetParam().gpus.size());
  int step = 0;
  for (bool was_killed = true; was_killed; ++step) {
    const FakeMachine machine(GetParam());
    const std::string job = UniqueName();
    const auto run = [&](int rank, int calls_left) {
      FakeDriver fake(machine, {.visible_devices = gpus == 1 ? "0" : "0,1", .rank = rank});
      AddSymmMemStandIns(fake);
      Dying driver(fake, calls_left);
      Work(driver, ValueOrThrow(ConnectSocketBootstrap(job, rank, 2)), gpus);
    };
    const int victim = step % 2;
    Child child([&](const Channel&) { run(victim, step); });
    try {
      run(1 - victim, -1);
    } catch (const DriverException& error) {
      EXPECT_EQ(error.error().message, "rank " + std::to_string(victim) + " is gone")
          << "at call " << step;
    }
    was_killed = child.Wait() == -SIGKILL;

    const Report report = machine.Inspect();
    EXPECT_THAT(report.leaks, testing::Each(testing::Field(&Leak::rank, victim)))
        << "at call " << step;
    EXPECT_THAT(report.hangs, testing::IsEmpty());
    EXPECT_THAT(report.misuse, testing::IsEmpty());
  }
  EXPECT_GT(step, 50);
}

}  // namespace
}  // namespace cuseam::test
