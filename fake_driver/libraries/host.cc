#include "cuseam/fake_driver/libraries/host.h"

#include <atomic>
#include <map>
#include <mutex>

#include "cuseam/fake_driver/live_machine/journal.h"

namespace cuseam::libraries {
namespace {

model::IAllEntryPoints* LoadedDriver() {
  static model::IAllEntryPoints* const driver = CuseamAttachLibrary();
  return driver;
}

void RunWork(const CuseamLaunch& given) {
  KernelLaunch::Run(given, [](const KernelLaunch& launch) {
    const auto parameter = launch.Argument<KernelParameter>(0);
    parameter.run(launch, parameter.work);
  });
}

// An empty kernel, which has only to give the stand-in a name and its parameter.
CUkernel LoadKernel(const std::string& name) {
  const std::string ptx = ".version 7.0\n.target sm_70\n.address_size 64\n.visible .entry " + name +
                          "(.param .align 8 .b8 work[" + std::to_string(sizeof(KernelParameter)) +
                          "]) { ret; }\n";
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  Check(Driver().LibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  Driver().Disown(library);
  Check(Driver().LibraryGetKernel(&kernel, library, name.c_str()));
  Driver().AddStandIn(name, RunWork);
  return kernel;
}

CUkernel KernelNamed(const char* name) {
  static std::mutex mutex;
  static auto& kernels = *new std::map<std::string, CUkernel, std::less<>>;
  const std::lock_guard lock(mutex);
  const auto found = kernels.find(name);
  return found != kernels.end() ? found->second
                                : kernels.emplace(name, LoadKernel(name)).first->second;
}

void Tell(model::NoteKind kind, const std::string& subject, const std::string& text) {
  if (LoadedDriver() != nullptr) model::Attempt([&] { LoadedDriver()->Tell(kind, subject, text); });
}

}  // namespace

model::IAllEntryPoints& Driver() {
  model::Require(LoadedDriver() != nullptr, CUDA_ERROR_NOT_INITIALIZED,
                 "the machine has no driver to load");
  static std::atomic<bool> is_initialized = false;
  if (!is_initialized) {
    Check(LoadedDriver()->Init(0));
    is_initialized = true;
  }
  return *LoadedDriver();
}

void Check(CUresult result) {
  if (result != CUDA_SUCCESS) model::Fail(result, LoadedDriver()->LastReason());
}

model::ContextStatus UseContext() {
  model::ContextStatus status;
  Check(Driver().Peek(std::nullopt, &status));
  if (status.context != nullptr && (status.is_alive || !status.is_primary)) return status;
  CUcontext primary = nullptr;
  Check(Driver().DevicePrimaryCtxRetain(&primary, status.device));
  Driver().Disown(primary);
  Check(Driver().CtxSetCurrent(primary));
  return {primary, status.device, true, true};
}

void TellNotModelled(const std::string& subject) {
  Tell(model::NoteKind::kNotModelled, subject, "is not modelled, and returns \"not supported\"");
}

void TellMisuse(const std::string& subject, const std::string& text) {
  Tell(model::NoteKind::kMisuse, subject, text);
}

void TellRefusal(const char* symbol, const std::string& error, const std::string& reason) {
  if (LoadedDriver() != nullptr)
    model::Attempt([&] { LoadedDriver()->TellRefusal(symbol, error, reason); });
}

void LaunchKernel(const char* name, CUstream stream, const KernelParameter& parameter) {
  UseContext();
  void* arguments[] = {const_cast<KernelParameter*>(&parameter)};
  Check(Driver().LaunchKernel(reinterpret_cast<CUfunction>(KernelNamed(name)), 1, 1, 1, 1, 1, 1, 0,
                              stream, arguments, nullptr));
}

}  // namespace cuseam::libraries
