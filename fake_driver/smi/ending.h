// How nvidia-smi fails. Scripts test its statuses and search for its words, so those are its own.
#ifndef CUSEAM_FAKE_DRIVER_SMI_ENDING_H_
#define CUSEAM_FAKE_DRIVER_SMI_ENDING_H_

#include <string>

namespace cuseam::smi {

enum class Status {
  kSuccess = 0,
  kBadArgument = 2,
  kNotAvailable = 3,
  kNoPermission = 4,
  kNotFound = 6,
  kDriverNotLoaded = 9,
  kNoLibrary = 12,
  kGpuIsLost = 15,
  kVersionMismatch = 18,
  kOtherError = 255,
};

// Thrown. As the real one does, it prints its message on standard output.
struct Ending {
  Status status;
  std::string message;
};

// Thrown for what the real one does and this one does not.
struct NotModelled {
  std::string subject;
};

}  // namespace cuseam::smi

#endif  // CUSEAM_FAKE_DRIVER_SMI_ENDING_H_
