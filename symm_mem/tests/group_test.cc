// Bootstraps, what a group finds out, and bad input.

#include <condition_variable>
#include <cstdlib>
#include <map>

#include "cuseam/fake_driver/fake_nvml.h"
#include "cuseam/fake_driver/stand_ins/symm_mem.h"
#include "cuseam/fake_driver/testing/matchers.h"
#include "cuseam/symm_mem/tests/fake_world.h"

namespace cuseam::test {
namespace {

using std::chrono_literals::operator""ms;
using testing::ElementsAre;

Deadline Soon() { return Deadline::clock::now() + 20ms; }
Deadline Late() { return Deadline::clock::now() + std::chrono::minutes(1); }

TEST(Bootstrap, EachKindGathersInOrderAndNamesWhoIsMissing) {
  std::mutex mutex;
  std::condition_variable changed;
  std::map<std::string, std::string> values;
  const KeyValueStore store{
      [&](const std::string& key, const std::string& value) {
        const std::lock_guard lock(mutex);
        values[key] = value;
        changed.notify_all();
        return Result<>();
      },
      [&](const std::string& key, Deadline deadline) -> Result<std::string> {
        std::unique_lock lock(mutex);
        if (!changed.wait_until(lock, deadline, [&] { return values.contains(key); }))
          return BadArgument("no key");
        return values[key];
      }};
  const std::string name = UniqueName();
  std::vector<std::unique_ptr<IBootstrap>> kinds[3] = {MakeInProcessBootstraps(2)};
  kinds[1].resize(2);
  kinds[2].resize(2);
  RunRanks(2, [&](int rank) {
    kinds[1][rank] = MakeStoreBootstrap(store, "job", rank, 2);
    ValueOrThrow(ConnectSocketBootstrap(name, rank, 2));  // The name can be used again at once.
    kinds[2][rank] = ValueOrThrow(ConnectSocketBootstrap(name, rank, 2));
    for (auto& kind : kinds) {
      EXPECT_THAT(kind[rank]->AllGather(std::string(rank, '\0'), Late()),
                  SucceedsWith(ElementsAre("", std::string(1, '\0'))));
    }
  });
  for (auto& kind : kinds) EXPECT_THAT(kind[0]->AllGather("", Soon()), FailsSaying("rank 1"));
}

TEST(Bootstrap, SocketsReadEachLaunchersVariables) {
  using Names = std::array<const char*, 3>;
  for (const Names& names :
       {Names{"RANK", "WORLD_SIZE", "MASTER_PORT"},
        Names{"SLURM_PROCID", "SLURM_NTASKS", "SLURM_JOB_ID"},
        Names{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE"}}) {
    const std::string job = UniqueName();
    const auto connect = [&](int rank) {
      clearenv();
      EXPECT_THAT(ConnectSocketBootstrap(), FailsSaying("no launcher"));
      setenv(names[0], std::to_string(rank).c_str(), 1);
      EXPECT_THAT(ConnectSocketBootstrap(), FailsSaying(names[1]));
      setenv(names[1], "2", 1);
      EXPECT_THAT(ConnectSocketBootstrap(), FailsSaying(names[2]));
      setenv(names[2], job.c_str(), 1);
      EXPECT_EQ(ValueOrThrow(ConnectSocketBootstrap())->rank(), rank);
    };
    RunRanks(2, connect, {RanksAs::kProcesses});
  }
  EXPECT_THAT(ConnectSocketBootstrap(UniqueName(), 0, 2, 20ms),
              FailsSaying("rank 1 did not answer"));
  EXPECT_THAT(ConnectSocketBootstrap("", 2, 2), FailsSaying("the ranks are 0 to 1"));
  EXPECT_THAT(ConnectSocketBootstrap("", 0, 73), FailsSaying("1 to 72"));
}

// Changes what comes from another bootstrap.
class Tampering : public IBootstrap {
 public:
  using Change = std::function<void(std::vector<std::string>&)>;

  Tampering(std::unique_ptr<IBootstrap> inner, Change change)
      : inner_(std::move(inner)), change_(std::move(change)) {}

  int rank() const override { return inner_->rank(); }
  int size() const override { return inner_->size(); }

  Result<std::vector<std::string>> AllGather(const std::string& message,
                                             Deadline deadline) override {
    CUSEAM_ASSIGN_OR_RETURN(auto messages, inner_->AllGather(message, deadline));
    change_(messages);
    return messages;
  }

 private:
  std::unique_ptr<IBootstrap> inner_;
  Change change_;
};

TEST(Group, RefusesMalformedMessagesBeforeItCallsTheDriver) {
  const std::pair<Tampering::Change, const char*> cases[] = {
      {[](auto& all) { all.clear(); }, "0 messages for 1 ranks"},
      {[](auto& all) { all[0].clear(); }, "rank 0 sent a malformed message"},
      {[](auto& all) { all[0].pop_back(); }, "malformed"},
      {[](auto& all) { ++all[0][0]; }, "malformed"},
      {[](auto& all) { ++all[0][4]; }, "different calls"},
      {[](auto& all) { all[0].replace(8, 8, 8, '\xff'); }, "malformed"},
  };
  FakeDriver fake;
  RecordingDriver driver(fake);
  for (const auto& [change, message] : cases) {
    EXPECT_THAT(
        SymmetricGroup::Create(
            driver, std::make_unique<Tampering>(std::move(MakeInProcessBootstraps(1)[0]), change)),
        FailsSaying(message));
  }
  EXPECT_THAT(driver.TakeCalls(), CallsAre({}));
}

TEST(Group, RanksOnSeveralHostsNeedAFabric) {
  for (const char* topology : {"fabric", "nvswitch"}) {
    const FakeMachine machine(Machine({{"gpus", "2"}, {"topology", topology}}));
    auto bootstraps = MakeInProcessBootstraps(2);
    RunRanks(machine, 2, [&](int rank, FakeDriver& driver) {
      AddSymmMemStandIns(driver);
      const OnItsGpu current(driver, rank, 2);
      auto far_apart = std::make_unique<Tampering>(std::move(bootstraps[rank]),
                                                   [first = true](auto& all) mutable {
                                                     if (std::exchange(first, false))
                                                       ++all[1][12];  // In the id of its host.
                                                   });
      const Result<SymmetricGroup> group = SymmetricGroup::Create(driver, std::move(far_apart));
      if (topology[0] == 'n') {
        EXPECT_THAT(group, FailsSaying("need fabric handles"));
        return;
      }
      const SymmetricMemory memory =
          ValueOrThrow(group.value().Rendezvous(ValueOrThrow(group->Allocate(64))));
      EXPECT_THAT(AllReduce(memory, memory, 16, DataType::kFloat32, nullptr),
                  SucceedsWith(Algorithm::kMultimem));
      EXPECT_THAT(group->Synchronize(nullptr), Succeeds());
    });
  }
}

TEST(Group, WorksWithOneVisibleGpuEachAndAsksNvmlForLinks) {
  for (const auto& [topology, links] : {std::pair("nvswitch", 18U), std::pair("pcie", 0U)}) {
    const FakeMachine machine(Machine({{"gpus", "2"}, {"topology", topology}}));
    auto bootstraps = MakeInProcessBootstraps(2);
    RunRanks(2, [&](int rank) {
      FakeDriver driver(machine, {.visible_devices = std::to_string(rank)});
      FakeNvml nvml(machine);
      AddSymmMemStandIns(driver);
      const OnItsGpu current(driver, 0, 1);
      const Rank self(driver, std::move(bootstraps[rank]), {.nvml = &nvml});
      EXPECT_EQ(self.group.NvLinksTo(1 - rank), links);
      EXPECT_EQ(self.Share(64).multicast_address().has_value(), links > 0);
    });
  }
}

TEST(Group, MultimemIsNotTrustedIfOneRankFailsItsSelfTest) {
  const FakeMachine machine(Machine({{"gpus", "2"}}));
  auto bootstraps = MakeInProcessBootstraps(2);
  RunRanks(machine, 2, [&](int rank, FakeDriver& driver) {
    driver.AddStandIn("cuseam_sum_f32", [](const KernelLaunch&) {});
    const OnItsGpu current(driver, rank, 2);
    const Rank self(driver, std::move(bootstraps[rank]));
    const SymmetricMemory memory = self.Share(64);
    EXPECT_EQ(self.group.NvLinksTo(0), std::nullopt);
    EXPECT_THAT(AllGather(memory, {memory, 16}, 8, self.stream, Algorithm::kMultimem),
                FailsSaying("wrong sums in its self-test"));
    EXPECT_THAT(AllReduce(memory, memory, 4, DataType::kFloat32, self.stream),
                SucceedsWith(Algorithm::kTwoShot));
  });
}

TEST(Group, AllRanksHearOfOnesBadOptions) {
  const std::pair<GroupOptions, const char*> cases[] = {
      {{.pad_size = 6}, "rank 1: asked for a pad of 6 bytes"},
      {{.pad_size = 64}, "rank 1 asked for a pad of 64 bytes, and rank 0 for 9216"},
      {{.timeout = 0ms}, "rank 1: asked for a timeout of 0 ms"}};
  for (const auto& [options, message] : cases) {
    auto bootstraps = MakeInProcessBootstraps(2);
    RunRanks(FakeMachine(), 2, [&](int rank, FakeDriver& driver) {
      const OnItsGpu current(driver, 0, 1);
      EXPECT_THAT(SymmetricGroup::Create(driver, std::move(bootstraps[rank]),
                                         rank == 1 ? options : GroupOptions()),
                  FailsSaying(message));
    });
  }
}

TEST(Memory, BadArgumentsAreRefusedAndBreakNothing) {
  RunOnFakes(FakeMachine(), 2, [](Rank& self) {
    constexpr auto kFloat = DataType::kFloat32;
    EXPECT_THAT(self.group.Allocate(0), FailsSaying("asked for 0 bytes"));
    EXPECT_THAT(self.group.Rendezvous(ValueOrThrow(self.group.Allocate(64 + self.rank))),
                FailsSaying("a size of 65, and rank 0 a size of 64"));
    EXPECT_THAT(self.group.CreateSubgroup({self.rank, self.rank}),
                FailsSaying("each of its ranks once"));
    const SymmetricBuffer buffer = ValueOrThrow(self.group.Allocate(100));
    const SymmetricMemory memory = ValueOrThrow(self.group.Rendezvous(buffer));
    if (self.rank == 0) {
      EXPECT_EQ(ValueOrThrow(self.group.Rendezvous(buffer)).pads()[1], memory.pads()[1])
          << "cached";
    }

    EXPECT_EQ(memory.View<float>(1, 4, 24).value().address, memory.buffers()[1] + 4);
    EXPECT_THAT(memory.View<float>(1, 4, 25),
                FailsSaying("25 x 4 bytes at offset 4; the buffer has 100"));
    EXPECT_THAT(memory.View<double>(0, 4, 1), FailsSaying("not a multiple of 8"));
    EXPECT_THAT(memory.PutSignal(-1, 0, self.stream), FailsSaying("the ranks are 0 to 1"));
    EXPECT_THAT(memory.Memset32(Area::kPad, 0, 0, 1, SIZE_MAX / 2, self.stream),
                FailsSaying("the pad has 9216"));
    EXPECT_THAT(memory.StreamWriteValue32(Area::kBuffer, 0, 100, 1, self.stream),
                FailsSaying("the buffer has"));
    EXPECT_THAT(memory.Put(2, 0, buffer.address(), 1, self.stream), FailsSaying("rank 2"));
    EXPECT_THAT(AllReduce(memory, {memory, 4}, 8, kFloat, self.stream), FailsSaying("overlap"));
    EXPECT_THAT(AllReduce({memory, 2}, {memory, 2}, 8, kFloat, self.stream),
                FailsSaying("not a multiple of 4"));
    EXPECT_THAT(AllReduce(memory, memory, 8, kFloat, self.stream, Algorithm::kMultimem),
                FailsSaying("share a GPU"));
    EXPECT_THAT(Reduce(memory, memory, 8, kFloat, 0, self.stream, Algorithm::kTwoShot),
                FailsSaying("no algorithm two_shot"));
    EXPECT_THAT(ReduceScatter(memory, memory, 13, kFloat, self.stream),
                FailsSaying("26 x 4 bytes"));
    EXPECT_THAT(Broadcast(memory, 8, 2, self.stream), FailsSaying("rank 2"));
    EXPECT_THAT(memory.Barrier(0, self.stream), Succeeds());
    self.Finish();
  });
}

TEST(Collectives, BadSidesAndRangesAreRefusedAndBreakNothing) {
  RunOnFakes(FakeMachine(Machine({{"gpus", "2"}})), 2, [](Rank& self) {
    const SymmetricMemory memory = self.Share(256);
    const SymmetricMemory tiny = self.Share(16);
    const OwnedDeviceMemory own = ValueOrThrow(AllocateDeviceMemory(self.driver, 256));
    const Region output(memory, 128);
    const auto sum = [&](Region input, DataType type, ReduceOp op, Algorithm how = {}) {
      return AllReduceWith(input, output, 8, type, op, self.stream, how);
    };
    EXPECT_THAT(sum(memory, DataType::kInt32, ReduceOp::kSum, Algorithm::kMultimem),
                FailsSaying("only sums floats"));
    EXPECT_THAT(sum(memory, DataType::kInt32, ReduceOp{9}), FailsSaying("unknown operation"));
    EXPECT_THAT(sum(Region::Ordinary(0, tiny), DataType::kInt32, {}), FailsSaying("is null"));
    EXPECT_THAT(sum(Region::Ordinary(own.get() + 4, tiny), DataType::kInt64, {}),
                FailsSaying("not a multiple of 8"));
    EXPECT_THAT(sum(Region::Ordinary(own.get(), memory), DataType::kInt32, {}),
                FailsSaying("staging memory of one side is the other side"));
    EXPECT_THAT(AllToAll(Region::Ordinary(own.get(), tiny), output, 8, self.stream),
                FailsSaying("at least 32 bytes"));
    EXPECT_THAT(AllToAll(memory, memory, 8, self.stream), FailsSaying("overlap"));

    using Ranges = std::vector<ByteRange>;
    const Ranges good = {{0, 20}, {20, 20}};
    const auto vary = [&](Region input, const Ranges& received) {
      return AllToAllVarying(input, good, output, received, self.stream);
    };
    EXPECT_THAT(vary(memory, {{0, 20}}), FailsSaying("a range for each of the 2 ranks"));
    EXPECT_THAT(vary(memory, {{0, 20}, {19, 20}}), FailsSaying("overlaps another"));
    EXPECT_THAT(vary(memory, {{0, 20}, {120, 20}}), FailsSaying("the buffer has 256"));
    EXPECT_THAT(vary(memory, {{0, 20}, {SIZE_MAX - 127, 20}}), FailsSaying("2^40 or more"));
    EXPECT_THAT(vary(Region::Ordinary(own.get(), tiny), good),
                FailsSaying("needs 64 bytes of staging memory, which has 16"));
    EXPECT_THAT(memory.PutWithSignal(0, 0, own.get(), 4, memory.channels(), self.stream),
                FailsSaying("channel"));
    EXPECT_THAT(vary(memory, good), Succeeds());
    self.Finish();
  });
}

TEST(Collectives, ARegionUnpacksAsItsMemoryAndOffset) {
  RunOnFakes(FakeMachine(), 1, [](Rank& self) {
    const SymmetricMemory memory = self.Share(256);
    auto [its_memory, its_offset] = Region(memory, 8);
    const auto& [same_memory, same_offset] = Region(its_memory, its_offset += 8);
    EXPECT_EQ(std::pair(&same_memory, same_offset), std::pair(&memory, std::size_t{16}));
  });
}

// An overload would break a program that takes one's address.
static_assert(std::is_function_v<decltype(AllReduce)> && std::is_function_v<decltype(Reduce)> &&
              std::is_function_v<decltype(ReduceScatter)>);

}  // namespace
}  // namespace cuseam::test
