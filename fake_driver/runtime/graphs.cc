// The nodes whose parameters the runtime spells otherwise than the driver.

#include <bit>
#include <cstring>

#include "cuseam/fake_driver/model/graphs/node_parameters.h"
#include "cuseam/fake_driver/runtime/copies.h"
#include "cuseam/fake_driver/runtime/kernels.h"

namespace cuseam::runtime {
namespace {

using model::NodeParameters;

// cudaKernelNodeParamsV2
struct KernelNodeV2 {
  KernelNode launch;
  CUcontext context;
  int named_by;
};

// cudaMemcpyNodeParams
struct CopyNode {
  int flags;
  int reserved;
  CUcontext context;
  Copy3D copy;
};

template <class Parameters>
const Parameters& Present(const Parameters* parameters) {
  Require(parameters != nullptr, "the parameters are null");
  return *parameters;
}

CUcontext OrCurrent(Call& call, CUcontext context = nullptr) {
  call.InContext();
  return context != nullptr ? context : call.CurrentContext().context;
}

CUDA_KERNEL_NODE_PARAMS KernelForDriver(Call& call, const KernelNode& given,
                                        CUcontext context = nullptr) {
  const auto& [kernel, grid, block, shared, arguments, extra] = given;
  CUkernel found = FindKernel(call, kernel);
  return {found != nullptr ? nullptr : FindFunction(call, kernel),
          grid.x,
          grid.y,
          grid.z,
          block.x,
          block.y,
          block.z,
          shared,
          arguments,
          extra,
          found,
          OrCurrent(call, context)};
}

// The kernel is null unless the program registered it.
KernelNode KernelFromDriver(Call& call, const CUDA_KERNEL_NODE_PARAMS& found) {
  return {call.runtime().registry.HostOf(found.kern),
          {found.gridDimX, found.gridDimY, found.gridDimZ},
          {found.blockDimX, found.blockDimY, found.blockDimZ},
          found.sharedMemBytes,
          found.kernelParams,
          found.extra};
}

// Takes a member out of the union. What lies beyond it stays, for the driver to check.
template <class Member>
Member TakeMember(NodeParameters& parameters) {
  Member member;
  std::memcpy(&member, parameters.bytes, sizeof member);
  std::memset(parameters.bytes, 0, sizeof member);
  return member;
}

CUgraphNodeParams NodeForDriver(Call& call, const CUgraphNodeParams* given) {
  CUcontext current = OrCurrent(call);
  auto made = std::bit_cast<NodeParameters>(Present(given));
  Require(made.type != CU_GRAPH_NODE_TYPE_BATCH_MEM_OP,
          "the runtime does not have that type of node");
  if (made.type == CU_GRAPH_NODE_TYPE_KERNEL) {
    const auto kernel = TakeMember<KernelNodeV2>(made);
    made.kernel = KernelForDriver(call, kernel.launch, kernel.context);
  } else if (made.type == CU_GRAPH_NODE_TYPE_MEMCPY) {
    const auto copy = TakeMember<CopyNode>(made);
    made.copy = {copy.flags, copy.reserved, OrCurrent(call, copy.context),
                 ToDriver(call, copy.copy)};
  } else if (made.type == CU_GRAPH_NODE_TYPE_MEMSET && made.fill.context == nullptr) {
    made.fill.context = current;
  } else if (made.type == NodeParameters::kConditionalType && made.conditional.context == nullptr) {
    made.conditional.context = current;
  }
  return std::bit_cast<CUgraphNodeParams>(made);
}

template <class Add>
void AddAnyNode(Call& call, CUgraphNodeParams* parameters, Add add) {
  CUgraphNodeParams same = NodeForDriver(call, parameters);
  Check(add(&same));
  const auto added = std::bit_cast<NodeParameters>(same);
  auto given = std::bit_cast<NodeParameters>(*parameters);
  if (added.type == CU_GRAPH_NODE_TYPE_MEM_ALLOC) {
    given.allocation.dptr = added.allocation.dptr;
  } else if (added.type == NodeParameters::kConditionalType) {
    given.conditional.bodies = added.conditional.bodies;
  } else {
    return;
  }
  *parameters = std::bit_cast<CUgraphNodeParams>(given);
}

CUDA_MEMCPY3D CopyToVariable(Call& call, const void* symbol, CUdeviceptr from, size_t size,
                             size_t offset, Direction direction) {
  return LinearCopy(WithinVariable(call, symbol, size, offset, direction, Direction::kHostToDevice),
                    from, size, direction);
}

CUDA_MEMCPY3D CopyFromVariable(Call& call, CUdeviceptr to, const void* symbol, size_t size,
                               size_t offset, Direction direction) {
  return LinearCopy(to,
                    WithinVariable(call, symbol, size, offset, direction, Direction::kDeviceToHost),
                    size, direction);
}

void AddCopyNode(Call& call, CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                 size_t count, const CUDA_MEMCPY3D& copy) {
  Check(call.Driver().GraphAddMemcpyNode(node, graph, dependencies, count, &copy, OrCurrent(call)));
}

void SetCopyNode(Call& call, CUgraphNode node, const CUDA_MEMCPY3D& copy) {
  Check(call.InContext().GraphMemcpyNodeSetParams(node, &copy));
}

void SetCopyStep(Call& call, CUgraphExec executable, CUgraphNode node, const CUDA_MEMCPY3D& copy) {
  Check(call.Driver().GraphExecMemcpyNodeSetParams(executable, node, &copy, OrCurrent(call)));
}

}  // namespace

void GraphAddNode(Call& call, CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                  size_t count, CUgraphNodeParams* parameters) {
  AddAnyNode(call, parameters, [&](CUgraphNodeParams* same) {
    return call.Driver().GraphAddNodeV1(node, graph, dependencies, count, same);
  });
}

void GraphAddNodeWithEdges(Call& call, CUgraphNode* node, CUgraph graph,
                           const CUgraphNode* dependencies, const CUgraphEdgeData* edges,
                           size_t count, CUgraphNodeParams* parameters) {
  AddAnyNode(call, parameters, [&](CUgraphNodeParams* same) {
    return call.Driver().GraphAddNode(node, graph, dependencies, edges, count, same);
  });
}

void GraphNodeGetParams(Call& call, CUgraphNode node, CUgraphNodeParams* parameters) {
  constexpr int kRegisteredKernel = 1;
  constexpr int kKernelHandle = 2;
  constexpr int kFunctionHandle = 3;
  Check(call.InContext().GraphNodeGetParams(node, parameters));
  auto made = std::bit_cast<NodeParameters>(*parameters);
  const auto replace = [&](const auto& member) {
    std::memset(made.bytes, 0, sizeof made.bytes);
    std::memcpy(made.bytes, &member, sizeof member);
  };
  if (made.type == CU_GRAPH_NODE_TYPE_MEMCPY)
    replace(CopyNode{0, 0, made.copy.context, FromDriver(call, made.copy.copy)});
  if (made.type == CU_GRAPH_NODE_TYPE_KERNEL) {
    KernelNodeV2 kernel = {KernelFromDriver(call, made.kernel), made.kernel.ctx, kRegisteredKernel};
    if (kernel.launch.kernel == nullptr && made.kernel.kern != nullptr)
      kernel.launch.kernel = made.kernel.kern, kernel.named_by = kKernelHandle;
    if (kernel.launch.kernel == nullptr)
      kernel.launch.kernel = made.kernel.func, kernel.named_by = kFunctionHandle;
    replace(kernel);
  }
  *parameters = std::bit_cast<CUgraphNodeParams>(made);
}

void GraphNodeSetParams(Call& call, CUgraphNode node, CUgraphNodeParams* parameters) {
  CUgraphNodeParams same = NodeForDriver(call, parameters);
  Check(call.Driver().GraphNodeSetParams(node, &same));
}

void GraphExecNodeSetParams(Call& call, CUgraphExec executable, CUgraphNode node,
                            CUgraphNodeParams* parameters) {
  CUgraphNodeParams same = NodeForDriver(call, parameters);
  Check(call.Driver().GraphExecNodeSetParams(executable, node, &same));
}

void GraphConditionalHandleCreate(Call& call, CUgraphConditionalHandle* handle, CUgraph graph,
                                  unsigned value, unsigned flags) {
  Require(call.CurrentContext().context != nullptr, CUDA_ERROR_INVALID_CONTEXT,
          "no context is current");
  GraphConditionalHandleCreateIn(call, handle, graph, nullptr, value, flags);
}

void GraphConditionalHandleCreateIn(Call& call, CUgraphConditionalHandle* handle, CUgraph graph,
                                    CUcontext context, unsigned value, unsigned flags) {
  Check(call.Driver().GraphConditionalHandleCreate(handle, graph, OrCurrent(call, context), value,
                                                   flags));
}

void GraphAddKernelNode(Call& call, CUgraphNode* node, CUgraph graph,
                        const CUgraphNode* dependencies, size_t count,
                        const KernelNode* parameters) {
  const CUDA_KERNEL_NODE_PARAMS same = KernelForDriver(call, Present(parameters));
  Check(call.Driver().GraphAddKernelNode(node, graph, dependencies, count, &same));
}

void GraphKernelNodeGetParams(Call& call, CUgraphNode node, KernelNode* parameters) {
  RequireOutput(parameters);
  CUDA_KERNEL_NODE_PARAMS found{};
  Check(call.InContext().GraphKernelNodeGetParams(node, &found));
  const KernelNode made = KernelFromDriver(call, found);
  Require(made.kernel != nullptr, kInvalidDeviceFunction,
          "the node's function is not a kernel that the program registered");
  *parameters = made;
}

void GraphKernelNodeSetParams(Call& call, CUgraphNode node, const KernelNode* parameters) {
  const CUDA_KERNEL_NODE_PARAMS same = KernelForDriver(call, Present(parameters));
  Check(call.Driver().GraphKernelNodeSetParams(node, &same));
}

void GraphExecKernelNodeSetParams(Call& call, CUgraphExec executable, CUgraphNode node,
                                  const KernelNode* parameters) {
  const CUDA_KERNEL_NODE_PARAMS same = KernelForDriver(call, Present(parameters));
  Check(call.Driver().GraphExecKernelNodeSetParams(executable, node, &same));
}

void GraphAddMemsetNode(Call& call, CUgraphNode* node, CUgraph graph,
                        const CUgraphNode* dependencies, size_t count,
                        const CUDA_MEMSET_NODE_PARAMS* parameters) {
  Check(call.Driver().GraphAddMemsetNode(node, graph, dependencies, count, parameters,
                                         OrCurrent(call)));
}

void GraphExecMemsetNodeSetParams(Call& call, CUgraphExec executable, CUgraphNode node,
                                  const CUDA_MEMSET_NODE_PARAMS* parameters) {
  Check(call.Driver().GraphExecMemsetNodeSetParams(executable, node, parameters, OrCurrent(call)));
}

void GraphMemcpyNodeGetParams(Call& call, CUgraphNode node, Copy3D* copy) {
  RequireOutput(copy);
  CUDA_MEMCPY3D found{};
  Check(call.InContext().GraphMemcpyNodeGetParams(node, &found));
  *copy = FromDriver(call, found);
}

void GraphAddMemcpyNode(Call& call, CUgraphNode* node, CUgraph graph,
                        const CUgraphNode* dependencies, size_t count, const Copy3D* copy) {
  AddCopyNode(call, node, graph, dependencies, count, ToDriver(call, Present(copy)));
}

void GraphMemcpyNodeSetParams(Call& call, CUgraphNode node, const Copy3D* copy) {
  SetCopyNode(call, node, ToDriver(call, Present(copy)));
}

void GraphExecMemcpyNodeSetParams(Call& call, CUgraphExec executable, CUgraphNode node,
                                  const Copy3D* copy) {
  SetCopyStep(call, executable, node, ToDriver(call, Present(copy)));
}

void GraphAddMemcpyNode1D(Call& call, CUgraphNode* node, CUgraph graph,
                          const CUgraphNode* dependencies, size_t count, CUdeviceptr to,
                          CUdeviceptr from, size_t size, Direction direction) {
  AddCopyNode(call, node, graph, dependencies, count, LinearCopy(to, from, size, direction));
}

void GraphMemcpyNodeSetParams1D(Call& call, CUgraphNode node, CUdeviceptr to, CUdeviceptr from,
                                size_t size, Direction direction) {
  SetCopyNode(call, node, LinearCopy(to, from, size, direction));
}

void GraphExecMemcpyNodeSetParams1D(Call& call, CUgraphExec executable, CUgraphNode node,
                                    CUdeviceptr to, CUdeviceptr from, size_t size,
                                    Direction direction) {
  SetCopyStep(call, executable, node, LinearCopy(to, from, size, direction));
}

void GraphAddMemcpyNodeToSymbol(Call& call, CUgraphNode* node, CUgraph graph,
                                const CUgraphNode* dependencies, size_t count, const void* symbol,
                                CUdeviceptr from, size_t size, size_t offset, Direction direction) {
  AddCopyNode(call, node, graph, dependencies, count,
              CopyToVariable(call, symbol, from, size, offset, direction));
}

void GraphMemcpyNodeSetParamsToSymbol(Call& call, CUgraphNode node, const void* symbol,
                                      CUdeviceptr from, size_t size, size_t offset,
                                      Direction direction) {
  SetCopyNode(call, node, CopyToVariable(call, symbol, from, size, offset, direction));
}

void GraphExecMemcpyNodeSetParamsToSymbol(Call& call, CUgraphExec executable, CUgraphNode node,
                                          const void* symbol, CUdeviceptr from, size_t size,
                                          size_t offset, Direction direction) {
  SetCopyStep(call, executable, node, CopyToVariable(call, symbol, from, size, offset, direction));
}

void GraphAddMemcpyNodeFromSymbol(Call& call, CUgraphNode* node, CUgraph graph,
                                  const CUgraphNode* dependencies, size_t count, CUdeviceptr to,
                                  const void* symbol, size_t size, size_t offset,
                                  Direction direction) {
  AddCopyNode(call, node, graph, dependencies, count,
              CopyFromVariable(call, to, symbol, size, offset, direction));
}

void GraphMemcpyNodeSetParamsFromSymbol(Call& call, CUgraphNode node, CUdeviceptr to,
                                        const void* symbol, size_t size, size_t offset,
                                        Direction direction) {
  SetCopyNode(call, node, CopyFromVariable(call, to, symbol, size, offset, direction));
}

void GraphExecMemcpyNodeSetParamsFromSymbol(Call& call, CUgraphExec executable, CUgraphNode node,
                                            CUdeviceptr to, const void* symbol, size_t size,
                                            size_t offset, Direction direction) {
  SetCopyStep(call, executable, node, CopyFromVariable(call, to, symbol, size, offset, direction));
}

}  // namespace cuseam::runtime
