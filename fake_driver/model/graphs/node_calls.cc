// The calls that take or give a node's parameters. Each only changes their form.

#include <cstring>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/graphs/node_contents.h"

namespace cuseam::model {
namespace {

template <class Parameters>
const Parameters& Given(const Parameters* parameters) {
  Require(parameters != nullptr, "the parameters are null");
  return *parameters;
}

// The second revision of the structure begins with the first.
template <class Revision>
NodeParameters OfKernel(const Revision* parameters) {
  NodeParameters made = {.type = CU_GRAPH_NODE_TYPE_KERNEL};
  std::memcpy(&made.kernel, &Given(parameters), sizeof *parameters);
  return made;
}

NodeParameters OfCopy(const CUDA_MEMCPY3D* parameters, CUcontext context) {
  return {.type = CU_GRAPH_NODE_TYPE_MEMCPY, .copy = {0, 0, context, Given(parameters)}};
}

NodeParameters OfFill(const CUDA_MEMSET_NODE_PARAMS* parameters, CUcontext context) {
  return {.type = CU_GRAPH_NODE_TYPE_MEMSET, .fill = {Given(parameters), context}};
}

NodeParameters OfHostCall(const CUDA_HOST_NODE_PARAMS* parameters) {
  return {.type = CU_GRAPH_NODE_TYPE_HOST, .host = {Given(parameters)}};
}

NodeParameters OfWords(const CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters) {
  return {.type = CU_GRAPH_NODE_TYPE_BATCH_MEM_OP, .words = Given(parameters)};
}

CUcontext ContextOfNode(Call& call, CUgraphNode node) {
  const ContextPtr& context = FindNode(call, node)->content.context;
  return context != nullptr ? context->handle : nullptr;
}

void AddTyped(Call& call, CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
              size_t count, NodeParameters parameters) {
  AddNodeByHand(call, node, graph, dependencies, nullptr, count, parameters);
}

NodeParameters GetTyped(Call& call, CUgraphNode node, CUgraphNodeType type, const void* output) {
  RequireOutput(output);
  return ParametersOf(*FindNodeOfType(call, node, type));
}

// The revisions of 13.4 no longer ignore the context that is named beside a function.
void RequireContextOfFunction(Call& call, const CUgraphNodeParams* parameters) {
  const NodeParameters given = ReadNodeParameters(parameters);
  if (given.type != CU_GRAPH_NODE_TYPE_KERNEL) return;
  const CUDA_KERNEL_NODE_PARAMS& kernel = given.kernel;
  if (kernel.func == nullptr || kernel.ctx == nullptr) return;
  Require(OwnerOf(FindContext(call, kernel.ctx)) == FindFunction(call, kernel.func)->context,
          CUDA_ERROR_INVALID_CONTEXT, "the function was not loaded in the context that is named");
}

}  // namespace

void GraphAddNode(Call& call, CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                  const CUgraphEdgeData* edges, size_t count, CUgraphNodeParams* parameters) {
  NodeParameters given = ReadNodeParameters(parameters);
  AddNodeByHand(call, node, graph, dependencies, edges, count, given);
  if (given.type == CU_GRAPH_NODE_TYPE_MEM_ALLOC || given.type == NodeParameters::kConditionalType)
    std::memcpy(static_cast<void*>(parameters), &given, sizeof given);
}

void GraphAddNodeV1(Call& call, CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                    size_t count, CUgraphNodeParams* parameters) {
  GraphAddNode(call, node, graph, dependencies, nullptr, count, parameters);
}

void GraphAddNodeV3(Call& call, CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                    const CUgraphEdgeData* edges, size_t count, CUgraphNodeParams* parameters) {
  RequireContextOfFunction(call, parameters);
  GraphAddNode(call, node, graph, dependencies, edges, count, parameters);
}

void GraphNodeSetParamsV2(Call& call, CUgraphNode node, CUgraphNodeParams* parameters) {
  RequireContextOfFunction(call, parameters);
  GraphNodeSetParams(call, node, parameters);
}

void GraphNodeGetParams(Call& call, CUgraphNode node, CUgraphNodeParams* parameters) {
  RequireOutput(parameters);
  const NodeParameters found = ParametersOf(*FindNode(call, node));
  std::memcpy(static_cast<void*>(parameters), &found, sizeof found);
}

void GraphNodeSetParams(Call& call, CUgraphNode node, CUgraphNodeParams* parameters) {
  SetNodeParameters(call, node, ReadNodeParameters(parameters));
}

void GraphExecNodeSetParams(Call& call, CUgraphExec executable, CUgraphNode node,
                            CUgraphNodeParams* parameters) {
  SetStepParameters(call, executable, node, ReadNodeParameters(parameters));
}

void GraphAddKernelNode(Call& call, CUgraphNode* node, CUgraph graph,
                        const CUgraphNode* dependencies, size_t count,
                        const CUDA_KERNEL_NODE_PARAMS* parameters) {
  AddTyped(call, node, graph, dependencies, count, OfKernel(parameters));
}

void GraphKernelNodeGetParams(Call& call, CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* parameters) {
  *parameters = GetTyped(call, node, CU_GRAPH_NODE_TYPE_KERNEL, parameters).kernel;
}

void GraphKernelNodeSetParams(Call& call, CUgraphNode node,
                              const CUDA_KERNEL_NODE_PARAMS* parameters) {
  SetNodeParameters(call, node, OfKernel(parameters));
}

void GraphExecKernelNodeSetParams(Call& call, CUgraphExec executable, CUgraphNode node,
                                  const CUDA_KERNEL_NODE_PARAMS* parameters) {
  SetStepParameters(call, executable, node, OfKernel(parameters));
}

void GraphAddKernelNodeV1(Call& call, CUgraphNode* node, CUgraph graph,
                          const CUgraphNode* dependencies, size_t count,
                          const CUDA_KERNEL_NODE_PARAMS_v1* parameters) {
  AddTyped(call, node, graph, dependencies, count, OfKernel(parameters));
}

void GraphKernelNodeGetParamsV1(Call& call, CUgraphNode node,
                                CUDA_KERNEL_NODE_PARAMS_v1* parameters) {
  const NodeParameters found = GetTyped(call, node, CU_GRAPH_NODE_TYPE_KERNEL, parameters);
  std::memcpy(parameters, &found.kernel, sizeof *parameters);
}

void GraphKernelNodeSetParamsV1(Call& call, CUgraphNode node,
                                const CUDA_KERNEL_NODE_PARAMS_v1* parameters) {
  SetNodeParameters(call, node, OfKernel(parameters));
}

void GraphExecKernelNodeSetParamsV1(Call& call, CUgraphExec executable, CUgraphNode node,
                                    const CUDA_KERNEL_NODE_PARAMS_v1* parameters) {
  SetStepParameters(call, executable, node, OfKernel(parameters));
}

void GraphAddMemcpyNode(Call& call, CUgraphNode* node, CUgraph graph,
                        const CUgraphNode* dependencies, size_t count,
                        const CUDA_MEMCPY3D* parameters, CUcontext context) {
  AddTyped(call, node, graph, dependencies, count, OfCopy(parameters, context));
}

void GraphMemcpyNodeGetParams(Call& call, CUgraphNode node, CUDA_MEMCPY3D* parameters) {
  *parameters = GetTyped(call, node, CU_GRAPH_NODE_TYPE_MEMCPY, parameters).copy.copy;
}

void GraphMemcpyNodeSetParams(Call& call, CUgraphNode node, const CUDA_MEMCPY3D* parameters) {
  SetNodeParameters(call, node, OfCopy(parameters, ContextOfNode(call, node)));
}

void GraphExecMemcpyNodeSetParams(Call& call, CUgraphExec executable, CUgraphNode node,
                                  const CUDA_MEMCPY3D* parameters, CUcontext context) {
  SetStepParameters(call, executable, node, OfCopy(parameters, context));
}

void GraphAddMemsetNode(Call& call, CUgraphNode* node, CUgraph graph,
                        const CUgraphNode* dependencies, size_t count,
                        const CUDA_MEMSET_NODE_PARAMS* parameters, CUcontext context) {
  AddTyped(call, node, graph, dependencies, count, OfFill(parameters, context));
}

void GraphMemsetNodeGetParams(Call& call, CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* parameters) {
  *parameters = GetTyped(call, node, CU_GRAPH_NODE_TYPE_MEMSET, parameters).fill.fill;
}

void GraphMemsetNodeSetParams(Call& call, CUgraphNode node,
                              const CUDA_MEMSET_NODE_PARAMS* parameters) {
  SetNodeParameters(call, node, OfFill(parameters, ContextOfNode(call, node)));
}

void GraphExecMemsetNodeSetParams(Call& call, CUgraphExec executable, CUgraphNode node,
                                  const CUDA_MEMSET_NODE_PARAMS* parameters, CUcontext context) {
  SetStepParameters(call, executable, node, OfFill(parameters, context));
}

void GraphAddHostNode(Call& call, CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                      size_t count, const CUDA_HOST_NODE_PARAMS* parameters) {
  AddTyped(call, node, graph, dependencies, count, OfHostCall(parameters));
}

void GraphHostNodeGetParams(Call& call, CUgraphNode node, CUDA_HOST_NODE_PARAMS* parameters) {
  *parameters = GetTyped(call, node, CU_GRAPH_NODE_TYPE_HOST, parameters).host.call;
}

void GraphHostNodeSetParams(Call& call, CUgraphNode node, const CUDA_HOST_NODE_PARAMS* parameters) {
  SetNodeParameters(call, node, OfHostCall(parameters));
}

void GraphExecHostNodeSetParams(Call& call, CUgraphExec executable, CUgraphNode node,
                                const CUDA_HOST_NODE_PARAMS* parameters) {
  SetStepParameters(call, executable, node, OfHostCall(parameters));
}

void GraphAddBatchMemOpNode(Call& call, CUgraphNode* node, CUgraph graph,
                            const CUgraphNode* dependencies, size_t count,
                            const CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters) {
  AddTyped(call, node, graph, dependencies, count, OfWords(parameters));
}

void GraphBatchMemOpNodeGetParams(Call& call, CUgraphNode node,
                                  CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters) {
  *parameters = GetTyped(call, node, CU_GRAPH_NODE_TYPE_BATCH_MEM_OP, parameters).words;
}

void GraphBatchMemOpNodeSetParams(Call& call, CUgraphNode node,
                                  const CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters) {
  SetNodeParameters(call, node, OfWords(parameters));
}

void GraphExecBatchMemOpNodeSetParams(Call& call, CUgraphExec executable, CUgraphNode node,
                                      const CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters) {
  SetStepParameters(call, executable, node, OfWords(parameters));
}

void GraphAddEventRecordNode(Call& call, CUgraphNode* node, CUgraph graph,
                             const CUgraphNode* dependencies, size_t count, CUevent event) {
  AddTyped(call, node, graph, dependencies, count,
           {.type = CU_GRAPH_NODE_TYPE_EVENT_RECORD, .event = event});
}

void GraphEventRecordNodeGetEvent(Call& call, CUgraphNode node, CUevent* event) {
  *event = GetTyped(call, node, CU_GRAPH_NODE_TYPE_EVENT_RECORD, event).event;
}

void GraphEventRecordNodeSetEvent(Call& call, CUgraphNode node, CUevent event) {
  SetNodeParameters(call, node, {.type = CU_GRAPH_NODE_TYPE_EVENT_RECORD, .event = event});
}

void GraphExecEventRecordNodeSetEvent(Call& call, CUgraphExec executable, CUgraphNode node,
                                      CUevent event) {
  SetStepParameters(call, executable, node,
                    {.type = CU_GRAPH_NODE_TYPE_EVENT_RECORD, .event = event});
}

void GraphAddEventWaitNode(Call& call, CUgraphNode* node, CUgraph graph,
                           const CUgraphNode* dependencies, size_t count, CUevent event) {
  AddTyped(call, node, graph, dependencies, count,
           {.type = CU_GRAPH_NODE_TYPE_WAIT_EVENT, .event = event});
}

void GraphEventWaitNodeGetEvent(Call& call, CUgraphNode node, CUevent* event) {
  *event = GetTyped(call, node, CU_GRAPH_NODE_TYPE_WAIT_EVENT, event).event;
}

void GraphEventWaitNodeSetEvent(Call& call, CUgraphNode node, CUevent event) {
  SetNodeParameters(call, node, {.type = CU_GRAPH_NODE_TYPE_WAIT_EVENT, .event = event});
}

void GraphExecEventWaitNodeSetEvent(Call& call, CUgraphExec executable, CUgraphNode node,
                                    CUevent event) {
  SetStepParameters(call, executable, node,
                    {.type = CU_GRAPH_NODE_TYPE_WAIT_EVENT, .event = event});
}

void GraphAddChildGraphNode(Call& call, CUgraphNode* node, CUgraph graph,
                            const CUgraphNode* dependencies, size_t count, CUgraph child) {
  AddTyped(call, node, graph, dependencies, count,
           {.type = CU_GRAPH_NODE_TYPE_GRAPH, .child = {child}});
}

void GraphChildGraphNodeGetGraph(Call& call, CUgraphNode node, CUgraph* child) {
  *child = GetTyped(call, node, CU_GRAPH_NODE_TYPE_GRAPH, child).child.graph;
}

void GraphExecChildGraphNodeSetParams(Call& call, CUgraphExec executable, CUgraphNode node,
                                      CUgraph child) {
  SetStepParameters(call, executable, node, {.type = CU_GRAPH_NODE_TYPE_GRAPH, .child = {child}});
}

void GraphAddEmptyNode(Call& call, CUgraphNode* node, CUgraph graph,
                       const CUgraphNode* dependencies, size_t count) {
  AddTyped(call, node, graph, dependencies, count, {.type = CU_GRAPH_NODE_TYPE_EMPTY});
}

void GraphAddMemAllocNode(Call& call, CUgraphNode* node, CUgraph graph,
                          const CUgraphNode* dependencies, size_t count,
                          CUDA_MEM_ALLOC_NODE_PARAMS* parameters) {
  NodeParameters given = {.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC, .allocation = Given(parameters)};
  AddNodeByHand(call, node, graph, dependencies, nullptr, count, given);
  parameters->dptr = given.allocation.dptr;
}

void GraphMemAllocNodeGetParams(Call& call, CUgraphNode node,
                                CUDA_MEM_ALLOC_NODE_PARAMS* parameters) {
  *parameters = GetTyped(call, node, CU_GRAPH_NODE_TYPE_MEM_ALLOC, parameters).allocation;
}

void GraphAddMemFreeNode(Call& call, CUgraphNode* node, CUgraph graph,
                         const CUgraphNode* dependencies, size_t count, CUdeviceptr address) {
  AddTyped(call, node, graph, dependencies, count,
           {.type = CU_GRAPH_NODE_TYPE_MEM_FREE, .freed = address});
}

void GraphMemFreeNodeGetParams(Call& call, CUgraphNode node, CUdeviceptr* address) {
  *address = GetTyped(call, node, CU_GRAPH_NODE_TYPE_MEM_FREE, address).freed;
}

}  // namespace cuseam::model
