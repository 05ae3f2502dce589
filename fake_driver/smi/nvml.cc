#include "cuseam/fake_driver/smi/nvml.h"

#include <dlfcn.h>

#include <span>

#include "cuseam/fake_driver/smi/ending.h"

namespace cuseam::smi {
namespace {

void* Library() {
  static void* const kLibrary = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  return kLibrary;
}

}  // namespace

void* FindInNvml(const char* symbol) {
  if (Library() == nullptr) {
    throw Ending{Status::kNoLibrary,
                 "NVIDIA-SMI couldn't find libnvidia-ml.so library in your system.\n"};
  }
  void* function = dlsym(Library(), symbol);
  if (function == nullptr) throw NvmlError{NVML_ERROR_FUNCTION_NOT_FOUND};
  return function;
}

// Only a library that loaded gives errors, and every release has this function.
std::string Describe(NvmlError error) {
  return reinterpret_cast<decltype(&nvmlErrorString)>(dlsym(Library(), "nvmlErrorString"))(
      error.code);
}

const std::string& OwnVersion() {
  static const std::string kVersion = [] {
    const std::string with_major = AskForText(CUSEAM_NVML(nvmlSystemGetNVMLVersion));
    return with_major.substr(with_major.find('.') + 1);
  }();
  return kVersion;
}

int OwnBranch() { return std::stoi(OwnVersion()); }

Session::Session()
    : shut_down_(reinterpret_cast<decltype(shut_down_)>(FindInNvml("nvmlShutdown"))) {
  const nvmlReturn_t code = CUSEAM_NVML(nvmlInit_v2).Try();
  if (code == NVML_SUCCESS) return;
  if (code == NVML_ERROR_DRIVER_NOT_LOADED) {
    throw Ending{Status::kDriverNotLoaded,
                 "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.\n"};
  }
  const std::string message = "Failed to initialize NVML: " + Describe({code}) + "\n";
  if (code == NVML_ERROR_LIB_RM_VERSION_MISMATCH) {
    throw Ending{Status::kVersionMismatch, message + "NVML library version: " +
                                               OwnVersion().substr(0, OwnVersion().rfind('.')) +
                                               "\n"};
  }
  throw Ending{code == NVML_ERROR_NO_PERMISSION ? Status::kNoPermission : Status::kOtherError,
               message};
}

Session::~Session() { shut_down_(); }

// Every release has the first revision.
std::vector<GpuProcess> ProcessesOn(const Gpus& gpus) {
  constexpr unsigned kMostProcesses = 4096;
  const Function<nvmlReturn_t(nvmlDevice_t, unsigned*, nvmlProcessInfo_v1_t*)> list{
      "nvmlDeviceGetComputeRunningProcesses"};
  std::vector<nvmlProcessInfo_v1_t> room(kMostProcesses);
  std::vector<GpuProcess> processes;
  for (nvmlDevice_t gpu : gpus) {
    unsigned count = kMostProcesses;
    list(gpu, &count, room.data());
    for (const auto& it : std::span(room).first(count))
      processes.push_back({gpu, it.pid, it.usedGpuMemory});
  }
  return processes;
}

}  // namespace cuseam::smi
