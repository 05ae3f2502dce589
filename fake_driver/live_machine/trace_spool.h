// Carries a trace's text from the processes of a run to the launcher, through the shared file. So
// only the launcher opens the user's file, and no process needs the right to.

#ifndef CUSEAM_FAKE_DRIVER_LIVE_MACHINE_TRACE_SPOOL_H_
#define CUSEAM_FAKE_DRIVER_LIVE_MACHINE_TRACE_SPOOL_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "cuseam/fake_driver/live_machine/shared_file.h"

namespace cuseam::model {

class TraceSpool {
 public:
  // Throws a Failure if the host refuses.
  explicit TraceSpool(SharedFile file);
  TraceSpool(const TraceSpool&) = delete;
  TraceSpool& operator=(const TraceSpool&) = delete;
  ~TraceSpool();

  // From any thread of any process. The text is whole lines, with no null character.
  bool Append(std::string_view text) const;

  // For the one reader: hands over the lines that are new, and frees their memory. It stops at one
  // that is still being written, unless the run is over, and then its writer was killed.
  void Drain(bool run_is_over, const std::function<void(std::string_view)>& take);

 private:
  SharedFile file_;
  std::atomic<std::uint64_t>* reserved_;
  std::uint64_t drained_ = 0;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_LIVE_MACHINE_TRACE_SPOOL_H_
