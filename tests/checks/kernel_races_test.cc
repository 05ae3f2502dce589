// Races inside one kernel, and between the kernels of two GPUs.

#include <sstream>

#include "cuseam/tests/checks/checked_gpu.h"

namespace cuseam::test {
namespace {

// A kernel, and what its race is said to lack. Nothing for a harmless one.
using Planted = std::pair<const char*, const char*>;

std::string NameOfPlanted(const testing::TestParamInfo<Planted>& info) { return info.param.first; }

constexpr Planted kOfSharedMemory[] = {
    {"racy_read_after_write", "__syncthreads"},
    {"racy_write_after_read", "__syncthreads"},
    {"racy_write_after_write", "__syncthreads"},
    {"racy_in_the_second_turn", "__syncthreads"},
    {"racy_lanes", "__syncwarp"},
    {"racy_lanes_of_one_store", "__syncwarp"},
    {"racy_halves_of_a_warp", "__syncwarp"},
    {"racy_row_that_both_halves_read", "__syncwarp"},
    {"racy_row_that_one_half_reuses", "__syncwarp"},
    {"racy_one_byte", "__syncthreads"},
    {"racy_atomic_and_read", "__syncthreads"},
    {"racy_named_barrier", "another barrier"},
    {"racy_mbarrier", "another barrier"},
    {"racy_copy_not_awaited", "cp.async.wait_group"},
    {"racy_copy_of_another_warp", "cp.async.wait_group"},
    {"racy_bulk_copy", "a wait on its mbarrier"},
    {"harmless_stores_of_one_value", ""},
    {"harmless_store_of_one_value_and_own_read", ""},
    {"harmless_dead_load", ""},
    {"harmless_volatile_flag", ""},
    {"harmless_shuffle_between", ""},
    {"harmless_write_back", ""},
    {"harmless_atomics", ""},
};

using SharedMemory = testing::TestWithParam<Planted>;
INSTANTIATE_TEST_SUITE_P(Races, SharedMemory, testing::ValuesIn(kOfSharedMemory), NameOfPlanted);

TEST_P(SharedMemory, HasARaceOnEveryScheduleUnlessItIsFixed) {
  ExpectOnlyUnlessFixed(
      GetParam().second, {{"check", "races,uninitialized"}}, [](CheckedGpu& gpu, bool fixed) {
        gpu.Queue(gpu.Find("shared_memory", GetParam().first), gpu.Zeros(4096), fixed);
      });
}

// The manual gives the reason for each difference.
TEST(Races, VerdictsAreThoseOfComputeSanitizer) {
  std::istringstream recording(ReadFile("tests/checks/recordings/racecheck.tsv"));
  std::vector<std::string> only_here;
  std::vector<std::string> only_there;
  std::string kernel;
  std::string verdict;
  for (int fixed = 0; recording >> kernel >> fixed >> verdict;) {
    CheckedGpu gpu({{"check", "races"}});
    gpu.Queue(gpu.Find("shared_memory", kernel.c_str()), gpu.Zeros(4096), fixed);
    const bool is_clean = gpu.Findings().races.empty();
    if (is_clean != (verdict == "clean")) (is_clean ? only_there : only_here).push_back(kernel);
  }
  EXPECT_THAT(only_here, testing::ElementsAre("racy_atomic_and_read"));
  EXPECT_THAT(only_there,
              testing::ElementsAre("harmless_store_of_one_value_and_own_read",
                                   "harmless_volatile_flag", "harmless_shuffle_between"));
}

constexpr Planted kOfGlobalMemory[] = {
    {"racy_blocks", "a barrier of the grid"},
    {"racy_reader_that_did_not_store", "a barrier of the grid"},
    {"racy_part_of_a_vector", "a barrier of the grid"},
    {"racy_sum_of_blocks", "a barrier of the grid"},
    {"racy_without_release", "a release and an acquire at GPU scope"},
    {"racy_without_acquire", "a release and an acquire at GPU scope"},
    {"racy_with_a_narrow_fence", "a release and an acquire at GPU scope"},
    {"racy_after_the_release", "a release and an acquire at GPU scope"},
    {"racy_narrow_atomics", "GPU scope on both accesses"},
    {"racy_lock", "__syncthreads|an acquire at GPU scope"},
    {"racy_last_block", "a release and an acquire at GPU scope"},
    {"racy_bulk_store", "cp.async.bulk.wait_group"},
    {"racy_cluster", "a barrier of the cluster"},
    {"harmless_loop_of_swaps", ""},
    {"harmless_stores_of_all_blocks", ""},
    {"harmless_stores_of_all_blocks_and_later_reads", ""},
    {"harmless_flags_past_the_caches", ""},
    {"harmless_pipeline", ""},
};

using GlobalMemory = testing::TestWithParam<Planted>;
INSTANTIATE_TEST_SUITE_P(Races, GlobalMemory, testing::ValuesIn(kOfGlobalMemory), NameOfPlanted);

TEST_P(GlobalMemory, HasARaceOnEveryScheduleUnlessItIsFixed) {
  ExpectOnlyUnlessFixed(GetParam().second, {{"check", "races"}}, [](CheckedGpu& gpu, int fixed) {
    CUdeviceptr memory = gpu.Zeros(4096);
    void* arguments[] = {&memory, &fixed};
    Must(gpu.cu.LaunchCooperativeKernel(gpu.Find("global_memory", GetParam().first), 4, 1, 1, 64, 1,
                                        1, 0, nullptr, arguments));
  });
}

TEST(Races, AProductMustBeAwaitedBeforeItsFactorIsOverwritten) {
  ExpectOnlyUnlessFixed("wgmma.wait_group", {{"check", "races"}}, [](CheckedGpu& gpu, bool fixed) {
    const std::string wait = "wgmma.wait_group.sync.aligned 0;";
    std::string text = OneKernel::Text(
        ".shared .align 128 .b8 s[256]; .reg .f32 d<4>; mov.u64 y, s; shr.u64 y, y, 4;"
        "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {d0, d1, d2, d3}, {t, t, t, t}, y, 0, "
        "1, 1, 0;"
        "wgmma.commit_group.sync.aligned;" +
        (fixed ? wait : "") + "bar.sync 0; st.shared.u32 [s], 1;" + wait);
    text.replace(text.find("sm_90"), 5, "sm_90a");
    Must(gpu.Launch(text, 0, 1, 128));
  });
}

TEST(Races, AFlagBetweenGpusNeedsTheSystemsScope) {
  ExpectOnlyUnlessFixed("GPU 0.*GPU 1.*system scope|GPU 1.*GPU 0.*system scope",
                        {{"check", "races"}, {"gpus", "2xH100"}}, [](CheckedGpu& gpu, bool fixed) {
                          const CUdeviceptr memory = gpu.Zeros(4096);
                          CUfunction take = gpu.Find("global_memory", "take");
                          CUcontext other = nullptr;
                          Must(gpu.cu.DevicePrimaryCtxRetain(&other, 1));
                          Must(gpu.cu.CtxSetCurrent(other));
                          Must(gpu.cu.CtxEnablePeerAccess(gpu.primary, 0));
                          gpu.Queue(gpu.Find("global_memory", "give"), memory, fixed);
                          Must(gpu.cu.CtxSetCurrent(gpu.primary));
                          gpu.Queue(take, memory, 0);
                        });
}

TEST(Races, AMulticastAddressNeedsAProxyFence) {
  ExpectOnlyUnlessFixed(
      "fence.proxy.alias", {{"check", "races"}, {"gpus", "2xH100"}},
      [](CheckedGpu& gpu, bool fixed) {
        const Session::Multicast memory = gpu.NewMulticast(2);
        const std::string member = std::to_string(memory.members[0]);
        Must(gpu.Launch(
            OneKernel::Text(
                "setp.eq.u32 q, t, 0; @q multimem.st.global.u32 [p], 9;" +
                std::string(fixed ? "fence.proxy.alias;" : "") + "bar.sync 0; mov.u64 y, " +
                member +
                "; ld.global.u32 u, [y]; mad.wide.u32 x, t, 4, y; st.global.u32 [x+64], u;"),
            memory.all, 1, 64));
      });
}

TEST(Races, AReadNeedsNoProxyFenceBeforeAWrite) {
  CheckedGpu gpu({{"check", "races"}, {"gpus", "2xH100"}});
  const Session::Multicast memory = gpu.NewMulticast(2);
  Must(gpu.Launch(OneKernel::Text("mov.u64 y, " + std::to_string(memory.members[0]) +
                                  "; ld.global.u32 u, [y]; add.u32 u, u, 1;"
                                  "multimem.st.global.u32 [p], u;"),
                  memory.all, 1, 1));
  EXPECT_THAT(gpu.Findings().Summary(), testing::IsEmpty());
}

TEST(Races, AFindingNamesBothAccessesAndMergesRepeats) {
  CheckedGpu gpu({{"check", "races"}});
  const CUdeviceptr memory = gpu.Zeros(4096);
  CUfunction kernel = gpu.Find("shared_memory", "racy_read_after_write");
  for (int launch = 0; launch < 3; ++launch) gpu.Queue(kernel, memory, 0);
  const Report report = gpu.Findings();
  ASSERT_THAT(report.races, testing::SizeIs(1));
  EXPECT_FALSE(report.clean());
  EXPECT_THAT(
      report.races[0].ToString(),
      testing::MatchesRegex("read by racy_read_after_write at .*shared_memory.cu:10 \\(thread "
                            "\\(0,0,0\\) of block \\(0,0,0\\), the legacy stream, GPU 0\\) "
                            "and write by racy_read_after_write at .*shared_memory.cu:8 \\(thread "
                            "\\(32,0,0\\) .*\\), at shared address 0x480; "
                            "missing: __syncthreads.* \\(found 3 times\\)"));
}

TEST(Races, OneBetweenLanesNamesTwoOfThem) {
  CheckedGpu gpu({{"check", "races"}});
  Must(
      gpu.Run("ld.global.u32 u, [p]; add.u32 u, u, 1; st.global.u32 [p], u;", gpu.Zeros(1), 1, 32));
  const std::vector<Race> races = gpu.Findings().races;
  ASSERT_EQ(races.size(), 1);
  EXPECT_NE(races[0].first.thread, races[0].second.thread);
}

TEST(Races, AnAtomicHasTheLineThatCalledTheToolkit) {
  CheckedGpu gpu({{"check", "races"}});
  gpu.Queue(gpu.Find("shared_memory", "racy_atomic_and_read"), gpu.Zeros(4096), 0);
  EXPECT_THAT(
      gpu.Findings().Summary(),
      testing::ElementsAre(testing::ContainsRegex("atomic by [a-z_]+ at [^ ]*shared_memory.cu:")));
}

TEST(Races, ASuppressionTakesAKernelOrALineOfItsOwnCheck) {
  for (const auto& [rule, hides] : {std::pair("races:read_after_write", true),
                                    {"races: racy*write ", true},
                                    {"races:shared_memory.cu:10", true},
                                    {"races:shared_memory.cu:1", false},
                                    {"races:write*racy", false},
                                    {"uninitialized:*", false}}) {
    CheckedGpu gpu({{"check", "races"}, {"suppress", rule}});
    gpu.Queue(gpu.Find("shared_memory", "racy_read_after_write"), gpu.Zeros(4096), 0);
    EXPECT_EQ(gpu.Findings().races.empty(), hides) << rule;
  }
}

}  // namespace
}  // namespace cuseam::test
