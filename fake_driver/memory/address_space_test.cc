#include "cuseam/fake_driver/memory/address_space.h"

#include <gmock/gmock.h>

#include "cuseam/fake_driver/base/arithmetic.h"

namespace cuseam::model {
namespace {

TEST(RangeMap, FindsWhatHasAByteInARange) {
  struct Item {
    CUdeviceptr base;
    std::size_t size;
  };
  RangeMap<Item> items;
  const Item* item = &items.Add({10, 10});
  EXPECT_EQ(items.Find(19), item);
  EXPECT_EQ(items.Find(20), nullptr);
  EXPECT_EQ(items.FindBase(11), nullptr);
  EXPECT_EQ(items.FindOverlap(5, 5), nullptr);
  EXPECT_EQ(items.FindOverlap(5, SIZE_MAX), item);
}

TEST(AddressSpace, AReservedAddressIsADevicesAndHasNoBytes) {
  AddressSpace addresses;
  const CUdeviceptr base = addresses.Reserve(kDevicePage, 4 * kDevicePage);
  EXPECT_EQ(base % (4 * kDevicePage), 0);
  EXPECT_TRUE(IsAnyDevicesAddress(PointerTo(base)));
  EXPECT_FALSE(IsAnyDevicesAddress(&addresses));
  EXPECT_EQ(Attempt([&] { addresses.Resolve(base, 1); }).value().code, CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST(AddressSpace, GrantsAHintOnlyIfItIsFree) {
  AddressSpace addresses;
  const CUdeviceptr base = addresses.Reserve(kDevicePage);
  EXPECT_NE(addresses.Reserve(kDevicePage, 0, base), base);
  addresses.Release(base, kDevicePage);
  EXPECT_EQ(addresses.Reserve(kDevicePage, 0, base), base);
}

}  // namespace
}  // namespace cuseam::model
