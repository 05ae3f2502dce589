#include "cuseam/driver/check.h"

#include <string>

#include "cuseam/driver/result_codes.h"

namespace cuseam {
namespace {

struct Diagnosis {
  ErrorKind kind;
  std::string advice;
};

Diagnosis Diagnose(const IDriver& driver, EntryPoint entry, CUresult code) {
  switch (code) {
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_INVALID_DEVICE:
    case CUDA_ERROR_INVALID_HANDLE:
      return {ErrorKind::kBadArgument, ""};
    case CUDA_ERROR_NOT_SUPPORTED:
      return {ErrorKind::kDeviceLacksFeature,
              "The driver has the call, but this GPU or system does not offer it as asked."};
    case CUDA_ERROR_NOT_INITIALIZED:
      // cuInit itself says this only in the child of a process that had initialised the driver.
      if (entry != EntryPoint::kInit && !driver.InheritedByFork()) {
        return {ErrorKind::kCallFailed, "cuInit has not succeeded in this process."};
      }
      return {ErrorKind::kUsedAfterFork,
              "This process is a fork of one that had called cuInit, and can never use CUDA. "
              "Fork before cuInit, or start the child with exec (in Python, 'spawn')."};
    case CUDA_ERROR_DEINITIALIZED:
      return {ErrorKind::kProcessExiting, "The process is exiting, and the driver has shut down."};
    case CUDA_ERROR_NO_DEVICE:
      return {ErrorKind::kNoDevice,
              "Check CUDA_VISIBLE_DEVICES, and that nvidia-smi lists a GPU here. A container "
              "needs the GPUs passed to it."};
    case CUDA_ERROR_SYSTEM_NOT_READY:
      return {ErrorKind::kSystemNotReady,
              "An NVSwitch machine needs Fabric Manager: check that nvidia-fabricmanager is "
              "running and has the driver's version."};
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
      return {ErrorKind::kDriverMismatch,
              driver.Origin() +
                  " does not match the kernel module. Remove any cuda-compat directory from the "
                  "library path, or reboot if the driver was just upgraded."};
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
      return {ErrorKind::kCompatNotSupported,
              driver.Origin() +
                  " is a forward-compatibility library, which this GPU does not support. Take "
                  "it off the library path, or upgrade the host's driver."};
    default:
      return {ErrorKind::kCallFailed, ""};
  }
}

}  // namespace

Error Explain(const IDriver& driver, EntryPoint entry, CUresult code) {
  if (code == CUDA_ERROR_NOT_SUPPORTED) {
    if (Result<> supported = driver.Supports(entry); !supported) return supported.error();
  }
  const Diagnosis diagnosis = Diagnose(driver, entry, code);
  std::string message = InfoOf(entry).name + (" failed with " + ResultName(code));
  if (const ResultCode* known = FindResultCode(code)) {
    message += " (" + std::to_string(known->code) + ": " + known->description + ")";
  }
  if (const std::string reason = driver.WhyRefused(entry, code); !reason.empty()) {
    message += ": " + reason;
  }
  if (!diagnosis.advice.empty()) message += ". " + diagnosis.advice;
  return {.kind = diagnosis.kind,
          .code = code,
          .message = std::move(message),
          .entry_point = InfoOf(entry).name,
          .actual_version = driver.Version()};
}

Result<> Initialize(IDriver& driver) { return CUSEAM_CALL(driver, Init, 0); }

Result<> CheckDevice(IDriver& driver, CUdevice device) {
  int count = 0;
  CUSEAM_RETURN_IF_ERROR(Initialize(driver));
  CUSEAM_CALL_OR_RETURN(driver, DeviceGetCount, &count);
  if (device >= 0 && device < count) return {};
  return tl::unexpected(Error{.kind = ErrorKind::kBadArgument,
                              .code = CUDA_ERROR_INVALID_DEVICE,
                              .message = "asked for device " + std::to_string(device) +
                                         "; this process sees devices 0 to " +
                                         std::to_string(count - 1)});
}

Result<> RequireVersion(const IDriver& driver, int version, const std::string& feature) {
  if (driver.Version() >= version) return {};
  return tl::unexpected(internal::TooOldError(feature, version, driver.Version()));
}

}  // namespace cuseam
