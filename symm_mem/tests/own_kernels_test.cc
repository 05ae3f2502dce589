// device.h, on the fake library and on a GPU.

#include <unistd.h>

#include "cuseam/fake_driver/testing/matchers.h"
#include "cuseam/symm_mem/device.h"
#include "cuseam/symm_mem/tests/world.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam::test {
namespace {

constexpr unsigned kBlocks = 2;
constexpr unsigned kThreads = 64;
constexpr std::size_t kCount = std::size_t{kBlocks} * kThreads;

class OwnKernel {
 public:
  OwnKernel(const Rank& self, const char* name) : self_(self) {
    CUmodule module = nullptr;
    CUSEAM_CALL_OR_THROW(self.driver, ModuleLoadData, &module,
                         ReadFile("symm_mem/tests/own_kernels.fatbin").data());
    module_ = {self.driver, module};
    CUSEAM_CALL_OR_THROW(self.driver, ModuleGetFunction, &function_, module, name);
  }

  void Queue(const SymmetricMemory& memory) const {
    SymmetricView view = memory.ForKernels();
    void* argument = &view;
    CUSEAM_CALL_OR_THROW(self_.driver, LaunchKernel, function_, kBlocks, 1, 1, kThreads, 1, 1, 0,
                         self_.stream, &argument, nullptr);
  }

 private:
  const Rank& self_;
  OwnedModule module_;
  CUfunction function_ = nullptr;
};

TEST(OwnKernels, MeetAndSumOnThreads) {
  RunWorld({3, RanksAs::kThreads}, [](Rank& self) {
    const OwnKernel pulling(self, "sum_by_pulling");
    const OwnKernel in_the_switch(self, "sum_in_the_switch");
    const SymmetricMemory memory = self.Share(4 * kCount);
    const CUdeviceptr ours = memory.buffers()[self.rank];
    self.Write(ours, std::vector(kCount, static_cast<float>(self.rank + 1)));
    pulling.Queue(memory);
    pulling.Queue(memory);
    EXPECT_THAT(self.Read<float>(ours, kCount), testing::Each(18));
    if (memory.multicast_address()) {
      in_the_switch.Queue(memory);
      std::vector<float> expected(kCount, 54);
      expected[0] = expected[kThreads] = 108;
      EXPECT_EQ(self.Read<float>(ours, kCount), expected);
    }
    ValueOrThrow(memory.Barrier(0, self.stream));
    self.Finish();
  });
}

TEST(OwnKernels, GiveUpAtTheDeadlineOnThreads) {
  const auto body = [](Rank& self) {
    const OwnKernel waiting(self, "wait_for_rank_1");
    const SymmetricMemory memory = self.Share(4);
    if (self.rank == 0) {
      waiting.Queue(memory);
      EXPECT_THAT(self.group.Synchronize(self.stream),
                  FailsSaying("rank 1 did not answer in time"));
      float outcome = 0;
      EXPECT_THAT(self.driver.MemcpyDtoH(&outcome, memory.buffers()[0], 4), Succeeds());
      EXPECT_EQ(outcome, -1);
    }
    while (self.group.status()) usleep(1000);
  };
  RunWorld({2, RanksAs::kThreads}, body, {.timeout = std::chrono::seconds(2), .multicast = false});
}

}  // namespace
}  // namespace cuseam::test
