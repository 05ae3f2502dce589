#include <unistd.h>

#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

// Each of these forks before it opens a driver, so its children are processes of their own.

void MemoryOutlivesItsMaker() {
  constexpr std::size_t kSize = 512 * kMiB;
  Child maker([](const Channel& parent) {
    Session session;
    const auto handle = session.Create(kSize, Session::OnDevice(0, kByDescriptor));
    session.Write(session.MapAndAllow(handle, kSize) + kSize - 4, 99);
    parent.SendDescriptor(session.Export(handle));
    parent.Meet();
    pause();
  });
  const int descriptor = maker.channel().ReceiveDescriptor();
  maker.channel().Meet();
  maker.Kill();

  Session session;
  CUmemGenericAllocationHandle handle = 0;
  const std::size_t while_held = session.FreeMemory();
  ASSERT_OK(session.Import(&handle, descriptor));
  const CUdeviceptr address = session.MapAndAllow(handle, kSize);
  EXPECT_EQ(session.Read(address + kSize - 4), 99);
  EXPECT_OK(session.cu.MemUnmap(address, kSize));
  EXPECT_OK(session.cu.MemRelease(handle));
  EXPECT_LE(session.FreeMemory(), while_held);
  close(descriptor);
  EXPECT_GE(session.FreeMemory(), while_held + kSize - kPage);
}

TEST(Sharing, ADescriptorAloneKeepsAKilledProcesssMemory) {
  IN_FRESH_PROCESS("", MemoryOutlivesItsMaker);
}

void CapacityIsShared() {
  constexpr std::size_t kSize = 1024 * kMiB;
  Child other([](const Channel& parent) {
    parent.Meet();
    Session session;
    session.Allocate(kSize);
    parent.Meet();
    pause();
  });
  Session session;
  const std::size_t alone = session.FreeMemory();
  other.channel().Meet();
  other.channel().Meet();
  CUdeviceptr address = 0;
  EXPECT_LT(session.FreeMemory(), alone - kSize);
  EXPECT_ERROR(session.cu.MemAlloc(&address, alone - kSize), OUT_OF_MEMORY);
  other.Kill();
  EXPECT_OK(session.cu.MemAlloc(&address, alone - kSize));
}

TEST(Sharing, ProcessesShareADevicesCapacity) { IN_FRESH_PROCESS("", CapacityIsShared); }

void OpenIpcMemory(const Channel& parent) {
  constexpr unsigned kFlags = CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS;
  Session session;
  IDriver& cu = session.cu;
  const auto handle = parent.Receive<CUipcMemHandle>();
  CUdeviceptr address = 0;
  CUdeviceptr again = 0;
  EXPECT_ERROR(cu.IpcOpenMemHandle(&address, handle, 0), INVALID_VALUE);
  ASSERT_OK(cu.IpcOpenMemHandle(&address, handle, kFlags));
  ASSERT_OK(cu.IpcOpenMemHandle(&again, handle, kFlags));
  EXPECT_EQ(again, address);
  session.Write(address, session.Read(address) + 1);
  EXPECT_ERROR(cu.MemFree(address), INVALID_VALUE);
  EXPECT_OK(cu.IpcCloseMemHandle(address));
  EXPECT_OK(cu.IpcCloseMemHandle(address));
  EXPECT_ERROR(cu.IpcCloseMemHandle(address), INVALID_VALUE);
}

void ShareIpcMemory() {
  Child other(OpenIpcMemory);
  Session session;
  session.Allocate(1000);
  CUdeviceptr address = session.Allocate(1000);
  CUipcMemHandle handle{};
  session.Write(address, 41);
  EXPECT_ERROR(session.cu.IpcOpenMemHandle(&address, handle, 1), INVALID_VALUE);
  ASSERT_OK(session.cu.IpcGetMemHandle(&handle, address));
  EXPECT_ERROR(session.cu.IpcOpenMemHandle(&address, handle, 1), INVALID_CONTEXT);
  other.channel().Send(handle);
  other.Join();
  EXPECT_EQ(session.Read(address), 42);
}

TEST(Sharing, IpcHandlesReachAnotherProcesssAllocation) { IN_FRESH_PROCESS("", ShareIpcMemory); }

void ShareIpcEvent() {
  Child other([](const Channel& parent) {
    Session session;
    CUevent event = nullptr;
    ASSERT_OK(session.cu.IpcOpenEventHandle(&event, parent.Receive<CUipcEventHandle>()));
    EXPECT_ERROR(session.cu.EventQuery(event), NOT_READY);
    parent.Meet();
    EXPECT_OK(session.cu.EventSynchronize(event));
    EXPECT_OK(session.cu.EventQuery(event));
  });
  Session session;
  CUipcEventHandle handle{};
  CUevent event = session.NewEvent(CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
  EXPECT_ERROR(session.cu.IpcGetEventHandle(&handle, session.NewEvent()), INVALID_HANDLE);
  ASSERT_OK(session.cu.IpcGetEventHandle(&handle, event));
  session.Block(nullptr);
  ASSERT_OK(session.cu.EventRecord(event, nullptr));
  other.channel().Send(handle);
  other.channel().Meet();
  session.Unblock();
  other.Join();
}

void SignalAcrossProcesses() {
  constexpr std::uint32_t kRounds = 20;
  Child other([](const Channel& parent) {
    Session session;
    CUmemGenericAllocationHandle handle = 0;
    ASSERT_OK(session.Import(&handle, parent.ReceiveDescriptor()));
    const CUdeviceptr flag = session.MapAndAllow(handle, kPage);
    for (std::uint32_t turn = 1; turn < 2 * kRounds; turn += 2) {
      Must(session.cu.StreamWaitValue32(nullptr, flag, turn, CU_STREAM_WAIT_VALUE_EQ));
      Must(session.cu.StreamWriteValue32(nullptr, flag, turn + 1, 0));
    }
    EXPECT_OK(session.cu.CtxSynchronize());
  });
  Session session;
  const auto handle = session.Create(kPage, Session::OnDevice(0, kByDescriptor));
  const CUdeviceptr flag = session.MapAndAllow(handle, kPage);
  session.Write(flag, 0);
  other.channel().SendDescriptor(session.Export(handle));
  for (std::uint32_t turn = 1; turn < 2 * kRounds; turn += 2) {
    Must(session.cu.StreamWriteValue32(nullptr, flag, turn, 0));
    Must(session.cu.StreamWaitValue32(nullptr, flag, turn + 1, CU_STREAM_WAIT_VALUE_EQ));
  }
  EXPECT_EQ(session.Read(flag), 2 * kRounds);
}

TEST(Sharing, AnIpcEventFollowsAnotherProcesssStream) {
  if (OpenDriver()->Version() < 11070) GTEST_SKIP() << "waiting for a value needs driver 11.7";
  IN_FRESH_PROCESS("", ShareIpcEvent);
}

TEST(Sharing, StreamsOfTwoProcessesTakeTurns) {
  if (OpenDriver()->Version() < 11070) GTEST_SKIP() << "waiting for a value needs driver 11.7";
  IN_FRESH_PROCESS("", SignalAcrossProcesses);
}

}  // namespace
}  // namespace cuseam::test
