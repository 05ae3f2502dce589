// Turning an operation into a task, and running it.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_WORK_WORK_H_
#define CUSEAM_FAKE_DRIVER_MODEL_WORK_WORK_H_

#include <memory>
#include <vector>

#include "cuseam/fake_driver/live_machine/journal.h"
#include "cuseam/fake_driver/model/work/operations.h"

namespace cuseam::checks {
class CheckedWork;
}  // namespace cuseam::checks

namespace cuseam::model {

// It never changes, so a node, its executables and their tasks share one.
struct Work {
  Operation operation;
  const char* name;  // The call that made it, or its kernel.
  NoteId stack = 0;  // Of that call, if there are checks.

  CUgraphNodeType type() const;
};

using WorkPtr = std::shared_ptr<const Work>;

WorkPtr NewWork(Operation operation, const char* made_by, NoteId stack = 0);

enum class Occasion {
  kQueued,
  kAwaited,   // The call that queued it waits for it, so that thread may as well run it.
  kReplayed,  // By a graph.
};

// Schedules work behind `after` alone. It counts as `stream`'s.
TaskPtr Schedule(Process& process, const Stream& stream, const ContextPtr& context, WorkPtr work,
                 Occasion occasion, const std::vector<TaskPtr>& after);

// What work has at hand while it runs.
struct Execution {
  Process& process;
  Context& context;
  Lock& lock;
  Activity& activity;
  Occasion occasion;
  std::size_t& progress;         // 0 at first, and kept when the work is called again.
  checks::CheckedWork* checked;  // Null if there are no checks.
};

// Each is defined beside its checks. A Failure becomes the context's sticky error.
void Run(const op::Copy& copy, Execution& execution);
void Run(const op::Fill& fill, Execution& execution);
void Run(const op::HostFunction& host, Execution& execution);
void Run(const op::Callback& callback, Execution& execution);
void Run(const op::Launch& launch, Execution& execution);
void Run(const op::Allocate& allocate, Execution& execution);
void Run(const op::MapTiles& mapping, Execution& execution);
void Run(const op::Patch& patch, Execution& execution);
void Run(const op::Free& free, Execution& execution);

// What becomes of an operation on an address that is in no allocation.
enum class Unmapped { kIsRefused, kFaults };

// The checks of a batch, and the form in which a caller gives one of its operations.
op::WordBatch CheckWordBatch(Call& call, Context& context, unsigned count,
                             const CUstreamBatchMemOpParams* entries, unsigned flags,
                             Unmapped unmapped);
CUstreamBatchMemOpParams EntryOf(const op::WordBatch::Word& word);

// False while it waits for a word, to be called again later.
bool Advance(const op::WordBatch& batch, Execution& execution);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_WORK_WORK_H_
