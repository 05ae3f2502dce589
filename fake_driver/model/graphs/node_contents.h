// From a node's parameters to what it does, and back.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_NODE_CONTENTS_H_
#define CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_NODE_CONTENTS_H_

#include "cuseam/fake_driver/model/graphs/graph.h"
#include "cuseam/fake_driver/model/graphs/node_parameters.h"

namespace cuseam::model {

// Checks the parameters of a node that neither allocates, frees nor holds a graph. A kernel keeps
// the attributes of `replaced`. It may release the lock.
NodeContent DescribeNode(Call& call, const NodeParameters& parameters,
                         const Work* replaced = nullptr);

// Any arrays are the node's, until it is asked again.
NodeParameters ParametersOf(GraphNode& node);

// Fails unless every byte that the type does not use is 0.
NodeParameters ReadNodeParameters(const CUgraphNodeParams* given);

// Every call that takes a node's parameters ends in one of these. The first writes their outputs.
void AddNodeByHand(Call& call, CUgraphNode* handle, CUgraph graph, const CUgraphNode* dependencies,
                   const CUgraphEdgeData* edges, size_t count, NodeParameters& parameters);
void SetNodeParameters(Call& call, CUgraphNode handle, const NodeParameters& parameters);
void SetStepParameters(Call& call, CUgraphExec executable, CUgraphNode handle,
                       const NodeParameters& parameters);

std::shared_ptr<GraphNode> FindNodeOfType(Call& call, CUgraphNode handle, CUgraphNodeType type);

// Fails for the types whose parameters are fixed once the node is made.
void RequireChangeable(CUgraphNodeType type);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_GRAPHS_NODE_CONTENTS_H_
