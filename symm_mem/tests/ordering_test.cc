// The race check finds nothing in the collectives, and finds each weakening of their kernels.

#include <barrier>

#include "cuseam/driver/forwarding_driver.h"
#include "cuseam/fake_driver/testing/matchers.h"
#include "cuseam/green_context/partition.h"
#include "cuseam/symm_mem/tests/fake_world.h"
#include "cuseam/symm_mem/tests/mutants.h"

namespace cuseam::test {
namespace {

constexpr std::size_t kPart = 2048;
constexpr std::size_t kOutput = 8 * kPart;

// One rank's calls, from the start of its buffer to kOutput. `ordinary` is as large as that buffer.
struct Sides {
  const SymmetricMemory& memory;
  const SymmetricMemory& staging;
  CUdeviceptr ordinary;
  CUstream stream;
};
using Scenario = std::function<void(const Sides&)>;

class WithOtherKernels : public ForwardingDriver {
 public:
  WithOtherKernels(IDriver& driver, const Mutant* mutant)
      : ForwardingDriver(driver), mutant_(mutant) {}

  CUresult ModuleLoadData(CUmodule* module, const void* image) override {
    return ForwardingDriver::ModuleLoadData(module,
                                            mutant_ != nullptr ? mutant_->ptx.c_str() : image);
  }

 private:
  const Mutant* mutant_;
};

// Each rank rewrites all its memory before each step and after it. The host waits for nothing until
// all have queued everything, since its waits would order the ranks too.
void QueueAndFinish(const Rank& self, std::barrier<>& queued, const std::vector<Scenario>& steps) {
  const SymmetricMemory memory = self.Share(2 * kOutput);
  const SymmetricMemory staging = self.Share(kOutput);
  const OwnedDeviceMemory ordinary = ValueOrThrow(AllocateDeviceMemory(self.driver, 2 * kOutput));
  std::uint32_t value = 0x40004000 + (self.rank << 8);
  const auto rewrite = [&] {
    for (const CUdeviceptr address : {memory.buffers()[self.rank], ordinary.get()})
      CUSEAM_CALL_OR_THROW(self.driver, MemsetD32Async, address, ++value, kOutput / 2, self.stream);
  };
  queued.arrive_and_wait();
  rewrite();
  for (const Scenario& step : steps) {
    step({memory, staging, ordinary.get(), self.stream});
    rewrite();
  }
  queued.arrive_and_wait();
  self.Finish();
  queued.arrive_and_wait();
}

std::vector<std::string> FindingsOf(int ranks, bool on_one_gpu, const std::vector<Scenario>& steps,
                                    const Mutant* mutant = nullptr) {
  const FakeMachine machine(
      Machine({{"gpus", on_one_gpu ? "1" : std::to_string(ranks).c_str()}, {"check", "races"}}));
  {
    FakeDriver fake(machine);
    WithOtherKernels driver(fake, mutant);
    ValueOrThrow(Initialize(driver));
    const Partition partition =
        on_one_gpu ? ValueOrThrow(PartitionEqually({driver, 0}, ranks)) : Partition();
    auto bootstraps = MakeInProcessBootstraps(ranks);
    std::barrier queued(ranks);
    RunRanks(ranks, [&](int rank) {
      const OnItsGpu current(driver, rank, on_one_gpu ? 1 : ranks);
      const ScopedContext scope = ValueOrThrow(ScopedContext::Enter(
          driver, on_one_gpu ? partition.parts[rank].context() : current.primary.get()));
      QueueAndFinish(Rank(driver, std::move(bootstraps[rank])), queued, steps);
    });
  }
  return machine.Inspect().Summary();
}

std::vector<Scenario> Reductions(DataType type, bool is_ordinary = false) {
  const auto sides = [=](const Sides& it) {
    return is_ordinary ? std::pair(Region::Ordinary(it.ordinary, it.staging),
                                   Region::Ordinary(it.ordinary + kOutput, it.staging))
                       : std::pair(Region(it.memory), Region(it.memory, kOutput));
  };
  constexpr std::size_t kCount = kPart / 8;
  std::vector<Scenario> steps = {[=](const Sides& it) {
    ValueOrThrow(ReduceScatter(sides(it).first, sides(it).second, kCount, type, it.stream));
  }};
  for (const Algorithm how : {Algorithm::kAutomatic, Algorithm::kOneShot, Algorithm::kTwoShot}) {
    steps.emplace_back([=](const Sides& it) {
      const auto [input, output] = sides(it);
      if (how != Algorithm::kTwoShot)
        ValueOrThrow(Reduce(input, output, kCount, type, 1, it.stream, how));
      ValueOrThrow(AllReduce(input, input, 2 * kCount, type, it.stream, how));
      ValueOrThrow(AllReduce(input, output, 2 * kCount, type, it.stream, how));
    });
  }
  return steps;
}

void GatherAndBroadcast(const Sides& it) {
  ValueOrThrow(AllGather(it.memory, {it.memory, kOutput}, kPart, it.stream, Algorithm::kOneShot));
  ValueOrThrow(Broadcast(it.memory, kPart, 0, it.stream));
  ValueOrThrow(AllGather(it.memory, {it.memory, kOutput}, kPart, it.stream));
}

void ExchangeEqually(const Sides& it) {
  ValueOrThrow(AllToAll(it.memory, {it.memory, kOutput}, kPart, it.stream));
}

void ExchangeVarying(const Sides& it) {
  std::vector<ByteRange> ranges(it.memory.ranks());
  for (std::size_t peer = 0; peer < ranges.size(); ++peer)
    ranges[peer] = {peer * kPart, kPart - 16};
  ValueOrThrow(AllToAllVarying(it.memory, ranges, {it.memory, kOutput}, ranges, it.stream));
}

void CopyOrdinaryMemory(const Sides& it) {
  const Region input = Region::Ordinary(it.ordinary, it.staging);
  const Region output = Region::Ordinary(it.ordinary + kOutput, it.staging);
  ValueOrThrow(AllGather(input, output, kPart, it.stream));
  ValueOrThrow(AllToAll(input, output, kPart, it.stream));
  ValueOrThrow(Broadcast(input, kPart, 0, it.stream));
}

void PassOn(const Sides& it) {
  const int ranks = it.memory.ranks();
  const int rank = it.memory.rank();
  ValueOrThrow(it.memory.Barrier(0, it.stream));
  ValueOrThrow(it.memory.PutWithSignal((rank + 1) % ranks, 0, it.ordinary, kPart, 1, it.stream));
  ValueOrThrow(it.memory.WaitSignal((rank + ranks - 1) % ranks, 1, it.stream));
  ValueOrThrow(it.memory.PutSignal((rank + 1) % ranks, 1, it.stream));
  ValueOrThrow(it.memory.WaitSignal((rank + ranks - 1) % ranks, 1, it.stream));
}

TEST(Ordering, EveryCollectiveIsFreeOfRaces) {
  std::vector<Scenario> steps = {GatherAndBroadcast, ExchangeEqually, ExchangeVarying,
                                 CopyOrdinaryMemory, PassOn,          PassOn};
  for (const DataType type : {DataType::kFloat32, DataType::kBFloat16, DataType::kInt64})
    std::ranges::copy(Reductions(type, type == DataType::kBFloat16), std::back_inserter(steps));
  for (const int ranks : {2, 3, 8})
    EXPECT_THAT(FindingsOf(ranks, false, steps), testing::IsEmpty());
  EXPECT_THAT(FindingsOf(3, true, steps), testing::IsEmpty());
}

struct Subject {
  const char* kernel;
  std::vector<Scenario> steps;
  std::vector<std::string> needless;
};

using Changes = std::vector<std::string>;

Changes operator+(Changes one, const Changes& other) {
  one.insert(one.end(), other.begin(), other.end());
  return one;
}

std::vector<Subject> Subjects() {
  // Nothing follows it but the kernel's end, which acquires.
  const Changes last_acquire = {"ld.acquire.sys to ld.relaxed.sys",
                                "ld.acquire.gpu to ld.relaxed.gpu"};
  // The first is for the writes of earlier kernels, whose ends have fenced them.
  const Changes with_multimem = last_acquire + Changes{"no fence.proxy.alias"};
  // Integers do not go through the switch.
  const Changes without_multimem = with_multimem + Changes{"no fence.proxy.alias"};
  // This kernel has no data of its own, and its barrier only keeps a failed put from waiting.
  const Changes signal = last_acquire + last_acquire +
                         Changes{"st.release.sys to st.relaxed.sys",
                                 "st.release.gpu to st.relaxed.gpu", "no bar.red.or.pred"};
  return {{"cuseam_sum_f32", Reductions(DataType::kFloat32), with_multimem},
          {"cuseam_sum_bf16", Reductions(DataType::kBFloat16), with_multimem},
          {"cuseam_sum_f16", Reductions(DataType::kFloat16), with_multimem},
          {"cuseam_sum_i32", Reductions(DataType::kInt32), without_multimem},
          {"cuseam_sum_i64", Reductions(DataType::kInt64), without_multimem},
          {"cuseam_copy", {GatherAndBroadcast, GatherAndBroadcast}, with_multimem},
          {"cuseam_exchange", {ExchangeEqually, ExchangeVarying, ExchangeVarying}, last_acquire},
          {"cuseam_signal", {PassOn, PassOn}, signal}};
}

using Weakening = testing::TestWithParam<Subject>;
INSTANTIATE_TEST_SUITE_P(Of, Weakening, testing::ValuesIn(Subjects()),
                         [](const auto& subject) { return subject.param.kernel; });

TEST_P(Weakening, IsFoundUnlessWhatWentIsNeedless) {
  const Subject& subject = GetParam();
  ASSERT_THAT(FindingsOf(2, false, subject.steps), testing::IsEmpty());
  ASSERT_THAT(FindingsOf(2, true, subject.steps), testing::IsEmpty());
  const std::vector<Mutant> mutants = MutantsOf(subject.kernel);
  EXPECT_GE(mutants.size(), 14);
  std::vector<std::string> unnoticed;
  for (const Mutant& mutant : mutants) {
    if (FindingsOf(2, mutant.is_for_one_gpu, subject.steps, &mutant).empty())
      unnoticed.push_back(mutant.change);
  }
  std::cout << mutants.size() - unnoticed.size() << " of " << mutants.size() << " were found\n";
  EXPECT_THAT(unnoticed, testing::UnorderedElementsAreArray(subject.needless));
}

}  // namespace
}  // namespace cuseam::test
