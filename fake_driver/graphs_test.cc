// What the recorded scenes cannot show of graphs: other releases, several GPUs, and misuse.

#include <set>
#include <tuple>
#include <utility>

#include <gmock/gmock.h>

#include "cuseam/driver/check.h"
#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

struct FakeGraphs : Session {
  explicit FakeGraphs(const char* release = "13.2", const char* gpus = "1xH100")
      : FakeGraphs(FakeMachine(ValueOrThrow(DescribeMachine(release, gpus)))) {}
  explicit FakeGraphs(const FakeMachine& on)
      : Session(std::make_unique<FakeDriver>(on)), machine(on) {}

  CUgraph NewGraph() {
    CUgraph graph = nullptr;
    Must(cu.GraphCreate(&graph, 0));
    return graph;
  }

  CUresult Add(CUgraph graph, const CUgraphNodeParams& parameters) {
    given = parameters;
    return cu.GraphAddNode(&node, graph, nullptr, nullptr, 0, &given);
  }

  CUresult Move(CUgraph parent, CUgraph child) {
    CUgraphNodeParams parameters{CU_GRAPH_NODE_TYPE_GRAPH};
    parameters.graph.graph = child;
    parameters.graph.ownership = CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE;
    return Add(parent, parameters);
  }

  // Its condition starts each launch as 1.
  CUresult AddConditional(CUgraph graph, CUgraphConditionalNodeType type, unsigned size) {
    CUgraphNodeParams parameters{CU_GRAPH_NODE_TYPE_CONDITIONAL};
    parameters.conditional = {0, type, size, nullptr, primary};
    Must(cu.GraphConditionalHandleCreate(&parameters.conditional.handle, graph, primary, 1,
                                         CU_GRAPH_COND_ASSIGN_DEFAULT));
    return Add(graph, parameters);
  }

  template <class... Arguments>
  CUresult Call(const char* name, Arguments... arguments) {
    return ValueOrThrow(cu.LookUp<CUresult(Arguments...)>(name, cu.Version()))(arguments...);
  }

  FakeMachine machine;
  CUgraphNode node = nullptr;
  CUgraphNodeParams given{};
};

TEST(FakeGraphs, RefuseWhatTheirReleaseDoesNotHave) {
  for (const auto& [release, of_branches, of_moves] :
       {std::tuple("12.6", CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_INVALID_VALUE),
        std::tuple("12.8", CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE),
        std::tuple("12.9", CUDA_SUCCESS, CUDA_SUCCESS)}) {
    SCOPED_TRACE(release);
    FakeGraphs gpu(release);
    EXPECT_OK(gpu.AddConditional(gpu.NewGraph(), CU_GRAPH_COND_TYPE_IF, 1));
    EXPECT_EQ(gpu.AddConditional(gpu.NewGraph(), CU_GRAPH_COND_TYPE_IF, 2), of_branches);
    EXPECT_EQ(gpu.AddConditional(gpu.NewGraph(), CU_GRAPH_COND_TYPE_SWITCH, 3), of_branches);
    EXPECT_EQ(gpu.Move(gpu.NewGraph(), gpu.NewGraph()), of_moves);
  }
}

TEST(FakeGraphs, HaveIdsAndGiveAnyNodesParameters) {
  FakeGraphs gpu;
  CUgraph outer = gpu.NewGraph();
  CUgraph inner = gpu.NewGraph();
  const CUDA_MEMSET_NODE_PARAMS fill = {gpu.Allocate(4), 0, 7, 4, 1, 1};
  CUgraphNode nodes[2] = {};
  for (CUgraphNode& node : nodes)
    Must(gpu.cu.GraphAddMemsetNode(&node, inner, nullptr, 0, &fill, gpu.primary));
  Must(gpu.Move(outer, inner));
  CUgraphExec executable = nullptr;
  Must(gpu.cu.GraphInstantiateWithFlags(&executable, outer, 0));

  unsigned ids[4] = {};
  unsigned long long for_tools[2] = {};
  CUgraph holder = nullptr;
  CUgraphNodeParams found{};
  EXPECT_OK(gpu.Call("cuGraphGetId", outer, &ids[0]));
  EXPECT_OK(gpu.Call("cuGraphGetId", inner, &ids[1]));
  EXPECT_OK(gpu.Call("cuGraphExecGetId", executable, &ids[2]));
  EXPECT_THAT(std::set(ids, ids + 3), testing::SizeIs(3));
  EXPECT_OK(gpu.Call("cuGraphNodeGetLocalId", nodes[1], &ids[3]));
  EXPECT_EQ(ids[3], 1);
  EXPECT_OK(gpu.Call("cuGraphNodeGetToolsId", nodes[0], &for_tools[0]));
  EXPECT_OK(gpu.Call("cuGraphNodeGetToolsId", gpu.node, &for_tools[1]));
  EXPECT_NE(for_tools[0], for_tools[1]);
  EXPECT_OK(gpu.Call("cuGraphNodeGetContainingGraph", nodes[0], &holder));
  EXPECT_EQ(holder, inner);
  EXPECT_OK(gpu.Call("cuGraphNodeGetParams", nodes[0], &found));
  EXPECT_EQ(std::tie(found.type, found.memset.value, found.memset.ctx),
            std::tuple(CU_GRAPH_NODE_TYPE_MEMSET, 7U, gpu.primary));
  EXPECT_OK(gpu.cu.GraphNodeSetParams(nodes[1], &found));
}

TEST(FakeGraphs, AreNotLeakedOnceMovedIntoAParentThatIsDestroyed) {
  FakeGraphs gpu;
  const std::size_t before = gpu.machine.Inspect().leaks.size();
  CUgraph parent = gpu.NewGraph();
  Must(gpu.Move(parent, gpu.NewGraph()));
  EXPECT_EQ(gpu.machine.Inspect().leaks.size(), before + 1);
  Must(gpu.cu.GraphDestroy(parent));
  EXPECT_EQ(gpu.machine.Inspect().leaks.size(), before);
}

TEST(FakeGraphs, CannotBeNestedWithinThemselvesOrTooDeep) {
  FakeGraphs gpu;
  CUgraph graph = gpu.NewGraph();
  CUgraph child = gpu.NewGraph();
  Must(gpu.Move(graph, child));
  EXPECT_ERROR(gpu.cu.GraphAddChildGraphNode(&gpu.node, graph, nullptr, 0, graph), INVALID_VALUE);
  EXPECT_ERROR(gpu.Move(child, graph), INVALID_VALUE);
  EXPECT_THAT(gpu.machine.Inspect().misuse, testing::SizeIs(2));
  for (int levels = 2; levels < 256; ++levels) {
    CUgraph parent = gpu.NewGraph();
    ASSERT_OK(gpu.Move(parent, std::exchange(graph, parent)));
  }
  EXPECT_ERROR(gpu.Move(gpu.NewGraph(), graph), NOT_SUPPORTED);
}

TEST(FakeGraphs, ReportAKernelNodeWithNoContextCurrentWhichCrashesADriver) {
  FakeGraphs gpu;
  CUmodule module = nullptr;
  CUDA_KERNEL_NODE_PARAMS kernel = {nullptr, 1, 1, 1, 1, 1, 1};
  Must(gpu.cu.ModuleLoadData(
      &module, ".version 7.8\n.target sm_90\n.address_size 64\n.entry idle() { ret; }"));
  Must(gpu.cu.ModuleGetFunction(&kernel.func, module, "idle"));
  CUgraph graph = gpu.NewGraph();
  Must(gpu.cu.CtxSetCurrent(nullptr));
  EXPECT_ERROR(gpu.cu.GraphAddKernelNode(&gpu.node, graph, nullptr, 0, &kernel), INVALID_CONTEXT);
  EXPECT_THAT(gpu.machine.Inspect().misuse, testing::SizeIs(1));
}

TEST(FakeGraphs, FaultWhenANodeWritesAWordOutsideEveryAllocation) {
  FakeGraphs gpu;
  CUstreamBatchMemOpParams write{};
  write.writeValue.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32;
  CUgraphNodeParams parameters{CU_GRAPH_NODE_TYPE_BATCH_MEM_OP};
  parameters.memOp = {gpu.primary, 1, &write, 0};
  CUgraph graph = gpu.NewGraph();
  CUgraphExec executable = nullptr;
  Must(gpu.Add(graph, parameters));
  Must(gpu.cu.GraphInstantiateWithFlags(&executable, graph, 0));
  EXPECT_OK(gpu.cu.GraphLaunch(executable, nullptr));
  EXPECT_ERROR(gpu.cu.CtxSynchronize(), ILLEGAL_ADDRESS);
}

TEST(FakeGraphs, ReportALoopThatNoKernelCanEnd) {
  FakeGraphs gpu;
  CUgraph graph = gpu.NewGraph();
  Must(gpu.AddConditional(graph, CU_GRAPH_COND_TYPE_WHILE, 1));
  CUgraphExec executable = nullptr;
  Must(gpu.cu.GraphInstantiateWithFlags(&executable, graph, 0));
  EXPECT_OK(gpu.cu.GraphLaunch(executable, nullptr));
  EXPECT_ERROR(gpu.cu.CtxSynchronize(), LAUNCH_TIMEOUT);
  EXPECT_THAT(gpu.machine.Inspect().hangs, testing::ElementsAre(testing::HasSubstr("while node")));
}

TEST(FakeGraphs, CheckAKernelsContextFrom13_4) {
  for (const auto& [release, expected] :
       {std::pair("13.3", CUDA_SUCCESS), {"13.4", CUDA_ERROR_INVALID_CONTEXT}}) {
    FakeGraphs gpu(release);
    CUmodule module = nullptr;
    CUgraphNodeParams parameters{CU_GRAPH_NODE_TYPE_KERNEL};
    parameters.kernel = {nullptr, 1, 1, 1, 1, 1, 1};
    Must(gpu.cu.ModuleLoadData(
        &module, ".version 7.0\n.target sm_80\n.address_size 64\n.entry k() { ret; }"));
    Must(gpu.cu.ModuleGetFunction(&parameters.kernel.func, module, "k"));
    Must(gpu.Add(gpu.NewGraph(), parameters));
    Must(gpu.cu.CtxCreate(&parameters.kernel.ctx, 0, 0));
    EXPECT_EQ(gpu.Call("cuGraphNodeSetParams", gpu.node, &parameters), expected) << release;
  }
}

TEST(FakeGraphs, GiveEachAllocationItsOwnAccess) {
  FakeGraphs gpu("13.2", "2xH100");
  const CUmemAccessDesc grant = {Session::OnDevice(1).location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  const CUmemPoolProps pool = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                               .location = Session::OnDevice(0).location};
  CUDA_MEM_ALLOC_NODE_PARAMS shared = {pool, &grant, 1, 64};
  CUDA_MEM_ALLOC_NODE_PARAMS own = {pool, nullptr, 0, 64};
  CUgraph graph = gpu.NewGraph();
  CUgraphExec executable = nullptr;
  CUcontext peer = nullptr;
  Must(gpu.cu.GraphAddMemAllocNode(&gpu.node, graph, nullptr, 0, &shared));
  Must(gpu.cu.GraphAddMemAllocNode(&gpu.node, graph, nullptr, 0, &own));
  Must(gpu.cu.GraphInstantiateWithFlags(&executable, graph, 0));
  Must(gpu.cu.GraphLaunch(executable, nullptr));
  Must(gpu.cu.CtxSynchronize());
  Must(gpu.cu.CtxCreate(&peer, 0, 1));
  EXPECT_OK(gpu.cu.MemcpyDtoD(gpu.Allocate(64), shared.dptr, 64));
  EXPECT_ERROR(gpu.cu.MemcpyDtoD(gpu.Allocate(64), own.dptr, 64), INVALID_VALUE);
}

}  // namespace
}  // namespace cuseam::test
