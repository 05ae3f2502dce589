// The PTX of one module, whose kernels are decoded as they are first launched.
#ifndef CUSEAM_FAKE_DRIVER_PTX_CODE_H_
#define CUSEAM_FAKE_DRIVER_PTX_CODE_H_

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "cuseam/fake_driver/ptx/decoding/meaning.h"
#include "cuseam/fake_driver/ptx/globals.h"
#include "cuseam/fake_driver/ptx/unit.h"

namespace cuseam::ptx {

struct Program;

// Thread-safe.
class Code {
 public:
  // Links the units.
  explicit Code(std::vector<std::shared_ptr<const Unit>> units);

  const std::vector<Global>& globals() const;

  // Null if the text has no such kernel. Fails with CUDA_ERROR_NOT_SUPPORTED, and names the cause,
  // if the kernel can reach something that is not implemented.
  std::shared_ptr<const Program> Decode(const std::string& kernel,
                                        Shown shown = Shown::kNone) const;

 private:
  struct State;

  std::shared_ptr<State> state_;
  mutable std::mutex mutex_;
  // Guarded by mutex_.
  mutable std::map<std::pair<std::string, Shown>, std::shared_ptr<const Program>> programs_;
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_CODE_H_
