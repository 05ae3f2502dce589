// Ranks that disagree, die or never arrive.

#include <unistd.h>

#include <csignal>
#include <latch>
#include <list>

#include "cuseam/tests/nccl/support.h"

namespace cuseam::nccl {
namespace {

struct Claim {
  int rank;
  int size;
  CUdevice device;
};

// Each must fail for that reason.
void ExpectNoCommunicator(const std::vector<Claim>& claims, ncclResult_t error,
                          const char* reason) {
  const ncclUniqueId id = NewId();
  std::list<test::Child> children;
  for (const Claim& claim : claims) {
    children.emplace_back([&](const test::Channel&) {
      const Gpu gpu(claim.device);
      ncclComm_t comm = nullptr;
      EXPECT_EQ(ncclCommInitRank(&comm, claim.size, id, claim.rank), error);
      EXPECT_THAT(LastError(), testing::ContainsRegex(reason));
    });
  }
}

int* StartSum(Rank& it) {
  int* data = it.Put({1});
  EXPECT_OK(ncclAllReduce(data, data, 1, ncclInt32, ncclSum, it.comm, it.stream));
  return data;
}

// After this, no collective waits on the host.
void Connect(Rank& it) { EXPECT_THAT(it.Get(StartSum(it), 1), ElementsAre(it.size)); }

void ExpectRemoteError(const Rank& it, const std::string& reason) {
  EXPECT_EQ(AwaitChange(it.comm, ncclSuccess), ncclRemoteError);
  EXPECT_THAT(LastError(), testing::ContainsRegex(reason));
  EXPECT_EQ(Cuda().StreamQuery(it.stream), CUDA_ERROR_NOT_READY);
}

TEST(Disagreement, AtCreationFailsEveryRank) {
  OnMachine({}, [] {
    ExpectNoCommunicator({{0, 2, 0}, {1, 3, 1}}, ncclInvalidUsage, "rank 1 .*there are 3");
    ExpectNoCommunicator({{1, 2, 0}, {1, 2, 1}}, ncclInvalidUsage, "say they are rank 1");
    ExpectNoCommunicator({{0, 3, 0}, {1, 3, 2}, {2, 3, 2}}, ncclInvalidUsage,
                         "Duplicate GPU detected: rank 1 and rank 2");
  });
}

TEST(Disagreement, InACollectiveNamesTheRankThatDiffersFromTheRest) {
  const Outcome outcome = WithFindings({}, [] {
    using Odd = std::function<ncclResult_t(int*, Rank&)>;
    const std::pair<const char*, Odd> kCases[] = {
        {"ncclReduce of 1 ",
         [](int* a, Rank& it) {
           return ncclReduce(a, a, 1, ncclInt32, ncclSum, 0, it.comm, it.stream);
         }},
        {"ncclReduce of 2 ncclFloat32 ",
         [](int* a, Rank& it) {
           return ncclReduce(a, a, 2, ncclFloat32, ncclSum, 0, it.comm, it.stream);
         }},
        {"ncclReduce of 2 ncclInt32 with ncclMax",
         [](int* a, Rank& it) {
           return ncclReduce(a, a, 2, ncclInt32, ncclMax, 0, it.comm, it.stream);
         }},
        {"ncclReduce of 2 ncclInt32 with ncclSum to rank 1",
         [](int* a, Rank& it) {
           return ncclReduce(a, a, 2, ncclInt32, ncclSum, 1, it.comm, it.stream);
         }},
        {"ncclBroadcast",
         [](int* a, Rank& it) { return ncclBcast(a, 2, ncclInt32, 0, it.comm, it.stream); }}};
    for (const auto& odd : kCases) {
      OnProcesses(3, [&](Rank& it) {
        int* data = it.Put({1, 2});
        EXPECT_OK(it.rank == 0
                      ? odd.second(data, it)
                      : ncclReduce(data, data, 2, ncclInt32, ncclSum, 0, it.comm, it.stream));
        EXPECT_EQ(Cuda().StreamSynchronize(it.stream), CUDA_ERROR_LAUNCH_FAILED);
        EXPECT_EQ(AwaitChange(it.comm, ncclSuccess), ncclInvalidUsage);
        EXPECT_THAT(LastError(), testing::StartsWith(std::string("rank 0 called ") + odd.first));
      });
    }
  });
  EXPECT_THAT(outcome.report,
              HasSubstr("rank 0 called ncclBroadcast of 2 ncclInt32 from rank 0, and rank 1 called "
                        "ncclReduce of 2 ncclInt32 with ncclSum to rank 0"));
}

TEST(Disagreement, InATransferFailsBothEnds) {
  WithFindings({}, [] {
    OnProcesses(2, [](Rank& it) {
      int* data = it.Put({1, 2});
      EXPECT_OK(it.rank == 0 ? ncclSend(data, 1, ncclInt32, 1, it.comm, it.stream)
                             : ncclRecv(data, 2, ncclInt32, 0, it.comm, it.stream));
      EXPECT_EQ(AwaitChange(it.comm, ncclSuccess),
                it.rank == 0 ? ncclRemoteError : ncclInvalidUsage);
      EXPECT_THAT(LastError(),
                  HasSubstr("rank 0 called ncclSend of 1 ncclInt32 to rank 1, and rank "
                            "1 called ncclRecv of 2 ncclInt32 from rank 0"));
    });
  });
}

TEST(Disagreement, OnHowToDivideFailsEveryRank) {
  const Outcome outcome = WithFindings({}, [] {
    OnThreads(2, [](Rank& it) {
      ncclComm_t child = nullptr;
      ncclWindow_t window = nullptr;
      void* buffer = nullptr;
      EXPECT_OK(ncclMemAlloc(&buffer, 1));
      EXPECT_EQ(it.rank == 0 ? ncclCommSplit(it.comm, 0, 0, &child, nullptr)
                             : ncclCommWindowRegister(it.comm, buffer, 1, &window, 0),
                ncclInvalidUsage);
      EXPECT_EQ(child, nullptr);
    });
  });
  EXPECT_THAT(outcome.report,
              HasSubstr("rank 0 called ncclCommSplit, and rank 1 called ncclCommWindowRegister"));
}

// Rank 1 of three is killed after one sum. A child that it forked is still alive.
void WithAKilledRank(const std::function<void(Rank&)>& survive) {
  const ncclUniqueId id = NewId();
  int until_the_end[2];
  ASSERT_EQ(pipe(until_the_end), 0);
  std::list<test::Child> survivors;
  for (const int number : {0, 2}) {
    survivors.emplace_back([&](const test::Channel&) {
      Rank it(number, 3, id);
      Connect(it);
      survive(it);
    });
  }
  test::Child victim([&](const test::Channel&) {
    Rank it(1, 3, id);
    Connect(it);
    close(until_the_end[1]);
    if (char byte = 0; fork() == 0) _exit(static_cast<int>(read(until_the_end[0], &byte, 1)));
    raise(SIGKILL);
  });
  survivors.clear();
  close(until_the_end[1]);
  EXPECT_EQ(victim.Wait(), -SIGKILL);
}

TEST(Death, IsAnAsynchronousErrorAndAbortingFreesTheStream) {
  const Outcome outcome = WithFindings({}, [] {
    WithAKilledRank([](Rank& it) {
      int* data = StartSum(it);
      ExpectRemoteError(it, "for rank 1, whose process [0-9]+ has ended");
      EXPECT_EQ(ncclBcast(data, 1, ncclInt32, 0, it.comm, it.stream), ncclRemoteError);
      it.Abort();
      EXPECT_OK(Cuda().StreamQuery(it.stream));
    });
  });
  EXPECT_THAT(outcome.errors, HasSubstr("NCCL: rank 2 waits in ncclAllReduce of 1 ncclInt32 with "
                                        "ncclSum for rank 1, whose process"));
  EXPECT_THAT(outcome.report, HasSubstr(R"("misuse": [])"));
  EXPECT_THAT(outcome.report, HasSubstr(R"("hangs": [])"));
}

TEST(Death, NeverLetsTheStreamFinishWell) {
  WithFindings({"--hang-after", "2"}, [] {
    WithAKilledRank([](Rank& it) {
      StartSum(it);
      EXPECT_EQ(Cuda().StreamSynchronize(it.stream), CUDA_ERROR_LAUNCH_TIMEOUT);
    });
  });
}

TEST(Death, LeavesTheOthersAbleToShrinkAndGoOn) {
  WithFindings({}, [] {
    WithAKilledRank([](Rank& it) {
      StartSum(it);
      ExpectRemoteError(it, "rank 1");
      int dead = 1;
      ncclComm_t rest = nullptr;
      EXPECT_EQ(ncclCommShrink(it.comm, &dead, 1, &rest, nullptr, 0), ncclRemoteError);
      EXPECT_OK(ncclCommShrink(it.comm, &dead, 1, &rest, nullptr, kShrinkAbort));
      EXPECT_OK(ncclCommDestroy(std::exchange(it.comm, rest)));
      EXPECT_THAT(it.Get(StartSum(it), 1), ElementsAre(2));
    });
  });
}

TEST(Death, FailsASplit) {
  WithFindings({}, [] {
    WithAKilledRank([](Rank& it) {
      ncclComm_t child = nullptr;
      EXPECT_EQ(ncclCommSplit(it.comm, 0, 0, &child, nullptr), ncclRemoteError);
      EXPECT_THAT(LastError(), HasSubstr("waits in ncclCommSplit for rank 1, whose process"));
    });
  });
}

TEST(Death, OfAnIdsMakerTakesTheIdWithIt) {
  OnMachine({}, [] {
    test::Child maker([](const test::Channel& parent) {
      parent.Send(NewId());
      pause();
    });
    const auto id = maker.channel().Receive<ncclUniqueId>();
    maker.Kill();
    ncclComm_t comm = nullptr;
    EXPECT_EQ(ncclCommInitRank(&comm, 2, id, 1), ncclRemoteError);
    EXPECT_THAT(LastError(), HasSubstr("the process that made it has ended"));
  });
}

TEST(Absence, AtCreationNamesTheRanks) {
  const Outcome outcome = WithFindings({"--hang-after", "1"}, [] {
    ExpectNoCommunicator({{1, 3, 0}}, ncclRemoteError, "for ranks 0, 2, which never arrived");
  });
  EXPECT_THAT(outcome.report, HasSubstr("rank 1 waits in ncclCommInitRank for ranks 0, 2"));
}

TEST(Absence, FromACollectiveNamesTheRank) {
  const Outcome outcome = WithFindings({"--hang-after", "2"}, [] {
    std::latch has_failed(1);
    OnThreads(2, [&](Rank& it) {
      Connect(it);
      if (it.rank == 1) return has_failed.wait();
      StartSum(it);
      ExpectRemoteError(it, "for rank 1, which never arrived");
      has_failed.count_down();
    });
  });
  EXPECT_THAT(outcome.report, HasSubstr("NCCL: rank 0 waits in ncclAllReduce"));
}

TEST(Absence, OfAReceiveBlocksEvenTheSmallestSend) {
  const Outcome outcome = WithFindings({"--hang-after", "2"}, [] {
    OnProcesses(2, [](Rank& it) {
      int* data = it.Put({1, 2});
      const auto swap = [&] {
        EXPECT_OK(ncclSend(data, 1, ncclInt8, 1 - it.rank, it.comm, it.stream));
        EXPECT_OK(ncclRecv(data + 1, 1, ncclInt8, 1 - it.rank, it.comm, it.stream));
      };
      EXPECT_OK(ncclGroupStart());
      swap();
      EXPECT_OK(ncclGroupEnd());
      EXPECT_OK(Cuda().StreamSynchronize(it.stream));
      swap();
      ExpectRemoteError(it, "waits in ncclSend");
    });
  });
  EXPECT_THAT(outcome.report, HasSubstr("which never arrived"));
}

TEST(Absence, FromAFirstOperationBlocksTheHost) {
  const Outcome outcome = WithFindings({"--hang-after", "1"}, [] {
    Gpu gpu(0);
    ncclComm_t comms[2] = {};
    EXPECT_OK(ncclCommInitAll(comms, 2, nullptr));
    EXPECT_EQ(ncclBcast(gpu.Put({1}), 1, ncclInt32, 0, comms[0], gpu.stream), ncclRemoteError);
  });
  EXPECT_THAT(outcome.report, HasSubstr("rank 0 waits in its first ncclBroadcast of 1 ncclInt32 "
                                        "from rank 0 for rank 1, which never arrived"));
}

TEST(Absence, OfAnotherProcessBlocksADestruction) {
  const Outcome outcome = WithFindings({"--hang-after", "2"}, [] {
    const ncclUniqueId id = NewId();
    const test::Child late([&](const test::Channel& parent) {
      const Rank it(1, 2, id);
      parent.Meet();
    });
    Rank it(0, 2, id);
    EXPECT_EQ(ncclCommDestroy(std::exchange(it.comm, nullptr)), ncclRemoteError);
    late.channel().Meet();
  });
  EXPECT_THAT(outcome.report, HasSubstr("rank 0 waits in ncclCommDestroy for rank 1"));
}

TEST(Absence, OfAnyRankBlocksAFinalization) {
  const Outcome outcome = WithFindings({"--hang-after", "1"}, [] {
    ncclComm_t comms[2] = {};
    EXPECT_OK(ncclCommInitAll(comms, 2, nullptr));
    EXPECT_EQ(ncclCommFinalize(comms[0]), ncclRemoteError);
    EXPECT_OK(ncclCommFinalize(comms[1]));
  });
  EXPECT_THAT(outcome.report, HasSubstr("rank 0 waits in ncclCommFinalize for rank 1"));
}

TEST(Absence, OfARankThatHasLeftIsKnownAtOnce) {
  OnMachine({}, [] {
    OnProcesses(2, [](Rank& it) {
      Connect(it);
      if (it.rank == 1) return;
      StartSum(it);
      ExpectRemoteError(it, "for rank 1, which has destroyed its communicator");
    });
  });
}

TEST(Stopping, ByAbortOrRevokeEndsWorkThatWaits) {
  OnMachine({}, [] {
    for (const bool revokes : {false, true}) {
      std::latch has_stopped(1);
      OnThreads(2, [&](Rank& it) {
        Connect(it);
        if (it.rank == 1) return has_stopped.wait();
        int* data = StartSum(it);
        EXPECT_OK(ncclBcast(data, 1, ncclInt32, 0, it.comm, it.stream));
        if (revokes) {
          EXPECT_OK(ncclCommRevoke(it.comm, 0));
          EXPECT_EQ(ncclBcast(data, 1, ncclInt32, 0, it.comm, it.stream), ncclInvalidUsage);
          EXPECT_EQ(ncclCommFinalize(it.comm), ncclInvalidArgument);
        } else {
          InThreads(1, [&](int) { it.Abort(); });
        }
        EXPECT_OK(Cuda().StreamQuery(it.stream));
        has_stopped.count_down();
      });
    }
  });
}

}  // namespace
}  // namespace cuseam::nccl
