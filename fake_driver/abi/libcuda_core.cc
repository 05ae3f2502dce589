#include <dlfcn.h>

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "cuseam/fake_driver/abi/core.h"
#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/host_operators.h"
#include "cuseam/fake_driver/abi/machine_from_environment.h"
#include "cuseam/fake_driver/abi/nvidia_libraries.h"
#include "cuseam/fake_driver/base/uninstrumented.h"
#include "cuseam/fake_driver/harness/lookup.h"
#include "cuseam/fake_driver/live_machine/notices.h"
#include "cuseam/fake_driver/runtime/dispatcher.h"

namespace cuseam::abi {
namespace {

std::shared_ptr<const model::LiveMachine> MachineWithDriver(int release) {
  model::LiveMachine live_machine = MachineFromEnvironment();
  live_machine.description.installation = Installation::kDriver;
  live_machine.description.release = ReleaseOfShell(release);
  return std::make_shared<model::LiveMachine>(std::move(live_machine));
}

std::string WayRound(std::string_view library) {
  constexpr std::pair<std::string_view, const char*> kWaysRound[] = {
      {"cuDNN", "In PyTorch, set torch.backends.cudnn.enabled = False"},
      {"cuFFT", "Transform on the CPU, as --torch-on-host does for PyTorch"},
      {"cuSOLVER", "Solve on the CPU, as --torch-on-host does for PyTorch"},
      {"cuSPARSE", "Use dense matrices, or keep sparse ones on the CPU"},
      {"cuRAND", "Draw on the CPU, or in a kernel with curand_kernel.h"},
      {"CUPTI", "Profile only the CPU, and see the driver's calls with --trace"},
  };
  for (const auto& [name, way] : kWaysRound) {
    if (name == library) return way + std::string("; with a GPU, use --on-gpu");
  }
  return "With a GPU, use --on-gpu";
}

class Libcuda final : public model::ILibcuda {
 public:
  Libcuda(int release, void* const* addresses)
      : live_machine_(MachineWithDriver(release)),
        notices_(live_machine_->journal),
        addresses_(addresses) {
    const std::shared_ptr<model::DriverInstance> instance =
        model::NewInstance(live_machine_, std::nullopt, std::nullopt);
    legacy_ = model::NewDispatcher(instance, StreamMode::kLegacy);
    per_thread_ = model::NewDispatcher(instance, StreamMode::kPerThread);
    HostOperatorsUse(*instance);
    live_machine_->journal.Append(model::NoteKind::kLoaded, "libcuda.so.1");
  }

  model::IAllEntryPoints& driver(StreamMode mode) override {
    return mode == StreamMode::kLegacy ? *legacy_ : *per_thread_;
  }

  CUresult GetProcAddress(const char* name, void** function, int version,
                          cuuint64_t flags) override {
    return model::LookUp(*live_machine_, addresses_, {name, function, version, flags});
  }

  CUresult GetProcAddressV2(const char* name, void** function, int version, cuuint64_t flags,
                            CUdriverProcAddressQueryResult* status) override {
    return model::LookUpWithStatus(*live_machine_, addresses_, {name, function, version, flags},
                                   status);
  }

  CUresult RefuseExportTable(const void* caller) override {
    Dl_info library{};
    const bool has_name = dladdr(caller, &library) != 0 && library.dli_fname[0] != '\0';
    const std::string path = has_name ? library.dli_fname : "the program";
    const NvidiaLibrary* nvidias = FindNvidiaLibrary(path.c_str() + path.rfind('/') + 1);
    if (nvidias == nullptr) {
      notices_.Tell(model::NoteKind::kNotModelled, "cuGetExportTable from " + path,
                    "is refused. NVIDIA's runtime makes this call, and cannot run on the fake. A "
                    "static one is replaced only from CUDA 12 on, in a file that is not stripped. "
                    "Keep the symbols, or link with -cudart shared");
    } else if (nvidias->needs_gpu) {  // The compilers only ask, and work without an answer.
      notices_.Tell(model::NoteKind::kNotModelled, nvidias->name,
                    "cannot run on the fake, since it needs private parts of the driver. " +
                        WayRound(nvidias->name));
    }
    return CUDA_ERROR_NOT_SUPPORTED;
  }

 private:
  std::shared_ptr<const model::LiveMachine> live_machine_;
  model::Notices notices_;
  void* const* addresses_;
  std::unique_ptr<model::IAllEntryPoints> legacy_;
  std::unique_ptr<model::IAllEntryPoints> per_thread_;
};

std::atomic<model::ILibcuda*> attached = nullptr;

// Only the fake attaches to the core, so any other library is taken for the link stub.
runtime::LoadedDriver LoadDriver() {
  if (dlopen("libcuda.so.1", RTLD_NOW) == nullptr) return {.error = runtime::kInsufficientDriver};
  return {attached, attached != nullptr ? CUDA_SUCCESS : CUDA_ERROR_STUB_LIBRARY};
}

}  // namespace

const char* VariableSuffix() { return ""; }

}  // namespace cuseam::abi

cuseam::model::ILibcuda* CuseamAttachLibcuda(int release, void* const* addresses) {
  return cuseam::abi::attached = new cuseam::abi::Libcuda(release, addresses);
}

// For fake_driver/libraries/host.h.
extern "C" cuseam::model::IAllEntryPoints* CuseamAttachLibrary() {
  cuseam::model::ILibcuda* libcuda = cuseam::abi::LoadDriver().library;
  return libcuda != nullptr ? &libcuda->driver(cuseam::StreamMode::kLegacy) : nullptr;
}

extern "C" cuseam::abi::NoteDlsym CuseamNoteDlsym;

void CuseamNoteDlsym(const char* name, bool found) {
  const cuseam::model::Uninstrumented in_the_fake;
  cuseam::model::LookupTrail& lookups = cuseam::abi::LookupsOfProcess();
  if (found) return lookups.Found(name);
  lookups.Missed(cuseam::model::NoteKind::kDlsymFailed, name);
}

cuseam::runtime::IRuntime* CuseamAttachLibcudart(int release) {
  return cuseam::runtime::NewRuntime(release, cuseam::abi::LoadDriver,
                                     cuseam::abi::MachineFromEnvironment);
}
