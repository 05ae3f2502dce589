#include <thread>

#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

class Context : public Conformance {
 protected:
  bool PrimaryIsActive() {
    unsigned flags = 0;
    int active = 0;
    Must(cu.DevicePrimaryCtxGetState(0, &flags, &active));
    return active != 0;
  }

  std::size_t Limit(CUlimit limit) {
    std::size_t value = 0;
    Must(cu.CtxGetLimit(&value, limit));
    return value;
  }

  CUcontext context = nullptr;
  CUdeviceptr address = 0;
};

TEST_F(Context, ThePrimaryIsCountedAndKeepsItsHandle) {
  ASSERT_OK(cu.DevicePrimaryCtxRetain(&context, 0));
  EXPECT_EQ(context, primary);
  EXPECT_ERROR(cu.CtxDestroy(primary), INVALID_CONTEXT);
  EXPECT_OK(cu.DevicePrimaryCtxRelease(0));
  EXPECT_TRUE(PrimaryIsActive());
  EXPECT_OK(cu.DevicePrimaryCtxRelease(0));
  EXPECT_FALSE(PrimaryIsActive());
  EXPECT_ERROR(cu.DevicePrimaryCtxRelease(0), INVALID_CONTEXT);
  EXPECT_ERROR(cu.MemAlloc(&address, 16), CONTEXT_IS_DESTROYED);
}

TEST_F(Context, AResetFreesEverythingAndKeepsTheReferences) {
  const CUdeviceptr old = Allocate(16);
  ASSERT_OK(cu.DevicePrimaryCtxReset(0));
  EXPECT_FALSE(PrimaryIsActive());
  EXPECT_EQ(Current(), primary);
  CUdevice device = -1;
  EXPECT_OK(cu.CtxGetDevice(&device));
  EXPECT_ERROR(cu.CtxSynchronize(), CONTEXT_IS_DESTROYED);
  EXPECT_ERROR(cu.MemFree(old), CONTEXT_IS_DESTROYED);

  ASSERT_OK(cu.DevicePrimaryCtxRetain(&context, 0));
  EXPECT_EQ(context, primary);
  EXPECT_ERROR(cu.MemFree(old), INVALID_VALUE);
  EXPECT_OK(cu.DevicePrimaryCtxRelease(0));
  EXPECT_TRUE(PrimaryIsActive());
}

TEST_F(Context, EachThreadHasAStack) {
  std::thread([&] { EXPECT_EQ(Current(), nullptr); }).join();
  ASSERT_OK(cu.CtxCreate(&context, 0, 0));
  EXPECT_EQ(Current(), context);
  EXPECT_ERROR(cu.CtxPushCurrent(nullptr), INVALID_VALUE);
  EXPECT_OK(cu.CtxPushCurrent(primary));
  EXPECT_OK(cu.CtxSetCurrent(nullptr));
  EXPECT_EQ(Current(), context);
  EXPECT_OK(cu.CtxDestroy(context));
  EXPECT_OK(cu.CtxPopCurrent(&context));
  EXPECT_EQ(context, primary);
  EXPECT_ERROR(cu.CtxPopCurrent(&context), INVALID_CONTEXT);
}

TEST_F(Context, OneDestroyedBelowTheTopStaysOnTheStack) {
  ASSERT_OK(cu.CtxCreate(&context, 0, 0));
  const CUdeviceptr owned = Allocate(16);
  ASSERT_OK(cu.CtxPushCurrent(primary));
  EXPECT_OK(cu.CtxDestroy(context));
  EXPECT_ERROR(cu.MemFree(owned), INVALID_VALUE);
  ASSERT_OK(cu.CtxPopCurrent(nullptr));
  EXPECT_EQ(Current(), context);
  EXPECT_ERROR(cu.MemAlloc(&address, 16), CONTEXT_IS_DESTROYED);
}

TEST_F(Context, CallsThatNameAStreamOrPointerNeedNone) {
  const CUdeviceptr memory = Allocate(16);
  CUstream stream = NewStream();
  CUevent event = NewEvent();
  ASSERT_OK(cu.CtxPopCurrent(nullptr));
  EXPECT_ERROR(cu.MemAlloc(&address, 16), INVALID_CONTEXT);
  EXPECT_ERROR(cu.MemsetD8(memory, 0, 4), INVALID_CONTEXT);
  EXPECT_ERROR(cu.StreamQuery(nullptr), INVALID_CONTEXT);
  EXPECT_ERROR(cu.ProfilerStart(), INVALID_CONTEXT);
  EXPECT_OK(cu.MemsetD8Async(memory, 0, 4, stream));
  EXPECT_OK(cu.EventRecord(event, stream));
  EXPECT_OK(cu.EventSynchronize(event));
  EXPECT_OK(cu.EventDestroy(event));
  EXPECT_OK(cu.StreamDestroy(stream));
  EXPECT_OK(cu.MemFree(memory));
}

TEST_F(Context, ChecksAndReportsFlags) {
  unsigned flags = 0;
  for (const unsigned invalid : {3, 8, 256}) {
    EXPECT_ERROR(cu.DevicePrimaryCtxSetFlags(0, invalid), INVALID_VALUE) << invalid;
  }
  EXPECT_ERROR(cu.CtxCreate(&context, 3, 0), INVALID_VALUE);
  EXPECT_OK(cu.DevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_BLOCKING_SYNC));
  EXPECT_OK(cu.CtxGetFlags(&flags));
  EXPECT_EQ(flags, CU_CTX_SCHED_BLOCKING_SYNC | CU_CTX_MAP_HOST);
  SKIP_WITHOUT(CtxSetFlags);
  EXPECT_OK(cu.CtxSetFlags(CU_CTX_SCHED_SPIN));
  EXPECT_OK(cu.CtxGetFlags(&flags));
  EXPECT_EQ(flags, CU_CTX_SCHED_SPIN | CU_CTX_MAP_HOST);
}

TEST_F(Context, RoundsAndChecksLimits) {
  EXPECT_EQ(Limit(CU_LIMIT_STACK_SIZE), 1024);
  EXPECT_OK(cu.CtxSetLimit(CU_LIMIT_STACK_SIZE, 3001));
  EXPECT_EQ(Limit(CU_LIMIT_STACK_SIZE), 3008);
  EXPECT_OK(cu.CtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 3001));
  EXPECT_EQ(Limit(CU_LIMIT_MALLOC_HEAP_SIZE), 4 * kMiB);
  EXPECT_ERROR(cu.CtxSetLimit(CU_LIMIT_STACK_SIZE, kMiB), INVALID_VALUE);
  EXPECT_ERROR(cu.CtxSetLimit(CU_LIMIT_MAX_L2_FETCH_GRANULARITY, 129), INVALID_VALUE);
  EXPECT_ERROR(cu.CtxSetLimit(static_cast<CUlimit>(15), 0), INVALID_VALUE);
}

TEST_F(Context, BoundsTheLimitsOnPrintingAndTheCache) {
  const std::size_t most = Attribute(CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE);
  EXPECT_EQ(Limit(CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT), 2048);
  EXPECT_OK(cu.CtxSetLimit(CU_LIMIT_PRINTF_FIFO_SIZE, 1));
  EXPECT_EQ(Limit(CU_LIMIT_PRINTF_FIFO_SIZE), kMiB / 2);
  EXPECT_OK(cu.CtxSetLimit(CU_LIMIT_MAX_L2_FETCH_GRANULARITY, 32));
  EXPECT_EQ(Limit(CU_LIMIT_MAX_L2_FETCH_GRANULARITY), 32);
  EXPECT_OK(cu.CtxSetLimit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE, most));
  EXPECT_EQ(Limit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE), most);
  EXPECT_ERROR(cu.CtxSetLimit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE, most + 1), INVALID_VALUE);
}

TEST_F(Context, DescribesItself) {
  unsigned version = 0;
  CUfunc_cache config{};
  EXPECT_OK(cu.CtxGetApiVersion(primary, &version));
  EXPECT_EQ(version, 3020);
  EXPECT_OK(cu.CtxSetCacheConfig(CU_FUNC_CACHE_PREFER_L1));
  EXPECT_OK(cu.CtxGetCacheConfig(&config));
  EXPECT_EQ(config, CU_FUNC_CACHE_PREFER_L1);
  EXPECT_OK(cu.ProfilerStart());
  EXPECT_OK(cu.ProfilerStop());
}

TEST_F(Context, GetsANewIdWhenItComesBack) {
  SKIP_WITHOUT(CtxGetId);
  unsigned long long before = 0;
  unsigned long long after = 0;
  ASSERT_OK(cu.CtxGetId(nullptr, &before));
  ASSERT_OK(cu.DevicePrimaryCtxReset(0));
  EXPECT_ERROR(cu.CtxGetId(primary, &after), CONTEXT_IS_DESTROYED);
  ASSERT_OK(cu.DevicePrimaryCtxRetain(&context, 0));
  ASSERT_OK(cu.CtxGetId(primary, &after));
  EXPECT_NE(before, after);
}

TEST_F(Context, TakesDeviceMemoryWhileItLives) {
  const std::size_t before = FreeMemory();
  ASSERT_OK(cu.CtxCreate(&context, 0, 0));
  EXPECT_GT(before - FreeMemory(), 100 * kMiB);
  ASSERT_OK(cu.CtxDestroy(context));
  EXPECT_EQ(FreeMemory(), before);
}

TEST_F(Conformance, TheLogNamesEachCallThatFails) {
  SKIP_WITHOUT(LogsRegisterCallback);
  std::string last;
  CUlogsCallbackHandle handle = nullptr;
  const CUlogsCallback keep = [](void* data, CUlogLevel, char* message, std::size_t length) {
    static_cast<std::string*>(data)->assign(message, length);
  };
  ASSERT_OK(cu.LogsRegisterCallback(keep, &last, &handle));
  cu.StreamDestroy(nullptr);
  EXPECT_OK(cu.LogsUnregisterCallback(handle));
  EXPECT_EQ(last, "Returning 400 (CUDA_ERROR_INVALID_HANDLE) from cuStreamDestroy_v2");
}

}  // namespace
}  // namespace cuseam::test
