#include "cuseam/fake_driver/testing/printers.h"

namespace cuseam {

void PrintTo(ErrorKind kind, std::ostream* out) {
  constexpr const char* kNames[] = {"kCallFailed",        "kBadArgument",        "kDriverTooOld",
                                    "kMissingEntryPoint", "kDeviceLacksFeature", "kNoLibrary",
                                    "kStubLibrary",       "kNoDevice",           "kSystemNotReady",
                                    "kDriverMismatch",    "kCompatNotSupported", "kUsedAfterFork",
                                    "kProcessExiting",    "kTimedOut",           "kPeerFailed"};
  static_assert(std::size(kNames) == static_cast<std::size_t>(ErrorKind::kPeerFailed) + 1);
  *out << "ErrorKind::" << kNames[static_cast<std::size_t>(kind)];
}

}  // namespace cuseam
