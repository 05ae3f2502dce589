// Stream capture and its rules.

#include <algorithm>
#include <span>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

constexpr char kLegacyWouldJoin[] =
    "the legacy stream cannot be used while a blocking stream is capturing";

template <class Conflicts>
void ForbidCaptures(Process& process, CUresult code, const char* reason, Conflicts conflicts) {
  bool any = false;
  for (const std::shared_ptr<Capture>& capture : process.graphs.captures) {
    if (!conflicts(*capture)) continue;
    capture->Invalidate(reason);
    any = true;
  }
  Require(!any, code, reason);
}

bool BlocksLegacyStream(const Capture& capture, const Stream& legacy) {
  return legacy.is_legacy() && std::ranges::any_of(capture.streams, [&](const StreamPtr& stream) {
           return stream->is_blocking() && stream->context == legacy.context;
         });
}

void AddToFrontier(Stream& stream, std::span<GraphNode* const> nodes) {
  std::vector<GraphNode*>& frontier = stream.capture_frontier;
  for (GraphNode* node : nodes) {
    if (std::ranges::find(frontier, node) == frontier.end()) frontier.push_back(node);
  }
}

// Whether every node leads to the frontier of the stream that began the capture, or was dropped.
bool IsJoined(const Capture& capture) {
  std::vector<GraphNode*> ends = capture.streams.front()->capture_frontier;
  ends.insert(ends.end(), capture.dropped.begin(), capture.dropped.end());
  const std::vector<bool> reached = NodesUpTo(*capture.graph, std::move(ends));
  return std::ranges::all_of(capture.streams, [&](const StreamPtr& stream) {
    return std::ranges::all_of(stream->capture_frontier,
                               [&](const GraphNode* node) { return reached[node->index]; });
  });
}

Failure Invalidated(const Capture& capture) {
  return {CUDA_ERROR_STREAM_CAPTURE_INVALIDATED,
          std::string("the capture was invalidated earlier: ") + capture.invalidated_by};
}

void RequireValid(const Capture& capture) {
  if (capture.invalidated()) throw Invalidated(capture);
}

std::optional<Failure> WhyItHasNoGraph(const Capture& capture, std::uint64_t thread) {
  if (capture.mode != CU_STREAM_CAPTURE_MODE_RELAXED && capture.thread != thread) {
    return Failure{CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD,
                   "another thread began the capture, and its mode is not relaxed"};
  }
  if (capture.invalidated()) return Invalidated(capture);
  if (IsJoined(capture)) return std::nullopt;
  return Failure{CUDA_ERROR_STREAM_CAPTURE_UNJOINED,
                 "a stream that joined the capture has work that the first does not wait for"};
}

void RequireValidMode(CUstreamCaptureMode mode) {
  Require(static_cast<unsigned>(mode) <= CU_STREAM_CAPTURE_MODE_RELAXED,
          "the capture mode is unknown");
}

}  // namespace

void FailCapture(Capture& capture, CUresult code, const char* reason) {
  capture.Invalidate(reason);
  Fail(code, reason);
}

void ForbidWhileCapturing(const Stream& stream) {
  if (stream.capture != nullptr)
    FailCapture(*stream.capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
                "the stream is capturing, and the call cannot be captured");
}

void ForbidWhileCapturing(Process& process, Context& context) {
  static constexpr char kReason[] =
      "the call involves a whole context, and one of its streams is capturing";
  ForbidCaptures(
      process, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, kReason, [&](const Capture& capture) {
        return std::ranges::any_of(capture.streams, [&](const StreamPtr& stream) {
          return stream->context.get() == &context || stream->context->parent.get() == &context;
        });
      });
}

void ForbidLegacyStreamWhileCapturing(Process& process, const Stream& stream) {
  ForbidCaptures(process, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, kLegacyWouldJoin,
                 [&](const Capture& capture) { return BlocksLegacyStream(capture, stream); });
}

void ForbidUnsafeCall(Call& call) {
  Process& process = call.ProcessFromAnyThread();
  const ThreadState& thread = call.thread();
  if (thread.capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED) return;
  static constexpr char kReason[] =
      "the call may synchronise, which the mode of a capture in progress forbids";
  ForbidCaptures(process, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, kReason,
                 [&](const Capture& capture) {
                   if (capture.thread == thread.id)
                     return capture.mode != CU_STREAM_CAPTURE_MODE_RELAXED;
                   return capture.mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
                          thread.capture_mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
                 });
}

void RequireValidCapture(const Stream& stream) { RequireValid(*stream.capture); }

GraphNode& CaptureNode(Process& process, Stream& stream, WorkPtr work) {
  RequireValidCapture(stream);
  GraphNode& node = AddNode(process, {.graph = stream.capture->graph.get(),
                                      .dependencies = stream.capture_frontier,
                                      .context = stream.context,
                                      .work = std::move(work)});
  stream.capture_frontier = {&node};
  return node;
}

void JoinCapture(const StreamPtr& stream, const Event& event) {
  Capture& capture = *event.capture;
  if (stream->capture != nullptr) RequireValidCapture(*stream);
  if (stream->capture != nullptr && stream->capture != event.capture) {
    if (capture.ended()) FailCapture(*stream->capture, CUDA_ERROR_INVALID_VALUE, kCaptureHasEnded);
    static constexpr char kWouldMerge[] = "the stream and the event belong to different captures";
    capture.Invalidate(kWouldMerge);
    FailCapture(*stream->capture, CUDA_ERROR_STREAM_CAPTURE_MERGE, kWouldMerge);
  }
  Require(!capture.ended(), kCaptureHasEnded);
  if (stream->is_legacy())
    FailCapture(capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
                "the legacy stream cannot wait for a captured event");
  RequireValid(capture);
  if (stream->capture == nullptr) {
    stream->capture = event.capture;
    capture.streams.push_back(stream);
  }
  AddToFrontier(*stream, event.capture_frontier);
}

void EndCapture(Process& process, Capture& capture) {
  for (const StreamPtr& stream : std::exchange(capture.streams, {})) {
    stream->capture = nullptr;
    stream->capture_frontier.clear();
  }
  std::exchange(capture.graph, nullptr)->being_captured = false;
  std::erase_if(process.graphs.captures, [](const auto& other) { return other->ended(); });
}

void AbandonCapture(Process& process, const std::shared_ptr<Capture>& capture) {
  const std::shared_ptr<Graph> graph = capture->graph;
  EndCapture(process, *capture);
  DestroyGraph(process, graph);
}

void StreamBeginCapture(Call& call, CUstream stream, CUstreamCaptureMode mode) {
  Process& process = call.process();
  const StreamPtr found = FindStream(call, stream);
  RequireValidMode(mode);
  Require(!found->is_legacy(), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
          "the legacy stream cannot be captured");
  Require(found->capture == nullptr, CUDA_ERROR_ILLEGAL_STATE, "the stream is already capturing");
  found->capture = std::make_shared<Capture>(
      Capture{.id = ++process.ids_given,
              .mode = mode,
              .thread = call.thread().id,
              .graph = std::make_shared<Graph>(Graph{.being_captured = true}),
              .streams = {found}});
  process.graphs.by_handle.Add(found->capture->graph);
  process.graphs.captures.push_back(found->capture);
}

void StreamBeginCaptureV1(Call& call, CUstream stream) {
  StreamBeginCapture(call, stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

void StreamEndCapture(Call& call, CUstream stream, CUgraph* graph) {
  Process& process = call.process();
  const StreamPtr found = FindStream(call, stream);
  const std::shared_ptr<Capture> capture = found->capture;
  SetIfWanted(graph, nullptr);
  Require(capture != nullptr, CUDA_ERROR_ILLEGAL_STATE, "the stream is not capturing");
  if (capture->streams.front() != found)
    FailCapture(*capture, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED,
                "only the stream that began a capture can end it");

  if (const std::optional<Failure> failure = WhyItHasNoGraph(*capture, call.thread().id)) {
    AbandonCapture(process, capture);
    Fail(failure->code, failure->reason);
  }
  if (graph == nullptr) return AbandonCapture(process, capture);
  *graph = call.Hand(capture->graph->handle);
  EndCapture(process, *capture);
}

void StreamIsCapturing(Call& call, CUstream stream, CUstreamCaptureStatus* status) {
  StreamGetCaptureInfo(call, stream, status, nullptr, nullptr, nullptr, nullptr);
}

void StreamGetCaptureInfoV1(Call& call, CUstream stream, CUstreamCaptureStatus* status,
                            cuuint64_t* id) {
  StreamGetCaptureInfo(call, stream, status, id, nullptr, nullptr, nullptr);
}

void StreamGetCaptureInfo(Call& call, CUstream stream, CUstreamCaptureStatus* status,
                          cuuint64_t* id, CUgraph* graph, const CUgraphNode** dependencies,
                          size_t* count) {
  StreamGetCaptureInfoV3(call, stream, status, id, graph, dependencies, nullptr, count);
}

void StreamGetCaptureInfoV3(Call& call, CUstream stream, CUstreamCaptureStatus* status,
                            cuuint64_t* id, CUgraph* graph, const CUgraphNode** dependencies,
                            const CUgraphEdgeData** edges, size_t* count) {
  const StreamPtr found = FindStream(call, stream);
  RequireOutput(status);
  Require(edges == nullptr || dependencies != nullptr,
          "the edge data cannot be had without the dependencies");
  for (const std::shared_ptr<Capture>& capture : call.process().graphs.captures) {
    Require(!BlocksLegacyStream(*capture, *found), CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
            kLegacyWouldJoin);
  }
  const Capture* capture = found->capture.get();
  *status = capture == nullptr       ? CU_STREAM_CAPTURE_STATUS_NONE
            : capture->invalidated() ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                     : CU_STREAM_CAPTURE_STATUS_ACTIVE;
  if (*status != CU_STREAM_CAPTURE_STATUS_ACTIVE) return;

  found->reported_frontier.clear();
  for (const GraphNode* node : found->capture_frontier)
    found->reported_frontier.push_back(node->handle);
  found->reported_edges.resize(found->reported_frontier.size());
  SetIfWanted(id, capture->id);
  SetIfWanted(graph, capture->graph->handle);
  SetIfWanted(dependencies, found->reported_frontier.data());
  SetIfWanted(edges, found->reported_edges.data());
  SetIfWanted(count, found->reported_frontier.size());
}

void StreamUpdateCaptureDependencies(Call& call, CUstream stream, CUgraphNode* dependencies,
                                     size_t count, unsigned flags) {
  const StreamPtr found = FindStream(call, stream);
  Require(flags <= CU_STREAM_SET_CAPTURE_DEPENDENCIES, "the flags are unknown");
  Require(count == 0 || dependencies != nullptr, "the array of dependencies is null");
  Require(found->capture != nullptr, CUDA_ERROR_ILLEGAL_STATE, "the stream is not capturing");
  RequireValidCapture(*found);
  std::vector<GraphNode*> nodes;
  for (CUgraphNode handle : std::span(dependencies, count)) {
    nodes.push_back(call.Find(call.process().graphs.nodes, handle, CUDA_ERROR_INVALID_VALUE).get());
    Require(nodes.back()->graph == found->capture->graph.get(),
            "a dependency is not a node of the graph being captured");
  }
  if (flags == CU_STREAM_SET_CAPTURE_DEPENDENCIES) {
    std::ranges::copy(std::exchange(found->capture_frontier, {}),
                      std::back_inserter(found->capture->dropped));
  }
  AddToFrontier(*found, nodes);
}

void StreamUpdateCaptureDependenciesV2(Call& call, CUstream stream, CUgraphNode* dependencies,
                                       const CUgraphEdgeData* edges, size_t count, unsigned flags) {
  for (const CUgraphEdgeData& edge : std::span(edges, edges != nullptr ? count : 0)) {
    if ((edge.type | edge.from_port | edge.to_port) != 0) call.NotModelled("programmatic edges");
  }
  StreamUpdateCaptureDependencies(call, stream, dependencies, count, flags);
}

void ThreadExchangeStreamCaptureMode(Call& call, CUstreamCaptureMode* mode) {
  call.ProcessFromAnyThread();
  Require(mode != nullptr, "the pointer to the mode is null");
  RequireValidMode(*mode);
  std::swap(*mode, call.thread().capture_mode);
}

}  // namespace cuseam::model
