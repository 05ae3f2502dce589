// The handles that an older release refuses where a newer one takes them. Their values do not tell
// what they are, so the calls that make them are followed.
#ifndef CUSEAM_FAKE_DRIVER_PASSTHROUGH_DATED_HANDLES_H_
#define CUSEAM_FAKE_DRIVER_PASSTHROUGH_DATED_HANDLES_H_

#include <map>
#include <mutex>
#include <set>

#include "cuseam/fake_driver/passthrough/arguments.h"

namespace cuseam::passthrough {

// Its methods are as Mask's. Thread-safe.
class DatedHandles {
 public:
  explicit DatedHandles(int release) : release_(release) {}

  void Admit(const AnyCall& call);
  void NoteSuccess(const AnyCall& call);

 private:
  void NoteKernels(const AnyCall& call, const CUkernel* kernels, std::size_t count);

  const int release_;
  std::mutex mutex_;
  std::set<CUstream> green_streams_;  // From cuGreenCtxStreamCreate.
  std::map<const void*, CUlibrary> kernels_;
};

}  // namespace cuseam::passthrough

#endif  // CUSEAM_FAKE_DRIVER_PASSTHROUGH_DATED_HANDLES_H_
