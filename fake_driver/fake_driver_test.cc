// What only a fake can be asked. tests/conformance has what it shares with a GPU.

#include "cuseam/fake_driver/fake_driver.h"

#include <filesystem>
#include <functional>
#include <thread>

#include <gmock/gmock.h>

#include "cuseam/driver/check.h"
#include "cuseam/fake_driver/fake_nvml.h"
#include "cuseam/tests/conformance/conformance.h"

namespace application {

void Forget(cuseam::IDriver& driver) {
  CUgraph graph = nullptr;
  std::invoke(&cuseam::IDriver::GraphCreate, driver, &graph, 0);
}

}  // namespace application

namespace cuseam::test {
namespace {

std::unique_ptr<FakeDriver> Fake(const char* gpus = "1xH100", const char* release = "13.0") {
  return ValueOrThrow(FakeDriver::Create(release, gpus));
}

std::ptrdiff_t EntriesOf(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

TEST(FakeDriver, ALeakNamesTheProgramsFunctionAndNoGoBetween) {
  const FakeMachine machine{MachineDescription()};
  FakeDriver driver(machine);
  ASSERT_OK(driver.Init(0));
  application::Forget(driver);
  EXPECT_THAT(
      machine.Inspect().leaks,
      testing::ElementsAre(testing::Field(&Leak::caller, "application::Forget(cuseam::IDriver&)")));
}

TEST(FakeDriver, SeveralCoexistAndRefuseEachOthersHandles) {
  Session old(Fake("1xA100", "12.2"));
  Session recent(Fake("2xH100", "13.2"));
  EXPECT_EQ(old.DeviceCount(), 1);
  EXPECT_EQ(recent.DeviceCount(), 2);
  EXPECT_EQ(old.Current(), old.primary);
  EXPECT_EQ(old.cu.Supports(EntryPoint::kGreenCtxCreate).error().needed_version, 12040);
  EXPECT_ERROR(old.cu.StreamQuery(recent.NewStream()), INVALID_HANDLE);
  EXPECT_ERROR(old.cu.CtxPushCurrent(recent.primary), INVALID_CONTEXT);
  EXPECT_ERROR(old.cu.MemFree(recent.Allocate(4)), INVALID_VALUE);
}

TEST(FakeDriver, RefusesStaleAndWrongKindHandles) {
  Session session(Fake());
  CUstream stream = session.NewStream();
  EXPECT_ERROR(session.cu.EventQuery(reinterpret_cast<CUevent>(stream)), INVALID_HANDLE);
  EXPECT_OK(session.cu.StreamDestroy(stream));
  session.NewStream();
  EXPECT_ERROR(session.cu.StreamDestroy(stream), INVALID_HANDLE);
}

TEST(FakeDriver, HasBrokenInstallations) {
  EXPECT_EQ(FakeDriver::Create("stub").error().kind, ErrorKind::kStubLibrary);
  EXPECT_EQ(FakeDriver::Create("absent").error().kind, ErrorKind::kNoLibrary);
  EXPECT_EQ(FakeDriver::Create("11.7").error().kind, ErrorKind::kBadArgument);
  EXPECT_EQ(Initialize(*Fake("0")).error().kind, ErrorKind::kNoDevice);
}

TEST(FakeDriver, VisibleDevicesReorderTheDriversGpusAndNotNvmls) {
  const FakeMachine machine(ValueOrThrow(DescribeMachine("13.0", "2xH100,1xL4")));
  Session session(
      std::make_unique<FakeDriver>(machine, FakeDriverOptions{.visible_devices = "2,0,7,1"}));
  EXPECT_EQ(session.DeviceCount(), 2);
  EXPECT_EQ(session.Attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT), 58);
  FakeNvml nvml(machine);
  unsigned count = 0;
  nvml.Init();
  nvml.DeviceGetCount(&count);
  EXPECT_EQ(count, 3);
}

TEST(FakeDriver, FreshMemoryIsNotZero) {
  Session session(Fake());
  EXPECT_NE(session.Read(session.Allocate(4)), 0);
  EXPECT_NE(session.Read(session.MapAndAllow(session.Create(kPage, Session::OnDevice()), kPage)),
            0);
}

TEST(FakeDriver, WhatWasFreedDoesNotShowInALargeAllocation) {
  Session session(Fake());
  for (int turn = 0; turn < 3; ++turn) {
    const CUdeviceptr address = session.Allocate(kPage);
    EXPECT_EQ(session.Read(address + kMiB), 0);
    session.Write(address + kMiB, 7);
    EXPECT_OK(session.cu.MemFree(address));
  }
}

TEST(FakeDriver, BusyStreamsCostNoThreadsAndAllocationsNoDescriptors) {
  Session session(Fake());
  session.Block(session.NewStream());
  const std::ptrdiff_t threads = EntriesOf("/proc/self/task");
  const std::ptrdiff_t descriptors = EntriesOf("/proc/self/fd");
  for (int i = 0; i < 300; ++i) session.Block(session.NewStream());
  for (int i = 0; i < 300; ++i) session.Allocate(kPage);
  EXPECT_EQ(EntriesOf("/proc/self/task"), threads);
  EXPECT_EQ(EntriesOf("/proc/self/fd"), descriptors);
}

TEST(FakeDriver, EachOfManyWaitsEndsWhenItsOwnConditionHolds) {
  constexpr unsigned kStreams = 60;
  for (const unsigned flag_count : {1U, kStreams}) {
    Session session(Fake());
    auto* flags = static_cast<unsigned*>(session.AllocatePinned(flag_count * sizeof(unsigned)));
    std::fill_n(flags, flag_count, 0);
    std::vector<CUstream> streams(kStreams);
    for (unsigned i = 0; i < kStreams; ++i) {
      streams[i] = session.NewStream();
      ASSERT_OK(session.cu.StreamWaitValue32(streams[i],
                                             reinterpret_cast<CUdeviceptr>(flags + i % flag_count),
                                             kStreams - i, CU_STREAM_WAIT_VALUE_GEQ));
    }
    for (unsigned i = kStreams; i-- > 0;) {
      EXPECT_ERROR(session.cu.StreamQuery(streams[i]), NOT_READY);
      std::atomic_ref(flags[i % flag_count]).store(kStreams - i);
      EXPECT_OK(session.cu.StreamQuery(streams[i]));
    }
  }
}

TEST(FakeDriver, AFabricHandleCrossesToAnotherDriverOfTheMachine) {
  MachineDescription description = ValueOrThrow(DescribeMachine("13.0", "2xH100"));
  description.topology = Topology::kFabric;
  const FakeMachine machine(description);
  Session sender(std::make_unique<FakeDriver>(machine));
  Session receiver(std::make_unique<FakeDriver>(machine), 1);
  const auto memory = sender.Create(kPage, Session::OnDevice(0, CU_MEM_HANDLE_TYPE_FABRIC));
  sender.Write(sender.MapAndAllow(memory, kPage), 42);

  CUmemFabricHandle ticket{};
  CUmemGenericAllocationHandle imported = 0;
  EXPECT_ERROR(
      receiver.cu.MemImportFromShareableHandle(&imported, &ticket, CU_MEM_HANDLE_TYPE_FABRIC),
      INVALID_VALUE);
  ASSERT_OK(sender.cu.MemExportToShareableHandle(&ticket, memory, CU_MEM_HANDLE_TYPE_FABRIC, 0));
  ASSERT_OK(
      receiver.cu.MemImportFromShareableHandle(&imported, &ticket, CU_MEM_HANDLE_TYPE_FABRIC));
  EXPECT_EQ(receiver.Read(receiver.MapAndAllow(imported, kPage, 1)), 42);
}

TEST(FakeDriver, ALostGpuIsLostToEveryProcessAndToNvml) {
  MachineDescription description = ValueOrThrow(DescribeMachine("13.0", "2xH100"));
  ValueOrThrow(description.Set("fail", "gpu-lost@3,device=1"));
  const FakeMachine machine(description);
  Session healthy(std::make_unique<FakeDriver>(machine), 0);
  Session doomed(std::make_unique<FakeDriver>(machine), 1);
  FakeNvml nvml(machine);
  nvmlDevice_t device = nullptr;
  nvml.Init();
  ASSERT_EQ(nvml.DeviceGetHandleByIndex(1, &device), NVML_SUCCESS);
  for (int i = 1; i <= 4; ++i)
    EXPECT_EQ(doomed.cu.CtxSynchronize(), i < 3 ? CUDA_SUCCESS : CUDA_ERROR_LAUNCH_FAILED);
  CUcontext context = nullptr;
  EXPECT_OK(healthy.cu.CtxSynchronize());
  EXPECT_ERROR(healthy.cu.DevicePrimaryCtxRetain(&context, 1), LAUNCH_FAILED);

  nvmlMemory_t memory{};
  EXPECT_EQ(nvml.DeviceGetHandleByIndex(1, &device), NVML_ERROR_GPU_IS_LOST);
  EXPECT_EQ(nvml.DeviceGetMemoryInfo(device, &memory), NVML_ERROR_GPU_IS_LOST);
}

TEST(FakeDriver, MulticastCanRunOutOfSlotsOrWaitInVain) {
  MachineDescription description = ValueOrThrow(DescribeMachine("13.0", "2xH100"));
  ValueOrThrow(description.Set("fail", "multicast-slots-used-up"));
  description.hang_after_seconds = 0.01;
  const FakeMachine machine(description);
  Session session(std::make_unique<FakeDriver>(machine));
  const CUmulticastObjectProp properties{.numDevices = 2, .size = kPage};
  const auto memory = session.Create(kPage, Session::OnDevice());
  CUmemGenericAllocationHandle group = 0;
  ASSERT_OK(session.cu.MulticastCreate(&group, &properties));
  ASSERT_OK(session.cu.MulticastAddDevice(group, 0));
  EXPECT_ERROR(session.cu.MulticastBindMem(group, 0, memory, 0, kPage, 0), TIMEOUT);
  EXPECT_THAT(machine.Inspect().hangs, testing::ElementsAre(testing::HasSubstr("1 of 2 devices")));
  ASSERT_OK(session.cu.MulticastAddDevice(group, 1));
  EXPECT_ERROR(session.cu.MulticastBindMem(group, 0, memory, 0, kPage, 0), OUT_OF_MEMORY);
}

TEST(FakeDriver, ManyThreadsShareOneContext) {
  Session session(Fake());
  const std::size_t free = session.FreeMemory();
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (unsigned id = 0; id < 8; ++id) {
    threads.emplace_back([&, id] {
      Must(session.cu.CtxSetCurrent(session.primary));
      for (int turn = 0; turn < 50; ++turn) {
        const CUdeviceptr memory = session.Allocate(id * kPage / 4 + 4);
        EXPECT_OK(session.cu.MemsetD32Async(memory, id, id * kPage / 16 + 1, CU_STREAM_PER_THREAD));
        EXPECT_EQ(session.Read(memory), id);
        EXPECT_OK(session.cu.MemFree(memory));
      }
    });
  }
  threads.clear();
  EXPECT_EQ(session.FreeMemory(), free);
}

}  // namespace
}  // namespace cuseam::test
