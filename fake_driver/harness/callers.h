// Turns a stack into the function, and the line, that a user would call the caller.

#ifndef CUSEAM_FAKE_DRIVER_HARNESS_CALLERS_H_
#define CUSEAM_FAKE_DRIVER_HARNESS_CALLERS_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cuseam/fake_driver/live_machine/call_stacks.h"

namespace cuseam::model {

struct Caller {
  std::string function;  // Demangled. "libfoo.so+0x1a2b" where the file has no symbol for it.
  std::string line;      // "pool.cc:41". Empty without debug information.
};

// Keeps the files that it has read open.
class CallerFinder {
 public:
  CallerFinder();
  ~CallerFinder();

  // The innermost function that is neither cuseam's nor a wrapper from the toolkit's headers.
  // Empty if there is none.
  Caller Find(const std::vector<Frame>& stack);

  // The innermost frame that is not in such a wrapper.
  Frame FindSite(const std::vector<Frame>& stack);

 private:
  class Binary;

  // Outermost last. Names are mangled.
  const std::vector<Caller>& FunctionsAt(const Frame& frame);

  std::map<std::pair<std::string, std::uint64_t>, std::unique_ptr<Binary>> binaries_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_HARNESS_CALLERS_H_
