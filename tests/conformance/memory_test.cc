#include <sys/mman.h>

#include <array>
#include <csignal>
#include <cstring>
#include <numeric>

#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

class Memory : public Conformance {
 protected:
  template <class T = unsigned>
  T AttributeAt(CUdeviceptr at, CUpointer_attribute attribute) {
    T value{};
    Must(cu.PointerGetAttribute(&value, attribute, at));
    return value;
  }

  CUdeviceptr address = 0;
  std::size_t size = 0;
  void* pointer = nullptr;
  std::array<std::uint8_t, 8192> host{};
};

CUdeviceptr AddressOf(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

TEST_F(Memory, RefusesNothingAndTooMuch) {
  EXPECT_ERROR(cu.MemAlloc(&address, 0), INVALID_VALUE);
  EXPECT_ERROR(cu.MemAlloc(&address, std::size_t{1} << 40), OUT_OF_MEMORY);
  EXPECT_ERROR(cu.MemAlloc(&address, SIZE_MAX), OUT_OF_MEMORY);
  EXPECT_ERROR(cu.MemHostAlloc(&pointer, SIZE_MAX, 0), OUT_OF_MEMORY);
  EXPECT_OK(cu.MemAllocHost(&pointer, 0));
  EXPECT_EQ(pointer, nullptr);
}

TEST_F(Memory, SmallAllocationsShareAPage) {
  std::size_t total = 0;
  ASSERT_OK(cu.DeviceTotalMem(&size, 0));
  ASSERT_OK(cu.MemGetInfo(nullptr, &total));
  EXPECT_EQ(total, size);
  const std::size_t before = FreeMemory();
  const CUdeviceptr first = Allocate(1);
  EXPECT_EQ(Allocate(513), first + 512);
  EXPECT_EQ(before - FreeMemory(), kPage);
  address = Allocate(kPage + 1);
  EXPECT_EQ(address % kPage, 0);
  EXPECT_EQ(before - FreeMemory(), 3 * kPage);
  EXPECT_OK(cu.MemFree(address));
  EXPECT_EQ(before - FreeMemory(), kPage);
}

TEST_F(Memory, FreesOnlyItsOwnKindAndOnlyOnce) {
  address = Allocate(1000);
  pointer = AllocatePinned(1000);
  EXPECT_ERROR(cu.MemFree(address + 256), INVALID_VALUE);
  EXPECT_ERROR(cu.MemFree(AddressOf(pointer)), INVALID_VALUE);
  EXPECT_ERROR(cu.MemFreeHost(reinterpret_cast<void*>(address)), INVALID_VALUE);
  EXPECT_OK(cu.MemFree(0));
  EXPECT_OK(cu.MemFree(address));
  EXPECT_ERROR(cu.MemFree(address), INVALID_VALUE);
  EXPECT_OK(cu.MemFreeHost(pointer));
}

TEST_F(Memory, TheHostCannotTouchDeviceMemory) {
  address = Allocate(4);
  GTEST_FLAG_SET(death_test_style, "fast");
  const auto touch = [&] {
    std::signal(SIGSEGV, SIG_DFL);
    return *reinterpret_cast<volatile int*>(address);
  };
  EXPECT_EXIT(touch(), testing::KilledBySignal(SIGSEGV), "");
}

TEST_F(Memory, BytesSurviveEveryKindOfCopy) {
  std::iota(host.begin(), host.end(), 1);
  const CUdeviceptr device = Allocate(6 * host.size());
  const auto part = [&](int i) { return device + i * host.size(); };
  CUstream stream = NewStream(0);
  EXPECT_OK(cu.MemcpyHtoD(part(0), host.data(), host.size()));
  EXPECT_OK(cu.MemcpyDtoD(part(1), part(0), host.size()));
  EXPECT_OK(cu.MemcpyDtoDAsync(part(2), part(1), host.size(), stream));
  EXPECT_OK(cu.Memcpy(part(3), part(2), host.size()));
  EXPECT_OK(cu.MemcpyPeer(part(4), primary, part(3), primary, host.size()));
  EXPECT_OK(cu.MemcpyPeerAsync(part(5), primary, part(4), primary, host.size(), stream));
  decltype(host) back{};
  EXPECT_OK(cu.MemcpyAsync(AddressOf(back.data()), part(5), host.size(), stream));
  EXPECT_EQ(back, host);
}

TEST_F(Memory, CopiesAndMemsetsStayWithinTheAllocation) {
  address = Allocate(1000);
  EXPECT_ERROR(cu.MemcpyDtoH(host.data(), address, 1001), INVALID_VALUE);
  EXPECT_ERROR(cu.MemcpyHtoD(address, nullptr, 4), INVALID_VALUE);
  EXPECT_ERROR(cu.MemcpyDtoD(address, AddressOf(host.data()), 4), INVALID_VALUE);
  EXPECT_ERROR(cu.MemsetD8(address, 0, 1001), INVALID_VALUE);
  EXPECT_ERROR(cu.MemsetD16(address + 1, 0, 1), INVALID_VALUE);
  EXPECT_OK(cu.MemcpyHtoD(0, nullptr, 0));
  EXPECT_OK(cu.MemsetD32(address + 1, 0, 0));
  EXPECT_OK(cu.MemsetD2D8(address, 110, 0, 10, 10));
  EXPECT_ERROR(cu.MemsetD2D8(address, 110, 0, 11, 10), INVALID_VALUE);
  EXPECT_ERROR(cu.MemsetD2D8(address, 4, 0, 8, 2), INVALID_VALUE);
  EXPECT_ERROR(cu.MemsetD2D32(address, 10, 0, 2, 2), INVALID_VALUE);
}

TEST_F(Memory, MemsetsOfEachWidthFillExactlyTheirElements) {
  address = Allocate(64);
  const std::array<std::uint32_t, 8> expected = {0x00000201, 0x00040003, 5,   6,
                                                 0x000a0807, 0xb,        0xc, 0xd};
  EXPECT_OK(cu.MemsetD32(address, 0, 16));
  EXPECT_OK(cu.MemsetD8(address, 1, 1));
  EXPECT_OK(cu.MemsetD8Async(address + 1, 2, 1, nullptr));
  EXPECT_OK(cu.MemsetD16(address + 4, 3, 1));
  EXPECT_OK(cu.MemsetD16Async(address + 6, 4, 1, nullptr));
  EXPECT_OK(cu.MemsetD2D32(address + 8, 32, 5, 1, 2));
  EXPECT_OK(cu.MemsetD32Async(address + 12, 6, 1, nullptr));
  EXPECT_OK(cu.MemsetD2D8(address + 16, 32, 7, 1, 2));
  EXPECT_OK(cu.MemsetD2D8Async(address + 17, 32, 8, 1, 2, nullptr));
  EXPECT_OK(cu.MemsetD2D16(address + 18, 32, 0xa, 1, 2));
  EXPECT_OK(cu.MemsetD2D16Async(address + 20, 32, 0xb, 1, 2, nullptr));
  EXPECT_OK(cu.MemsetD2D32Async(address + 24, 32, 0xc, 1, 2, nullptr));
  Write(address + 28, 0xd);
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_EQ(Read(address + 4 * i), expected[i]) << i;
  EXPECT_EQ(Read(address + 32 + 8), 5);
  EXPECT_EQ(Read(address + 32 + 12), 0);
}

TEST_F(Memory, ALargeMemsetReachesBothEnds) {
  constexpr std::size_t kWords = 2 * kMiB;
  address = Allocate(4 * kWords);
  EXPECT_OK(cu.MemsetD32(address, 0x01020304, kWords));
  EXPECT_OK(cu.MemsetD32(address + 4, 0, kWords - 2));
  EXPECT_EQ(Read(address), 0x01020304);
  EXPECT_EQ(Read(address + 4) | Read(address + 2 * kWords) | Read(address + 4 * kWords - 8), 0);
  EXPECT_EQ(Read(address + 4 * kWords - 4), 0x01020304);
}

TEST_F(Memory, CopiesRectangles) {
  ASSERT_OK(cu.MemAllocPitch(&address, &size, 513, 3, 4));
  EXPECT_EQ(size, 1024);
  std::iota(host.begin(), host.end(), 0);
  CUDA_MEMCPY2D copy{};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = host.data();
  copy.srcPitch = 16;
  copy.srcXInBytes = 4;
  copy.srcY = 1;
  copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.dstDevice = address;
  copy.dstPitch = size;
  copy.WidthInBytes = 4;
  copy.Height = 3;
  EXPECT_OK(cu.Memcpy2D(&copy));
  EXPECT_EQ(Read(address + 2 * size), 0x37363534);
  copy.srcY = 0;
  EXPECT_OK(cu.Memcpy2DAsync(&copy, nullptr));
  EXPECT_EQ(Read(address + 2 * size), 0x27262524);
  EXPECT_OK(cu.Memcpy2DUnaligned(&copy));
  copy.srcXInBytes = 13;
  EXPECT_ERROR(cu.Memcpy2D(&copy), INVALID_VALUE);
}

TEST_F(Memory, PinnedAndManagedMemoryIsAtOneAddressForBoth) {
  ASSERT_OK(cu.MemHostAlloc(&pointer, 4, CU_MEMHOSTALLOC_WRITECOMBINED));
  unsigned flags = 0;
  EXPECT_OK(cu.MemHostGetFlags(&flags, pointer));
  EXPECT_EQ(flags, CU_MEMHOSTALLOC_WRITECOMBINED | CU_MEMHOSTALLOC_DEVICEMAP);
  EXPECT_OK(cu.MemHostGetDevicePointer(&address, pointer, 0));
  Write(address, 5);
  EXPECT_EQ(*static_cast<int*>(pointer), 5);

  EXPECT_ERROR(cu.MemAllocManaged(&address, 4, 0), INVALID_VALUE);
  ASSERT_OK(cu.MemAllocManaged(&address, 4, CU_MEM_ATTACH_GLOBAL));
  *reinterpret_cast<int*>(address) = 6;
  EXPECT_EQ(Read(address), 6);
  EXPECT_EQ(AttributeAt(address, CU_POINTER_ATTRIBUTE_IS_MANAGED), 1);
  EXPECT_OK(cu.MemFree(address));
}

TEST_F(Memory, RegistersExactlyTheBytesGiven) {
  std::uint8_t* first = host.data() + 128;
  ASSERT_OK(cu.MemHostRegister(first, 1000, 0));
  EXPECT_ERROR(cu.MemHostRegister(first + 999, 8, 0), HOST_MEMORY_ALREADY_REGISTERED);
  EXPECT_ERROR(cu.MemHostRegister(AllocatePinned(4), 4, 0), INVALID_VALUE);
  EXPECT_ERROR(cu.MemHostRegister(reinterpret_cast<void*>(0x10000), 4096, 0), INVALID_VALUE);
  EXPECT_OK(cu.MemsetD8(AddressOf(first), 9, 1000));
  EXPECT_EQ(first[999], 9);
  EXPECT_ERROR(cu.MemcpyHtoD(Allocate(1001), first, 1001), INVALID_VALUE);
  EXPECT_ERROR(cu.MemHostUnregister(first + 8), INVALID_VALUE);
  EXPECT_OK(cu.MemHostUnregister(first));
  EXPECT_ERROR(cu.MemHostUnregister(first), HOST_MEMORY_NOT_REGISTERED);
}

TEST_F(Memory, DescribesAPointerIntoAnAllocation) {
  const CUdeviceptr base = Allocate(1000);
  const CUdeviceptr inner = base + 8;
  EXPECT_EQ(AttributeAt(inner, CU_POINTER_ATTRIBUTE_MEMORY_TYPE), CU_MEMORYTYPE_DEVICE);
  EXPECT_EQ(AttributeAt<CUcontext>(inner, CU_POINTER_ATTRIBUTE_CONTEXT), primary);
  EXPECT_EQ(AttributeAt<CUdeviceptr>(inner, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR), base);
  EXPECT_ERROR(cu.PointerGetAttribute(&pointer, CU_POINTER_ATTRIBUTE_HOST_POINTER, inner),
               INVALID_VALUE);
  EXPECT_OK(cu.MemGetAddressRange(&address, &size, inner));
  EXPECT_EQ(size, 1000);
  EXPECT_ERROR(cu.MemGetAddressRange(&address, &size, base + 1000), NOT_FOUND);
  const unsigned on = 1;
  EXPECT_OK(cu.PointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, base));
  EXPECT_EQ(AttributeAt(inner, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS), 1);
}

TEST_F(Memory, DescribesTheMappingThatHoldsAnAllocation) {
  if (cu.Version() < 12000) GTEST_SKIP() << "these attributes need driver 12.0";
  const CUdeviceptr base = Allocate(2 * kPage);
  const CUdeviceptr inner = base + kPage;
  EXPECT_EQ(AttributeAt<CUdeviceptr>(inner, CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR), base);
  EXPECT_EQ(AttributeAt<std::size_t>(inner, CU_POINTER_ATTRIBUTE_MAPPING_SIZE), 2 * kPage);
  EXPECT_EQ(AttributeAt<CUmemoryPool>(inner, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE), nullptr);
  const auto block_of = [&](CUdeviceptr at) {
    return AttributeAt<std::uint64_t>(at, CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID);
  };
  EXPECT_EQ(block_of(inner), block_of(base));
  EXPECT_NE(block_of(inner), block_of(Allocate(2 * kPage)));
}

TEST_F(Memory, OnlyTheQueryOfSeveralAttributesAcceptsAPlainPointer) {
  int type = -1;
  int device = 0;
  CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                      CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                      CU_POINTER_ATTRIBUTE_HOST_POINTER};
  void* values[] = {&type, &device, static_cast<void*>(&pointer)};
  EXPECT_ERROR(cu.PointerGetAttribute(&type, attributes[0], AddressOf(&host)), INVALID_VALUE);
  EXPECT_OK(cu.PointerGetAttributes(3, attributes, values, AddressOf(&host)));
  EXPECT_EQ(type, 0);
  EXPECT_EQ(device, CU_DEVICE_INVALID);
  EXPECT_EQ(pointer, &host);
}

TEST_F(Memory, APitchIsLimitedByMemoryAlone) {
  std::size_t pitch = 0;
  EXPECT_OK(cu.MemAllocPitch(&address, &pitch, std::size_t{1} << 32, 1, 4));
  EXPECT_ERROR(cu.MemAllocPitch(&address, &pitch, std::size_t{1} << 40, 1, 4), OUT_OF_MEMORY);
  EXPECT_ERROR(cu.MemAllocPitch(&address, &pitch, SIZE_MAX, 1, 4), INVALID_VALUE);
}

TEST_F(Memory, QueriesOfHostMemoryTakeMoreThanPinnedMemory) {
  void* pinned = nullptr;
  CUdeviceptr managed = 0;
  ASSERT_OK(cu.MemHostAlloc(&pinned, 64, CU_MEMHOSTALLOC_PORTABLE));
  ASSERT_OK(cu.MemAllocManaged(&managed, 64, CU_MEM_ATTACH_GLOBAL));
  const CUdeviceptr mapped = MapAndAllow(Create(kPage, OnDevice()), kPage);
  const auto flags_of = [&](CUdeviceptr at) {
    unsigned flags = 0;
    return cu.MemHostGetFlags(&flags, reinterpret_cast<void*>(at)) == CUDA_SUCCESS ? flags : 0;
  };
  EXPECT_EQ(flags_of(reinterpret_cast<CUdeviceptr>(pinned)), 3);
  EXPECT_EQ(flags_of(reinterpret_cast<CUdeviceptr>(AllocatePinned(64))), 3) << "in the same page";
  EXPECT_EQ(flags_of(managed), 2);
  EXPECT_EQ(flags_of(mapped), 3);
  EXPECT_EQ(flags_of(Allocate(64)), 0);

  CUdeviceptr seen = 0;
  EXPECT_ERROR(cu.MemHostGetDevicePointer(&seen, reinterpret_cast<void*>(managed), 0),
               INVALID_VALUE);
  EXPECT_OK(cu.MemHostGetDevicePointer(&seen, reinterpret_cast<void*>(mapped + 8), 0));
  EXPECT_EQ(seen, mapped);
}

TEST_F(Conformance, ReadOnlyPagesAreRegisteredOnlyAsSuch) {
  void* page = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT_ERROR(cu.MemHostRegister(page, 4096, CU_MEMHOSTREGISTER_READ_ONLY), INVALID_VALUE);
  mprotect(page, 4096, PROT_READ);
  EXPECT_ERROR(cu.MemHostRegister(page, 4096, 0), INVALID_VALUE);
  ASSERT_OK(cu.MemHostRegister(page, 4096, CU_MEMHOSTREGISTER_READ_ONLY));
  unsigned access = 0;
  EXPECT_OK(cu.PointerGetAttribute(&access, CU_POINTER_ATTRIBUTE_ACCESS_FLAGS,
                                   reinterpret_cast<CUdeviceptr>(page)));
  EXPECT_EQ(access, CU_MEM_ACCESS_FLAGS_PROT_READ);
  EXPECT_OK(cu.MemHostUnregister(page));
  munmap(page, 4096);
}

TEST_F(Conformance, ADevicePointerIsThatOfTheCurrentContext) {
  CUdeviceptr address = Allocate(4);
  Must(cu.CtxSetCurrent(nullptr));
  EXPECT_ERROR(cu.PointerGetAttribute(&address, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, address),
               INVALID_CONTEXT);
  Must(cu.CtxSetCurrent(primary));
}

TEST_F(Conformance, SyncMemopsMakesACopyOnTheDeviceWait) {
  SKIP_WITHOUT(CtxSetFlags);
  const CUdeviceptr marked = Allocate(2 * kPage), plain = Allocate(2 * kPage);
  CUstream blocking = NewStream(0);
  const unsigned yes = 1;
  Must(cu.MemcpyDtoD(plain, marked, 4));
  Must(cu.MemsetD8(plain, 0, 4));
  Must(cu.PointerSetAttribute(&yes, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, marked));
  EXPECT_TRUE(WaitsFor(blocking, [&] { return cu.MemcpyDtoD(plain, marked, 4); }));
  Must(cu.CtxSetFlags(0x80));
  EXPECT_TRUE(WaitsFor(blocking, [&] { return cu.MemsetD8(plain, 0, 4); }));
  Must(cu.CtxSetFlags(0));
}

TEST_F(Conformance, AdviceIsOnlyForManagedMemory) {
  CUdeviceptr managed = 0;
  ASSERT_OK(cu.MemAllocManaged(&managed, kMiB, CU_MEM_ATTACH_GLOBAL));
  EXPECT_OK(cu.MemAdvise(managed, kMiB, CU_MEM_ADVISE_SET_READ_MOSTLY, 0));
  EXPECT_ERROR(cu.MemAdvise(Allocate(64), 64, CU_MEM_ADVISE_SET_READ_MOSTLY, 0), INVALID_VALUE);
  EXPECT_OK(cu.MemPrefetchAsync(managed, kMiB, 0, nullptr));
  EXPECT_ERROR(cu.MemPrefetchAsync(managed, kMiB, 99, nullptr), INVALID_DEVICE);
  EXPECT_OK(cu.StreamAttachMemAsync(NewStream(), managed, 0, CU_MEM_ATTACH_SINGLE));
  EXPECT_ERROR(cu.StreamAttachMemAsync(nullptr, managed, 0, CU_MEM_ATTACH_SINGLE), INVALID_VALUE);
}

}  // namespace
}  // namespace cuseam::test
