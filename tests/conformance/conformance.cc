#include "cuseam/tests/conformance/conformance.h"

#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <future>
#include <stdexcept>
#include <thread>
#include <utility>

#include "cuseam/driver/check.h"
#include "cuseam/driver/real_driver.h"
#include "cuseam/driver/real_nvml.h"
#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/fake_nvml.h"

namespace cuseam::test {
namespace {

constexpr char kFakeVariable[] = "CUSEAM_TEST_FAKE";

// Made before any test forks, so that children share it.
const std::optional<FakeMachine> kMachine = []() -> std::optional<FakeMachine> {
  if (!IsInProcessFake()) return std::nullopt;
  const std::vector<std::string> words = internal::Split(std::getenv(kFakeVariable), ' ');
  return FakeMachine(ValueOrThrow(DescribeMachine(words.front(), words.back())));
}();

const char* const kCallsPath = std::getenv("CUSEAM_TEST_CALLS");

template <class Code>
Code NoteSuccess(const char* name, std::atomic<bool>& noted, Code result) {
  if (result == Code{} && !noted.exchange(true))
    std::ofstream(kCallsPath, std::ios::app) << name << "\n";
  return result;
}

class NotingNvml : public RealNvml {
 public:
#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments) \
  nvmlReturn_t method parameters override {                                  \
    static std::atomic<bool> noted;                                          \
    return NoteSuccess(#symbol, noted, RealNvml::method arguments);          \
  }
#include "cuseam/driver/nvml_entry_points.inc"
};

class NotingDriver : public ForwardingDriver {
 public:
  explicit NotingDriver(std::unique_ptr<IDriver> driver)
      : ForwardingDriver(*driver), driver_(std::move(driver)) {}

#define CUSEAM_METHOD(method, parameters, arguments)                                          \
  CUresult method parameters override {                                                       \
    static std::atomic<bool> noted;                                                           \
    return NoteSuccess(InfoOf(EntryPoint::k##method).name, noted, target().method arguments); \
  }
#include "cuseam/driver/entry_points.inc"

 private:
  std::unique_ptr<IDriver> driver_;
};

}  // namespace

bool IsInProcessFake() { return std::getenv(kFakeVariable) != nullptr; }

std::unique_ptr<IDriver> OpenDriver(StreamMode mode) {
  if (kMachine) return std::make_unique<FakeDriver>(*kMachine, FakeDriverOptions{mode});
  std::unique_ptr<IDriver> driver = ValueOrThrow(RealDriver::Open(mode));
  if (kCallsPath != nullptr) return std::make_unique<NotingDriver>(std::move(driver));
  return driver;
}

std::unique_ptr<INvml> OpenNvml() {
  if (kMachine) return std::make_unique<FakeNvml>(*kMachine);
  return kCallsPath != nullptr ? std::make_unique<NotingNvml>() : std::make_unique<RealNvml>();
}

void* FindExport(const char* symbol) {
  void* function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), symbol);
  if (function == nullptr) throw std::runtime_error(dlerror());
  return function;
}

// The page marks a function by its revision in IDriver, if it has one.
CUresult NoteIfSuccess(const char* symbol, CUresult result) {
  std::atomic<bool> noted =
      kCallsPath == nullptr || std::ranges::any_of(kEntryPoints, [&](const EntryPointInfo& row) {
        return std::string_view(symbol).substr(0, std::strcspn(symbol, "_")) == row.name;
      });
  return NoteSuccess(symbol, noted, result);
}

void Must(CUresult result) {
  if (result != CUDA_SUCCESS) throw std::runtime_error("set-up failed with " + ResultName(result));
}

Session::Session(std::unique_ptr<IDriver> driver, CUdevice device)
    : driver_(std::move(driver)), device_(device) {
  ValueOrThrow(Initialize(cu));
  Must(cu.DevicePrimaryCtxRetain(&primary, device));
  Must(cu.CtxSetCurrent(primary));
}

// A real driver outlives the test, so leave it as it was found.
Session::~Session() {
  Unblock();
  while (cu.CtxPopCurrent(nullptr) == CUDA_SUCCESS) continue;
  cu.DevicePrimaryCtxReset(device_);
  while (cu.DevicePrimaryCtxRelease(device_) == CUDA_SUCCESS) continue;
}

int Session::DeviceCount() {
  int count = 0;
  Must(cu.DeviceGetCount(&count));
  return count;
}

int Session::Attribute(CUdevice_attribute attribute) {
  int value = 0;
  return cu.DeviceGetAttribute(&value, attribute, device_) == CUDA_SUCCESS ? value : 0;
}

std::size_t Session::FreeMemory() {
  std::size_t free = 0;
  Must(cu.MemGetInfo(&free, nullptr));
  return free;
}

CUcontext Session::Current() {
  CUcontext context = nullptr;
  Must(cu.CtxGetCurrent(&context));
  return context;
}

CUdeviceptr Session::Allocate(std::size_t size) {
  CUdeviceptr address = 0;
  Must(cu.MemAlloc(&address, size));
  return address;
}

void* Session::AllocatePinned(std::size_t size) {
  void* pointer = nullptr;
  Must(cu.MemHostAlloc(&pointer, size, 0));
  return pointer;
}

CUstream Session::NewStream(unsigned flags) {
  CUstream stream = nullptr;
  Must(cu.StreamCreate(&stream, flags));
  return stream;
}

CUevent Session::NewEvent(unsigned flags) {
  CUevent event = nullptr;
  Must(cu.EventCreate(&event, flags));
  return event;
}

std::uint32_t Session::Read(CUdeviceptr address) {
  std::uint32_t value = 0;
  Must(cu.MemcpyDtoH(&value, address, sizeof value));
  return value;
}

void Session::Write(CUdeviceptr address, std::uint32_t value) {
  Must(cu.MemsetD32(address, value, 1));
  Must(cu.StreamSynchronize(nullptr));
}

CUmemAllocationProp Session::OnDevice(CUdevice device, int handle_types) {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.requestedHandleTypes = static_cast<CUmemAllocationHandleType>(handle_types);
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  properties.location.id = device;
  return properties;
}

CUmemGenericAllocationHandle Session::Create(std::size_t size,
                                             const CUmemAllocationProp& properties) {
  CUmemGenericAllocationHandle handle = 0;
  Must(cu.MemCreate(&handle, size, &properties, 0));
  return handle;
}

CUdeviceptr Session::Reserve(std::size_t size) {
  CUdeviceptr address = 0;
  Must(cu.MemAddressReserve(&address, size, 0, 0, 0));
  return address;
}

CUresult Session::Allow(CUdeviceptr address, std::size_t size, CUdevice device,
                        CUmemAccess_flags flags) {
  const CUmemAccessDesc grant{OnDevice(device).location, flags};
  return cu.MemSetAccess(address, size, &grant, 1);
}

CUdeviceptr Session::MapAndAllow(CUmemGenericAllocationHandle handle, std::size_t size,
                                 CUdevice device) {
  const CUdeviceptr address = Reserve(size);
  Must(cu.MemMap(address, size, 0, handle, 0));
  Must(Allow(address, size, device));
  return address;
}

Session::Multicast Session::NewMulticast(unsigned gpus) {
  const CUmulticastObjectProp properties{.numDevices = gpus, .size = kPage};
  CUmemGenericAllocationHandle group = 0;
  Must(cu.MulticastCreate(&group, &properties));
  for (CUdevice device = 0; std::cmp_less(device, gpus); ++device)
    Must(cu.MulticastAddDevice(group, device));
  std::vector<CUdeviceptr> members;
  for (CUdevice device = 0; std::cmp_less(device, gpus); ++device) {
    const CUmemGenericAllocationHandle memory = Create(kPage, OnDevice(device));
    Must(cu.MulticastBindMem(group, 0, memory, 0, kPage, 0));
    Write(members.emplace_back(MapAndAllow(memory, kPage)), 1 << device);
  }
  return {MapAndAllow(group, kPage), members};
}

int Session::Export(CUmemGenericAllocationHandle handle) {
  int descriptor = -1;
  Must(cu.MemExportToShareableHandle(&descriptor, handle, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                     0));
  return descriptor;
}

CUresult Session::Import(CUmemGenericAllocationHandle* handle, int descriptor) {
  return cu.MemImportFromShareableHandle(handle, reinterpret_cast<void*>(std::intptr_t{descriptor}),
                                         CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
}

void Session::Block(CUstream stream) {
  if (gate_ == nullptr) gate_ = static_cast<std::uint32_t*>(AllocatePinned(sizeof *gate_));
  std::atomic_ref<std::uint32_t>(*gate_).store(0);
  Must(cu.StreamWaitValue32(stream, reinterpret_cast<CUdeviceptr>(gate_), 1,
                            CU_STREAM_WAIT_VALUE_EQ));
}

void Session::Unblock() {
  if (gate_ != nullptr) std::atomic_ref<std::uint32_t>(*gate_).store(1);
}

bool Session::WaitsFor(CUstream stream, const std::function<CUresult()>& call) {
  using std::chrono_literals::operator""ms;
  Block(stream);
  std::promise<void> returned;
  auto timed_out = std::async(std::launch::async, [&] {
    const bool late = returned.get_future().wait_for(300ms) == std::future_status::timeout;
    Unblock();
    return late;
  });
  EXPECT_OK(call());
  returned.set_value();
  const bool waited = timed_out.get();
  Must(cu.StreamSynchronize(stream));
  return waited;
}

CUresult Session::OnAnotherThread(const std::function<CUresult()>& call) {
  return std::async(std::launch::async,
                    [&] {
                      Must(cu.CtxSetCurrent(primary));
                      return call();
                    })
      .get();
}

}  // namespace cuseam::test
