#include <fcntl.h>
#include <unistd.h>

#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

class VirtualMemory : public Conformance {
 protected:
  CUresult TryCreate(std::size_t size, const CUmemAllocationProp& properties) {
    return cu.MemCreate(&handle, size, &properties, 0);
  }

  CUmemGenericAllocationHandle handle = 0;
  CUdeviceptr address = 0;
};

TEST_F(VirtualMemory, ComesInWholePages) {
  std::size_t granularity = 0;
  const CUmemAllocationProp properties = OnDevice();
  EXPECT_OK(
      cu.MemGetAllocationGranularity(&granularity, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  EXPECT_EQ(granularity, kPage);
  EXPECT_ERROR(TryCreate(kMiB, OnDevice()), INVALID_VALUE);
  EXPECT_ERROR(TryCreate(kPage, OnDevice(99)), INVALID_DEVICE);
  EXPECT_ERROR(TryCreate(std::size_t{1} << 40, OnDevice()), OUT_OF_MEMORY);
  EXPECT_ERROR(cu.MemAddressReserve(&address, kMiB, 0, 0, 0), INVALID_VALUE);
  EXPECT_ERROR(cu.MemAddressReserve(&address, kPage, 3, 0, 0), INVALID_VALUE);
  EXPECT_ERROR(cu.MemAddressReserve(&address, std::size_t{1} << 60, 0, 0, 0), OUT_OF_MEMORY);
  EXPECT_OK(cu.MemAddressReserve(&address, kPage, 1 << 30, 0, 0));
  EXPECT_EQ(address % (1 << 30), 0);
}

TEST_F(VirtualMemory, MapsAndUnmapsOnlyWholeHandles) {
  handle = Create(2 * kPage, OnDevice());
  address = Reserve(4 * kPage);
  EXPECT_ERROR(cu.MemMap(address, kPage, 0, handle, 0), NOT_SUPPORTED);
  ASSERT_OK(cu.MemMap(address, 2 * kPage, 0, handle, 0));
  EXPECT_ERROR(cu.MemMap(address + kPage, 2 * kPage, 0, handle, 0), INVALID_VALUE);
  EXPECT_ERROR(cu.MemAddressFree(address, 4 * kPage), INVALID_VALUE);
  EXPECT_ERROR(cu.MemUnmap(address, kPage), INVALID_VALUE);
  EXPECT_OK(cu.MemUnmap(address, 4 * kPage));
  EXPECT_ERROR(cu.MemAddressFree(address, kPage), INVALID_VALUE);
  EXPECT_OK(cu.MemAddressFree(address, 4 * kPage));
  EXPECT_OK(cu.MemRelease(handle));
}

TEST_F(VirtualMemory, NeedsAccessAndThenSpansMappings) {
  address = Reserve(3 * kPage);
  ASSERT_OK(cu.MemMap(address, kPage, 0, Create(kPage, OnDevice()), 0));
  ASSERT_OK(cu.MemMap(address + kPage, kPage, 0, Create(kPage, OnDevice()), 0));
  std::uint64_t value = 0;
  EXPECT_ERROR(cu.MemcpyDtoH(&value, address, 4), INVALID_VALUE);
  EXPECT_ERROR(Allow(address, 3 * kPage), INVALID_VALUE);
  EXPECT_ERROR(Allow(address, 2 * kPage, 99), INVALID_VALUE);
  ASSERT_OK(Allow(address, 2 * kPage));
  EXPECT_OK(cu.MemsetD32(address + kPage - 4, 7, 2));
  EXPECT_OK(cu.MemcpyDtoH(&value, address + kPage - 4, 8));
  EXPECT_EQ(value, 0x700000007);

  unsigned long long flags = 0;
  const CUmemLocation location = OnDevice().location;
  ASSERT_OK(Allow(address, kPage, 0, CU_MEM_ACCESS_FLAGS_PROT_READ));
  EXPECT_OK(cu.MemGetAccess(&flags, &location, address + 8));
  EXPECT_EQ(flags, CU_MEM_ACCESS_FLAGS_PROT_READ);
}

TEST_F(VirtualMemory, AMappingKeepsItsMemoryAndItsHandle) {
  const std::size_t before = FreeMemory();
  const CUmemGenericAllocationHandle original = Create(32 * kPage, OnDevice());
  address = MapAndAllow(original, 32 * kPage);
  EXPECT_OK(cu.MemRelease(original));
  EXPECT_ERROR(cu.MemRelease(original), INVALID_VALUE);
  EXPECT_OK(cu.MemRetainAllocationHandle(&handle, reinterpret_cast<void*>(address + 8)));
  EXPECT_EQ(handle, original);
  EXPECT_OK(cu.MemUnmap(address, 32 * kPage));
  EXPECT_EQ(before - FreeMemory(), 32 * kPage);
  EXPECT_OK(cu.MemRelease(handle));
  EXPECT_EQ(FreeMemory(), before);
}

TEST_F(VirtualMemory, AnImportIsTheSameBytesAndCannotBeExported) {
  const CUmemGenericAllocationHandle original = Create(kPage, OnDevice(0, kByDescriptor));
  const int descriptor = Export(original);
  EXPECT_EQ(fcntl(descriptor, F_GETFD), FD_CLOEXEC);
  ASSERT_OK(Import(&handle, descriptor));
  close(descriptor);
  Write(MapAndAllow(original, kPage), 77);
  EXPECT_EQ(Read(MapAndAllow(handle, kPage)), 77);
  CUmemAllocationProp properties{};
  EXPECT_OK(cu.MemGetAllocationPropertiesFromHandle(&properties, handle));
  EXPECT_EQ(properties.requestedHandleTypes, CU_MEM_HANDLE_TYPE_NONE);
  EXPECT_THROW(Export(handle), std::runtime_error);
}

TEST_F(VirtualMemory, RefusesDescriptorsThatAreNotItsOwn) {
  const int foreign = open("/dev/null", O_RDONLY);
  EXPECT_ERROR(Import(&handle, foreign), UNKNOWN);
  close(foreign);
  EXPECT_ERROR(Import(&handle, foreign), UNKNOWN);
  EXPECT_ERROR(Import(&handle, -1), UNKNOWN);
  EXPECT_ERROR(Import(&handle, 0), INVALID_VALUE);
}

TEST_F(VirtualMemory, FabricHandlesNeedAnImexChannel) {
  if (Attribute(CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED) == 0)
    GTEST_SKIP() << "no fabric handles";
  if (access("/dev/nvidia-caps-imex-channels", F_OK) == 0)
    GTEST_SKIP() << "this machine has a channel";
  EXPECT_ERROR(TryCreate(kPage, OnDevice(0, CU_MEM_HANDLE_TYPE_FABRIC)), NOT_PERMITTED);
}

TEST_F(VirtualMemory, HostMemoryCanBeOpenedToTheHost) {
  if (cu.Version() < 12020) GTEST_SKIP() << "host locations need driver 12.2";
  CUmemAllocationProp properties = OnDevice();
  properties.location.type = static_cast<CUmemLocationType>(3);  // HOST_NUMA
  const CUmemAccessDesc to_host{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  address = MapAndAllow(Create(kPage, properties), kPage);
  ASSERT_OK(cu.MemSetAccess(address, kPage, &to_host, 1));
  *reinterpret_cast<int*>(address) = 12;
  EXPECT_EQ(Read(address), 12);
  EXPECT_ERROR(cu.MemSetAccess(MapAndAllow(Create(kPage, OnDevice()), kPage), kPage, &to_host, 1),
               NOT_SUPPORTED);
}

TEST_F(VirtualMemory, GivesADmaBufForAlignedRanges) {
  if (Attribute(CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED) == 0) GTEST_SKIP() << "no dma-buf support";
  constexpr auto kType = CU_MEM_RANGE_HANDLE_TYPE_DMA_BUF_FD;
  int descriptor = -1;
  address = Allocate(kPage);
  EXPECT_ERROR(cu.MemGetHandleForAddressRange(&descriptor, address + 1, kPage, kType, 0),
               INVALID_VALUE);
  EXPECT_OK(cu.MemGetHandleForAddressRange(&descriptor, address, kPage, kType, 0));
  EXPECT_EQ(close(descriptor), 0);
}

TEST_F(VirtualMemory, TheDeviceIsCheckedBeforeTheType) {
  CUmemGenericAllocationHandle created = 0;
  CUmemAllocationProp wrong = OnDevice(99);
  wrong.type = CU_MEM_ALLOCATION_TYPE_INVALID;
  EXPECT_ERROR(cu.MemCreate(&created, kPage, &wrong, 0), INVALID_DEVICE);
}

TEST_F(VirtualMemory, AccessStopsQuietlyAtAGap) {
  const CUdeviceptr base = Reserve(4 * kPage);
  ASSERT_OK(cu.MemMap(base, kPage, 0, Create(kPage, OnDevice()), 0));
  ASSERT_OK(cu.MemMap(base + 2 * kPage, kPage, 0, Create(kPage, OnDevice()), 0));
  EXPECT_ERROR(Allow(base, 2 * kPage), INVALID_VALUE);
  EXPECT_OK(Allow(base, 3 * kPage));
  EXPECT_OK(cu.MemsetD32(base, 0, 1));
  EXPECT_ERROR(cu.MemsetD32(base + 2 * kPage, 0, 1), INVALID_VALUE);
}

}  // namespace
}  // namespace cuseam::test
