// What collectives, sends and receives compute.

#include <cmath>
#include <cstdint>
#include <numeric>

#include "cuseam/tests/nccl/support.h"

namespace cuseam::nccl {
namespace {

// The elements from `first` on of a rank's input. No two ranks have the same.
Ints Pattern(int rank, int first, int count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 10'000'000 * rank + first);
  return values;
}

Ints SumOfPatterns(int size, int first, int count) {
  Ints sums = Pattern(0, first, count);
  for (int& sum : sums) sum = size * sum + 10'000'000 * (size * (size - 1) / 2);
  return sums;
}

Ints JoinPatterns(int size, int first, int count) {
  Ints joined;
  for (int rank = 0; rank < size; ++rank)
    std::ranges::copy(Pattern(rank, first, count), std::back_inserter(joined));
  return joined;
}

void CheckCollectives(Rank& it, int count) {
  SCOPED_TRACE(count);
  const int root = it.size - 1;
  const bool is_root = it.rank == root;
  const int all = count * it.size;
  const int own = count * it.rank;
  const int* in = it.Put(Pattern(it.rank, 0, all));
  const auto expect = [&](const Ints& wanted, const std::function<ncclResult_t(int*)>& call) {
    int* out = it.Put(Ints(wanted.size() + 1, -1));
    EXPECT_OK(call(wanted.empty() ? nullptr : out));
    EXPECT_TRUE(it.Get(out, wanted.size()) == wanted);
    EXPECT_THAT(it.Get(out + wanted.size(), 1), ElementsAre(-1));
  };
  expect(SumOfPatterns(it.size, 0, count), [&](int* out) {
    return ncclAllReduce(in, out, count, ncclInt32, ncclSum, it.comm, it.stream);
  });
  expect(is_root ? SumOfPatterns(it.size, 0, count) : Ints(), [&](int* out) {
    return ncclReduce(in, out, count, ncclInt32, ncclSum, root, it.comm, it.stream);
  });
  expect(SumOfPatterns(it.size, own, count), [&](int* out) {
    return ncclReduceScatter(in, out, count, ncclInt32, ncclSum, it.comm, it.stream);
  });
  expect(Pattern(root, 0, count), [&](int* out) {
    return ncclBroadcast(is_root ? in : nullptr, out, count, ncclInt32, root, it.comm, it.stream);
  });
  expect(JoinPatterns(it.size, 0, count),
         [&](int* out) { return ncclAllGather(in, out, count, ncclInt32, it.comm, it.stream); });
  expect(JoinPatterns(it.size, own, count),
         [&](int* out) { return ncclAlltoAll(in, out, count, ncclInt32, it.comm, it.stream); });
  expect(is_root ? JoinPatterns(it.size, 0, count) : Ints(),
         [&](int* out) { return ncclGather(in, out, count, ncclInt32, root, it.comm, it.stream); });
  const ncclCollConfig_t config;
  expect(Pattern(root, own, count), [&](int* out) {
    return ncclScatterConfig(is_root ? in : nullptr, out, count, ncclInt32, root, it.comm,
                             it.stream, &config);
  });
}

// The largest is more than the ranks can have in flight.
void CheckEverySize(Rank& it) {
  for (const int count : {1, 7, 70'001}) CheckCollectives(it, count);
}

TEST(Collectives, RunOnOneRank) {
  OnMachine({}, [] { OnThreads(1, CheckEverySize); });
}

TEST(Collectives, RunOnThreads) {
  OnMachine({}, [] { OnThreads(3, CheckEverySize); });
}

TEST(Collectives, RunOnEightProcessesOfTheOldestDriver) {
  OnMachine({"--gpus", "8xH100", "--driver", "12.0"}, [] { OnProcesses(8, CheckEverySize); });
}

TEST(Collectives, RunWhenWorkIsHeldBack) {
  OnMachine({"--schedule", "lazy"}, [] { OnThreads(4, CheckEverySize); });
}

TEST(Collectives, RunInPlace) {
  OnMachine({}, [] {
    OnThreads(3, [](Rank& it) {
      constexpr int kCount = 100'003;
      constexpr int kAll = 3 * kCount;
      const int own = it.rank * kCount;
      int* data = it.Put(Pattern(it.rank, 0, kAll));
      EXPECT_OK(ncclAllReduce(data, data, kAll, ncclInt32, ncclSum, it.comm, it.stream));
      EXPECT_TRUE(it.Get(data, kAll) == SumOfPatterns(3, 0, kAll));

      data = it.Put(Pattern(it.rank, 0, kAll));
      EXPECT_OK(
          ncclReduceScatter(data, data + own, kCount, ncclInt32, ncclSum, it.comm, it.stream));
      EXPECT_OK(ncclAllGather(data + own, data, kCount, ncclInt32, it.comm, it.stream));
      EXPECT_TRUE(it.Get(data, kAll) == SumOfPatterns(3, 0, kAll));

      data = it.Put(Pattern(it.rank, 0, kAll));
      EXPECT_OK(ncclBcast(data, kAll, ncclInt32, 1, it.comm, it.stream));
      EXPECT_TRUE(it.Get(data, kAll) == Pattern(1, 0, kAll));
    });
  });
}

template <class T>
T Reduced(Rank& it, ncclDataType_t type, ncclRedOp_t op, const std::vector<T>& by_rank) {
  T* data = it.Put<T>({by_rank[it.rank]});
  EXPECT_OK(ncclAllReduce(data, data, 1, type, op, it.comm, it.stream));
  return it.Get(data, 1)[0];
}

TEST(Reductions, FollowTheArithmeticOfTheirType) {
  OnMachine({}, [] {
    OnThreads(2, [](Rank& it) {
      using std::int8_t, std::uint8_t, std::uint16_t;
      EXPECT_EQ(Reduced<int8_t>(it, ncclInt8, ncclSum, {100, 100}), -56);
      EXPECT_EQ(Reduced<int8_t>(it, ncclInt8, ncclMax, {-1, 1}), 1);
      EXPECT_EQ(Reduced<uint8_t>(it, ncclUint8, ncclMax, {255, 1}), 255);
      EXPECT_EQ(Reduced<int>(it, ncclInt32, ncclAvg, {-3, -4}), -3);
      EXPECT_EQ(Reduced<unsigned>(it, ncclUint32, ncclMin, {1U << 31, 5}), 5U);
      EXPECT_EQ(Reduced<std::int64_t>(it, ncclInt64, ncclProd, {1L << 40, -3}), -(3L << 40));
      EXPECT_EQ(Reduced<std::uint64_t>(it, ncclUint64, ncclAvg, {1UL << 63, 2}), (1UL << 62) + 1);
      EXPECT_EQ(Reduced<float>(it, ncclFloat32, ncclMin, {NAN, 2}), 2);
      EXPECT_EQ(Reduced<double>(it, ncclFloat64, ncclProd, {0.1, 3}), 0.1 * 3);
      // 2048 + 1 is a tie, and 65504 is the largest half.
      EXPECT_EQ(Reduced<uint16_t>(it, ncclFloat16, ncclSum, {0x6800, 0x3c00}), 0x6800);
      EXPECT_EQ(Reduced<uint16_t>(it, ncclFloat16, ncclSum, {0x7bff, 0x7bff}), 0x7c00);
      EXPECT_EQ(Reduced<uint16_t>(it, ncclFloat16, ncclAvg, {0x7bff, 0x7bff}), 0x7bff);
      EXPECT_EQ(Reduced<uint16_t>(it, ncclBfloat16, ncclSum, {0x3f80, 0x4000}), 0x4040);
      EXPECT_EQ(Reduced<uint8_t>(it, ncclFloat8e4m3, ncclSum, {0x38, 0x40}), 0x44);
      EXPECT_EQ(Reduced<uint8_t>(it, ncclFloat8e5m2, ncclSum, {0x7b, 0x7b}), 0x7b);
    });
  });
}

TEST(Reductions, MultiplyEachRanksInputByItsOwnFactor) {
  OnMachine({}, [] {
    OnThreads(2, [](Rank& it) {
      float factor = it.rank == 0 ? 10 : 100;
      ncclRedOp_t op{};
      EXPECT_OK(it.rank == 0 ? ncclRedOpCreatePreMulSum(&op, &factor, ncclFloat32,
                                                        ncclScalarHostImmediate, it.comm)
                             : ncclRedOpCreatePreMulSum(&op, it.Put<float>({factor}), ncclFloat32,
                                                        ncclScalarDevice, it.comm));
      factor = 0;
      EXPECT_EQ(Reduced<float>(it, ncclFloat32, op, {1, 2}), 210);
      EXPECT_EQ(ncclAllReduce(nullptr, nullptr, 0, ncclInt32, op, it.comm, it.stream),
                ncclInvalidArgument);
      EXPECT_OK(ncclRedOpDestroy(op, it.comm));
      EXPECT_EQ(ncclRedOpDestroy(op, it.comm), ncclInvalidArgument);
    });
  });
}

TEST(Reductions, OfEightBitFloatsNeedHopper) {
  OnMachine({"--gpus", "1xA100"}, [] {
    OnThreads(1, [](Rank& it) {
      int* data = it.Put({0});
      EXPECT_OK(ncclAllGather(data, data, 1, ncclFloat8e4m3, it.comm, it.stream));
      EXPECT_EQ(ncclAllReduce(data, data, 1, ncclFloat8e4m3, ncclSum, it.comm, it.stream),
                ncclInvalidArgument);
    });
  });
}

TEST(Reductions, OfEightBitFloatsAreNotScaledOnOneRank) {
  OnMachine({}, [] {
    Rank it(0, 1, NewId());
    int* data = it.Put({0});
    EXPECT_OK(ncclAllReduce(data, data, 1, ncclFloat8e5m2, ncclSum, it.comm, it.stream));
    EXPECT_EQ(ncclAllReduce(data, data, 1, ncclFloat8e5m2, ncclAvg, it.comm, it.stream),
              ncclInvalidArgument);
  });
}

TEST(Transfers, OfAGroupAdvanceTogetherAndKeepTheirOrder) {
  OnMachine({}, [] {
    OnProcesses(3, [](Rank& it) {
      constexpr int kCount = 200'001;
      const int next = (it.rank + 1) % 3;
      const int previous = (it.rank + 2) % 3;
      const int* in = it.Put(Pattern(it.rank, 0, kCount));
      int* out = it.Put(Ints(kCount + 1));
      EXPECT_OK(ncclGroupStart());
      EXPECT_OK(ncclSend(in, 3, ncclInt8, next, it.comm, it.stream));
      EXPECT_OK(ncclSend(nullptr, 0, ncclInt32, next, it.comm, it.stream));
      EXPECT_OK(ncclSend(reinterpret_cast<const char*>(in) + 3, 4 * kCount - 3, ncclInt8, next,
                         it.comm, it.stream));
      EXPECT_OK(ncclSend(in + 5, 1, ncclInt32, it.rank, it.comm, it.stream));
      EXPECT_OK(ncclRecv(out, 3, ncclInt8, previous, it.comm, it.stream));
      EXPECT_OK(ncclRecv(nullptr, 0, ncclInt32, previous, it.comm, it.stream));
      EXPECT_OK(ncclRecv(reinterpret_cast<char*>(out) + 3, 4 * kCount - 3, ncclInt8, previous,
                         it.comm, it.stream));
      EXPECT_OK(ncclRecv(out + kCount, 1, ncclInt32, it.rank, it.comm, it.stream));
      EXPECT_OK(ncclGroupEnd());
      EXPECT_TRUE(it.Get(out, kCount) == Pattern(previous, 0, kCount));
      EXPECT_EQ(it.Get(out + kCount, 1), Pattern(it.rank, 5, 1));
    });
  });
}

TEST(Arguments, ThatAreInvalidFailTheCallAndItsWholeGroup) {
  OnMachine({}, [] {
    OnThreads(2, [](Rank& it) {
      int* data = it.Put({1});
      const auto reduce = [&](int type, int op, int root, ncclComm_t comm) {
        return ncclReduce(data, data, 1, ncclDataType_t(type), ncclRedOp_t(op), root, comm,
                          it.stream);
      };
      EXPECT_EQ(reduce(ncclNumTypes, ncclSum, 0, it.comm), ncclInvalidArgument);
      EXPECT_EQ(reduce(ncclInt32, ncclNumOps, 0, it.comm), ncclInvalidArgument);
      EXPECT_EQ(reduce(ncclInt32, -1, 0, it.comm), ncclInvalidArgument);
      EXPECT_EQ(reduce(ncclInt32, ncclSum, -1, it.comm), ncclInvalidArgument);
      EXPECT_EQ(reduce(ncclInt32, ncclSum, 0, nullptr), ncclInvalidArgument);
      EXPECT_EQ(ncclSend(data, 1, ncclInt32, it.rank, it.comm, it.stream), ncclInvalidUsage);
      EXPECT_EQ(ncclGroupEnd(), ncclInvalidUsage);
      const ncclCollConfig_t raw{.magic = 0};
      EXPECT_EQ(ncclAllGatherConfig(data, data, 1, ncclInt32, it.comm, it.stream, &raw),
                ncclInvalidArgument);

      EXPECT_OK(ncclGroupStart());
      EXPECT_OK(reduce(ncclInt32, ncclSum, 0, it.comm));
      EXPECT_EQ(reduce(ncclInt32, ncclSum, 2, it.comm), ncclInvalidArgument);
      EXPECT_EQ(ncclGroupEnd(), ncclInvalidArgument);
      EXPECT_THAT(it.Get(data, 1), ElementsAre(1));
      EXPECT_OK(ncclAllReduce(data, data, 1, ncclInt32, ncclSum, it.comm, it.stream));
      EXPECT_THAT(it.Get(data, 1), ElementsAre(2));
    });
  });
}

TEST(Buffers, ThatAreTooShortFaultTheContext) {
  const Outcome outcome = WithFindings({}, [] {
    OnThreads(2, [](Rank& it) {
      int* data = it.Put(Ints(1024));
      EXPECT_OK(ncclAllGather(data + 1024L * it.rank, data, 1024, ncclInt32, it.comm, it.stream));
      EXPECT_EQ(Cuda().StreamSynchronize(it.stream), CUDA_ERROR_ILLEGAL_ADDRESS);
    });
  });
  EXPECT_THAT(outcome.report, HasSubstr("kernel ncclAllGather faulted: 8192 bytes at"));
}

TEST(Buffers, ThatOverlapAreReported) {
  const Outcome outcome = WithFindings({}, [] {
    OnThreads(2, [](Rank& it) {
      int* data = it.Put(Ints(4));
      EXPECT_OK(ncclAllGather(data, data, 2, ncclInt32, it.comm, it.stream));
    });
  });
  EXPECT_THAT(outcome.report, HasSubstr("ncclAllGather was given buffers that overlap"));
}

}  // namespace
}  // namespace cuseam::nccl
