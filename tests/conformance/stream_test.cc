#include <thread>

#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

class Stream : public Conformance {
 protected:
  CUstream stream = NewStream();
  CUstream blocking = NewStream(0);
  CUdeviceptr memory = Allocate(64);
};

// Tests that hold a stream up.
class Order : public Stream {
 protected:
  void SetUp() override { SKIP_WITHOUT(StreamWaitValue32); }
};

TEST_F(Stream, ChecksFlagsAndClampsPriorities) {
  int least = 0;
  int greatest = 0;
  int priority = 0;
  unsigned flags = 0;
  CUcontext context = nullptr;
  EXPECT_ERROR(cu.StreamCreate(&stream, 2), INVALID_VALUE);
  EXPECT_ERROR(cu.StreamDestroy(nullptr), INVALID_HANDLE);
  EXPECT_ERROR(cu.StreamDestroy(CU_STREAM_PER_THREAD), INVALID_HANDLE);
  ASSERT_OK(cu.CtxGetStreamPriorityRange(&least, &greatest));
  ASSERT_OK(cu.StreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -100));
  EXPECT_OK(cu.StreamGetPriority(stream, &priority));
  EXPECT_EQ(priority, greatest);
  EXPECT_LT(greatest, least);
  EXPECT_OK(cu.StreamGetFlags(stream, &flags));
  EXPECT_EQ(flags, CU_STREAM_NON_BLOCKING);
  EXPECT_OK(cu.StreamGetCtx(nullptr, &context));
  EXPECT_EQ(context, primary);
  SKIP_WITHOUT(StreamGetDevice);
  CUdevice device = -1;
  EXPECT_OK(cu.StreamGetDevice(stream, &device));
  EXPECT_EQ(device, 0);
}

TEST_F(Stream, TheStreamModeDecidesWhatNullMeans) {
  SKIP_WITHOUT(StreamGetId);
  const auto id_of = [](IDriver& driver, CUstream handle) {
    unsigned long long id = 0;
    Must(driver.StreamGetId(handle, &id));
    return id;
  };
  EXPECT_EQ(id_of(cu, nullptr), id_of(cu, CU_STREAM_LEGACY));

  const auto per_thread = OpenDriver(StreamMode::kPerThread);
  CUcontext context = nullptr;
  ASSERT_OK(per_thread->Init(0));
  ASSERT_OK(per_thread->CtxCreate(&context, 0, 0));
  const unsigned long long mine = id_of(*per_thread, nullptr);
  EXPECT_EQ(mine, id_of(*per_thread, CU_STREAM_PER_THREAD));
  EXPECT_NE(mine, id_of(*per_thread, CU_STREAM_LEGACY));
  std::thread([&] {
    Must(per_thread->CtxSetCurrent(context));
    EXPECT_NE(mine, id_of(*per_thread, nullptr));
  }).join();
  EXPECT_OK(per_thread->CtxDestroy(context));
}

TEST_F(Stream, HostFunctionsRunOnAnotherThreadAndMayNotUseTheDriver) {
  struct Seen {
    IDriver& cu;
    std::thread::id thread;
    CUresult allocation;
    CUresult status;
  } seen{cu, std::this_thread::get_id(), CUDA_SUCCESS, CUDA_ERROR_UNKNOWN};
  const CUhostFn function = [](void* data) {
    auto& it = *static_cast<Seen*>(data);
    CUdeviceptr address = 0;
    it.thread = std::this_thread::get_id();
    it.allocation = it.cu.MemAlloc(&address, 4);
  };
  const CUstreamCallback callback = [](CUstream, CUresult status, void* data) {
    static_cast<Seen*>(data)->status = status;
  };
  EXPECT_OK(cu.LaunchHostFunc(stream, function, &seen));
  EXPECT_ERROR(cu.StreamAddCallback(stream, callback, &seen, 1), INVALID_VALUE);
  EXPECT_OK(cu.StreamAddCallback(stream, callback, &seen, 0));
  EXPECT_OK(cu.StreamSynchronize(stream));
  EXPECT_NE(seen.thread, std::this_thread::get_id());
  EXPECT_ERROR(seen.allocation, NOT_PERMITTED);
  EXPECT_OK(seen.status);
}

TEST_F(Stream, EventsNeedTimingAndOneContext) {
  float milliseconds = -1;
  CUevent start = NewEvent();
  CUevent end = NewEvent();
  CUevent untimed = NewEvent(CU_EVENT_DISABLE_TIMING);
  EXPECT_ERROR(cu.EventCreate(&end, CU_EVENT_INTERPROCESS), INVALID_VALUE);
  EXPECT_OK(cu.EventQuery(start));
  EXPECT_ERROR(cu.EventElapsedTime(&milliseconds, start, end), INVALID_HANDLE);
  for (CUevent event : {start, untimed}) ASSERT_OK(cu.EventRecord(event, stream));
  EXPECT_ERROR(cu.EventRecordWithFlags(end, stream, CU_EVENT_RECORD_EXTERNAL), ILLEGAL_STATE);
  EXPECT_OK(cu.EventRecordWithFlags(end, stream, 0));
  EXPECT_OK(cu.EventSynchronize(end));
  EXPECT_OK(cu.EventElapsedTime(&milliseconds, start, end));
  EXPECT_GE(milliseconds, 0);
  EXPECT_ERROR(cu.EventElapsedTime(&milliseconds, start, untimed), INVALID_HANDLE);

  CUcontext other = nullptr;
  ASSERT_OK(cu.CtxCreate(&other, 0, 0));
  EXPECT_ERROR(cu.EventRecord(start, nullptr), INVALID_HANDLE);
  EXPECT_OK(cu.StreamWaitEvent(nullptr, start, 0));
  EXPECT_OK(cu.CtxDestroy(other));
}

TEST_F(Order, AnEventCarriesAWaitToAnotherStream) {
  CUevent event = NewEvent();
  float milliseconds = 0;
  Block(stream);
  ASSERT_OK(cu.EventRecord(event, stream));
  ASSERT_OK(cu.StreamWaitEvent(blocking, event, 0));
  EXPECT_ERROR(cu.EventQuery(event), NOT_READY);
  EXPECT_ERROR(cu.EventElapsedTime(&milliseconds, event, event), NOT_READY);
  EXPECT_OK(cu.EventDestroy(event));
  EXPECT_OK(cu.StreamDestroy(stream));
  EXPECT_ERROR(cu.StreamQuery(blocking), NOT_READY);
  Unblock();
  EXPECT_OK(cu.StreamSynchronize(blocking));
}

TEST_F(Order, TheLegacyStreamAndBlockingStreamsWaitForEachOther) {
  Block(blocking);
  EXPECT_ERROR(cu.StreamQuery(nullptr), NOT_READY);
  EXPECT_OK(cu.StreamQuery(CU_STREAM_PER_THREAD));
  Unblock();
  ASSERT_OK(cu.CtxSynchronize());

  Block(nullptr);
  EXPECT_OK(cu.StreamQuery(blocking));
  for (CUstream each : {blocking, stream, CU_STREAM_PER_THREAD}) {
    ASSERT_OK(cu.StreamWriteValue32(each, memory, 1, 0));
  }
  EXPECT_OK(cu.StreamSynchronize(stream));
  EXPECT_ERROR(cu.StreamQuery(blocking), NOT_READY);
  EXPECT_ERROR(cu.StreamQuery(CU_STREAM_PER_THREAD), NOT_READY);
}

TEST_F(Order, OnlySomeCallsWaitForTheStream) {
  int pageable = 0;
  void* pinned = AllocatePinned(4);
  EXPECT_FALSE(WaitsFor(blocking, [&] { return cu.MemsetD8(memory, 0, 4); }));
  EXPECT_FALSE(WaitsFor(blocking, [&] { return cu.MemcpyDtoD(memory, memory + 8, 4); }));
  EXPECT_TRUE(WaitsFor(blocking, [&] { return cu.MemcpyHtoD(memory, &pageable, 4); }));
  EXPECT_FALSE(WaitsFor(stream, [&] { return cu.MemcpyDtoH(&pageable, memory, 4); }));
  EXPECT_FALSE(WaitsFor(stream, [&] { return cu.MemcpyDtoHAsync(pinned, memory, 4, stream); }));
  EXPECT_TRUE(WaitsFor(stream, [&] { return cu.MemcpyDtoHAsync(&pageable, memory, 4, stream); }));
  EXPECT_TRUE(WaitsFor(stream, [&] { return cu.MemFree(memory); }));
}

TEST_F(Order, PageableSourcesAreReadAtOnceAndPinnedOnesInTurn) {
  std::uint32_t pageable = 1;
  auto* pinned = static_cast<std::uint32_t*>(AllocatePinned(4));
  *pinned = 1;
  Block(stream);
  ASSERT_OK(cu.MemcpyHtoDAsync(memory, &pageable, 4, stream));
  ASSERT_OK(cu.MemcpyHtoDAsync(memory + 4, pinned, 4, stream));
  pageable = *pinned = 2;
  Unblock();
  ASSERT_OK(cu.StreamSynchronize(stream));
  EXPECT_EQ(Read(memory), 1);
  EXPECT_EQ(Read(memory + 4), 2);
}

TEST_F(Order, EachConditionHoldsAStreamUntilItIsMet) {
  struct Case {
    unsigned condition;
    std::uint32_t wanted, before, after;
  };
  CUstream writer = NewStream();
  for (const Case& each :
       {Case{CU_STREAM_WAIT_VALUE_GEQ, 5, 4, 6}, Case{CU_STREAM_WAIT_VALUE_GEQ, 5, 0xfffffff0, 5},
        Case{CU_STREAM_WAIT_VALUE_EQ, 5, 6, 5}, Case{CU_STREAM_WAIT_VALUE_AND, 6, 9, 2},
        Case{CU_STREAM_WAIT_VALUE_NOR, 0xfffffffe, 1, 0}}) {
    Write(memory, each.before);
    ASSERT_OK(cu.StreamWaitValue32(stream, memory, each.wanted, each.condition));
    EXPECT_ERROR(cu.StreamQuery(stream), NOT_READY) << each.condition;
    ASSERT_OK(cu.StreamWriteValue32(writer, memory, each.after, 0));
    EXPECT_OK(cu.StreamSynchronize(stream));
  }
}

TEST_F(Order, ABatchRunsInOrder) {
  ASSERT_OK(cu.StreamWriteValue64(stream, memory, 1ULL << 32, 0));
  ASSERT_OK(cu.StreamWaitValue64(stream, memory, 1ULL << 32, CU_STREAM_WAIT_VALUE_EQ));
  std::vector<CUstreamBatchMemOpParams> batch(256);
  for (std::size_t i = 0; i < batch.size(); ++i) {
    batch[i].writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, memory};
    batch[i].writeValue.value = i;
  }
  EXPECT_ERROR(cu.StreamBatchMemOp(stream, 256, batch.data(), 0), INVALID_VALUE);
  EXPECT_ERROR(cu.StreamWriteValue64(stream, memory + 4, 0, 0), INVALID_VALUE);
  EXPECT_OK(cu.StreamBatchMemOp(stream, 255, batch.data(), 0));
  ASSERT_OK(cu.StreamSynchronize(stream));
  EXPECT_EQ(Read(memory), 254);
  EXPECT_EQ(Read(memory + 4), 1);
}

TEST_F(Order, AContextRecordsAndWaitsAsAWhole) {
  SKIP_WITHOUT(CtxRecordEvent);
  CUevent event = NewEvent();
  Block(stream);
  ASSERT_OK(cu.CtxRecordEvent(primary, event));
  EXPECT_ERROR(cu.EventQuery(event), NOT_READY);
  ASSERT_OK(cu.CtxWaitEvent(primary, event));
  ASSERT_OK(cu.StreamWriteValue32(blocking, memory, 1, 0));
  EXPECT_ERROR(cu.StreamQuery(blocking), NOT_READY);
}

TEST_F(Stream, TheFlagsOfAWaitAreCheckedBeforeItsEvent) {
  EXPECT_ERROR(cu.StreamWaitEvent(nullptr, nullptr, 2), INVALID_VALUE);
  EXPECT_ERROR(cu.StreamWaitEvent(nullptr, nullptr, 0), INVALID_HANDLE);
}

TEST_F(Stream, ValuesCannotBeInManagedOrPooledMemory) {
  SKIP_WITHOUT(StreamWriteValue32);
  CUdeviceptr managed = 0;
  CUdeviceptr pooled = 0;
  ASSERT_OK(cu.MemAllocManaged(&managed, 4, CU_MEM_ATTACH_GLOBAL));
  ASSERT_OK(cu.MemAllocAsync(&pooled, 4, nullptr));
  EXPECT_ERROR(cu.StreamWriteValue32(nullptr, managed, 1, 0), INVALID_VALUE);
  EXPECT_ERROR(cu.StreamWaitValue32(nullptr, pooled, 0, 0), INVALID_VALUE);
  EXPECT_OK(cu.MemFreeAsync(pooled, nullptr));
}

}  // namespace
}  // namespace cuseam::test
