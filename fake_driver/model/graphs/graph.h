// Graphs, and the capture of streams into them.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_H_
#define CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_H_

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "cuseam/fake_driver/model/allocations/allocation.h"
#include "cuseam/fake_driver/model/graphs/captured_frees.h"
#include "cuseam/fake_driver/model/streams/event.h"
#include "cuseam/fake_driver/model/streams/stream.h"

namespace cuseam::model {

struct Graph;

struct GraphNode {
  CUgraphNode handle = nullptr;
  Graph* graph = nullptr;

  std::vector<GraphNode*> dependencies;
  ContextPtr context;  // With none, it runs in that of the stream that launches it.
  WorkPtr work;
  CapturedFrees::Seen frees;  // Those up to and with this node.
  std::size_t index = 0;      // Among its graph's nodes.
};

struct UserObject {
  CUuserObject handle = nullptr;
  CUhostFn destroy = nullptr;
  void* data = nullptr;
  std::uint64_t references = 0;  // The caller's, and those of graphs and executables.
  TaskPtr last_use;
};

// How many references a graph or an executable has to each.
using UserObjects = std::map<std::shared_ptr<UserObject>, std::uint64_t>;

// What a graph's nodes allocate. The graph shares it with its executable.
struct GraphMemory {
  struct Range {
    bool is_freed = false;  // By a later node.
    bool is_live = false;
  };

  std::map<CUdeviceptr, Range> ranges;
  CapturedFrees frees;
  int users = 1;     // The graph, and its executables.
  TaskPtr last_use;  // Of executables that have been destroyed.
};

struct Graph {
  CUgraph handle = nullptr;
  std::vector<std::shared_ptr<GraphNode>> nodes;
  bool being_captured = false;
  UserObjects user_objects;
  std::shared_ptr<GraphMemory> memory = std::make_shared<GraphMemory>();
};

// It has its own steps, so later changes to its graph do not reach it.
struct GraphExecutable {
  struct Step {
    WorkPtr work;
    ContextPtr context;              // As the node's.
    unsigned long long context_id;   // A primary context that is reset comes back with another.
    std::vector<std::size_t> after;  // Earlier steps.
  };

  CUgraphExec handle = nullptr;
  std::vector<Step> steps;
  std::shared_ptr<GraphMemory> memory;
  bool frees_on_launch = false;
  UserObjects user_objects;
  TaskPtr last_launch;
};

struct Capture {
  std::uint64_t id = 0;
  CUstreamCaptureMode mode{};
  std::uint64_t thread = 0;
  std::shared_ptr<Graph> graph;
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

std::shared_ptr<Graph> FindGraph(Call& call, CUgraph handle);
std::shared_ptr<GraphNode> FindNode(Call& call, CUgraphNode handle);

GraphNode& AddNode(Process& process, GraphNode node);

// By index, whether a node is one of these or one that they depend on.
std::vector<bool> NodesUpTo(const Graph& graph, std::vector<GraphNode*> nodes);

// graph_memory.cc has the rules of these.
CapturedFrees::Seen FreesUpTo(const std::vector<GraphNode*>& nodes);
Allocation& AllocateInCapture(Process& process, const Stream& stream, const Pool& pool,
                              std::size_t size);
void FreeInCapture(Call& call, const StreamPtr& stream, const Allocation& allocation);
void FreeOutsideGraph(Process& process, Allocation& allocation, const TaskPtr& turn);
void AllocateForLaunch(Call& call, GraphMemory& memory, bool frees_first);
void ReleaseGraphMemory(Process& process, GraphMemory& memory, const TaskPtr& last_use);

// An object's destructor runs once it has no references, and `last_use` is done.
void ReleaseUserObjects(Process& process, const UserObjects& objects, const TaskPtr& last_use);

// Its executables keep working.
void DestroyGraph(Process& process, const std::shared_ptr<Graph>& graph);

// Adds a node behind the capturing stream's frontier.
GraphNode& CaptureNode(Process& process, Stream& stream, WorkPtr work);

// Fails, as the driver does, if the stream's capture is no longer valid.
void RequireValidCapture(const Stream& stream);

// Makes a stream's next node depend on a captured event, drawing it into that capture.
void JoinCapture(const StreamPtr& stream, const Event& event);

void EndCapture(Process& process, Capture& capture);

// Ends a capture that nobody will ask for the graph of.
void AbandonCapture(Process& process, const std::shared_ptr<Capture>& capture);

// Each of these fails the call if it conflicts with a capture, and then invalidates that capture.
[[noreturn]] void FailCapture(Capture& capture, CUresult code, const char* reason);
void ForbidWhileCapturing(const Stream& stream);
void ForbidWhileCapturing(Process& process, Context& context);
void ForbidLegacyStreamWhileCapturing(Process& process, const Stream& stream);

// For a call that may synchronise. The capture modes decide which threads may make one.
void ForbidUnsafeCall(Call& call);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_GRAPH_H_
