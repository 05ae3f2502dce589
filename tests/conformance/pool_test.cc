#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

class Pool : public Conformance {
 protected:
  Pool() {
    CUmemPoolProps properties{};
    properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = OnDevice().location;
    Must(cu.MemPoolCreate(&pool, &properties));
  }
  ~Pool() override {
    if (pool != nullptr) cu.MemPoolDestroy(pool);
  }

  CUdeviceptr Take(std::size_t size) {
    CUdeviceptr address = 0;
    Must(cu.MemAllocFromPoolAsync(&address, size, pool, stream));
    return address;
  }

  cuuint64_t Figure(CUmemPool_attribute attribute) {
    cuuint64_t value = 0;
    Must(cu.MemPoolGetAttribute(pool, attribute, &value));
    return value;
  }

  CUmemoryPool pool = nullptr;
  CUstream stream = NewStream();
};

TEST_F(Pool, GrowsInChunksAndShrinksAtASynchronisation) {
  const CUdeviceptr small = Take(1000);
  EXPECT_EQ(Figure(CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT), 32 * kMiB);
  const CUdeviceptr large = Take(40 * kMiB);
  EXPECT_EQ(Figure(CU_MEMPOOL_ATTR_USED_MEM_CURRENT), 40 * kMiB + 1000);
  EXPECT_OK(cu.MemFreeAsync(small, stream));
  EXPECT_ERROR(cu.MemFreeAsync(small, stream), INVALID_VALUE);
  EXPECT_OK(cu.MemFreeAsync(large, stream));
  EXPECT_EQ(Figure(CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT), 64 * kMiB);
  EXPECT_OK(cu.StreamSynchronize(stream));
  EXPECT_EQ(Figure(CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT), 0);
  EXPECT_EQ(Figure(CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH), 64 * kMiB);
}

TEST_F(Pool, KeepsMemoryUpToItsThresholdUntilTrimmed) {
  cuuint64_t threshold = UINT64_MAX;
  ASSERT_OK(cu.MemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold));
  EXPECT_ERROR(cu.MemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &threshold),
               INVALID_VALUE);
  EXPECT_OK(cu.MemFreeAsync(Take(100 * kMiB), stream));
  EXPECT_OK(cu.StreamSynchronize(stream));
  EXPECT_EQ(Figure(CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT), 128 * kMiB);
  EXPECT_OK(cu.MemPoolTrimTo(pool, 40 * kMiB));
  EXPECT_EQ(Figure(CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT), 64 * kMiB);
}

TEST_F(Pool, ReusesAFreeOnItsStreamBeforeThatHasRun) {
  SKIP_WITHOUT(StreamWaitValue32);
  auto* seen = static_cast<std::uint32_t*>(AllocatePinned(4));
  const CUdeviceptr first = Take(1000);
  Block(stream);
  EXPECT_OK(cu.MemsetD32Async(first, 3, 1, stream));
  EXPECT_OK(cu.MemcpyDtoHAsync(seen, first, 4, stream));
  EXPECT_OK(cu.MemFreeAsync(first, stream));
  EXPECT_EQ(Take(1000), first);
  EXPECT_OK(cu.MemFreeAsync(first, stream));
  Unblock();
  EXPECT_OK(cu.StreamSynchronize(stream));
  EXPECT_EQ(*seen, 3);
}

TEST_F(Pool, ItsAllocationsOutliveItAndTheDefaultReturns) {
  CUmemoryPool standard = nullptr;
  CUmemoryPool current = nullptr;
  CUdeviceptr address = 0;
  ASSERT_OK(cu.DeviceGetDefaultMemPool(&standard, 0));
  EXPECT_ERROR(cu.MemPoolDestroy(standard), INVALID_VALUE);
  ASSERT_OK(cu.DeviceSetMemPool(0, pool));
  ASSERT_OK(cu.MemAllocAsync(&address, 4, nullptr));
  EXPECT_EQ(Figure(CU_MEMPOOL_ATTR_USED_MEM_CURRENT), 4);
  ASSERT_OK(cu.MemPoolDestroy(std::exchange(pool, nullptr)));
  EXPECT_OK(cu.DeviceGetMemPool(&current, 0));
  EXPECT_EQ(current, standard);
  Write(address, 8);
  EXPECT_EQ(Read(address), 8);
  EXPECT_OK(cu.MemFree(address));
}

TEST_F(Pool, ItsOwnDeviceAlwaysHasAccess) {
  CUmemAccessDesc grant{OnDevice().location, CU_MEM_ACCESS_FLAGS_PROT_NONE};
  EXPECT_ERROR(cu.MemPoolSetAccess(pool, &grant, 1), INVALID_DEVICE);
  EXPECT_OK(cu.MemPoolGetAccess(&grant.flags, pool, &grant.location));
  EXPECT_EQ(grant.flags, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  EXPECT_OK(cu.MemPoolSetAccess(pool, &grant, 1));
}

TEST_F(Pool, APeerNeedsAccessForAnyCopyButAPeerCopy) {
  SKIP_WITHOUT_TWO_GPUS();
  const CUdeviceptr pooled = Take(64);
  Write(pooled, 5);
  CUcontext peer = nullptr;
  Must(cu.CtxCreate(&peer, 0, 1));
  const CUdeviceptr own = Allocate(64);
  EXPECT_ERROR(cu.MemcpyAsync(own, pooled, 64, nullptr), INVALID_VALUE);
  EXPECT_OK(cu.MemcpyPeer(own, peer, pooled, primary, 64));
  const CUmemAccessDesc grant{OnDevice(1).location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  EXPECT_OK(cu.MemPoolSetAccess(pool, &grant, 1));
  EXPECT_EQ(Read(pooled), 5);
  Must(cu.CtxDestroy(peer));
  EXPECT_OK(cu.MemFreeAsync(pooled, stream));
}

TEST_F(Pool, AWatermarkIsResetToWhatIsInUse) {
  const CUdeviceptr address = Take(1000);
  std::uint64_t figure = 0;
  EXPECT_OK(cu.MemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &figure));
  EXPECT_OK(cu.MemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH, &figure));
  EXPECT_OK(cu.MemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &figure));
  EXPECT_EQ(figure, 1000);
  EXPECT_OK(cu.MemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH, &figure));
  EXPECT_EQ(figure, 32 * kMiB);
  EXPECT_OK(cu.MemFreeAsync(address, stream));
}

}  // namespace
}  // namespace cuseam::test
