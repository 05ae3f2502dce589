// Races between kernels, copies, memsets and frees.

#include <thread>

#include "cuseam/fake_driver/testing/sweep.h"
#include "cuseam/tests/checks/checked_gpu.h"

namespace cuseam::test {
namespace {

constexpr char kBetweenStreams[] = "an event or a synchronisation between the two streams";

// Two streams, of which the consumer's is the older, and kernels that write and read the data.
struct TwoStreams {
  explicit TwoStreams(CheckedGpu& of) : gpu(of) {}

  void Fill(CUstream stream, int value = 1) const { gpu.Queue(fill, memory, value, stream); }
  void AddUp(CUstream stream) const { gpu.Queue(add_up, memory, 0, stream); }

  CUevent Record(CUstream stream) const {
    CUevent event = gpu.NewEvent();
    Must(cu.EventRecord(event, stream));
    return event;
  }

  void Order(CUstream first, CUstream second) const {
    Must(cu.StreamWaitEvent(second, Record(first), 0));
  }

  CheckedGpu& gpu;
  IDriver& cu = gpu.cu;
  CUstream consumer = gpu.NewStream();
  CUstream producer = gpu.NewStream();
  CUdeviceptr memory = gpu.Zeros(4096);
  CUdeviceptr data = memory + CheckedGpu::kData;
  CUdeviceptr flag = memory + CheckedGpu::kFlag;
  CUfunction fill = gpu.Find("global_memory", "fill");
  CUfunction add_up = gpu.Find("global_memory", "add_up");
};

void ExpectRace(const std::string& says,
                const std::function<void(TwoStreams&, bool fixed)>& scenario) {
  ExpectOnlyUnlessFixed(says, {{"check", "races"}}, [&](CheckedGpu& gpu, bool fixed) {
    TwoStreams it(gpu);
    scenario(it, fixed);
  });
}

TEST(StreamRaces, EachWayOfOrderingTwoStreamsCounts) {
  const std::function<void(TwoStreams&)> ways[] = {
      [](TwoStreams& it) { it.Order(it.producer, it.consumer); },
      [](TwoStreams& it) { Must(it.cu.StreamSynchronize(it.producer)); },
      [](TwoStreams& it) { Must(it.cu.EventSynchronize(it.Record(it.producer))); },
      [](TwoStreams& it) { Must(it.cu.CtxSynchronize()); },
      [](TwoStreams& it) { Must(it.cu.MemFree(it.gpu.Allocate(8))); },
      [](TwoStreams& it) {
        while (it.cu.StreamQuery(it.producer) == CUDA_ERROR_NOT_READY) continue;
      },
      [](TwoStreams& it) {
        Must(it.cu.StreamWriteValue32(it.producer, it.flag, 1, 0));
        Must(it.cu.StreamWaitValue32(it.consumer, it.flag, 1, CU_STREAM_WAIT_VALUE_EQ));
      },
      [](TwoStreams& it) {
        Must(it.cu.MemsetD32Async(it.flag, 1, 1, it.producer));
        Must(it.cu.StreamWaitValue32(it.consumer, it.flag, 1, CU_STREAM_WAIT_VALUE_EQ));
      },
      [](TwoStreams& it) {
        auto* seen = static_cast<std::uint32_t*>(it.gpu.AllocatePinned(4));
        *seen = 0;
        Must(it.cu.StreamWriteValue32(it.producer, reinterpret_cast<CUdeviceptr>(seen), 1, 0));
        while (std::atomic_ref(*seen).load() == 0) continue;
      },
      [](TwoStreams& it) {
        std::atomic<bool> has_run = false;
        Must(it.cu.LaunchHostFunc(
            it.producer, [](void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; },
            &has_run));
        while (!has_run) continue;
      },
  };
  for (const auto& order : ways) {
    SCOPED_TRACE(&order - ways);
    ExpectRace(kBetweenStreams, [&](TwoStreams& it, bool fixed) {
      it.Fill(it.producer);
      if (fixed) order(it);
      it.AddUp(it.consumer);
    });
  }
}

TEST(StreamRaces, AnEventThatIsRecordedTooEarlyOrdersNothing) {
  ExpectRace(kBetweenStreams, [](TwoStreams& it, bool fixed) {
    if (!fixed) it.Order(it.producer, it.consumer);
    it.Fill(it.producer);
    if (fixed) it.Order(it.producer, it.consumer);
    it.AddUp(it.consumer);
  });
}

TEST(StreamRaces, TheLegacyStreamOrdersOnlyBlockingStreams) {
  ExpectRace("the legacy stream", [](TwoStreams& it, bool fixed) {
    Must(it.cu.MemsetD32Async(it.data, 7, 128,
                              it.gpu.NewStream(fixed ? 0 : CU_STREAM_NON_BLOCKING)));
    it.AddUp(nullptr);
  });
}

TEST(StreamRaces, AWriterMustWaitForEveryReader) {
  for (int forgotten = 0; forgotten < 4; ++forgotten) {
    ExpectRace(kBetweenStreams, [&](TwoStreams& it, bool fixed) {
      for (int reader = 0; reader < 4; ++reader) {
        CUstream stream = it.gpu.NewStream();
        it.AddUp(stream);
        if (fixed || reader != forgotten) it.Order(stream, it.producer);
      }
      it.Fill(it.producer);
    });
  }
}

TEST(StreamRaces, StoresRaceOnlyIfTheyDiffer) {
  ExpectRace("write by fill.* write by fill", [](TwoStreams& it, bool fixed) {
    it.Fill(it.producer, 1);
    it.Fill(it.consumer, fixed ? 1 : 0);
  });
  ExpectRace("write by cuMemsetD8Async", [](TwoStreams& it, bool fixed) {
    const CUdeviceptr large = it.gpu.Allocate(kMiB);
    Must(it.cu.MemsetD8Async(large, 1, kMiB, it.producer));
    Must(it.cu.MemsetD8Async(large + kMiB / 2, fixed ? 1 : 2, kMiB / 4, it.consumer));
  });
}

TEST(StreamRaces, AtomicsRaceWithAMemsetButNotWithEachOther) {
  ExpectRace("atomic by count.*cuMemsetD32Async|cuMemsetD32Async.*atomic by count",
             [](TwoStreams& it, bool fixed) {
               CUfunction count = it.gpu.Find("global_memory", "count");
               Must(it.cu.MemsetD32Async(it.data, 0, 1, it.producer));
               if (fixed) it.Order(it.producer, it.consumer);
               it.gpu.Queue(count, it.memory, 0, it.producer);
               it.gpu.Queue(count, it.memory, 0, it.consumer);
             });
}

TEST(StreamRaces, CopiesRaceByTheByte) {
  ExpectRace("cuMemcpyDtoHAsync.* 4351 bytes into the allocation of 16384 bytes",
             [](TwoStreams& it, bool fixed) {
               void* pinned = it.gpu.AllocatePinned(64);
               it.Fill(it.producer);
               Must(it.cu.MemcpyDtoHAsync(pinned, it.data + (fixed ? 256 : 255), 64, it.consumer));
             });
}

TEST(StreamRaces, AFreeMustWaitForOtherStreams) {
  ExpectRace("cuMemFreeAsync", [](TwoStreams& it, bool fixed) {
    Must(it.cu.MemAllocAsync(&it.memory, CheckedGpu::kSize, it.producer));
    it.Order(it.producer, it.consumer);
    it.Fill(it.consumer);
    if (fixed) it.Order(it.consumer, it.producer);
    Must(it.cu.MemFreeAsync(it.memory, it.producer));
  });
}

TEST(StreamRaces, AUseMustWaitForItsAllocation) {
  ExpectRace("cuMemAllocAsync", [](TwoStreams& it, bool fixed) {
    Must(it.cu.MemAllocAsync(&it.memory, CheckedGpu::kSize, it.producer));
    if (fixed) it.Order(it.producer, it.consumer);
    it.Fill(it.consumer);
  });
}

TEST(StreamRaces, MemoryThatAPoolGivesAgainHasNoPast) {
  ExpectRace("", [](TwoStreams& it, bool /*fixed*/) {
    for (int turn = 0; turn < 20; ++turn) {
      CUstream stream = turn % 4 < 2 ? it.producer : it.consumer;
      Must(it.cu.MemAllocAsync(&it.memory, CheckedGpu::kSize, stream));
      it.Fill(stream, turn % 2);
      Must(it.cu.MemFreeAsync(it.memory, stream));
    }
  });
}

TEST(StreamRaces, AGraphsBranchesNeedAnEdge) {
  ExpectRace("an edge between the two nodes of the graph", [](TwoStreams& it, bool fixed) {
    Must(it.cu.StreamBeginCapture(it.producer, CU_STREAM_CAPTURE_MODE_GLOBAL));
    it.Order(it.producer, it.consumer);
    it.Fill(it.producer);
    if (fixed) it.Order(it.producer, it.consumer);
    it.AddUp(it.consumer);
    it.Order(it.consumer, it.producer);
    CUgraph graph = nullptr;
    CUgraphExec executable = nullptr;
    Must(it.cu.StreamEndCapture(it.producer, &graph));
    Must(it.cu.GraphInstantiateWithFlags(&executable, graph, 0));
    for (int launch = 0; launch < 2; ++launch) Must(it.cu.GraphLaunch(executable, it.producer));
  });
}

TEST(StreamRaces, AKernelMayPollWhatAStreamSets) {
  for (const bool by_memset : {false, true}) {
    ExpectRace("by take", [&](TwoStreams& it, bool fixed) {
      it.gpu.Queue(it.gpu.Find("global_memory", "take"), it.memory, 0, it.consumer);
      if (fixed) it.Fill(it.producer);
      Must(by_memset ? it.cu.MemsetD32Async(it.flag, 1, 1, it.producer)
                     : it.cu.StreamWriteValue32(it.producer, it.flag, 1, 0));
      if (!fixed) it.Fill(it.producer);
    });
  }
}

TEST(StreamRaces, AStandInsViewsCountAndItsFlagsOrder) {
  ExpectRace("by give.*by take|by take.*by give", [](TwoStreams& it, bool fixed) {
    static_cast<FakeDriver&>(it.cu).AddStandIn("take", [fixed](const KernelLaunch& launch) {
      const auto memory = launch.Argument<std::uint64_t>(0);
      const auto is_set = [](int flag) { return flag != 0; };
      EXPECT_TRUE(!fixed || launch.WaitUntil<int>(memory + CheckedGpu::kFlag, is_set,
                                                  std::chrono::minutes(1)));
      launch.View<const int>(memory + CheckedGpu::kData, 64);
    });
    it.gpu.Queue(it.gpu.Find("global_memory", "take"), it.memory, 0, it.consumer);
    it.gpu.Queue(it.gpu.Find("global_memory", "give"), it.memory, 1, it.producer);
  });
}

TEST(StreamRaces, MemoryOfAnotherProcessIsSaidToBeUnchecked) {
  CheckedGpu gpu({{"check", "races"}});
  const int exported = gpu.Export(gpu.Create(kPage, Session::OnDevice(0, kByDescriptor)));
  CUmemGenericAllocationHandle handle = 0;
  Must(gpu.Import(&handle, exported));
  EXPECT_THAT(gpu.Findings().incomplete, testing::IsEmpty());
  Session other(std::make_unique<FakeDriver>(static_cast<FakeDriver&>(gpu.cu).machine()));
  Must(other.Import(&handle, exported));
  EXPECT_THAT(gpu.Findings().incomplete,
              testing::ElementsAre(testing::HasSubstr("races between them are not checked")));
  close(exported);
}

TEST(StreamRaces, EachThreadsOwnStreamIsAnother) {
  ExpectRace(kBetweenStreams, [](TwoStreams& it, bool fixed) {
    it.Fill(CU_STREAM_PER_THREAD);
    if (fixed) Must(it.cu.StreamSynchronize(CU_STREAM_PER_THREAD));
    std::thread([&] {
      Must(it.cu.CtxSetCurrent(it.gpu.primary));
      it.AddUp(CU_STREAM_PER_THREAD);
    }).join();
  });
}

// The first word always has a race. The second has one if there is no event to order the streams.
void RaceAndShrugOffErrors(IDriver& cu) {
  CUcontext context = nullptr;
  CUdeviceptr words = 0;
  CUstream streams[2] = {};
  CUevent event = nullptr;
  CUSEAM_CALL_OR_THROW(cu, Init, 0);
  CUSEAM_CALL_OR_THROW(cu, DevicePrimaryCtxRetain, &context, 0);
  CUSEAM_CALL_OR_THROW(cu, CtxSetCurrent, context);
  CUSEAM_CALL_OR_THROW(cu, MemAlloc, &words, 8);
  for (CUstream& stream : streams)
    CUSEAM_CALL_OR_THROW(cu, StreamCreate, &stream, CU_STREAM_NON_BLOCKING);
  CUSEAM_CALL_OR_THROW(cu, MemsetD32Async, words, 1, 2, streams[0]);
  CUSEAM_CALL_OR_THROW(cu, MemsetD8Async, words, 2, 4, streams[1]);
  if (cu.EventCreate(&event, 0) == CUDA_SUCCESS) {
    CUSEAM_CALL_OR_THROW(cu, EventRecord, event, streams[0]);
    CUSEAM_CALL_OR_THROW(cu, StreamWaitEvent, streams[1], event, 0);
  }
  CUSEAM_CALL_OR_THROW(cu, MemsetD16Async, words + 4, 3, 2, streams[1]);
  CUSEAM_CALL_OR_THROW(cu, CtxSynchronize);
}

TEST(StreamRaces, ASweepTellsANewOneFromThoseWithoutFaults) {
  SweepOptions options;
  options.machine.checks_races = true;
  const SweepResult result = Sweep(RaceAndShrugOffErrors, options);
  EXPECT_EQ(result.without_faults.races.size(), 1);
  std::vector<std::string> races;
  for (const auto& [rule, what] : result.findings) {
    if (what.starts_with("race")) races.push_back(rule.ToString() + " " + what);
  }
  EXPECT_THAT(races,
              testing::ElementsAre(testing::ContainsRegex("^cuEventCreate.*cuMemsetD16Async")));
}

}  // namespace
}  // namespace cuseam::test
