// Streams, and the work that is queued on them.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_STREAMS_STREAM_H_
#define CUSEAM_FAKE_DRIVER_MODEL_STREAMS_STREAM_H_

#include <functional>
#include <memory>
#include <vector>

#include "cuseam/fake_driver/model/contexts/context.h"
#include "cuseam/fake_driver/model/graphs/edge.h"
#include "cuseam/fake_driver/model/work/work.h"
#include "cuseam/fake_driver/scheduling/scheduler.h"

namespace cuseam::model {

struct Capture;

struct Stream {
  CUstream handle = nullptr;
  ContextPtr context;
  unsigned long long id = 0;
  unsigned flags = 0;
  bool is_from_green_call = false;  // Made by cuGreenCtxStreamCreate.
  Hints hints;
  int sync_policy = -1;  // What the driver reports until one is set.

  TaskPtr last;
  bool listed_as_busy = false;

  std::shared_ptr<Capture> capture;
  std::vector<Edge> capture_frontier;  // What the next captured node depends on.

  // The arrays that cuStreamGetCaptureInfo last pointed its caller to.
  std::vector<CUgraphNode> reported_frontier;
  std::vector<CUgraphEdgeData> reported_edges;

  bool is_blocking() const { return (flags & CU_STREAM_NON_BLOCKING) == 0; }
  bool is_legacy() const { return is_blocking() && context->default_stream.get() == this; }
};
using StreamPtr = std::shared_ptr<Stream>;

// Makes a stream that has no handle yet. `priority` is clamped to the device's range.
StreamPtr NewStream(Process& process, const ContextPtr& context, unsigned flags, int priority = 0);

// Resolves null and the two special handles in the current context.
StreamPtr FindStream(Call& call, CUstream handle);

// Queues work behind the stream's own, and behind what the legacy stream's rules and `after` add.
// A capturing stream records it as a node instead, and the result is null.
TaskPtr Submit(Call& call, const StreamPtr& stream, Operation operation,
               std::vector<TaskPtr> after = {}, Occasion occasion = Occasion::kQueued);

// The same, but it returns only once the work is done, unless that was captured.
void SubmitAndWait(Call& call, const StreamPtr& stream, Operation operation);

// Calls the program's code without the lock. It may not use the driver, but for a few queries.
void RunHostFunction(Process& process, Lock& lock, const std::function<void()>& function);

// The last unfinished task of each of the context's streams, and of its green contexts' streams.
// A search for races also needs those that have finished with nobody waiting for them.
std::vector<TaskPtr> OutstandingWork(Process& process, Context& context);

// Waits, and then fails if the context has faulted.
void WaitFor(Call& call, const ContextPtr& context, const TaskPtr& task);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_STREAMS_STREAM_H_
