// The capture of streams into graphs.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_CAPTURE_H_
#define CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_CAPTURE_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "cuseam/fake_driver/model/graphs/graph.h"

namespace cuseam::model {

struct Capture {
  std::uint64_t id = 0;
  CUstreamCaptureMode mode{};
  std::uint64_t thread = 0;
  GraphPtr graph;
  bool made_graph = false;          // Otherwise the program gave it one.
  std::vector<StreamPtr> streams;   // The one that began it is first. Empty once it has ended.
  std::vector<GraphNode*> dropped;  // From a frontier, by the program. They need not be joined.
  const char* invalidated_by = nullptr;  // The first reason.

  bool ended() const { return streams.empty(); }
  bool invalidated() const { return invalidated_by != nullptr; }
  void Invalidate(const char* reason) {
    if (!invalidated()) invalidated_by = reason;
  }
};

inline constexpr char kCaptureHasEnded[] =
    "the event was last recorded in a capture that has ended";

// Adds a node behind the capturing stream's frontier.
GraphNode& CaptureNode(Process& process, Stream& stream, WorkPtr work);

// Fails, as the driver does, if the stream's capture is no longer valid.
void RequireValidCapture(const Stream& stream);

// Makes a stream's next node depend on a captured event, drawing it into that capture.
void JoinCapture(const StreamPtr& stream, const Event& event);

void EndCapture(Process& process, Capture& capture);

// Ends a capture that nobody will ask for the graph of. One that the program gave it stays.
void AbandonCapture(Process& process, const std::shared_ptr<Capture>& capture);

// Each of these fails the call if it conflicts with a capture, and then invalidates that capture.
[[noreturn]] void FailCapture(Capture& capture, CUresult code, const char* reason);
void ForbidWhileCapturing(const Stream& stream);
void ForbidWhileCapturing(Process& process, Context& context);
void ForbidLegacyStreamWhileCapturing(Process& process, const Stream& stream);

// For a call that may synchronise. The capture modes decide which threads may make one.
void ForbidUnsafeCall(Call& call);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_CAPTURE_H_
