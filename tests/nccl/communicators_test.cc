// Making, dividing and ending communicators, and what the harness sees of them.

#include "cuseam/tests/nccl/support.h"

namespace cuseam::nccl {
namespace {

// The ranks in `it.comm` of those in `comm`, in its order.
Ints MembersOf(ncclComm_t comm, Rank& it) {
  int size = 0;
  EXPECT_OK(ncclCommCount(comm, &size));
  int* members = it.Put(Ints(size));
  const ncclResult_t result =
      ncclAllGather(it.Put({it.rank}), members, 1, ncclInt32, comm, it.stream);
  EXPECT_OK(result == ncclInProgress ? AwaitChange(comm, result) : result);
  return it.Get(members, size);
}

TEST(Creation, ChecksItsArguments) {
  OnMachine({}, [] {
    const Gpu gpu(0);
    const ncclUniqueId id = NewId();
    ncclComm_t comms[5] = {};
    EXPECT_EQ(ncclCommInitRank(nullptr, 1, id, 0), ncclInvalidArgument);
    EXPECT_EQ(ncclCommInitRank(comms, 0, id, 0), ncclInvalidArgument);
    EXPECT_EQ(ncclCommInitRank(comms, 2, id, 2), ncclInvalidArgument);
    EXPECT_EQ(ncclCommInitRank(comms, 1000, id, 999), ncclInvalidUsage);
    EXPECT_EQ(ncclCommInitRank(comms, 1, ncclUniqueId{}, 0), ncclInternalError);
    for (ncclConfig_t config : {ncclConfig_t{.magic = 0}, ncclConfig_t{.blocking = 2},
                                ncclConfig_t{.minCTAs = 4, .maxCTAs = 2}}) {
      EXPECT_EQ(ncclCommInitRankConfig(comms, 1, id, 0, &config), ncclInvalidArgument);
    }
    EXPECT_EQ(ncclCommInitAll(comms, 2, Ints{1, 1}.data()), ncclInvalidUsage);
    EXPECT_EQ(ncclCommInitAll(comms, 1, Ints{4}.data()), ncclInvalidArgument);
    EXPECT_EQ(ncclCommInitAll(comms, 5, nullptr), ncclUnhandledCudaError);

    ncclConfig_t old{
        .size = offsetof(ncclConfig_t, cgaClusterSize), .version = 21400, .maxCTAs = 0};
    EXPECT_OK(ncclCommInitRankConfig(&comms[0], 1, id, 0, &old));
    EXPECT_EQ(ncclCommInitRank(&comms[1], 1, id, 0), ncclRemoteError);
    EXPECT_THAT(LastError(), HasSubstr("has been used"));
    EXPECT_EQ(comms[1], nullptr);
    EXPECT_OK(ncclCommDestroy(comms[0]));
  });
}

TEST(Creation, NeedsADriver) {
  OnMachine({"--driver", "absent"}, [] {
    ncclComm_t comm = nullptr;
    EXPECT_EQ(ncclCommInitRank(&comm, 1, NewId(), 0), ncclUnhandledCudaError);
  });
}

TEST(Creation, OfManyLeavesNothingBehind) {
  OnMachine({}, [] {
    const Gpu gpu(0);
    const auto count_mappings = [] {
      return std::ranges::count(test::ReadFile("/proc/self/maps"), '\n');
    };
    const auto cycle = [] {
      ncclComm_t comm = nullptr;
      EXPECT_OK(ncclCommInitRank(&comm, 1, NewId(), 0));
      EXPECT_OK(ncclCommDestroy(comm));
    };
    cycle();
    const auto before = count_mappings();
    for (int i = 0; i < 200; ++i) cycle();
    EXPECT_LT(count_mappings(), before + 10);
  });
}

TEST(Splits, OrderEachColorByKeyAndThenByRank) {
  OnMachine({"--gpus", "6xH100"}, [] {
    OnProcesses(6, [](Rank& it) {
      const Ints colors = {7, 3, 7, kNoColor, 7, 3};
      const Ints keys = {5, 0, -1, 0, 5, 0};
      ncclComm_t child = it.comm;
      EXPECT_OK(ncclCommSplit(it.comm, colors[it.rank], keys[it.rank], &child, nullptr));
      ASSERT_EQ(child == nullptr, it.rank == 3);
      if (child == nullptr) return;
      it.Abort();
      EXPECT_EQ(MembersOf(child, it), (colors[it.rank] == 7 ? Ints{2, 0, 4} : Ints{1, 5}));
      EXPECT_OK(ncclCommDestroy(child));
    });
  });
}

TEST(Splits, OfAGroupWaitForEachOther) {
  OnMachine({}, [] {
    const Gpu gpus[] = {Gpu(0), Gpu(1)};
    ncclComm_t parents[2] = {};
    ncclComm_t children[2] = {};
    EXPECT_OK(ncclCommInitAll(parents, 2, nullptr));
    EXPECT_OK(ncclGroupStart());
    for (const int i : {0, 1}) EXPECT_OK(ncclCommSplit(parents[i], 0, -i, &children[i], nullptr));
    EXPECT_OK(ncclGroupEnd());
    for (const int i : {0, 1}) {
      int rank = -1;
      EXPECT_OK(ncclCommUserRank(children[i], &rank));
      EXPECT_EQ(rank, 1 - i);
      EXPECT_OK(ncclCommDestroy(children[i]));
      EXPECT_OK(ncclCommDestroy(parents[i]));
    }
  });
}

TEST(NotBlocking, EachCallMustBePolledBeforeTheNext) {
  OnMachine({}, [] {
    const ncclUniqueId id = NewId();
    InThreads(2, [&](int number) {
      ncclConfig_t config{.blocking = 0};
      Rank it(number, 2, id, &config);
      int* data = it.Put({1});
      int size = 0;
      EXPECT_EQ(ncclAllReduce(data, data, 1, ncclInt32, ncclSum, it.comm, it.stream),
                ncclInProgress);
      EXPECT_EQ(ncclCommCount(it.comm, &size), ncclInvalidArgument);
      EXPECT_OK(AwaitChange(it.comm, ncclInProgress));
      EXPECT_THAT(it.Get(data, 1), ElementsAre(2));

      ncclComm_t child = nullptr;
      EXPECT_OK(ncclCommSplit(it.comm, 0, -number, &child, nullptr));
      EXPECT_OK(AwaitChange(it.comm, ncclInProgress));
      EXPECT_THAT(MembersOf(child, it), ElementsAre(1, 0));
      EXPECT_EQ(ncclCommFinalize(child), ncclInProgress);
      EXPECT_OK(AwaitChange(child, ncclInProgress));
      EXPECT_EQ(ncclCommFinalize(child), ncclInvalidArgument);
      EXPECT_OK(ncclCommDestroy(child));

      EXPECT_EQ(ncclBcast(data, 1, ncclInt32, 2, it.comm, it.stream), ncclInvalidArgument);
      EXPECT_EQ(AwaitChange(it.comm, ncclInProgress), ncclInvalidArgument);
    });
  });
}

TEST(NotBlocking, ACreationThatWaitsCanBeAborted) {
  OnMachine({}, [] {
    const Gpu gpu(0);
    ncclConfig_t config{.blocking = 0};
    ncclComm_t comm = nullptr;
    ncclResult_t state = ncclSuccess;
    EXPECT_EQ(ncclCommInitRankConfig(&comm, 2, NewId(), 0, &config), ncclInProgress);
    EXPECT_OK(ncclCommGetAsyncError(comm, &state));
    EXPECT_EQ(state, ncclInProgress);
    EXPECT_OK(ncclCommAbort(comm));
  });
}

TEST(Memory, IsSharedWithPeersAndCanBeRegistered) {
  OnMachine({}, [] {
    OnThreads(2, [](Rank& it) {
      void* buffer = nullptr;
      void* found = nullptr;
      void* handle = nullptr;
      ncclWindow_t window = nullptr;
      unsigned long long access = 0;
      const CUmemLocation peer{CU_MEM_LOCATION_TYPE_DEVICE, 3};
      EXPECT_EQ(ncclMemAlloc(&buffer, std::size_t{1} << 45), ncclUnhandledCudaError);
      EXPECT_OK(ncclMemAlloc(&buffer, 100));
      EXPECT_OK(Cuda().MemGetAccess(&access, &peer, reinterpret_cast<CUdeviceptr>(buffer)));
      EXPECT_EQ(access, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
      EXPECT_OK(ncclCommRegister(it.comm, buffer, 100, &handle));
      EXPECT_OK(ncclCommDeregister(it.comm, handle));
      EXPECT_EQ(ncclCommDeregister(it.comm, handle), ncclInvalidUsage);
      EXPECT_EQ(ncclCommWindowRegister(it.comm, it.Put({1}), 4, &window, 1),
                ncclUnhandledCudaError);
      EXPECT_OK(ncclCommWindowRegister(it.comm, buffer, 100, &window, 1));
      EXPECT_OK(ncclWinGetUserPtr(it.comm, window, &found));
      EXPECT_EQ(found, buffer);
      EXPECT_OK(ncclCommWindowDeregister(it.comm, window));
      EXPECT_OK(ncclMemFree(buffer));
    });
  });
}

TEST(Report, HasLeakedAndStaleCommunicatorsAndWhatIsNotModelled) {
  const Outcome outcome = WithFindings({}, [] {
    ncclComm_t comms[2] = {};
    int size = 0;
    EXPECT_OK(ncclCommInitAll(comms, 2, nullptr));
    EXPECT_OK(ncclCommDestroy(comms[0]));
    EXPECT_EQ(ncclCommCount(comms[0], &size), ncclInvalidArgument);
    using Resume = ncclResult_t (*)(ncclComm_t);
    EXPECT_EQ(reinterpret_cast<Resume>(FindInNccl("pncclCommResume"))(comms[1]), ncclInvalidUsage);
    EXPECT_OK(ncclGroupStart());
    EXPECT_EQ(ncclGroupSimulateEnd(nullptr), ncclInvalidUsage);
    EXPECT_EQ(ncclGroupEnd(), ncclInvalidUsage);
  });
  EXPECT_THAT(outcome.report, HasSubstr(R"("kind": "communicator")"));
  EXPECT_THAT(outcome.report, HasSubstr(R"("call": "ncclCommInitAll")"));
  EXPECT_THAT(outcome.report, testing::Not(HasSubstr(R"("call": "cu)")));
  EXPECT_THAT(outcome.report, HasSubstr("ncclCommCount was given a communicator that has ended"));
  EXPECT_THAT(outcome.errors, HasSubstr("ncclCommResume is not modelled"));
  EXPECT_THAT(outcome.errors, HasSubstr("ncclGroupSimulateEnd is not modelled"));
}

TEST(Rules, FailACallByNameRankAndOccurrence) {
  const std::string trace = test::WriteTemporary("trace.json", "");
  const Outcome outcome =
      OnMachine({"--fail", "ncclAllReduce=ncclSystemError@2,rank=1", "--fail",
                 "ncclCommGetAsyncError=remoteerror@2+,device=0", "--explain", "--trace", trace},
                [] {
                  OnProcesses(2, [](Rank& it) {
                    int* data = it.Put({1});
                    const auto add = [&] {
                      return ncclAllReduceConfig(data, data, 1, ncclInt32, ncclSum, it.comm,
                                                 it.stream, nullptr);
                    };
                    EXPECT_OK(add());
                    if (it.rank == 1) {
                      EXPECT_EQ(add(), ncclSystemError);
                    }
                    EXPECT_OK(add());
                    EXPECT_THAT(it.Get(data, 1), ElementsAre(4));
                    EXPECT_EQ(AwaitChange(it.comm, ncclInProgress),
                              it.rank == 0 ? ncclRemoteError : ncclSuccess);
                    EXPECT_EQ(ncclBcast(data, 0, ncclInt32, 0, it.comm, it.stream),
                              it.rank == 0 ? ncclRemoteError : ncclSuccess);
                  });
                });
  EXPECT_THAT(outcome.errors,
              HasSubstr("ncclAllReduceConfig gave ncclSystemError: a fault rule says "
                        "so: ncclAllReduce=ncclSystemError@2,rank=1"));
  EXPECT_THAT(outcome.report, HasSubstr(R"("unfired_rules": [])"));
  EXPECT_THAT(test::ReadFile(trace), HasSubstr("ncclSystemError"));
}

TEST(Rules, ThatFailTheEndOfAGroupDropItsWork) {
  OnMachine({"--fail", "ncclGroupEnd=ncclInternalError@1"}, [] {
    Rank it(0, 1, NewId());
    int* data = it.Put({1, 2});
    for (const ncclResult_t result : {ncclInternalError, ncclSuccess}) {
      EXPECT_OK(ncclGroupStart());
      EXPECT_OK(ncclSend(data, 1, ncclInt32, 0, it.comm, it.stream));
      EXPECT_OK(ncclRecv(data + 1, 1, ncclInt32, 0, it.comm, it.stream));
      EXPECT_EQ(ncclGroupEnd(), result);
      EXPECT_THAT(it.Get(data, 2), ElementsAre(1, result == ncclSuccess ? 1 : 2));
    }
  });
}

}  // namespace
}  // namespace cuseam::nccl
