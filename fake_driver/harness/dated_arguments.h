// The second link of a call's chain: whether the release knows each flag, enumerator and field in
// the arguments. It reads nothing else, so it serves in front of any back end.
#ifndef CUSEAM_FAKE_DRIVER_HARNESS_DATED_ARGUMENTS_H_
#define CUSEAM_FAKE_DRIVER_HARNESS_DATED_ARGUMENTS_H_

#include <optional>

#include "cuseam/driver/invocation.h"
#include "cuseam/fake_driver/base/failure.h"

namespace cuseam::model {

struct NewerArgument {
  const char* name;  // "CU_CTX_SYNC_MEMOPS", "CUmemPoolProps::maxSize", or a behaviour's summary.
  int first_release;
  CUresult code;  // What the call gives for a value that it does not know.

  // Its reason is "CU_CTX_SYNC_MEMOPS needs driver 12.1".
  Failure Refusal() const;
};

// The newest thing that a call of libcuda asks for, if `release` lacks it. A value that no release
// declares is left to the back end. It reads the inputs that pointers lead to, unless they are
// null.
std::optional<NewerArgument> FindNewerArgument(int release, const internal::AnyCall& call);

inline std::optional<Failure> JudgeArguments(int release, const internal::AnyCall& call) {
  const std::optional<NewerArgument> newer = FindNewerArgument(release, call);
  return newer ? std::optional(newer->Refusal()) : std::nullopt;
}

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_HARNESS_DATED_ARGUMENTS_H_
