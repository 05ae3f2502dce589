// Faults with symmetric memory that real projects shipped. Where a few lines can repeat the fault,
// they come first.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cstdlib>

#include "cuseam/fake_driver/testing/matchers.h"
#include "cuseam/symm_mem/tests/fake_world.h"
#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

using std::chrono_literals::operator""ms;
using testing::ElementsAre;
using testing::IsEmpty;

Algorithm ExpectSumWorks(const Rank& self, const SymmetricGroup& group,
                         const SymmetricBuffer& buffer) {
  const SymmetricMemory memory = ValueOrThrow(group.Rendezvous(buffer));
  self.Write(buffer.address(), std::vector(4, 1.0F));
  const Algorithm algorithm =
      ValueOrThrow(AllReduce(memory, memory, 4, DataType::kFloat32, self.stream));
  EXPECT_THAT(self.Read<float>(buffer.address(), 4), testing::Each(group.size()));
  return algorithm;
}

Algorithm ExpectSumWorks(const Rank& self) {
  return ExpectSumWorks(self, self.group, ValueOrThrow(self.group.Allocate(16)));
}

// Two processes, each of which first calls `prepare`.
void ExpectProcessesWork(const std::string& job, const std::function<void()>& prepare) {
  const auto body = [&](int rank, FakeDriver& driver) {
    prepare();
    const OnItsGpu current(driver, rank, 2);
    ExpectSumWorks(Rank(driver, ValueOrThrow(ConnectSocketBootstrap(job, rank, 2))));
  };
  RunRanks(FakeMachine(Machine({{"gpus", "2"}})), 2, body, {RanksAs::kProcesses});
}

// A client that sets up multicast for two GPUs by hand.
struct ByHand : Session {
  explicit ByHand(const MachineDescription& machine)
      : Session(std::make_unique<FakeDriver>(machine, FakeDriverOptions{.rank = 1})) {
    const CUmulticastObjectProp properties{.numDevices = 2, .size = kPage};
    Must(cu.MulticastCreate(&group, &properties));
    cu.MulticastAddDevice(group, 0);
    cu.MulticastAddDevice(group, 1);
  }

  CUresult Bind() { return cu.MulticastBindMem(group, 0, memory, 0, kPage, 0); }

  CUmemGenericAllocationHandle group = 0;
  CUmemGenericAllocationHandle memory = Create(kPage, OnDevice());
};

void ExpectAllFallBack(const MachineDescription& description, const char* reason) {
  const FakeMachine machine(description);
  RunOnFakes(machine, 2, [&](Rank& self) {
    EXPECT_THAT(self.Share(16).multicast_address(), FailsSaying(reason));
    EXPECT_EQ(ExpectSumWorks(self), Algorithm::kTwoShot);
  });
  EXPECT_THAT(machine.Inspect().Summary(), IsEmpty());
}

// A GPU's first drivers may be too old for the PTX that the module was built with.
TEST(SymmRegression, EachGpuHasCodeThatItsFirstDriverLoads) {
  for (const auto& [gpus, driver] : {std::pair("2xV100", "12.0"),
                                     {"2xT4", "12.0"},
                                     {"2xL40S", "12.2"},
                                     {"2xRTX5090", "12.8"},
                                     {"2xB200", "12.8"},
                                     {"2xB300", "13.0"}}) {
    SCOPED_TRACE(gpus);
    RunOnFakes(FakeMachine(Machine({{"gpus", gpus}, {"driver", driver}, {"peer_access", "true"}})),
               2, [](Rank& self) { ExpectSumWorks(self); });
  }
}

TEST(SymmRegression, GeForceCardsAreToldThatTheyCannotBePeers) {
  auto bootstraps = MakeInProcessBootstraps(2);
  RunRanks(FakeMachine(Machine({{"gpus", "2xRTX4090"}})), 2, [&](int rank, FakeDriver& driver) {
    const OnItsGpu current(driver, rank, 2);
    const auto share = [&]() -> Result<> {
      CUSEAM_ASSIGN_OR_RETURN(const auto group,
                              SymmetricGroup::Create(driver, std::move(bootstraps[rank])));
      CUSEAM_ASSIGN_OR_RETURN(const auto buffer, group.Allocate(16));
      return group.Rendezvous(buffer).map([](auto&&) {});
    };
    EXPECT_THAT(share(), FailsSaying("needs GPUs that can be peers"));
  });
}

// pytorch#165685
TEST(SymmRegression, PidfdGetfdIsDeniedInAContainer) {
  ExpectProcessesWork(UniqueName(), [] {
    constexpr unsigned kPidfdGetfd = 438;
    sock_filter program[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                             BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kPidfdGetfd, 0, 1),
                             BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                             BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const sock_fprog filter{std::size(program), program};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
      GTEST_SKIP() << "this kernel has no seccomp";
    EXPECT_EQ(syscall(kPidfdGetfd, 0, 0, 0), -1);
    EXPECT_EQ(errno, EPERM);
  });
}

// torch-xpu-ops#2041
TEST(SymmRegression, ALongTmpdirOverflowsTheSocketName) {
  const std::string long_name = "/" + std::string(300, 'x');
  ExpectProcessesWork(long_name + UniqueName(), [&] { setenv("TMPDIR", long_name.c_str(), 1); });
}

// MoonEP#28
TEST(SymmRegression, FabricHandlesAreAdvertisedWithNoImexChannel) {
  const FakeMachine machine(
      Machine({{"gpus", "2"}, {"topology", "fabric"}, {"fail", "no-imex-channel"}}));
  Session client(std::make_unique<FakeDriver>(machine));
  EXPECT_EQ(client.Attribute(CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED), 1);
  EXPECT_THROW(client.Create(kPage, Session::OnDevice(0, CU_MEM_HANDLE_TYPE_FABRIC)),
               std::runtime_error);

  const FakeMachine one_rank_lacks_it(
      Machine({{"gpus", "2"}, {"topology", "fabric"}, {"fail", "cuMemCreate=800@1,rank=1"}}));
  for (const FakeMachine& each : {machine, one_rank_lacks_it}) {
    RunOnFakes(each, 2, [](Rank& self) {
      EXPECT_FALSE(self.group.uses_fabric_handles());
      ExpectSumWorks(self);
    });
  }
}

// nccl#2077 and nccl#1788
TEST(SymmRegression, MulticastIsAdvertisedAndFails) {
  const MachineDescription no_slots = Machine({{"gpus", "2"}, {"fail", "multicast-slots-used-up"}});
  EXPECT_ERROR(ByHand(no_slots).Bind(), OUT_OF_MEMORY);
  ExpectAllFallBack(no_slots, "cuMulticastBindMem failed with CUDA_ERROR_OUT_OF_MEMORY");
  ExpectAllFallBack(Machine({{"gpus", "2"}, {"fail", "cuMulticastAddDevice=401"}}),
                    "CUDA_ERROR_ILLEGAL_STATE");
}

// pytorch#195596
TEST(SymmRegression, OneRankFailsToAddItsDeviceAndTheRestBlock) {
  MachineDescription machine = Machine(
      {{"gpus", "2"}, {"fail", "cuMulticastAddDevice=401@2+,rank=1"}, {"hang_after", "0.01"}});
  EXPECT_ERROR(ByHand(machine).Bind(), TIMEOUT);
  machine.hang_after_seconds = 20;
  ExpectAllFallBack(machine, "rank 1: cuMulticastAddDevice");
}

// pytorch#163750
TEST(SymmRegression, UnbindingAfterTheBuffersAreGoneFails) {
  ByHand client(Machine({{"gpus", "2"}}));
  ASSERT_OK(client.Bind());
  ASSERT_OK(client.cu.MemRelease(client.memory));
  EXPECT_ERROR(client.cu.MulticastUnbind(client.group, 0, 0, kPage), INVALID_VALUE);

  testing::internal::CaptureStderr();
  RunOnFakes(FakeMachine(Machine({{"gpus", "2"}})), 2,
             [](Rank& self) { EXPECT_EQ(ExpectSumWorks(self), Algorithm::kMultimem); });
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "") << "a failed release is printed";
}

// pytorch#191618
TEST(SymmRegression, AChannelPastThePadOverwritesData) {
  RunOnFakes(FakeMachine(), 2, [](Rank& self) {
    const SymmetricMemory memory = self.Share(16);
    EXPECT_THAT(memory.Barrier(1152, self.stream),
                FailsSaying("a pad of 9216 bytes has 0 to 1151 for 2 ranks"));
    EXPECT_THAT(memory.Barrier(1151, self.stream), Succeeds());
    self.Finish();
  });
}

// pytorch#193411 and pytorch#196082
TEST(SymmRegression, OverlappingGroupsShareState) {
  RunOnFakes(FakeMachine(Machine({{"gpus", "3"}})), 3, [](Rank& self) {
    const SymmetricBuffer buffer = ValueOrThrow(self.group.Allocate(16));
    for (const std::vector<int>& ranks : {std::vector{0, 1}, std::vector{2, 1}}) {
      if (std::ranges::count(ranks, self.rank) == 0) continue;
      const SymmetricGroup pair = ValueOrThrow(self.group.CreateSubgroup(ranks));
      ExpectSumWorks(self, pair, buffer);
      ValueOrThrow(ValueOrThrow(pair.Rendezvous(buffer))
                       .PutSignal(1 - pair.rank(), 0, self.stream));  // Never taken.
    }
    ExpectSumWorks(self, self.group, buffer);
    EXPECT_THAT(self.Read<int>(ValueOrThrow(self.group.Rendezvous(buffer)).pads()[self.rank], 3),
                ElementsAre(0, 0, 0));
  });
}

// pytorch#198024
TEST(SymmRegression, RanksPairDifferentAllocationsOfEqualSize) {
  RunOnFakes(FakeMachine(), 2, [](Rank& self) {
    const SymmetricBuffer buffers[] = {ValueOrThrow(self.group.Allocate(16)),
                                       ValueOrThrow(self.group.Allocate(16))};
    EXPECT_THAT(self.group.Rendezvous(buffers[self.rank]),
                FailsSaying("rank 1 brought allocation 2, and rank 0 allocation 1"));
    ExpectSumWorks(self, self.group, buffers[0]);
  });
}

// torchcomms#842
TEST(SymmRegression, AWaitOnADeadPeerNeverEnds) {
  const auto body = [](Rank& self) {
    const SymmetricMemory memory = self.Share(16);
    if (self.rank != 2) (void)memory.Barrier(0, self.stream);
    while (self.group.status()) usleep(1000);
    EXPECT_THAT(self.group.status(), FailsSaying("rank 2 did not answer in time"));
  };
  RunOnFakes(FakeMachine(Machine({{"gpus", "3"}})), 3, body, {.timeout = 2000ms});
}

// PyTorch 2.10
TEST(SymmRegression, FreeingNeverReturnsTheAddressRange) {
  const FakeMachine machine(Machine({{"gpus", "2"}}));
  RunOnFakes(machine, 2,
             [](Rank& self) {
               for (int i = 0; i < 5; ++i) self.Share(kPage);
             },
             {.pad_size = kMiB});
  EXPECT_THAT(machine.Inspect().Summary(), IsEmpty());
}

}  // namespace
}  // namespace cuseam::test
