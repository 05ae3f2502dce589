// How an update pairs the nodes of two graphs, and what it leaves.

#include <unistd.h>

#include "cuseam/tests/conformance/scenes/graph_stage.h"

namespace cuseam::test {
namespace {

// For each node, the earlier ones that it depends on.
using Topology = std::vector<std::vector<int>>;

// Node i adds `amount` times i + 1 to word i.
CUgraph Build(GraphStage& on, const Topology& topology, unsigned amount = 1) {
  CUgraph graph = NewGraph();
  Nodes nodes;
  for (const std::vector<int>& places : topology) {
    Nodes after;
    for (const int place : places) after.push_back(nodes[place]);
    nodes.push_back(on.Add(graph, kKernel, after, nodes.size(), amount * (nodes.size() + 1)));
  }
  return graph;
}

SCENE(UpdatesBetweenTopologies) {
  GraphStage on;
  const std::vector<Topology> topologies = {{},
                                            {{}},
                                            {{}, {}},
                                            {{}, {0}},
                                            {{}, {}, {}},
                                            {{}, {0}, {1}},
                                            {{}, {0}, {0}},
                                            {{}, {}, {0, 1}},
                                            {{}, {}, {1, 0}},
                                            {{}, {}, {0}},
                                            {{}, {}, {1}},
                                            {{}, {0}, {}},
                                            {{}, {0}, {0, 1}},
                                            {{}, {0}, {1, 0}},
                                            {{}, {0}, {0}, {1, 2}},
                                            {{}, {0}, {0}, {2, 1}},
                                            {{}, {}, {0}, {1}},
                                            {{}, {}, {1}, {0}},
                                            {{}, {0}, {}, {2}},
                                            {{}, {}, {0}, {0}},
                                            {{}, {}, {0, 1}, {0, 1}},
                                            {{}, {}, {0, 1}, {1, 0}}};
  for (size_t i = 0; i < topologies.size(); ++i) {
    NoteRow(Words("from topology", i), topologies, [&](const Topology& to) {
      CUgraph graph = Build(on, topologies[i]);
      CUgraphExec executable = Instantiate(graph);
      // Which word then stays 0 shows what the first node was paired with.
      if (i > 0) Must(cuGraphNodeSetEnabled(executable, NodesOf(graph)[0], 0));
      std::string outcome = TryToUpdate(executable, Build(on, to, 10));
      on.Clear();
      Must(cuGraphLaunch(executable, on.stream));
      for (size_t word = 0; word < topologies[i].size(); ++word)
        outcome += "," + Words(on.Read(word));
      Must(cuGraphExecDestroy(executable));
      return outcome;
    });
  }
}

SCENE(WhatAnUpdateLeaves) {
  GraphStage on;
  CUgraph first = Build(on, {{}, {0}});
  CUgraph second = Build(on, {{}, {0}}, 10);
  CUgraphExec executable = Instantiate(first);
  const CUDA_KERNEL_NODE_PARAMS kernel = on.KernelParameters(0, 1000);
  CUgraphExecUpdateResultInfo details{};
  ASK(cuGraphExecUpdate(executable, nullptr, &details), details.result);
  details = {};
  ASK(cuGraphExecUpdate(nullptr, second, &details), details.result);
  SEE(cuGraphExecUpdate(executable, second, nullptr));
  ASK(cuGraphExecUpdate(executable, second, &details), on.Run(executable));
  ASK(cuGraphExecKernelNodeSetParams(executable, NodesOf(second)[0], &kernel), on.Run(executable));
  ASK(cuGraphExecKernelNodeSetParams(executable, NodesOf(first)[0], &kernel), on.Run(executable));
  for (const int changed : {0, 1}) {
    CUgraph mixed = NewGraph();
    on.Add(mixed, changed == 1 ? kFill : kKernel,
           {on.Add(mixed, changed == 0 ? kFill : kKernel, {}, 0, 7)}, 1, 7);
    Note("an update that fails at one node", TryToUpdate(executable, mixed));
    on.Clear();
    ASK(cuGraphLaunch(executable, on.stream), on.Read(0), on.Read(1));
  }
  unsigned is_enabled = 7;
  ASK(cuGraphNodeGetEnabled(executable, NodesOf(first)[0], &is_enabled), is_enabled);
  SEE(cuGraphNodeSetEnabled(executable, NodesOf(first)[0], 0));
  ASK(cuGraphNodeGetEnabled(executable, NodesOf(first)[0], &is_enabled), is_enabled);
  SEE(cuGraphNodeSetEnabled(executable, NodesOf(first)[0], 5));
  ASK(cuGraphNodeGetEnabled(executable, NodesOf(first)[0], &is_enabled), is_enabled);
  SEE(cuGraphNodeGetEnabled(executable, NodesOf(first)[0], nullptr));
  SEE(cuGraphNodeGetEnabled(nullptr, NodesOf(first)[0], &is_enabled));
  SEE(cuGraphDestroyNode(NodesOf(first)[1]));
  SEE(cuGraphExecKernelNodeSetParams(executable, NodesOf(first)[0], &kernel));
  const Nodes cycle = NodesOf(second);
  Must(cuGraphAddDependencies(second, &cycle[1], cycle.data(), nullptr, 1));
  Note("an update with a cycle", TryToUpdate(executable, second));
}

SCENE(UserObjectsOfClonesAndUpdates) {
  GraphStage on;
  static std::atomic<int> destroyed = 0;
  const auto owning = [&] {
    CUgraph graph = on.GraphOf(kKernel);
    CUuserObject object = nullptr;
    Must(cuUserObjectCreate(
        &object, nullptr, [](void*) { ++destroyed; }, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    Must(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
    return graph;
  };
  // A destructor runs on another thread, so this gives one that is due a second to do so.
  const auto count = [&](int due) {
    for (int i = 0; i < 1000 && (i < 20 || destroyed < due); ++i) usleep(1000);
    return destroyed.load();
  };
  CUgraph graph = owning();
  CUgraph clone = nullptr;
  Must(cuGraphClone(&clone, graph));
  ASK(cuGraphDestroy(graph), count(0));
  ASK(cuGraphAddChildGraphNode(&on.added, NewGraph(), nullptr, 0, clone), count(0));
  ASK(cuGraphDestroy(clone), count(0));
  ASK(cuGraphDestroyNode(on.added), count(1));
  graph = owning();
  CUgraphExec executable = Instantiate(graph);
  ASK(cuGraphDestroy(graph), count(1));
  graph = owning();
  CUgraphExecUpdateResultInfo details{};
  ASK(cuGraphExecUpdate(executable, graph, &details), count(2));
  ASK(cuGraphDestroy(graph), count(2));
  ASK(cuGraphExecDestroy(executable), count(3));
}

}  // namespace
}  // namespace cuseam::test
