// Kernels that wait for each other, and the order in which their threads run.

#include <chrono>
#include <set>
#include <thread>

#include "cuseam/tests/ptx/one_kernel.h"

namespace cuseam::test {
namespace {

const ScheduleKind kSchedules[] = {ScheduleKind::kEager, ScheduleKind::kLazy,
                                   ScheduleKind::kRandom};

std::string Spinning(const std::string& then) { return OneKernel::Text(kSpin + then); }

TEST(Waiting, ForTheHost) {
  OneKernel gpu;
  auto* words = static_cast<std::uint32_t*>(gpu.AllocatePinned(8));
  words[0] = words[1] = 0;
  ASSERT_OK(gpu.Launch(Spinning("st.u32 [p+4], u;"), reinterpret_cast<CUdeviceptr>(words)));
  EXPECT_ERROR(gpu.cu.StreamQuery(nullptr), NOT_READY);
  std::atomic_ref(words[0]).store(7);
  EXPECT_OK(gpu.cu.CtxSynchronize());
  EXPECT_EQ(words[1], 7);
}

TEST(Waiting, TheHostNeedNotAskForABriefKernel) {
  OneKernel gpu;
  auto* word = static_cast<std::uint32_t*>(gpu.AllocatePinned(4));
  for (std::uint32_t turn = 1; turn < 20; ++turn) {
    std::atomic_ref(*word).store(0);
    ASSERT_OK(gpu.Launch(OneKernel::Text("st.volatile.u32 [p], 1;"),
                         reinterpret_cast<CUdeviceptr>(word)));
    while (std::atomic_ref(*word).load() == 0) std::this_thread::yield();
  }
  EXPECT_OK(gpu.cu.CtxSynchronize());
}

TEST(Waiting, ForAnotherStreamOnEachSchedule) {
  for (const ScheduleKind schedule : kSchedules) {
    OneKernel gpu{FakeMachine({.schedule = schedule, .flush_after_seconds = 30})};
    const CUdeviceptr words = gpu.Zeros(3);
    ASSERT_OK(gpu.Launch(Spinning("st.volatile.u32 [p+4], 2;"), words + 4, 3, 64, gpu.NewStream()));
    ASSERT_OK(gpu.Launch(OneKernel::Text("st.volatile.u32 [p], 1;"), words, 1, 1, gpu.NewStream()));
    ASSERT_OK(gpu.Launch(Spinning("st.volatile.u32 [p+4], 1;"), words, 1, 1, gpu.NewStream()));
    EXPECT_OK(gpu.cu.CtxSynchronize());
    EXPECT_EQ(gpu.Read(words + 8), 2);
  }
}

TEST(Waiting, ForALaterBlockOrLaneEvenWhileItWrites) {
  for (const ScheduleKind schedule : kSchedules) {
    OneKernel gpu{FakeMachine({.schedule = schedule})};
    const CUdeviceptr words = gpu.Zeros(2);
    EXPECT_OK(gpu.Run(std::string("setp.eq.u32 q, b, 49; @q st.volatile.u32 [p], 1;") + kSpin,
                      words, 50, 33));
    EXPECT_OK(
        gpu.Run("add.u32 v, t, b; setp.eq.u32 q, v, 2; @q bra set;\n"
                "busy: red.add.u32 [p], 1; ld.volatile.u32 u, [p+4]; setp.eq.u32 q, u, 0; @q bra "
                "busy; ret;\n"
                "set: st.volatile.u32 [p+4], 1;",
                words, 2, 2));
  }
}

TEST(Waiting, InTheDeviceRuntimesBarrierForAGrid) {
  const std::string text = OneKernel::Text(
      "call (x), cudaCGGetIntrinsicHandle, (1); red.add.u32 [p], 1; call (u), cudaCGSynchronize, "
      "(x, 0);\n"
      "ld.u32 v, [p]; call (u), cudaCGSynchronize, (x, 0); red.add.u32 [p], v;",
      ".extern .func (.param .b64 r) cudaCGGetIntrinsicHandle(.param .b32 s);"
      ".extern .func (.param .b32 r) cudaCGSynchronize(.param .b64 h, .param .b32 f);");
  OneKernel gpu;
  CUdeviceptr word = gpu.Zeros(1);
  void* arguments[] = {&word};
  ASSERT_OK(
      gpu.cu.LaunchCooperativeKernel(gpu.Load(text), 5, 1, 1, 40, 1, 1, 0, nullptr, arguments));
  EXPECT_EQ(gpu.Read(word), 200 + 200 * 200);
}

TEST(Waiting, InVainIsAHangThatSaysWhereAndForWhat) {
  const struct {
    std::string body;
    unsigned blocks;
    const char* says;
  } cases[] = {
      {kSpin, 1,
       "thread .0,0,0. of block .0,0,0., at PTX line 10, waits for the word at 0x[0-9a-f]* to "
       "change, and it is 0"},
      {"again: ld.volatile.u32 u, [p]; bar.sync 0; setp.eq.u32 q, u, 0; bar.sync 0; @q bra again;",
       1, "PTX line 10, waits"},
      {"bar.sync 1, 96;", 1, "waits at barrier 1, which 64 of 96 threads have reached"},
      {"setp.eq.u32 q, t, 0; @q bar.warp.sync -1; bar.sync 0;", 1,
       "waits for other lanes of its warp"},
      {"ld.u32 u, [p]; setp.eq.u32 q, u, 0; idle: @q bra idle;", 1,
       "is in a loop that changes nothing"},
      {".shared .u64 m; mbarrier.init.shared.b64 [m], 1; no: mbarrier.try_wait.parity.shared.b64 "
       "q, [m], 0; @!q bra no;",
       1, "waits for the mbarrier"},
      {std::string("setp.eq.u32 q, b, 64; @q st.volatile.u32 [p], 1;") + kSpin, 65,
       "1 more block.* no room to start"},
  };
  std::vector<std::jthread> threads;
  for (const auto& each : cases) {
    threads.emplace_back([&each] {
      MachineDescription machine{.hang_after_seconds = 1};
      machine.gpus[0].SetSmCount(2);
      OneKernel gpu{FakeMachine(machine)};
      EXPECT_ERROR(gpu.Run(each.body, gpu.Zeros(1), each.blocks, 64), LAUNCH_TIMEOUT) << each.body;
      EXPECT_THAT(gpu.Inspect().hangs, testing::ElementsAre(testing::ContainsRegex(
                                           std::string("is stuck in work: .*") + each.says)));
    });
  }
}

TEST(Waiting, ALongKernelIsNoHang) {
  OneKernel gpu{FakeMachine({.hang_after_seconds = 1})};
  const CUdeviceptr word = gpu.Zeros(1);
  // It only counts, but for a look at the time now and then.
  ASSERT_OK(gpu.Launch(
      OneKernel::Text(
          "mov.u64 x, %globaltimer; add.u64 x, x, 1600000000; mov.u32 u, 0;\n"
          "count: add.u32 u, u, 1; and.b32 v, u, 4095; setp.ne.u32 q, v, 0; @q bra count;\n"
          "mov.u64 y, %globaltimer; setp.lt.u64 q, y, x; @q bra count; st.volatile.u32 [p], 1;"),
      word, 1, 1, gpu.NewStream()));
  CUstream waiting = gpu.NewStream();
  ASSERT_OK(gpu.Launch(Spinning(""), word, 1, 1, waiting));
  EXPECT_OK(gpu.cu.StreamSynchronize(waiting));
}

TEST(Order, FollowsFromTheSeedAndVariesWithIt) {
  const auto order = [](std::uint32_t seed) {
    OneKernel gpu{FakeMachine({.schedule = ScheduleKind::kRandom, .seed = seed})};
    const CUdeviceptr words = gpu.Zeros(1 + 6 * 3);
    Must(
        gpu.Run("and.b32 v, t, 31; setp.ne.u32 q, v, 0; @q ret; atom.add.u32 u, [p], 1;\n"
                "mad.lo.u32 v, b, 1000, t; mad.wide.u32 x, u, 4, p; st.u32 [x+4], v;",
                words, 6, 96));
    std::vector<std::uint32_t> warps(6 * 3);
    Must(gpu.cu.MemcpyDtoH(warps.data(), words + 4, 4 * warps.size()));
    return warps;
  };
  std::set<std::uint32_t> first_blocks;
  std::set<std::uint32_t> first_warps;
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    const std::vector<std::uint32_t> warps = order(seed);
    EXPECT_EQ(order(seed), warps);
    first_blocks.insert(warps[0] / 1000);
    first_warps.insert(warps[0] % 1000);
  }
  EXPECT_GT(first_blocks.size(), 2);
  EXPECT_EQ(first_warps.size(), 3);
}

TEST(Order, EveryBlockOfALargeGridRunsOnce) {
  OneKernel gpu;
  const CUdeviceptr words = gpu.Zeros(2);
  EXPECT_OK(gpu.Run("red.add.u32 [p], 1; red.add.u32 [p+4], b;", words, 40001));
  EXPECT_EQ(gpu.Read(words), 40001);
  EXPECT_EQ(gpu.Read(words + 4), 20000 * 40001);
}

TEST(Multimem, ReachesEveryMember) {
  OneKernel gpu{FakeMachine(ValueOrThrow(DescribeMachine("13.0", "3xH100")))};
  const auto [all, members] = gpu.NewMulticast(3);
  for (const CUdeviceptr member : members)
    gpu.Write(member + 4, member == members[0] ? 0x6800 : 0x3c00);  // 2048, 1 and 1, as f16.
  ASSERT_OK(gpu.Run(
      R"(multimem.ld_reduce.relaxed.sys.global.or.b32 u, [p]; multimem.st.global.u32 [p+8], u;
                       multimem.ld_reduce.global.max.u32 u, [p]; multimem.st.global.u32 [p+12], u;
                       multimem.ld_reduce.global.add.acc::f32.f16x2 u, [p+4]; multimem.st.global.b32 [p+16], u;
                       multimem.red.release.sys.global.add.u32 [p], 100;)",
      all));
  for (std::size_t i = 0; i < members.size(); ++i) {
    EXPECT_EQ(gpu.Read(members[i]), 100 + (1 << i));
    EXPECT_EQ(gpu.Read(members[i] + 8), 7);
    EXPECT_EQ(gpu.Read(members[i] + 12), 4);
    EXPECT_EQ(gpu.Read(members[i] + 16), 0x6801);
  }
  EXPECT_ERROR(gpu.Run("ld.u32 u, [p];", all), ILLEGAL_ADDRESS);
}

}  // namespace
}  // namespace cuseam::test
