// The fixture of the conformance suite. The environment chooses the back end:
//
//   CUSEAM_TEST_FAKE="13.0 2xH100"   FakeDriver
//   otherwise                        RealDriver: a GPU, or the fake library under `cuseam run`
//
// With CUSEAM_TEST_CALLS=FILE, each entry point that succeeds is appended to that file.
#ifndef CUSEAM_TESTS_CONFORMANCE_CONFORMANCE_H_
#define CUSEAM_TESTS_CONFORMANCE_CONFORMANCE_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include <gmock/gmock.h>

#include "cuseam/driver/driver.h"
#include "cuseam/driver/nvml_interface.h"
#include "cuseam/tests/support/printers.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam::test {

inline constexpr std::size_t kMiB = 1 << 20;
inline constexpr std::size_t kPage = 2 * kMiB;
inline constexpr int kByDescriptor = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;

bool IsInProcessFake();

// Not initialised. In a process forked before any Init, it is another process's driver.
std::unique_ptr<IDriver> OpenDriver(StreamMode mode = StreamMode::kLegacy);

// NVML on the same machine, likewise.
std::unique_ptr<INvml> OpenNvml();

// For a function that IDriver lacks, which only a library has: CallExport("cuCtxCreate", ...).
void* FindExport(const char* symbol);
CUresult NoteIfSuccess(const char* symbol, CUresult result);

template <class... Arguments>
CUresult CallExport(const char* symbol, Arguments... arguments) {
  const auto function = reinterpret_cast<CUresult (*)(Arguments...)>(FindExport(symbol));
  return NoteIfSuccess(symbol, function(arguments...));
}

// Throws unless the call succeeded, for the set-up of a test.
void Must(CUresult result);

// A driver with a device's primary context current, and short ways to make things in it.
class Session {
 public:
  explicit Session(CUdevice device = 0) : Session(OpenDriver(), device) {}
  explicit Session(std::unique_ptr<IDriver> driver, CUdevice device = 0);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  int DeviceCount();
  int Attribute(CUdevice_attribute attribute);
  std::size_t FreeMemory();
  CUcontext Current();
  CUdeviceptr Allocate(std::size_t size);
  void* AllocatePinned(std::size_t size);
  CUstream NewStream(unsigned flags = CU_STREAM_NON_BLOCKING);
  CUevent NewEvent(unsigned flags = 0);
  std::uint32_t Read(CUdeviceptr address);
  void Write(CUdeviceptr address, std::uint32_t value);

  static CUmemAllocationProp OnDevice(CUdevice device = 0, int handle_types = 0);
  CUmemGenericAllocationHandle Create(std::size_t size, const CUmemAllocationProp& properties);
  CUdeviceptr Reserve(std::size_t size);
  CUresult Allow(CUdeviceptr address, std::size_t size, CUdevice device = 0,
                 CUmemAccess_flags flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  CUdeviceptr MapAndAllow(CUmemGenericAllocationHandle handle, std::size_t size,
                          CUdevice device = 0);

  // A page of multicast memory over so many GPUs. The first word of member i holds 1 << i.
  struct Multicast {
    CUdeviceptr all;
    std::vector<CUdeviceptr> members;
  };
  Multicast NewMulticast(unsigned gpus);

  int Export(CUmemGenericAllocationHandle handle);
  CUresult Import(CUmemGenericAllocationHandle* handle, int descriptor);

  // Holds a stream up until Unblock.
  void Block(CUstream stream);
  void Unblock();

  // Whether `call` waits for work that is held up on `stream`.
  bool WaitsFor(CUstream stream, const std::function<CUresult()>& call);

  // Runs on another thread, with the same context current.
  CUresult OnAnotherThread(const std::function<CUresult()>& call);

 private:
  std::unique_ptr<IDriver> driver_;
  CUdevice device_;
  std::uint32_t* gate_ = nullptr;

 public:
  IDriver& cu = *driver_;
  CUcontext primary = nullptr;
};

class Conformance : public testing::Test, public Session {};

#define SKIP_WITHOUT(method)                                                 \
  if (const auto supported = cu.Supports(EntryPoint::k##method); !supported) \
  GTEST_SKIP() << supported.error().message

#define SKIP_IN_PROCESS() \
  if (IsInProcessFake()) GTEST_SKIP() << "only a library has functions that IDriver lacks"

#define SKIP_WITHOUT_TWO_GPUS() \
  if (DeviceCount() < 2) GTEST_SKIP() << "this machine has one GPU"

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_CONFORMANCE_CONFORMANCE_H_
