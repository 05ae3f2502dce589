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

void AddToFrontier(Stream& stream, std::span<const Edge> edges) {
  std::vector<Edge>& frontier = stream.capture_frontier;
  for (const Edge& edge : edges) {
    const auto known = std::ranges::find(frontier, edge.node, &Edge::node);
    if (known == frontier.end()) {
      frontier.push_back(edge);
    } else if (IsPlain(edge.data)) {
      known->data = {};
    }
  }
}

// Whether every node leads to the frontier of the stream that began the capture, or was dropped.
bool IsJoined(const Capture& capture) {
  NumberNodes(*capture.graph);
  std::vector<bool> reached(capture.graph->nodes.size());
  std::vector<GraphNode*> left = capture.dropped;
  for (const Edge& edge : capture.streams.front()->capture_frontier) left.push_back(edge.node);
  while (!left.empty()) {
    const GraphNode* node = left.back();
    left.pop_back();
    if (reached[node->index]) continue;
    reached[node->index] = true;
    for (const Edge& edge : node->dependencies) left.push_back(edge.node);
  }
  return std::ranges::all_of(capture.streams, [&](const StreamPtr& stream) {
    return std::ranges::all_of(stream->capture_frontier,
                               [&](const Edge& edge) { return reached[edge.node->index]; });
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

// With no graph, the capture makes one.
void BeginCapture(Call& call, const StreamPtr& stream, CUstreamCaptureMode mode,
                  const GraphPtr& graph) {
  Process& process = call.process();
  RequireValidMode(mode);
  Require(!stream->is_legacy(), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
          "the legacy stream cannot be captured");
  Require(stream->capture == nullptr, CUDA_ERROR_ILLEGAL_STATE, "the stream is already capturing");
  Require(graph == nullptr || graph->capture == nullptr, CUDA_ERROR_ILLEGAL_STATE,
          "the graph is already being captured");
  stream->capture =
      std::make_shared<Capture>(Capture{.id = ++process.ids_given,
                                        .mode = mode,
                                        .thread = call.thread().id,
                                        .graph = graph != nullptr ? graph : NewGraph(process),
                                        .made_graph = graph == nullptr,
                                        .streams = {stream}});
  stream->capture->graph->capture = stream->capture.get();
  process.graphs.captures.push_back(stream->capture);
}

// What follows is not known yet, so the data need only suit a kernel.
std::vector<Edge> FindFrontier(Call& call, const Graph& graph, const CUgraphNode* nodes,
                               const CUgraphEdgeData* data, size_t count) {
  Require(count == 0 || nodes != nullptr, "the array of dependencies is null");
  std::vector<Edge> edges;
  for (size_t i = 0; i < count; ++i) {
    edges.push_back(
        FindEdges(call, graph, nodes + i, data != nullptr ? data + i : nullptr, 1).front());
    RequireValidEdge(edges.back().node->type(), CU_GRAPH_NODE_TYPE_KERNEL, edges.back().data);
  }
  return edges;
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
  GraphNode& node = AddNode(process, *stream.capture->graph, {std::move(work), stream.context},
                            stream.capture_frontier);
  stream.capture_frontier = {{&node}};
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
  std::exchange(capture.graph, nullptr)->capture = nullptr;
  std::erase_if(process.graphs.captures, [](const auto& other) { return other->ended(); });
}

void AbandonCapture(Process& process, const std::shared_ptr<Capture>& capture) {
  const GraphPtr graph = capture->graph;
  EndCapture(process, *capture);
  if (capture->made_graph) DestroyGraph(process, graph);
}

void StreamBeginCapture(Call& call, CUstream stream, CUstreamCaptureMode mode) {
  BeginCapture(call, FindStream(call, stream), mode, nullptr);
}

void StreamBeginCaptureToGraph(Call& call, CUstream stream, CUgraph graph,
                               const CUgraphNode* dependencies, const CUgraphEdgeData* edges,
                               size_t count, CUstreamCaptureMode mode) {
  const StreamPtr found = FindStream(call, stream);
  const GraphPtr target = FindGraph(call, graph);
  const std::vector<Edge> frontier = FindFrontier(call, *target, dependencies, edges, count);
  BeginCapture(call, found, mode, target);
  AddToFrontier(*found, frontier);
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
    // Even a graph that the program gave it is destroyed, unless a node holds it.
    const GraphPtr lost = capture->graph;
    EndCapture(process, *capture);
    if (lost->parent == nullptr) DestroyGraph(process, lost);
    Fail(failure->code, failure->reason);
  }
  if (graph == nullptr) return AbandonCapture(process, capture);
  *graph = capture->graph->handle;
  if (capture->made_graph) call.Hand(*graph);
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
  for (const std::shared_ptr<Capture>& capture : call.process().graphs.captures) {
    Require(!BlocksLegacyStream(*capture, *found), CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
            kLegacyWouldJoin);
  }
  const Capture* capture = found->capture.get();
  *status = capture == nullptr       ? CU_STREAM_CAPTURE_STATUS_NONE
            : capture->invalidated() ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                     : CU_STREAM_CAPTURE_STATUS_ACTIVE;
  if (*status != CU_STREAM_CAPTURE_STATUS_ACTIVE) return;
  Require(edges == nullptr || dependencies != nullptr,
          "the edge data cannot be had without the dependencies");

  found->reported_frontier.clear();
  found->reported_edges.clear();
  for (const Edge& edge : found->capture_frontier) {
    Require(dependencies == nullptr || edges != nullptr || IsPlain(edge.data),
            CUDA_ERROR_LOSSY_QUERY, kEdgeDataIsLost);
    found->reported_frontier.push_back(edge.node->handle);
    found->reported_edges.push_back(edge.data);
  }
  SetIfWanted(id, capture->id);
  SetIfWanted(graph, capture->graph->handle);
  SetIfWanted(dependencies, found->reported_frontier.data());
  SetIfWanted(edges, found->reported_edges.data());
  SetIfWanted(count, found->reported_frontier.size());
}

void StreamUpdateCaptureDependencies(Call& call, CUstream stream, CUgraphNode* dependencies,
                                     size_t count, unsigned flags) {
  StreamUpdateCaptureDependenciesV2(call, stream, dependencies, nullptr, count, flags);
}

void StreamUpdateCaptureDependenciesV2(Call& call, CUstream stream, CUgraphNode* dependencies,
                                       const CUgraphEdgeData* edges, size_t count, unsigned flags) {
  const StreamPtr found = FindStream(call, stream);
  Require(flags <= CU_STREAM_SET_CAPTURE_DEPENDENCIES, "the flags are unknown");
  Require(count == 0 || dependencies != nullptr, "the array of dependencies is null");
  Require(found->capture != nullptr, CUDA_ERROR_ILLEGAL_STATE, "the stream is not capturing");
  RequireValidCapture(*found);
  const std::vector<Edge> added =
      FindFrontier(call, *found->capture->graph, dependencies, edges, count);
  if (flags == CU_STREAM_SET_CAPTURE_DEPENDENCIES) {
    for (const Edge& edge : std::exchange(found->capture_frontier, {}))
      found->capture->dropped.push_back(edge.node);
  }
  AddToFrontier(*found, added);
}

void ThreadExchangeStreamCaptureMode(Call& call, CUstreamCaptureMode* mode) {
  call.ProcessFromAnyThread();
  Require(mode != nullptr, "the pointer to the mode is null");
  RequireValidMode(*mode);
  std::swap(*mode, call.thread().capture_mode);
}

}  // namespace cuseam::model
