// Each target is a ratio of two measurements from one run. report.cc lists them.

#include "cuseam/tests/benchmarks/benchmarks.h"

#include <dlfcn.h>

#include <cstring>
#include <vector>

#include <benchmark/benchmark.h>

#include "cuseam/driver/check.h"
#include "cuseam/driver/owners.h"
#include "cuseam/driver/real_driver.h"
#include "cuseam/tests/benchmarks/set_up.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam {
namespace {

using benchmark::State;

constexpr std::size_t kMiB = 1 << 20;
constexpr char kClient[] = "tests/support/create_context";

void AddProcessBenchmarks() {
  const auto whole = [](std::vector<std::string> command) {
    return [command = std::move(command)](State& state) {
      while (state.KeepRunning()) Output(command);
    };
  };
  Add("client/real", whole({kClient}))->Iterations(1);
  Add("client/matrix", whole({"tools/cuseam", "matrix", "--", kClient}))->Iterations(1);

  Add("start_up_us/real", FigureOf({kClient}))->Iterations(1);
  Add("start_up_us/fake", FigureOf({"tools/cuseam", "run", "--", kClient}))->Iterations(1);
}

void CallDirectly(State& state) {
  const Ready ready = Real();
  auto* get_device = reinterpret_cast<CUresult (*)(CUdevice*)>(
      dlsym(dlopen(ready.driver->Origin().c_str(), RTLD_NOW), "cuCtxGetDevice"));
  CUdevice device = 0;
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(get_device(&device));
}

void CallThroughInterface(State& state) {
  const Ready ready = Real();
  IDriver& driver = *ready.driver;
  CUdevice device = 0;
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(driver.CtxGetDevice(&device));
}

void CycleVirtualMemory(State& state, const Ready& ready) {
  constexpr std::size_t kSize = 2 * kMiB;
  IDriver& driver = *ready.driver;
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  while (state.KeepRunning()) {
    CUmemGenericAllocationHandle handle = 0;
    CUdeviceptr address = 0;
    CUSEAM_CALL_OR_THROW(driver, MemCreate, &handle, kSize, &properties, 0);
    CUSEAM_CALL_OR_THROW(driver, MemAddressReserve, &address, kSize, 0, 0, 0);
    CUSEAM_CALL_OR_THROW(driver, MemMap, address, kSize, 0, handle, 0);
    CUSEAM_CALL_OR_THROW(driver, MemSetAccess, address, kSize, &access, 1);
    CUSEAM_CALL_OR_THROW(driver, MemUnmap, address, kSize);
    CUSEAM_CALL_OR_THROW(driver, MemAddressFree, address, kSize);
    CUSEAM_CALL_OR_THROW(driver, MemRelease, handle);
  }
}

// Both sides are written once before the clock starts.
constexpr std::size_t kCopySize = 256 * kMiB;

void CopyOnHost(State& state) {
  const std::vector<char> from(kCopySize, 1);
  std::vector<char> to(kCopySize, 2);
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(std::memcpy(to.data(), from.data(), kCopySize));
    benchmark::ClobberMemory();
  }
}

void CopyToFake(State& state) {
  const Ready ready = Fake();
  const std::vector<char> from(kCopySize, 1);
  const OwnedDeviceMemory to = ValueOrThrow(AllocateDeviceMemory(*ready.driver, kCopySize));
  CUSEAM_CALL_OR_THROW(*ready.driver, MemcpyHtoD, to.get(), from.data(), kCopySize);
  while (state.KeepRunning()) {
    CUSEAM_CALL_OR_THROW(*ready.driver, MemcpyHtoD, to.get(), from.data(), kCopySize);
  }
}

// Frees, allocates and writes, going round all of the live allocations.
void ChurnAmong(State& state, std::size_t live) {
  const Ready ready = Fake();
  IDriver& driver = *ready.driver;
  std::vector<CUdeviceptr> addresses(live);
  for (CUdeviceptr& address : addresses) CUSEAM_CALL_OR_THROW(driver, MemAlloc, &address, 256);
  for (const CUdeviceptr address : addresses)
    CUSEAM_CALL_OR_THROW(driver, MemsetD32, address, 1, 1);
  for (std::size_t turn = 0; state.KeepRunning(); ++turn) {
    CUdeviceptr& address = addresses[turn % live];
    CUSEAM_CALL_OR_THROW(driver, MemFree, address);
    CUSEAM_CALL_OR_THROW(driver, MemAlloc, &address, 256);
    CUSEAM_CALL_OR_THROW(driver, MemsetD32, address, 1, 1);
  }
}

// Each run is a process, so that neither size finds a heap that the other has used.
void AddTwoSizes(const std::string& work, int smaller, const char* schedule) {
  for (const std::string& size : {std::to_string(smaller), std::to_string(10 * smaller)}) {
    std::string name = "scaling_ms/";
    Add(name.append(work).append("/").append(size).c_str(),
        FigureOf({"tools/cuseam", "run", "--schedule", schedule, "--",
                  "tests/benchmarks/scaled_work", work, size}))
        ->Iterations(1);
  }
}

}  // namespace

void AddBenchmarks() {
  AddProcessBenchmarks();  // First, while this process has no context to keep the GPU awake.
  Add("call/direct", CallDirectly)->Iterations(10'000'000);
  Add("call/interface", CallThroughInterface)->Iterations(10'000'000);
  Add("virtual_memory/real", [](State& state) {
    CycleVirtualMemory(state, Real());
  })->Iterations(1000);
  Add("virtual_memory/fake", [](State& state) {
    CycleVirtualMemory(state, Fake());
  })->Iterations(1000);
  Add("copy/memcpy", CopyOnHost)->Iterations(4);
  Add("copy/fake", CopyToFake)->Iterations(4);
  Add("live/10000", [](State& state) { ChurnAmong(state, 10'000); })->Iterations(100'000);
  Add("live/100000", [](State& state) { ChurnAmong(state, 100'000); })->Iterations(100'000);
  Add("resident_mib/fake",
      FigureOf({"tools/cuseam", "run", "--gpus", "8xH100", "--", "tests/benchmarks/fill_gpus"}))
      ->Iterations(1);
  AddTwoSizes("captured", 400, "eager");
  for (const char* phase : {"graph_build", "graph_instantiate", "graph_update", "graph_launch"})
    AddTwoSizes(phase, 10'000, "eager");
  AddTwoSizes("one_flag", 500, "eager");
  AddTwoSizes("own_flags", 500, "eager");
  AddTwoSizes("streams", 2000, "lazy");
}

}  // namespace cuseam
