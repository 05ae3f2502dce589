// Runs on the back ends of the conformance suite.

#include "cuseam/green_context/green_context.h"

#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <thread>

#include "cuseam/fake_driver/testing/matchers.h"
#include "cuseam/green_context/partition.h"
#include "cuseam/green_context/scope.h"
#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

using Sizes = std::vector<unsigned>;

Layout LayoutOf(const Partition& partition) {
  Layout layout{.remainder = partition.remainder.sm_count()};
  for (const GreenContext& part : partition.parts) layout.granted.push_back(part.sm_count());
  return layout;
}

// What holds for a fallback too, so it runs on every release.
class AnyContext : public Conformance {
 protected:
  GreenContext Make(unsigned pool = 32) {
    return ValueOrThrow(
        GreenContext::Create(cu, 0, 16, {.streams_per_priority = pool, .allow_fallback = true}));
  }

  // Holds a stream up until the result is destroyed. Unlike Block, it works on 11.4.
  std::shared_ptr<void> Hold(CUstream stream) {
    held_ = true;
    const auto wait = [](void* held) { static_cast<std::atomic<bool>*>(held)->wait(true); };
    Must(cu.LaunchHostFunc(stream, wait, &held_));
    return {nullptr, [](void*) {
              held_ = false;
              held_.notify_all();
            }};
  }

 private:
  static inline std::atomic<bool> held_ = false;
};

class Isolated : public AnyContext {
 protected:
  void SetUp() override {
    SKIP_WITHOUT(GreenCtxCreate);
    if (Attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) != 132)
      GTEST_SKIP() << "the figures are those of a 132-SM Hopper";
    CUmodule module = nullptr;
    Must(cu.ModuleLoad(&module, "tests/kernels/kernels.ptx"));
    Must(cu.ModuleGetFunction(&mark_sms_, module, "mark_sms"));
  }

  // A kernel in each context reaches as many SMs as it was granted, and none that another does.
  void ExpectDisjoint(const std::vector<const GreenContext*>& contexts) {
    auto* seen = static_cast<unsigned*>(AllocatePinned(4 * 256));
    void* arguments[] = {&seen};
    std::set<int> taken;
    for (const GreenContext* context : contexts) {
      std::fill_n(seen, 256, 0);
      Must(cu.LaunchKernel(mark_sms_, 2048, 1, 1, 32, 1, 1, 0, ValueOrThrow(context->NextStream()),
                           arguments, nullptr));
      ValueOrThrow(context->Synchronize());
      EXPECT_EQ(std::count(seen, seen + 256, 1), context->sm_count());
      for (int sm = 0; sm < 256; ++sm)
        EXPECT_TRUE(seen[sm] == 0 || taken.insert(sm).second) << "SM " << sm;
    }
  }

  static std::vector<const GreenContext*> Leaves(
      std::initializer_list<const Partition*> partitions) {
    std::vector<const GreenContext*> leaves;
    for (const Partition* partition : partitions) {
      for (const GreenContext& part : partition->parts) leaves.push_back(&part);
      leaves.push_back(&partition->remainder);
    }
    std::erase_if(leaves, [](const GreenContext* context) { return !*context; });
    return leaves;
  }

  const SmSource device{cu, 0};

 private:
  CUfunction mark_sms_ = nullptr;
};

TEST_F(AnyContext, AnOldDriverIsNamedUnlessTheCallerTakesAFallback) {
  const bool has_them = cu.Version() >= 12040;
  const Result<GreenContext> strict = GreenContext::Create(cu, 0, 16);
  EXPECT_EQ(strict.has_value(), has_them);
  if (!has_them) {
    EXPECT_THAT(strict, FailsSaying("needs driver 12.4 (550)"));
  }
  EXPECT_EQ(Make().is_isolated(), has_them);
  const Partition halves = ValueOrThrow(PartitionEqually(Make(), 2));
  EXPECT_EQ(halves.parts.at(1).sm_count(),
            has_them ? 8 : Attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
}

TEST_F(AnyContext, ThePoolIsBoundedAndGoesInTurn) {
  const GreenContext green = Make(3);
  std::vector<CUstream> streams(7);
  for (CUstream& stream : streams) stream = ValueOrThrow(green.NextStream());
  EXPECT_EQ(std::set(streams.begin(), streams.end()).size(), 3);
  EXPECT_TRUE(std::equal(streams.begin() + 3, streams.end(), streams.begin()));

  int priority = 0;
  CUcontext owner = nullptr;
  EXPECT_OK(
      cu.StreamGetPriority(ValueOrThrow(green.NextStream(green.greatest_priority())), &priority));
  EXPECT_EQ(priority, -5);
  if (green.is_isolated()) {
    CUgreenCtx handle = nullptr;
    EXPECT_OK(cu.StreamGetGreenCtx(streams[0], &handle));
    EXPECT_EQ(handle, green.handle());
  } else {
    EXPECT_OK(cu.StreamGetCtx(streams[0], &owner));
    EXPECT_EQ(owner, green.context());
  }
  EXPECT_THAT(green.NextStream(1), FailsSaying("priority 1; this device has 0 to -5"));
  EXPECT_THAT(green.CreateStream(-6), FailsSaying("priority -6"));
  EXPECT_EQ(Current(), primary);
}

TEST_F(AnyContext, ManyThreadsTakeStreams) {
  const GreenContext green = Make(4);
  std::vector<std::vector<CUstream>> taken(8);
  std::vector<std::jthread> threads;
  threads.reserve(taken.size());
  for (std::vector<CUstream>& mine : taken) {
    threads.emplace_back([&] {
      for (int i = 0; i < 500; ++i) mine.push_back(ValueOrThrow(green.NextStream()));
      EXPECT_THAT(green.CreateStream(), Succeeds());
      EXPECT_THAT(GreenScope::Enter(green, nullptr, -1), Succeeds());
    });
  }
  threads.clear();
  std::map<CUstream, int> turns;
  for (const std::vector<CUstream>& mine : taken) {
    for (CUstream stream : mine) ++turns[stream];
  }
  EXPECT_THAT(turns, testing::Each(testing::Pair(testing::_, 1000)));
}

TEST_F(AnyContext, AnOwnedStreamKeepsItsContextAndAMovedFromOneIsInert) {
  GreenContext green = Make();
  GreenStream stream = ValueOrThrow(green.CreateStream());
  EXPECT_NE(stream.get(), ValueOrThrow(green.NextStream()));
  EXPECT_THAT(GreenContext(std::move(green)).Reset(), Succeeds());
  // NOLINTBEGIN(bugprone-use-after-move)
  EXPECT_EQ(green.sm_count(), 0);
  EXPECT_THAT(green.NextStream(), FailsSaying("empty"));
  EXPECT_THAT(GreenScope::Enter(green), FailsSaying("empty"));
  EXPECT_THAT(PlanEqually(green, 2), FailsSaying("empty"));
  // NOLINTEND(bugprone-use-after-move)

  const CUdeviceptr word = Allocate(4);
  EXPECT_OK(cu.MemsetD32Async(word, 7, 1, stream.get()));
  EXPECT_THAT(stream.Reset(), Succeeds());
  EXPECT_EQ(Read(word), 7);
}

TEST_F(AnyContext, AssigningOverAnOwnedStreamDrainsIt) {
  const GreenContext green = Make();
  GreenStream stream = ValueOrThrow(green.CreateStream());
  GreenStream next = ValueOrThrow(green.CreateStream());
  CUstream kept = next.get();
  const CUdeviceptr word = Allocate(4);
  EXPECT_OK(cu.MemsetD32Async(word, 7, 1, stream.get()));
  stream = std::move(next);
  EXPECT_EQ(Read(word), 7);
  EXPECT_EQ(stream.get(), kept);
  EXPECT_OK(cu.StreamSynchronize(kept));
}

TEST_F(AnyContext, ScopesOrderTheirWorkNestAndRestore) {
  const GreenContext first = Make();
  const GreenContext second = Make();
  const CUdeviceptr words = Allocate(16);
  for (CUstream caller : {NewStream(), CUstream{}}) {
    Write(words + 12, 0);
    ASSERT_OK(cu.MemsetD32Async(words, 42, 1, caller));
    {
      const GreenScope outer = ValueOrThrow(GreenScope::Enter(first, caller));
      ASSERT_OK(cu.MemcpyDtoDAsync(words + 4, words, 4, outer.stream()));
      {
        const GreenScope inner = ValueOrThrow(GreenScope::Enter(second));
        EXPECT_EQ(Current(), second.context());
        ASSERT_OK(cu.MemcpyDtoDAsync(words + 8, words + 4, 4, GreenScope::CurrentStream()));
      }
      EXPECT_EQ(Current(), first.context());
      EXPECT_EQ(GreenScope::CurrentStream(), outer.stream());
    }
    EXPECT_EQ(Current(), primary);
    EXPECT_EQ(GreenScope::CurrentStream(), nullptr);
    ASSERT_OK(cu.MemcpyDtoDAsync(words + 12, words + 8, 4, caller));
    ASSERT_OK(cu.StreamSynchronize(caller));
    EXPECT_EQ(Read(words + 12), 42);
    ASSERT_OK(cu.MemsetD32(words, 0, 4));
  }
}

TEST_F(AnyContext, AScopeJoinsTheCallersCapture) {
  const GreenContext green = Make();
  const CUdeviceptr word = Allocate(4);
  CUstream caller = NewStream();
  Write(word, 0);
  ASSERT_OK(cu.StreamBeginCapture(caller, CU_STREAM_CAPTURE_MODE_GLOBAL));
  GreenScope scope = ValueOrThrow(GreenScope::Enter(green, caller));
  EXPECT_OK(cu.MemsetD32Async(word, 9, 1, scope.stream()));
  EXPECT_THAT(scope.Exit(), Succeeds());
  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  ASSERT_OK(cu.StreamEndCapture(caller, &graph));
  ASSERT_OK(cu.GraphInstantiateWithFlags(&executable, graph, 0));
  EXPECT_EQ(Read(word), 0);
  EXPECT_OK(cu.GraphLaunch(executable, caller));
  EXPECT_OK(cu.StreamSynchronize(caller));
  EXPECT_EQ(Read(word), 9);
  EXPECT_OK(cu.GraphExecDestroy(executable));
  EXPECT_OK(cu.GraphDestroy(graph));
}

TEST_F(AnyContext, RecordsAndWaitsAsAWhole) {
  const GreenContext producer = Make();
  const GreenContext consumer = Make();
  const GreenContext bystander = Make();
  const CUdeviceptr word = Allocate(4);
  CUevent event = NewEvent();
  CUstream early = ValueOrThrow(consumer.NextStream());
  CUstream apart = ValueOrThrow(bystander.NextStream());
  const auto held = Hold(ValueOrThrow(producer.NextStream()));
  ASSERT_THAT(producer.RecordEvent(event), Succeeds());
  ASSERT_THAT(consumer.WaitEvent(event), Succeeds());
  for (CUstream stream : {early, ValueOrThrow(consumer.NextStream())}) {
    ASSERT_OK(cu.MemsetD32Async(word, 1, 1, stream));
    EXPECT_ERROR(cu.StreamQuery(stream), NOT_READY);
  }
  EXPECT_OK(cu.StreamQuery(apart));
}

TEST_F(Isolated, SiblingsAreDisjointAndAsTheDryRunSaid) {
  const std::pair<Sizes, Layout> cases[] = {{{10, 17}, {{16, 24}, 92}},
                                            {{132}, {{132}, 0}},
                                            {{64, 64}, {{64, 64}, 4}},
                                            {{72, 56}, {{72, 56}, 4}},
                                            {{64, 8, 56}, {{64, 8, 56}, 4}}};
  for (const auto& [sizes, layout] : cases) {
    EXPECT_THAT(PlanBySizes(device, sizes), SucceedsWith(layout));
    const Partition partition = ValueOrThrow(PartitionBySizes(device, sizes));
    EXPECT_EQ(LayoutOf(partition), layout);
    ExpectDisjoint(Leaves({&partition}));
  }
}

TEST_F(Isolated, PartsAndRemaindersCanBeDividedAgainAndLayoutsCoexist) {
  const Partition other = ValueOrThrow(PartitionEqually(device, 3));
  EXPECT_EQ(LayoutOf(other), (Layout{{40, 40, 40}, 12}));
  Partition top = ValueOrThrow(PartitionBySizes(device, {32, 16}));
  const Partition of_part = ValueOrThrow(PartitionBySizes(top.parts[0], {8, 16}));
  const Partition of_rest = ValueOrThrow(PartitionEqually(top.remainder, 4));
  EXPECT_EQ(LayoutOf(of_part), (Layout{{8, 16}, 8}));
  EXPECT_EQ(LayoutOf(of_rest), (Layout{{20, 20, 20, 20}, 4}));
  top.parts[0] = {};
  top.remainder = {};
  ExpectDisjoint(Leaves({&top, &of_part, &of_rest}));
  ExpectDisjoint(Leaves({&other}));
}

TEST_F(Isolated, TheOtherSplitModesNeed12_5) {
  const Result<Partition> fine =
      PartitionBySizes(device, {10, 17}, {.split = SplitMode::kIgnoreCoscheduling});
  if (cu.Version() < 12050) {
    EXPECT_THAT(fine, FailsSaying("needs driver 12.5"));
    return;
  }
  EXPECT_EQ(LayoutOf(fine.value()), (Layout{{10, 18}, 104}));
  ExpectDisjoint(Leaves({&*fine}));
  const Partition wide =
      ValueOrThrow(PartitionBySizes(device, {16, 32}, {.split = SplitMode::kLargestClusters}));
  EXPECT_EQ(LayoutOf(wide), (Layout{{16, 32}, 84}));
  ExpectDisjoint(Leaves({&wide}));
}

TEST_F(Isolated, WorkqueuesNeed13_1) {
  const auto green =
      GreenContext::Create(cu, 0, 8, {.workqueues = WorkqueueOptions{.concurrency_limit = 3}});
  if (cu.Version() < 13010) {
    EXPECT_THAT(green, FailsSaying("needs driver 13.1 (590)"));
    return;
  }
  CUdevResource queues{};
  ASSERT_OK(cu.GreenCtxGetDevResource(green.value().handle(), &queues,
                                      CU_DEV_RESOURCE_TYPE_WORKQUEUE_CONFIG));
  EXPECT_EQ(queues._oversize[4], 3) << "the limit";
  EXPECT_EQ(queues._oversize[8], 1) << "the scope";
}

TEST_F(Isolated, BadInputSaysWhatWasAskedAndWhatIsPossible) {
  EXPECT_THAT(GreenContext::Create(cu, 0, 0), FailsSaying("asked for 0 SMs; there are 132"));
  EXPECT_THAT(GreenContext::Create(cu, 0, 133), FailsSaying("asked for 133 SMs; there are 132"));
  EXPECT_THAT(GreenContext::Create(cu, 99, 8),
              FailsSaying("device 99; this process sees devices 0 to"));
  EXPECT_THAT(GreenContext::Create(cu, 0, 8, {.streams_per_priority = 0}),
              FailsSaying("1 to 4096"));
  EXPECT_THAT(PartitionBySizes(device, {}), FailsSaying("asked for 0 parts"));
  EXPECT_THAT(PartitionBySizes(device, {65, 65}),
              FailsSaying("65 + 65 SMs, which round up to 72 + 72; there are 132"));
  EXPECT_THAT(PartitionEqually(device, 16),
              FailsSaying("16 equal parts; there are 132 SMs, whose layout has room for 15 x 8"));
  EXPECT_THAT(PartitionEqually(device, UINT32_MAX), FailsWith(ErrorKind::kBadArgument));
  EXPECT_EQ(Current(), primary);
}

TEST_F(Isolated, CublasMultipliesOnAPoolStream) {
  if (IsInProcessFake()) GTEST_SKIP() << "cuBLAS needs a libcuda.so.1";
  void* cublas = dlopen(cu.Version() < 13000 ? "libcublas.so.12" : "libcublas.so.13", RTLD_NOW);
  if (cublas == nullptr) cublas = dlopen("libcublas.so", RTLD_NOW);
  if (cublas == nullptr) GTEST_SKIP() << dlerror();
  const auto call = [&]<class... Arguments>(const char* name, Arguments... arguments) {
    ASSERT_EQ(reinterpret_cast<int (*)(Arguments...)>(dlsym(cublas, name))(arguments...), 0)
        << name;
  };

  constexpr int kOrder = 256;
  constexpr float kOne = 1;
  constexpr float kZero = 0;
  const CUdeviceptr ones = Allocate(4 * kOrder * kOrder);
  const CUdeviceptr product = Allocate(4 * kOrder * kOrder);
  ASSERT_OK(cu.MemsetD32(ones, std::bit_cast<unsigned>(kOne), kOrder * kOrder));
  const GreenContext green = Make();
  GreenScope scope = ValueOrThrow(GreenScope::Enter(green));
  void* handle = nullptr;
  call("cublasCreate_v2", &handle);
  call("cublasSetStream_v2", handle, scope.stream());
  call("cublasSgemm_v2", handle, 0, 0, kOrder, kOrder, kOrder, &kOne, ones, kOrder, ones, kOrder,
       &kZero, product, kOrder);
  call("cublasDestroy_v2", handle);
  EXPECT_THAT(scope.Exit(), Succeeds());
  EXPECT_EQ(std::bit_cast<float>(Read(product + 4 * (kOrder * kOrder - 1))), kOrder);
}

}  // namespace
}  // namespace cuseam::test
