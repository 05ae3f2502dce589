// Executable graphs. Each has its own steps, so later changes to its graph do not reach it.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_EXECUTABLE_H_
#define CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_EXECUTABLE_H_

#include <memory>
#include <unordered_map>
#include <vector>

#include "cuseam/fake_driver/model/graphs/graph.h"

namespace cuseam::model {

template <class T>
void PrefetchAllOf(const T* object) {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t at = 0; at < sizeof(T); at += kCacheLine)
    __builtin_prefetch(reinterpret_cast<const char*>(object) + at);
}

// A graph as it was at one moment.
struct Plan {
  struct Link {
    std::size_t step;
    CUgraphEdgeData data;
  };

  struct Step {
    CUgraphNode node;
    WorkPtr work;
    ContextPtr context;             // As the node's.
    unsigned long long context_id;  // A primary context that is reset comes back with another.
    std::vector<Link> after;
    std::vector<Plan> children;
    bool is_enabled = true;
  };

  // A large graph does not fit in the processor's caches, so a pass fetches work ahead of its use.
  static constexpr std::size_t kLookahead = 8;
  void Prefetch(std::size_t step) const {
    if (step < steps.size()) PrefetchAllOf(steps[step].work.get());
  }

  std::vector<Step> steps;          // As their nodes were added.
  std::vector<std::size_t> leaves;  // In the driver's order.
  std::vector<std::size_t> order;   // Each after its dependencies. An update's plan has none.
};

// What a graph and those within it keep alive for an executable.
struct Holdings {
  GraphMemories memories;
  UserObjects user_objects;
  std::vector<std::shared_ptr<Condition>> conditions;
};

struct GraphExecutable {
  CUgraphExec handle = nullptr;
  unsigned id = 0;
  unsigned long long flags = 0;
  Plan plan;
  std::unordered_map<CUgraphNode, Plan::Step*> steps;  // Empty until StepOf needs it.
  Holdings holdings;
  TaskPtr last_launch;
};

Plan PlanOf(const Graph& graph);
Plan::Step StepFor(CUgraphNode node, const NodeContent& content);

Holdings HoldingsOf(const Graph& graph);

// Takes `holdings`, and lets go of those that it had once its launches so far are done.
void ExchangeHoldings(Process& process, GraphExecutable& executable, Holdings holdings);

std::shared_ptr<GraphExecutable> FindExecutable(Call& call, CUgraphExec handle);

// Fails unless the executable was instantiated with that node, and the node still exists.
Plan::Step& StepOf(Call& call, GraphExecutable& executable, CUgraphNode node);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_EXECUTABLE_H_
