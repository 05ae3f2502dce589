#ifndef CUSEAM_GREEN_CONTEXT_OPTIONS_H_
#define CUSEAM_GREEN_CONTEXT_OPTIONS_H_

#include <optional>

namespace cuseam {

// How the driver chooses the SMs of a part.
enum class SplitMode {
  kCoscheduled,         // So that it can run thread-block clusters. On Hopper, in eights.
  kIgnoreCoscheduling,  // In pairs, and clusters may not fit. Needs driver 12.5.
  kLargestClusters,     // So that its clusters can be as large as possible. Needs driver 12.5.
};

// Needs driver 13.1.
struct WorkqueueOptions {
  enum class Scope {
    kDevice,    // Shared with every context.
    kBalanced,  // Apart from those of other balanced contexts, where possible.
  };

  Scope scope = Scope::kBalanced;
  std::optional<unsigned> concurrency_limit;  // Streams expected at once. By default, the device's.
};

struct GreenOptions {
  static constexpr unsigned kMostPooledStreams = 4096;

  SplitMode split = SplitMode::kCoscheduled;
  std::optional<WorkqueueOptions> workqueues;
  unsigned streams_per_priority = 32;

  // Where there are no green contexts, gives ordinary streams on the whole device instead of an
  // error. See GreenContext::is_isolated.
  bool allow_fallback = false;
};

}  // namespace cuseam

#endif  // CUSEAM_GREEN_CONTEXT_OPTIONS_H_
