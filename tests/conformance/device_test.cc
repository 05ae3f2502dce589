#include <algorithm>
#include <set>
#include <string>

#include "cuseam/fake_driver/profiles/gpus.h"
#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

using Device = Conformance;

TEST_F(Device, RejectsOrdinalsOutOfRange) {
  CUdevice device = -1;
  int value = 0;
  EXPECT_OK(cu.DeviceGet(&device, 0));
  EXPECT_EQ(device, 0);
  EXPECT_ERROR(cu.DeviceGet(&device, DeviceCount()), INVALID_DEVICE);
  EXPECT_ERROR(cu.DeviceGet(&device, -1), INVALID_DEVICE);
  EXPECT_ERROR(cu.DeviceGet(nullptr, 99), INVALID_VALUE);
  EXPECT_ERROR(cu.DeviceGetAttribute(&value, static_cast<CUdevice_attribute>(999), 99),
               INVALID_DEVICE);
}

TEST_F(Device, CutsItsNameToFit) {
  char name[5];
  EXPECT_OK(cu.DeviceGetName(name, sizeof name, 0));
  EXPECT_STREQ(name, "NVID");
}

TEST_F(Device, HasTheAttributesOfItsProfileAndRelease) {
  char name[100];
  ASSERT_OK(cu.DeviceGetName(name, sizeof name, 0));
  const auto model = std::ranges::find(BuiltInGpus(), name, &GpuModel::name);
  if (model == BuiltInGpus().end()) GTEST_SKIP() << "there is no profile of the " << name;

  // These depend on the board, the machine or the release.
  const std::set<int> varying = {33, 34, 50, 85, 119, 132, 134, 139, 140};
  for (int id = 0; id <= 200; ++id) {
    const internal::DeviceAttribute* known = internal::FindDeviceAttribute(id);
    const bool valid = known != nullptr && known->first_driver <= cu.Version();
    int value = 0;
    EXPECT_EQ(cu.DeviceGetAttribute(&value, static_cast<CUdevice_attribute>(id), 0),
              valid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE)
        << id;
    if (valid && !varying.contains(id)) {
      EXPECT_EQ(value, model->Attribute(id)) << known->name;
    }
  }
  int major = 0;
  int minor = 0;
  EXPECT_OK(cu.DeviceComputeCapability(&major, &minor, 0));
  EXPECT_EQ(major * 10 + minor, model->compute_capability());
}

TEST_F(Device, IsFoundByItsPciAddress) {
  char text[13];
  EXPECT_ERROR(cu.DeviceGetPCIBusId(text, 12, 0), INVALID_VALUE);
  ASSERT_OK(cu.DeviceGetPCIBusId(text, sizeof text, DeviceCount() - 1));
  const std::string id = text;
  EXPECT_THAT(id, testing::MatchesRegex("[0-9A-F]{4}:[0-9A-F]{2}:[0-9A-F]{2}\\.0"));
  CUdevice device = -1;
  for (const std::string& spelling : {id, "0000" + id, id.substr(0, 10), " " + id}) {
    EXPECT_OK(cu.DeviceGetByPCIBusId(&device, spelling.c_str())) << spelling;
    EXPECT_EQ(device, DeviceCount() - 1);
  }
  EXPECT_ERROR(cu.DeviceGetByPCIBusId(&device, (id.substr(0, 11) + "1").c_str()), INVALID_DEVICE);
  EXPECT_ERROR(cu.DeviceGetByPCIBusId(&device, "00:06"), INVALID_VALUE);
}

TEST_F(Device, IsNotItsOwnPeer) {
  int value = 1;
  EXPECT_OK(cu.DeviceCanAccessPeer(&value, 0, 0));
  EXPECT_EQ(value, 0);
  EXPECT_ERROR(cu.DeviceGetP2PAttribute(&value, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, 0, 0),
               INVALID_DEVICE);
  EXPECT_ERROR(cu.CtxEnablePeerAccess(primary, 0), PEER_ACCESS_UNSUPPORTED);
  EXPECT_ERROR(cu.CtxDisablePeerAccess(primary), PEER_ACCESS_NOT_ENABLED);
}

TEST_F(Device, EnablesPeerAccessOnceAndInOneDirection) {
  SKIP_WITHOUT_TWO_GPUS();
  int can_access = 0;
  ASSERT_OK(cu.DeviceGetP2PAttribute(&can_access, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, 0, 1));
  if (can_access == 0) GTEST_SKIP() << "the first two GPUs are not peers";
  CUcontext peer = nullptr;
  ASSERT_OK(cu.CtxCreate(&peer, 0, 1));
  const CUdeviceptr remote = Allocate(4);
  Write(remote, 42);
  EXPECT_OK(cu.CtxEnablePeerAccess(primary, 0));
  ASSERT_OK(cu.CtxPopCurrent(nullptr));

  CUdeviceptr seen = 0;
  EXPECT_ERROR(cu.PointerGetAttribute(&seen, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, remote),
               INVALID_VALUE);
  if (cu.Version() >= 12000) {
    EXPECT_ERROR(cu.StreamWriteValue32(nullptr, remote, 1, 0), INVALID_VALUE);
  }
  EXPECT_OK(cu.CtxEnablePeerAccess(peer, 0));
  EXPECT_ERROR(cu.CtxEnablePeerAccess(peer, 0), PEER_ACCESS_ALREADY_ENABLED);
  EXPECT_OK(cu.PointerGetAttribute(&seen, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, remote));
  EXPECT_OK(cu.CtxDisablePeerAccess(peer));

  const CUdeviceptr local = Allocate(4);
  EXPECT_OK(cu.MemcpyPeer(local, primary, remote, peer, 4));
  EXPECT_EQ(Read(local), 42);
  EXPECT_OK(cu.CtxDestroy(peer));
}

}  // namespace
}  // namespace cuseam::test
