// What the stand-ins of NVIDIA's libraries ask of the fake driver. Like the libraries that they
// replace, they do all their work in kernels, so it is ordered, captured and traced as any other.
//
// Every function here is thread-safe, and fails by throwing a model::Failure.
#ifndef CUSEAM_FAKE_DRIVER_LIBRARIES_HOST_H_
#define CUSEAM_FAKE_DRIVER_LIBRARIES_HOST_H_

#include <cstddef>
#include <cstring>
#include <string>
#include <type_traits>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/model/dispatcher.h"
#include "cuseam/fake_driver/stand_in.h"

// From the core. Loads libcuda.so.1, and gives null if the machine has no driver.
extern "C" cuseam::model::IAllEntryPoints* CuseamAttachLibrary();

namespace cuseam::libraries {

// It has been initialised.
model::IAllEntryPoints& Driver();

// Fails with the driver's own reason.
void Check(CUresult result);

// The thread's context. With none, the first device's primary one becomes current.
model::ContextStatus UseContext();

// These never fail. Each says its line once, and puts it in the report.
void TellNotModelled(const std::string& subject);
void TellMisuse(const std::string& subject, const std::string& text);

// With --explain, says why a call failed. `error` is the name of its result.
void TellRefusal(const char* symbol, const std::string& error, const std::string& reason);

// The one parameter of a library's kernel.
struct KernelParameter {
  void (*run)(const KernelLaunch& launch, const std::byte* work);
  std::byte work[1016];
};

void LaunchKernel(const char* name, CUstream stream, const KernelParameter& parameter);

// Queues `work.Run(launch)` as a kernel of that name. A graph copies it, and may run it many times.
template <class Work>
void Launch(const char* name, CUstream stream, const Work& work) {
  static_assert(std::is_trivially_copyable_v<Work>);
  static_assert(sizeof(Work) <= sizeof(KernelParameter::work));
  KernelParameter parameter{[](const KernelLaunch& launch, const std::byte* bytes) {
    Work copy;
    std::memcpy(&copy, bytes, sizeof copy);
    copy.Run(launch);
  }};
  std::memcpy(parameter.work, &work, sizeof work);
  LaunchKernel(name, stream, parameter);
}

}  // namespace cuseam::libraries

#endif  // CUSEAM_FAKE_DRIVER_LIBRARIES_HOST_H_
