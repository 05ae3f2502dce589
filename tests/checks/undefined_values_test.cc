// Uses of memory that was never written.

#include "cuseam/tests/checks/checked_gpu.h"

namespace cuseam::test {
namespace {

CUdeviceptr WithSomeWritten(CheckedGpu& gpu) {
  const CUdeviceptr memory = gpu.Allocate(CheckedGpu::kSize);
  Must(gpu.cu.MemsetD32(memory, 0, 64));
  return memory;
}

void ExpectUse(const std::string& says,
               const std::function<void(CheckedGpu&, bool fixed)>& scenario) {
  ExpectOnlyUnlessFixed(says, {{"check", "uninitialized"}}, scenario);
}

TEST(Uninitialized, IsReportedOnceItDecidesSomething) {
  const std::pair<const char*, const char*> cases[] = {
      {"unsound_branch",
       "device memory that was never written, loaded at .*undefined_values.cu:[0-9]+ \\(256 bytes "
       "into the "
       "allocation .*\\) reaches a branch in unsound_branch at .*\\(thread \\(63,0,0\\)"},
      {"unsound_address", "reaches an address"},
      {"unsound_through_shared_memory_and_a_shuffle",
       "device memory .* a branch .*\\(thread \\(0,0,0\\)"},
      {"unsound_shared_memory", "shared memory that was never written"},
      {"unsound_counter", "reaches a branch"},
      {"unsound_after_a_copy", "device memory .* a branch .*\\(thread \\(63,0,0\\)"},
      {"unsound_bit_that_is_added", "reaches a branch"},
      {"unsound_odd_number", "reaches a branch"},
      {"unsound_sum_of_a_warp", "reaches a branch"},
      {"harmless_field", ""},
      {"harmless_copy", ""},
      {"harmless_selection", ""},
      {"harmless_part_of_a_vector", ""},
      {"harmless_padding", ""},
      {"harmless_shuffle_past_the_end", ""},
  };
  for (const auto& [kernel, says] : cases) {
    SCOPED_TRACE(kernel);
    ExpectUse(says, [&](CheckedGpu& gpu, bool fixed) {
      gpu.Queue(gpu.Find("undefined_values", kernel), WithSomeWritten(gpu), fixed);
    });
  }
}

TEST(Uninitialized, GoesThroughKernelsAndCopiesToTheHost) {
  ExpectUse("\\(252 bytes into .* reaches the host in cuMemcpyDtoH",
            [](CheckedGpu& gpu, bool fixed) {
              const CUdeviceptr memory = WithSomeWritten(gpu);
              const CUdeviceptr copy = gpu.Allocate(256);
              Must(gpu.cu.MemsetD32(memory + 256, 1, fixed ? 64 : 63));
              gpu.Queue(gpu.Find("undefined_values", "copy_on"), memory, 0);
              Must(gpu.cu.MemcpyDtoD(copy, memory, 256));
              int values[64];
              Must(gpu.cu.MemcpyDtoH(values, copy, sizeof values));
            });
}

TEST(Uninitialized, PaddingWithinAWordMayGoToTheHost) {
  ExpectUse("\\(260 bytes into .* reaches the host", [](CheckedGpu& gpu, bool fixed) {
    const CUdeviceptr words = WithSomeWritten(gpu) + 256;
    Must(gpu.cu.MemsetD8(words, 1, 1));
    if (fixed) Must(gpu.cu.MemsetD16(words + 6, 1, 1));
    int values[2];
    Must(gpu.cu.MemcpyDtoH(values, words, sizeof values));
  });
}

TEST(Uninitialized, IsReportedWhenAKernelStoresItWhereTheHostLooks) {
  ExpectUse("reaches the host in work", [](CheckedGpu& gpu, bool fixed) {
    const auto pinned = reinterpret_cast<CUdeviceptr>(gpu.AllocatePinned(4));
    Must(gpu.Run("ld.global.u32 u, [p]; mov.u64 x, " + std::to_string(pinned) +
                     "; ld.u32 v, [x]; add.u32 u, u, v; st.u32 [x], u;",
                 WithSomeWritten(gpu) + (fixed ? 0 : 256)));
  });
}

TEST(Uninitialized, EveryKindOfNewMemoryStartsSo) {
  const std::function<CUdeviceptr(CheckedGpu&)> makers[] = {
      [](CheckedGpu& gpu) { return gpu.Allocate(8 * kMiB) + 5 * kMiB; },
      [](CheckedGpu& gpu) {
        return gpu.MapAndAllow(gpu.Create(kPage, Session::OnDevice()), kPage);
      },
      [](CheckedGpu& gpu) {
        Must(gpu.cu.MemFree(gpu.Zeros(1)));
        return gpu.Allocate(4);
      },
      [](CheckedGpu& gpu) {
        CUdeviceptr memory = 0;
        Must(gpu.cu.MemAllocAsync(&memory, 4, nullptr));
        gpu.Write(memory, 1);
        Must(gpu.cu.MemFreeAsync(memory, nullptr));
        Must(gpu.cu.MemAllocAsync(&memory, 4, nullptr));
        return memory;
      },
  };
  for (const auto& make : makers) {
    ExpectUse("never written", [&](CheckedGpu& gpu, bool fixed) {
      const CUdeviceptr memory = make(gpu);
      if (fixed) gpu.Write(memory, 1);
      gpu.Read(memory);
    });
  }
}

TEST(Uninitialized, ASkippedKernelIsBlamedForItsOutputAndNotItsInput) {
  CheckedGpu gpu({{"check", "uninitialized"}, {"kernels", "skip"}});
  CUdeviceptr from = gpu.Zeros(64);
  CUdeviceptr to = gpu.Zeros(64);
  void* arguments[] = {&from, &to};
  Must(gpu.cu.LaunchKernel(gpu.Find("undefined_values", "_Z6SquarePKiPi"), 1, 1, 1, 64, 1, 1, 0,
                           nullptr, arguments, nullptr));
  gpu.Read(from);
  EXPECT_THAT(gpu.Findings().uninitialized, testing::IsEmpty());
  gpu.Read(to);
  EXPECT_THAT(gpu.Findings().uninitialized,
              testing::ElementsAre(testing::Field(
                  &UninitializedUse::origin,
                  "memory that the skipped kernel Square(int const*, int*) should have written")));
}

TEST(Uninitialized, AKernelWithNoTypesIsBlamedOnlyForWhatWasNeverWritten) {
  CheckedGpu gpu({{"check", "uninitialized"}, {"kernels", "skip"}});
  const CUdeviceptr memory = WithSomeWritten(gpu);
  gpu.Queue(gpu.Find("undefined_values", "copy_on"), memory, 0);
  gpu.Read(memory);
  EXPECT_THAT(gpu.Findings().uninitialized, testing::IsEmpty());
  gpu.Read(memory + 256);
  EXPECT_THAT(gpu.Findings().Summary(),
              testing::Contains(testing::HasSubstr("skipped kernel copy_on should have written")));
}

}  // namespace
}  // namespace cuseam::test
