// Work that runs on freed memory faults, and work that only seems to does not.

#include <set>

#include <gmock/gmock.h>

#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

constexpr std::size_t kSize = 1024;

class Gpu : public Session {
 public:
  explicit Gpu(ScheduleKind schedule = ScheduleKind::kEager)
      : Session(std::make_unique<FakeDriver>(
            MachineDescription{.schedule = schedule, .flush_after_seconds = 30})) {
    CUmodule module = nullptr;
    Must(cu.ModuleLoadData(&module, ".version 7.8 .target sm_80 .entry touch(.param .u64 p) {}"));
    Must(cu.ModuleGetFunction(&touch_, module, "touch"));
    fake().AddStandIn("touch", [](const KernelLaunch& launch) {
      launch.View<char>(launch.Argument<std::uint64_t>(0), kSize);
    });
  }

  FakeDriver& fake() { return static_cast<FakeDriver&>(cu); }

  CUresult Launch(CUdeviceptr address) {
    void* arguments[] = {&address};
    return cu.LaunchKernel(touch_, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr);
  }

  CUresult Fill(CUdeviceptr address) { return cu.MemsetD8Async(address, 1, kSize, stream); }

  CUdeviceptr AllocateAsync(CUstream on) {
    CUdeviceptr address = 0;
    Must(cu.MemAllocAsync(&address, kSize, on));
    return address;
  }

  CUgraphExec Capture(const std::function<void()>& queue) {
    CUgraph graph = nullptr;
    CUgraphExec executable = nullptr;
    Must(cu.StreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    queue();
    Must(cu.StreamEndCapture(stream, &graph));
    Must(cu.GraphInstantiateWithFlags(&executable, graph, 0));
    Must(cu.GraphDestroy(graph));
    return executable;
  }

  // Whether what has been queued faults. It must be reported if and only if it does.
  bool Faults() {
    const CUresult result = cu.CtxSynchronize();
    EXPECT_THAT(result, testing::AnyOf(CUDA_SUCCESS, CUDA_ERROR_ILLEGAL_ADDRESS));
    EXPECT_EQ(fake().machine().Inspect().misuse.size(), result == CUDA_SUCCESS ? 0 : 1);
    return result != CUDA_SUCCESS;
  }

  bool ReplayFaults(CUgraphExec executable) {
    cu.GraphLaunch(executable, stream);
    return Faults();
  }

  CUstream stream = NewStream();
  const CUdeviceptr other = Allocate(kSize);

 private:
  CUfunction touch_ = nullptr;
};

struct Use {
  const char* name;
  CUresult (*queue)(Gpu&, CUdeviceptr);
  bool takes_any_memory = true;
};

constexpr Use kUses[] = {
    {"memset", [](Gpu& gpu, CUdeviceptr at) { return gpu.Fill(at); }},
    {"copy to",
     [](Gpu& gpu, CUdeviceptr at) { return gpu.cu.MemcpyAsync(at, gpu.other, 4, gpu.stream); }},
    {"copy from",
     [](Gpu& gpu, CUdeviceptr at) { return gpu.cu.MemcpyAsync(gpu.other, at, 4, gpu.stream); }},
    {"kernel", [](Gpu& gpu, CUdeviceptr at) { return gpu.Launch(at); }},
    {"write",
     [](Gpu& gpu, CUdeviceptr at) { return gpu.cu.StreamWriteValue32(gpu.stream, at, 1, 0); },
     false},
    {"wait",
     [](Gpu& gpu, CUdeviceptr at) {
       return gpu.cu.StreamWaitValue32(gpu.stream, at, 0, CU_STREAM_WAIT_VALUE_NOR);
     },
     false},
};

struct Kind {
  const char* name;
  CUdeviceptr (*allocate)(Gpu&);
  CUresult (*free)(Gpu&, CUdeviceptr);
  bool suits_any_use = true;
};

CUresult Free(Gpu& gpu, CUdeviceptr at) { return gpu.cu.MemFree(at); }
CUresult FreeAsync(Gpu& gpu, CUdeviceptr at) { return gpu.cu.MemFreeAsync(at, gpu.stream); }

constexpr Kind kKinds[] = {
    {"device", [](Gpu& gpu) { return gpu.Allocate(kSize); }, Free},
    {"device, freed in stream order", [](Gpu& gpu) { return gpu.Allocate(kSize); }, FreeAsync},
    {"pinned", [](Gpu& gpu) { return reinterpret_cast<CUdeviceptr>(gpu.AllocatePinned(kSize)); },
     [](Gpu& gpu, CUdeviceptr at) { return gpu.cu.MemFreeHost(reinterpret_cast<void*>(at)); }},
    {"mapped",
     [](Gpu& gpu) { return gpu.MapAndAllow(gpu.Create(kPage, Session::OnDevice()), kPage); },
     [](Gpu& gpu, CUdeviceptr at) { return gpu.cu.MemUnmap(at, kPage); }},
    {"managed",
     [](Gpu& gpu) {
       CUdeviceptr address = 0;
       Must(gpu.cu.MemAllocManaged(&address, kSize, CU_MEM_ATTACH_GLOBAL));
       return address;
     },
     Free, false},
    {"pooled", [](Gpu& gpu) { return gpu.AllocateAsync(gpu.stream); }, FreeAsync, false},
    {"another graph's",
     [](Gpu& gpu) {
       CUdeviceptr address = 0;
       Must(gpu.cu.GraphLaunch(gpu.Capture([&] { address = gpu.AllocateAsync(gpu.stream); }),
                               gpu.stream));
       return address;
     },
     FreeAsync, false},
};

TEST(UseAfterFree, OfEachKindOfMemoryByEachKindOfNodeFaultsBesideANeighbour) {
  for (const Kind& kind : kKinds) {
    for (const Use& use : kUses) {
      if (!use.takes_any_memory && !kind.suits_any_use) continue;
      SCOPED_TRACE(std::string(use.name) + ", " + kind.name);
      Gpu gpu;
      kind.allocate(gpu);
      const CUdeviceptr memory = kind.allocate(gpu);
      CUgraphExec graph = gpu.Capture([&] { Must(use.queue(gpu, memory)); });
      EXPECT_FALSE(gpu.ReplayFaults(graph));
      Must(kind.free(gpu, memory));
      EXPECT_TRUE(gpu.ReplayFaults(graph));
    }
  }
}

TEST(UseAfterFree, OfPinnedMemoryDoesNotPassForACopyOfPageableMemory) {
  Gpu gpu;
  gpu.AllocatePinned(kSize);
  void* memory = gpu.AllocatePinned(kSize);
  Must(gpu.cu.MemFreeHost(memory));
  EXPECT_ERROR(gpu.cu.MemcpyDtoHAsync(memory, gpu.other, kSize, gpu.stream), INVALID_VALUE);
  EXPECT_THAT(gpu.fake().machine().Inspect().misuse, testing::SizeIs(1));
}

TEST(UseAfterFree, IsNotWorkThatWasQueuedBeforeTheFree) {
  for (const Use& use : kUses) {
    for (const auto free : {Free, FreeAsync}) {
      Gpu gpu(ScheduleKind::kLazy);
      const CUdeviceptr memory = gpu.Allocate(kSize);
      Must(gpu.cu.GraphLaunch(gpu.Capture([&] { Must(use.queue(gpu, memory)); }), gpu.stream));
      Must(use.queue(gpu, memory));
      Must(free(gpu, memory));
      EXPECT_FALSE(gpu.Faults()) << use.name;
    }
  }
}

TEST(UseAfterFree, IsQueuedWorkThatAFreeOvertakesThoughTheAddressIsReused) {
  Gpu gpu;
  CUstream faster = gpu.NewStream();
  const CUdeviceptr memory = gpu.AllocateAsync(faster);
  gpu.Block(gpu.stream);
  Must(gpu.Fill(memory));
  Must(gpu.cu.MemFreeAsync(memory, faster));
  ASSERT_EQ(gpu.AllocateAsync(faster), memory);
  gpu.Unblock();
  EXPECT_TRUE(gpu.Faults());
  EXPECT_THAT(
      gpu.fake().machine().Inspect().misuse,
      testing::ElementsAre("cuMemsetD8Async ran on memory that had been freed or unmapped"));
}

TEST(UseAfterFree, IsAReplayOnAReusedAddressOnlyIfItDoesNotFit) {
  Gpu gpu;
  const CUdeviceptr memory = gpu.Allocate(kSize);
  CUgraphExec graph = gpu.Capture([&] { Must(gpu.Fill(memory)); });
  for (const std::size_t size : {kSize, kSize - 1}) {
    Must(gpu.cu.MemFree(memory));
    ASSERT_EQ(gpu.Allocate(size), memory);
    EXPECT_EQ(gpu.ReplayFaults(graph), size < kSize);
  }
}

TEST(UseAfterFree, IsAReplayOnANewMappingOnlyIfThatHasNoAccess) {
  Gpu gpu;
  const CUdeviceptr memory = gpu.MapAndAllow(gpu.Create(kPage, Session::OnDevice()), kPage);
  CUgraphExec graph = gpu.Capture([&] { Must(gpu.Fill(memory)); });
  for (const bool allowed : {true, false}) {
    Must(gpu.cu.MemUnmap(memory, kPage));
    Must(gpu.cu.MemMap(memory, kPage, 0, gpu.Create(kPage, Session::OnDevice()), 0));
    if (allowed) Must(gpu.Allow(memory, kPage));
    EXPECT_EQ(gpu.ReplayFaults(graph), !allowed);
  }
}

TEST(UseAfterFree, OfAGraphsOwnMemoryIsAnyUseAfterItsFreeNode) {
  enum When { kBeforeTheFree, kLaterInTheGraph, kAfterTheGraph };
  for (const Use& use : kUses) {
    for (const When when : {kBeforeTheFree, kLaterInTheGraph, kAfterTheGraph}) {
      if (!use.takes_any_memory) continue;
      Gpu gpu(ScheduleKind::kLazy);
      CUdeviceptr memory = 0;
      CUgraphExec graph = gpu.Capture([&] {
        memory = gpu.AllocateAsync(gpu.stream);
        if (when == kBeforeTheFree) Must(use.queue(gpu, memory));
        Must(FreeAsync(gpu, memory));
        if (when == kLaterInTheGraph) Must(use.queue(gpu, memory));
      });
      for (int turn = 0; turn < 2; ++turn) Must(gpu.cu.GraphLaunch(graph, gpu.stream));
      if (when == kAfterTheGraph) Must(use.queue(gpu, memory));
      Must(gpu.cu.GraphExecDestroy(graph));
      EXPECT_EQ(gpu.Faults(), when != kBeforeTheFree) << use.name << " " << when;
    }
  }
}

TEST(UseAfterFree, IsAvoidedWhenACaptureReusesOnlyWhatItsStreamHasSeenFreed) {
  Gpu gpu(ScheduleKind::kLazy);
  CUstream side = gpu.NewStream();
  CUevent event = gpu.NewEvent();
  const auto order = [&](CUstream earlier, CUstream later) {
    Must(gpu.cu.EventRecord(event, earlier));
    Must(gpu.cu.StreamWaitEvent(later, event, 0));
  };
  CUgraphExec graph = gpu.Capture([&] {
    const CUdeviceptr first = gpu.AllocateAsync(gpu.stream);
    const CUdeviceptr second = gpu.AllocateAsync(gpu.stream);
    Must(FreeAsync(gpu, first));
    order(gpu.stream, side);
    Must(FreeAsync(gpu, second));
    EXPECT_EQ(gpu.AllocateAsync(side), first);
    const CUdeviceptr third = gpu.AllocateAsync(side);
    EXPECT_THAT(third, testing::Not(testing::AnyOf(first, second)));
    Must(gpu.cu.MemFreeAsync(third, side));
    order(side, gpu.stream);
    const std::set reused = {gpu.AllocateAsync(gpu.stream), gpu.AllocateAsync(gpu.stream)};
    EXPECT_EQ(reused, std::set({second, third}));
    for (const CUdeviceptr address : {first, second, third}) Must(gpu.Fill(address));
  });
  EXPECT_FALSE(gpu.ReplayFaults(graph));
}

}  // namespace
}  // namespace cuseam::test
