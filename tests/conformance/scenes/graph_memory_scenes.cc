// Nodes that allocate and free.

#include "cuseam/tests/conformance/scenes/graph_stage.h"

namespace cuseam::test {
namespace {

// In MiB: used, its most, reserved, and its most.
std::string GraphMemory() {
  std::string figures;
  Must(cuCtxSynchronize());
  for (const int attribute : UpTo(4)) {
    cuuint64_t bytes = 0;
    Must(cuDeviceGetGraphMemAttribute(0, static_cast<CUgraphMem_attribute>(attribute), &bytes));
    figures += " " + Words(static_cast<double>(bytes) / kMiB);
  }
  return figures;
}

CUdeviceptr AddAllocation(GraphStage& on, CUgraph graph, size_t size, const Nodes& after = {}) {
  CUgraphNodeParams allocation = on.Parameters(kAllocate, graph);
  allocation.alloc.bytesize = size;
  Must(on.TryToAdd(graph, allocation, after));
  return on.returned.alloc.dptr;
}

SCENE(AllocationNodeParameters) {
  GraphStage on;
  CUgraph graph = NewGraph();
  CUDA_MEM_ALLOC_NODE_PARAMS given{};
  const auto add = [&](CUDA_MEM_ALLOC_NODE_PARAMS parameters) {
    given = parameters;
    return cuGraphAddMemAllocNode(&on.added, graph, nullptr, 0, &given);
  };
  const auto granting = [&](CUmemLocation location, int flags) {
    const CUmemAccessDesc grant = {location, static_cast<CUmemAccess_flags>(flags)};
    return add({PoolAt(kGpu), &grant, 1, 100});
  };
  ASK(add({PoolAt(kGpu), nullptr, 0, 0}), given.dptr != 0);
  SEE(add({PoolAt(kGpu, 0), nullptr, 0, 100}));
  SEE(add({PoolAt(kGpu, 2), nullptr, 0, 100}));
  SEE(add({PoolAt(kGpu, 1, 1), nullptr, 0, 100}));
  SEE(add({PoolAt(kNowhere), nullptr, 0, 100}));
  SEE(add({PoolAt(kHost), nullptr, 0, 100}));
  SEE(add({PoolAt(kNumaNode), nullptr, 0, 100}));
  SEE(add({PoolAt({CU_MEM_LOCATION_TYPE_DEVICE, 9}), nullptr, 0, 100}));

  SEE(add({PoolAt(kGpu), nullptr, 0, size_t{1} << 50}));
  NoteRow("its own access", UpTo(5), [&](int flags) { return granting(kGpu, flags); });
  SEE(granting(kHost, 3));
  SEE(granting({CU_MEM_LOCATION_TYPE_DEVICE, 9}, 3));
  CUDA_MEM_ALLOC_NODE_PARAMS kept{};
  Must(granting(kGpu, 3));
  ASK(cuGraphMemAllocNodeGetParams(on.added, &kept), kept.dptr == given.dptr, kept.bytesize,
      kept.accessDescCount, kept.poolProps.allocType, kept.poolProps.location.type);
  Must(add({PoolAt(kGpu), nullptr, 0, 100}));
  ASK(cuGraphMemAllocNodeGetParams(on.added, &kept), kept.accessDescCount,
      kept.accessDescs != nullptr);
  CUdeviceptr address = 0;
  Must(cuStreamBeginCapture(on.stream, CU_STREAM_CAPTURE_MODE_RELAXED));
  Must(cuMemAllocAsync(&address, 300, on.stream));
  Must(cuStreamEndCapture(on.stream, &graph));
  ASK(cuGraphMemAllocNodeGetParams(NodesOf(graph)[0], &kept), kept.dptr == address, kept.bytesize,
      kept.accessDescCount, kept.poolProps.allocType, kept.poolProps.location.type);
  SEE(cuGraphAddMemAllocNode(&on.added, graph, nullptr, 0, nullptr));
}

SCENE(FreeNodes) {
  GraphStage on;
  CUgraph graph = NewGraph();
  CUgraphNode node = nullptr;
  const auto free_in = [&](CUgraph in, CUdeviceptr address, const Nodes& after = {}) {
    return cuGraphAddMemFreeNode(&node, in, after.data(), after.size(), address);
  };
  CUdeviceptr pooled = 0;
  Must(cuMemAllocAsync(&pooled, 100, on.stream));
  const CUdeviceptr address = AddAllocation(on, graph, 1000);
  CUgraphNode allocation = on.added;
  CUdeviceptr kept = 0;
  SEE(free_in(graph, 0));
  SEE(free_in(graph, on.words));
  SEE(free_in(graph, pooled));
  SEE(free_in(graph, address + 4, {allocation}));
  SEE(free_in(graph, address, {allocation}));
  ASK(cuGraphMemFreeNodeGetParams(node, &kept), kept == address);
  CUgraphNode freed = node;
  SEE(free_in(graph, address, {allocation}));
  SEE(free_in(NewGraph(), address));
  SEE(AddAllocation(on, graph, 1000, {allocation}) == address);
  SEE(AddAllocation(on, graph, 1000, {freed}) == address);
  SEE(free_in(graph, address, {on.added}));

  CUgraph unordered = NewGraph();
  SEE(free_in(unordered, AddAllocation(on, unordered, 1000)));
  Note("a free that does not follow its allocation", TryToInstantiate(unordered));

  CUgraph owner = NewGraph();
  CUgraph other = NewGraph();
  const CUdeviceptr lent = AddAllocation(on, owner, 1000);
  SEE(free_in(other, lent));
  SEE(free_in(other, lent));
  SEE(free_in(NewGraph(), lent));
  SEE(free_in(owner, lent, {on.added}));
  CUgraphExec allocates = Instantiate(owner);
  CUgraphExec frees = Instantiate(other);
  SEE(cuGraphLaunch(allocates, on.stream));
  SEE(cuMemsetD32Async(lent, 5, 1, on.stream));
  SEE(on.ReadAt(lent));
  SEE(cuGraphLaunch(allocates, on.stream));
  SEE(cuGraphLaunch(frees, on.stream));
  SEE(cuGraphLaunch(allocates, on.stream));
  SEE(cuMemFreeAsync(lent, on.stream));
  SEE(cuStreamSynchronize(on.stream));
  SEE(cuGraphLaunch(frees, on.stream));
  SEE(cuStreamSynchronize(on.stream));
}

SCENE(UsingAnAllocationNode) {
  GraphStage on;
  CUgraph graph = NewGraph();
  const CUdeviceptr address = AddAllocation(on, graph, 1000);
  CUgraphNode allocation = on.added;
  CUgraphNodeParams fill = on.Parameters(kFill, graph, 0, 9);
  fill.memset.dst = address;
  fill.memset.width = 251;
  SEE(on.TryToAdd(NewGraph(), fill));
  fill.memset.width = 250;
  SEE(on.TryToAdd(graph, fill, {allocation}));
  CUgraphNodeParams copy = on.Parameters(kCopy, graph);
  copy.memcpy.copyParams.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.memcpy.copyParams.srcDevice = address;
  SEE(on.TryToAdd(graph, copy, {on.added}));
  SEE(on.TryToAdd(graph, {.type = kFree, .free = {address}}, {on.added}));
  CUgraphExec executable = Instantiate(graph);
  SEE(on.Run(executable));
  SEE(cuMemFree(address));
  SEE(cuGraphDestroy(graph));
  SEE(on.Run(executable));
}

SCENE(UpdatesOfGraphsThatAllocate) {
  GraphStage on;
  const auto build = [&](size_t size, unsigned amount) {
    CUgraph graph = NewGraph();
    const CUdeviceptr address = AddAllocation(on, graph, size);
    on.Add(graph, kKernel, {on.added}, 0, amount);
    Must(on.TryToAdd(graph, {.type = kFree, .free = {address}}, {on.added}));
    return graph;
  };
  CUgraph first = build(1000, 1);
  CUgraph second = build(1000, 10);
  CUgraphExec executable = Instantiate(first);
  SEE(on.Run(executable));
  Note("the same size", TryToUpdate(executable, second));
  SEE(on.Run(executable));
  Note("the first graph's next executable", TryToInstantiate(first));
  Note("the second graph's next executable", TryToInstantiate(second));
  Note("another executable", TryToUpdate(Instantiate(build(1000, 1)), second));
  Note("another size", TryToUpdate(executable, build(64 * kMiB, 100)));
  SEE(on.Run(executable));
}

SCENE(TheMemoryOfGraphs) {
  GraphStage on;
  Note("at first", GraphMemory());
  CUgraph keeps = NewGraph();
  CUgraph frees = NewGraph();
  const CUdeviceptr kept = AddAllocation(on, keeps, 40 * kMiB);
  const CUdeviceptr passing = AddAllocation(on, frees, 100);
  Must(on.TryToAdd(frees, {.type = kFree, .free = {passing}}, {on.added}));
  CUgraphExec keeping = Instantiate(keeps);
  CUgraphExec freeing = Instantiate(frees);
  Note("with executables", GraphMemory());
  ASK(cuGraphUpload(freeing, on.stream), GraphMemory());
  ASK(cuGraphLaunch(freeing, on.stream), GraphMemory());
  ASK(cuDeviceGraphMemTrim(0), GraphMemory());
  ASK(cuGraphLaunch(keeping, on.stream), GraphMemory());
  ASK(cuDeviceGraphMemTrim(0), GraphMemory());
  ASK(cuGraphLaunch(freeing, on.stream), GraphMemory());
  cuuint64_t zero = 0;
  ASK(cuDeviceSetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_USED_MEM_HIGH, &zero), GraphMemory());
  ASK(cuMemFree(kept), GraphMemory());
  ASK(cuGraphLaunch(freeing, on.stream), GraphMemory());
  ASK(cuGraphExecDestroy(keeping), GraphMemory());
  ASK(cuGraphDestroy(keeps), GraphMemory());
  ASK(cuDeviceGraphMemTrim(0), GraphMemory());
  for (cuuint64_t value : {1, 0}) {
    NoteRow(Words("setting each to", value), UpTo(5), [&](int attribute) {
      return cuDeviceSetGraphMemAttribute(0, static_cast<CUgraphMem_attribute>(attribute), &value);
    });
  }
  Note("at last", GraphMemory());
  cuuint64_t value = 0;
  SEE(cuDeviceGetGraphMemAttribute(0, static_cast<CUgraphMem_attribute>(4), &value));
  SEE(cuDeviceGetGraphMemAttribute(9, CU_GRAPH_MEM_ATTR_USED_MEM_HIGH, &value));
  SEE(cuDeviceSetGraphMemAttribute(9, CU_GRAPH_MEM_ATTR_USED_MEM_HIGH, &value));
  SEE(cuDeviceGraphMemTrim(9));
  SEE(cuDeviceGetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_USED_MEM_HIGH, nullptr));
  SEE(cuDeviceSetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_USED_MEM_HIGH, nullptr));
}

}  // namespace
}  // namespace cuseam::test
