#include <chrono>
#include <future>

#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

constexpr CUmulticastObjectProp kPair = {2, 2 * kPage, kByDescriptor, 0};

class Multicast : public Conformance {
 protected:
  void SetUp() override {
    SKIP_WITHOUT(MulticastCreate);
    if (Attribute(CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED) == 0)
      GTEST_SKIP() << "no multicast here";
    ASSERT_OK(cu.MulticastCreate(&multicast, &kPair));
    for (const CUdevice device : {0, 1})
      memory[device] = Create(2 * kPage, OnDevice(device, kByDescriptor));
    ASSERT_OK(cu.MulticastAddDevice(multicast, 0));
  }

  CUmemGenericAllocationHandle multicast = 0;
  CUmemGenericAllocationHandle memory[2] = {};
};

TEST_F(Conformance, WithoutASwitchThereIsNoMulticast) {
  SKIP_WITHOUT(MulticastCreate);
  if (Attribute(CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED) != 0)
    GTEST_SKIP() << "this machine has it";
  CUmemGenericAllocationHandle handle = 0;
  std::size_t granularity = 0;
  EXPECT_ERROR(cu.MulticastGetGranularity(&granularity, &kPair, CU_MULTICAST_GRANULARITY_MINIMUM),
               NOT_SUPPORTED);
  EXPECT_ERROR(cu.MulticastCreate(&handle, &kPair), NOT_SUPPORTED);
  EXPECT_ERROR(cu.MulticastAddDevice(handle, 0), NOT_SUPPORTED);
}

TEST_F(Multicast, BindingWaitsForEveryMember) {
  auto bound = std::async(std::launch::async, [&] {
    return cu.MulticastBindMem(multicast, 0, memory[0], 0, kPage, 0);
  });
  EXPECT_EQ(bound.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  EXPECT_OK(cu.MulticastAddDevice(multicast, 1));
  EXPECT_OK(bound.get());
}

TEST_F(Multicast, BindsAlignedRangesOnce) {
  std::size_t granularity = 0;
  EXPECT_OK(cu.MulticastGetGranularity(&granularity, &kPair, CU_MULTICAST_GRANULARITY_MINIMUM));
  EXPECT_EQ(granularity, kPage);
  ASSERT_OK(cu.MulticastAddDevice(multicast, 1));
  EXPECT_ERROR(cu.MulticastBindMem(multicast, kMiB, memory[0], 0, kPage, 0), INVALID_VALUE);
  EXPECT_ERROR(cu.MulticastBindMem(multicast, kPage, memory[0], 0, 2 * kPage, 0), INVALID_VALUE);
  EXPECT_OK(cu.MulticastBindAddr(multicast, 0, MapAndAllow(memory[0], 2 * kPage), kPage, 0));
  EXPECT_ERROR(cu.MulticastBindMem(multicast, 0, memory[0], 0, kPage, 0), INVALID_VALUE);
  EXPECT_OK(cu.MulticastUnbind(multicast, 0, 0, kPage));

  EXPECT_OK(cu.MulticastBindMem(multicast, 0, memory[1], 0, kPage, 0));
  EXPECT_OK(cu.MemRelease(memory[1]));
  EXPECT_ERROR(cu.MulticastUnbind(multicast, 1, 0, kPage), INVALID_VALUE);
}

TEST_F(Multicast, ARangeThatFailsPartWayBindsNothing) {
  ASSERT_OK(cu.MulticastAddDevice(multicast, 1));
  const CUdeviceptr range = Reserve(2 * kPage);
  ASSERT_OK(cu.MemMap(range, kPage, 0, Create(kPage, OnDevice(0, kByDescriptor)), 0));
  EXPECT_ERROR(cu.MulticastBindAddr(multicast, 0, range, 2 * kPage, 0), INVALID_VALUE);
  EXPECT_OK(cu.MulticastBindMem(multicast, 0, memory[0], 0, kPage, 0));
}

// Gives the address of this member's own memory. The second page of that is bound at offset 0.
CUdeviceptr Join(Session& session, CUdevice device, CUmemGenericAllocationHandle multicast) {
  const auto memory = session.Create(2 * kPage, Session::OnDevice(device, kByDescriptor));
  Must(session.cu.MulticastAddDevice(multicast, device));
  Must(session.cu.MulticastBindMem(multicast, 0, memory, kPage, kPage, 0));
  return session.MapAndAllow(memory, 2 * kPage, device) + kPage;
}

void WriteToBothProcesses() {
  Child other([](const Channel& parent) {
    Session session(1);
    CUmemGenericAllocationHandle multicast = 0;
    ASSERT_OK(session.Import(&multicast, parent.ReceiveDescriptor()));
    const CUdeviceptr own = Join(session, 1, multicast);
    parent.Meet();
    parent.Meet();
    EXPECT_EQ(session.Read(own + 8), 55);
  });
  Session session;
  CUmemGenericAllocationHandle multicast = 0;
  ASSERT_OK(session.cu.MulticastCreate(&multicast, &kPair));
  other.channel().SendDescriptor(session.Export(multicast));
  const CUdeviceptr own = Join(session, 0, multicast);
  other.channel().Meet();
  session.Write(session.MapAndAllow(multicast, kPair.size) + 8, 55);
  other.channel().Meet();
  EXPECT_EQ(session.Read(own + 8), 55);
}

TEST(MulticastAcrossProcesses, AWriteReachesEveryMember) {
  if (!IsFreshProcess() && Session().Attribute(CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED) == 0) {
    GTEST_SKIP() << "no multicast here";
  }
  IN_FRESH_PROCESS("", WriteToBothProcesses);
}

}  // namespace
}  // namespace cuseam::test
