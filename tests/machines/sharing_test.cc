// What GPUs and processes may share: compute modes and peer access.

#include <vector>

#include "cuseam/fake_driver/fake_nvml.h"
#include "cuseam/tests/machines/support.h"

namespace cuseam::test {
namespace {

CUresult Retain(IDriver& cu, CUdevice device = 0) {
  CUcontext context = nullptr;
  return cu.DevicePrimaryCtxRetain(&context, device);
}

std::string InMode(const std::string& mode) {
  return "cuseam run --runtime 12.4 --machine " +
         WriteTemporary("mode.toml", WithAttribute("COMPUTE_MODE = " + mode, "A100"));
}

TEST(ComputeMode, AnExclusiveGpuHasOneContextAtATime) {
  const FakeMachine machine = MachineOf(WithAttribute("COMPUTE_MODE = 'Exclusive-Process'"));
  const auto first = DriverOn(machine);
  const auto second = DriverOn(machine);
  CUcontext created = nullptr;
  EXPECT_OK(Retain(*first));
  EXPECT_OK(Retain(*first));
  EXPECT_ERROR(first->CtxCreate(&created, 0, 0), DEVICE_UNAVAILABLE);
  EXPECT_ERROR(Retain(*second), DEVICE_UNAVAILABLE);
  EXPECT_OK(Retain(*second, 1));
  EXPECT_OK(first->DevicePrimaryCtxReset(0));
  EXPECT_OK(Retain(*second));
}

TEST(ComputeMode, AKilledHolderFreesTheGpu) {
  const FakeMachine machine = MachineOf(WithAttribute("COMPUTE_MODE = 3"));
  Child holder([&](const Channel& channel) {
    const Session session(DriverOn(machine));
    channel.Meet();
    channel.Meet();
  });
  holder.channel().Meet();
  const auto driver = DriverOn(machine);
  EXPECT_ERROR(Retain(*driver), DEVICE_UNAVAILABLE);
  holder.Kill();
  EXPECT_OK(Retain(*driver));
}

TEST(ComputeMode, HoldsAcrossTheProgramsOfARun) {
  EXPECT_EQ(Shell(InMode("3") + " -- sh -c 'client retain -- client retain; client retain'").output,
            "0 46 0 ");
  EXPECT_EQ(Shell(InMode("0") + " -- client retain -- client retain").output, "0 0 ");
  EXPECT_EQ(Shell(InMode("2") + " -- client init retain runtime").output, "0 46 46 ");
  EXPECT_EQ(Shell(InMode("2") + " --driver 11.4 -- client retain").output, "101 ");
}

TEST(ComputeMode, TheRuntimeTakesAFreeGpuUnlessItWasToldWhich) {
  EXPECT_EQ(Shell(InMode("3") + " -- client runtime -- client runtime -- client runtime").output,
            "0 1 46 ");
  EXPECT_EQ(Shell(InMode("3") + " -- client runtime -- client set-device").output, "0 46 ");
}

// What each way of reaching device 0's memory from device 1 gives.
std::vector<int> ReachAcross(const std::string& file) {
  const FakeMachine machine = MachineOf(file);
  Session owner(DriverOn(machine));
  int can_access = -1;
  CUcontext peer = nullptr;
  CUmemoryPool pool = nullptr;
  CUipcMemHandle handle;
  Must(owner.cu.DeviceCanAccessPeer(&can_access, 0, 1));
  Must(owner.cu.DevicePrimaryCtxRetain(&peer, 1));
  Must(owner.cu.DeviceGetDefaultMemPool(&pool, 0));
  Must(owner.cu.IpcGetMemHandle(&handle, owner.Allocate(64)));
  const CUdeviceptr mapped = owner.MapAndAllow(owner.Create(kPage, Session::OnDevice()), kPage);
  const CUmemAccessDesc grant{Session::OnDevice(1).location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};

  Session other(DriverOn(machine), 1);
  CUdeviceptr opened = 0;
  FakeNvml nvml(machine);
  nvmlDevice_t devices[2] = {};
  nvmlGpuP2PStatus_t status = NVML_P2P_STATUS_UNKNOWN;
  nvml.Init();
  nvml.DeviceGetHandleByIndex(0, &devices[0]);
  nvml.DeviceGetHandleByIndex(1, &devices[1]);
  nvml.DeviceGetP2PStatus(devices[0], devices[1], NVML_P2P_CAPS_INDEX_READ, &status);
  return {can_access,
          static_cast<int>(owner.cu.CtxEnablePeerAccess(peer, 0)),
          static_cast<int>(owner.Allow(mapped, kPage, 1)),
          static_cast<int>(owner.cu.MemPoolSetAccess(pool, &grant, 1)),
          static_cast<int>(
              other.cu.IpcOpenMemHandle(&opened, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS)),
          static_cast<int>(status)};
}

TEST(PeerAccess, GeForceCardsHaveNoneUnlessTheMachineSays) {
  const std::vector<int> refused = {0, 217, 101, 101, 217, 1};
  const std::vector<int> allowed = {1, 0, 0, 0, 0, 0};
  EXPECT_EQ(ReachAcross("gpus = '2xRTX4090'"), refused);
  EXPECT_EQ(ReachAcross("gpus = '2xRTX5090'"), refused);
  EXPECT_EQ(ReachAcross("gpus = '2xH100'\npeer_access = false"), refused);
  EXPECT_EQ(ReachAcross("gpus = '2xown'\n[gpu.own]\npeer_access = false"), refused);
  EXPECT_EQ(ReachAcross("gpus = '2xL40S'"), allowed);
  EXPECT_EQ(ReachAcross("gpus = '2xRTX4090'\npeer_access = true"), allowed);
}

// Enables access from the session's device to the devices from `first` to `last`.
CUresult EnablePeers(Session& session, CUdevice first, CUdevice last) {
  CUresult result = CUDA_SUCCESS;
  for (CUdevice device = first; device <= last && result == CUDA_SUCCESS; ++device) {
    CUcontext peer = nullptr;
    Must(session.cu.DevicePrimaryCtxRetain(&peer, device));
    result = session.cu.CtxEnablePeerAccess(peer, 0);
  }
  return result;
}

TEST(PeerAccess, WithoutASwitchAGpuHasEightPeersInAllProcesses) {
  const FakeMachine machine = MachineOf("gpus = '10xT4'");
  Session first(DriverOn(machine));
  EXPECT_OK(EnablePeers(first, 1, 4));
  {
    Session second(DriverOn(machine));
    EXPECT_OK(EnablePeers(second, 1, 8));
    EXPECT_ERROR(EnablePeers(first, 9, 9), TOO_MANY_PEERS);
    Session ninth(DriverOn(machine), 9);
    EXPECT_ERROR(EnablePeers(ninth, 0, 0), TOO_MANY_PEERS);
  }
  EXPECT_OK(EnablePeers(first, 6, 9));

  const CUdeviceptr mapped = first.MapAndAllow(first.Create(kPage, Session::OnDevice()), kPage);
  EXPECT_ERROR(first.Allow(mapped, kPage, 5), TOO_MANY_PEERS);
  EXPECT_OK(first.cu.DevicePrimaryCtxReset(9));
  EXPECT_OK(first.Allow(mapped, kPage, 5));
  EXPECT_ERROR(EnablePeers(first, 9, 9), TOO_MANY_PEERS);
  EXPECT_OK(first.cu.MemUnmap(mapped, kPage));
  EXPECT_OK(EnablePeers(first, 9, 9));
}

TEST(PeerAccess, ASwitchHasNoLimit) {
  Session session(DriverOn(MachineOf("gpus = '16xH100'")));
  EXPECT_OK(EnablePeers(session, 1, 15));
}

}  // namespace
}  // namespace cuseam::test
