// Seeded walks of valid and invalid calls on graphs, pools, arrays and launches.
//
// Each choice depends on the seed and on earlier results alone. No walk uses a stale handle, and no
// two nodes that may run together write one word, except by atomic additions. A note is the digest
// of a walk. With CUSEAM_TEST_CALLS=FILE, its calls are appended to that file.

#include <cstdlib>
#include <fstream>
#include <random>

#include "cuseam/tests/conformance/scenes/graph_stage.h"

namespace cuseam::test {
namespace {

// Notes the call with the words in parentheses, and says whether it succeeded.
#define STEP(call, words, ...) Log(#call " " + Words words, call(__VA_ARGS__))

class WorkWalk {
 public:
  WorkWalk(GraphStage& on, unsigned seed) : on_(on), random_(seed) {}

  // Gives a line for each call.
  std::string Run(bool on_graphs) {
    using Step = void (WorkWalk::*)();
    constexpr Step kOnGraphs[] = {
        &WorkWalk::AddNode,       &WorkWalk::AddNode,        &WorkWalk::AddNode,
        &WorkWalk::ChangeEdge,    &WorkWalk::ChangeEdge,     &WorkWalk::DestroyNode,
        &WorkWalk::Clone,         &WorkWalk::MakeExecutable, &WorkWalk::Update,
        &WorkWalk::SetParameters, &WorkWalk::LaunchGraph};
    constexpr Step kOnMemory[] = {&WorkWalk::MakePool,         &WorkWalk::Allocate,
                                  &WorkWalk::Allocate,         &WorkWalk::Free,
                                  &WorkWalk::MakeArray,        &WorkWalk::CopyThroughArray,
                                  &WorkWalk::CopyThroughArray, &WorkWalk::LaunchKernel};
    on_.Clear();
    graphs_.push_back(NewGraph());
    for (int i = 0; i < 60; ++i)
      (this->*(on_graphs ? kOnGraphs[Below(std::size(kOnGraphs))]
                         : kOnMemory[Below(std::size(kOnMemory))]))();
    for (const Executable& executable : executables_) Must(cuGraphExecDestroy(executable.handle));
    for (CUgraph graph : graphs_) Must(cuGraphDestroy(graph));
    for (const Block& block : blocks_) Must(cuMemFree(block.address));
    for (CUmemoryPool pool : pools_) Must(cuMemPoolDestroy(pool));
    for (CUarray array : arrays_) Must(cuArrayDestroy(array));
    return calls_;
  }

 private:
  struct Executable {
    CUgraphExec handle;
    CUgraph source;
  };
  struct Block {
    CUdeviceptr address;
    size_t size;
  };

  size_t Below(size_t bound) { return random_() % bound; }
  bool OneIn(size_t odds) { return Below(odds) == 0; }
  template <class T>
  T Any(std::initializer_list<T> values) {
    return values.begin()[Below(values.size())];
  }

  bool Log(const std::string& call, CUresult result) {
    calls_ += call + " -> " + Words(result) + "\n";
    return result == CUDA_SUCCESS;
  }
  void LogValue(const std::string& value) { calls_ += "  " + value + "\n"; }

  // Mostly the newest, so that graphs grow. Gives its number.
  size_t PickGraph() { return OneIn(3) ? Below(graphs_.size()) : graphs_.size() - 1; }

  CUgraphNode PickNode(CUgraph graph) {
    const Nodes nodes = NodesOf(graph);
    return nodes.empty() ? nullptr : nodes[Below(nodes.size())];
  }

  CUgraphNodeParams PickParameters(NodeType type) {
    const size_t slot = type == kKernel || type == kChild ? Below(4) : slots_++;
    return on_.Parameters(type, nullptr, slot, 1 + Below(9));
  }

  void AddNode() {
    const size_t which = PickGraph();
    CUgraph graph = graphs_[which];
    Nodes after(NodesOf(graph).empty() ? 0 : Below(3));
    for (CUgraphNode& node : after) node = PickNode(graph);
    const NodeType type = Any({kKernel, kKernel, kKernel, kCopy, kFill, kHostCall, kChild, kEmpty,
                               kWait, kRecord, kWords});
    const std::string places = PlacesOf(graph, after);
    STEP(on_.TryToAdd, (which, "type", type, "after", places), graph, PickParameters(type), after);
  }

  void ChangeEdge() {
    const size_t which = PickGraph();
    CUgraph graph = graphs_[which];
    CUgraphNode from = PickNode(graph);
    CUgraphNode to = PickNode(graph);
    const std::string edge = Words(which, ":", PlacesOf(graph, {from, to}));
    if (PlaceOf(graph, from) > PlaceOf(graph, to) && !OneIn(4)) return;
    if (OneIn(2)) {
      STEP(cuGraphAddDependencies, (edge), graph, &from, &to, nullptr, 1);
    } else {
      STEP(cuGraphRemoveDependencies, (edge), graph, &from, &to, nullptr, 1);
    }
    LogValue(Outline(graph) + ", from the first to" + Dependents(graph, from));
  }

  static std::string Dependents(CUgraph graph, CUgraphNode node) {
    Nodes later(64);
    size_t count = later.size();
    later.resize(cuGraphNodeGetDependentNodes(node, later.data(), nullptr, &count) == CUDA_SUCCESS
                     ? count
                     : 0);
    return PlacesOf(graph, later);
  }

  void DestroyNode() {
    if (OneIn(2)) return;
    const size_t which = PickGraph();
    CUgraphNode node = PickNode(graphs_[which]);
    const int place = PlaceOf(graphs_[which], node);
    LogValue(Outline(graphs_[which]));
    STEP(cuGraphDestroyNode, (which, ":", place), node);
    LogValue(Outline(graphs_[which]));
  }

  void Clone() {
    const size_t which = PickGraph();
    CUgraph clone = nullptr;
    if (!STEP(cuGraphClone, (which), &clone, graphs_[which])) return;
    graphs_.push_back(clone);
    LogValue(Outline(graphs_[which]));
    LogValue(Outline(clone));
  }

  void MakeExecutable() {
    const size_t which = PickGraph();
    const int flags = Any({0, 0, 0, 1, 8, 16});
    CUgraphExec executable = nullptr;
    if (STEP(cuGraphInstantiate, (which, "flags", flags), &executable, graphs_[which], flags))
      executables_.push_back({executable, graphs_[which]});
    LogValue(Outline(graphs_[which]));
  }

  void Update() {
    if (executables_.empty()) return;
    const size_t executable = OneIn(3) ? Below(executables_.size()) : executables_.size() - 1;
    const size_t which = PickGraph();
    LogValue(Outline(graphs_[which]));
    LogValue(Words("update", executable, "from", which, ":",
                   TryToUpdate(executables_[executable].handle, graphs_[which])));
  }

  void SetParameters() {
    if (executables_.empty()) return;
    const size_t which = Below(executables_.size());
    const auto [executable, source] = executables_[which];
    CUgraphNode node = PickNode(source);
    NodeType type = kKernel;
    if (node != nullptr && !OneIn(8)) Must(cuGraphNodeGetType(node, &type));
    const CUgraphNodeParams parameters = PickParameters(type);
    const std::string words = Words(which, ":", PlaceOf(source, node), "type", type);
    const size_t way = Below(4);
    if (way == 0) STEP(TryToSet, (words), node, parameters);
    if (way == 1) STEP(TryToSet, (words, "in an executable"), executable, node, parameters);
    if (way >= 2) STEP(cuGraphNodeSetEnabled, (words, way - 2), executable, node, way - 2);
  }

  void LaunchGraph() {
    if (executables_.empty()) return;
    const size_t which = Below(executables_.size());
    on_.Clear();
    STEP(cuGraphLaunch, (which), executables_[which].handle, on_.stream);
    LogWords(slots_);
  }

  void LogWords(size_t count) {
    Must(cuStreamSynchronize(on_.stream));
    std::vector<unsigned> words(count);
    Must(cuMemcpyDtoH(words.data(), on_.words, count * sizeof(unsigned)));
    std::string text = Words(on_.host_calls.exchange(0), "host calls, words");
    for (const unsigned word : words) text += " " + Words(word);
    LogValue(text);
  }

  void MakePool() {
    if (pools_.size() >= 2) return;
    const CUmemLocation location = Any({kGpu, kGpu, kGpu, kHost, kNowhere});
    const CUmemPoolProps properties = PoolAt(location, 1, Any({0, 0, 1}));
    const CUmemAccessDesc grant = {kGpu, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemoryPool pool = nullptr;
    if (!STEP(cuMemPoolCreate, (location.type, properties.handleTypes), &pool, &properties)) return;
    pools_.push_back(pool);
    Must(cuMemPoolSetAccess(pool, &grant, 1));
  }

  void Allocate() {
    if (pools_.empty()) return;
    const size_t which = Below(pools_.size());
    Block block = {0, Any<size_t>({4, 100, 4096, 70000})};
    if (!STEP(cuMemAllocFromPoolAsync, (which, block.size), &block.address, block.size,
              pools_[which], on_.stream))
      return;
    blocks_.push_back(block);
    Must(cuMemsetD8Async(block.address, Below(256), block.size, on_.stream));
    Must(cuStreamSynchronize(on_.stream));
    cuuint64_t used = 0;
    Must(cuMemPoolGetAttribute(pools_[which], CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used));
    LogValue(Words(used));
  }

  void Free() {
    if (blocks_.empty()) return;
    const size_t which = Below(blocks_.size());
    const size_t offset = Any({0, 0, 0, 1});
    if (STEP(cuMemFreeAsync, (which, offset), blocks_[which].address + offset, on_.stream))
      blocks_.erase(blocks_.begin() + which);
    Must(cuStreamSynchronize(on_.stream));
  }

  void MakeArray() {
    const CUDA_ARRAY3D_DESCRIPTOR shape = {
        Any<size_t>({0, 4, 16, 16, 33}),
        Any<size_t>({0, 1, 4, 4}),
        Any<size_t>({0, 0, 2}),
        Any({CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_HALF, CU_AD_FORMAT_FLOAT}),
        Any({1U, 1U, 2U, 3U, 4U}),
        Any({0U, 0U, 1U, 2U})};
    CUarray array = nullptr;
    if (STEP(cuArray3DCreate,
             (shape.Width, shape.Height, shape.Depth, shape.Format, shape.NumChannels, shape.Flags),
             &array, &shape))
      arrays_.push_back(array);
  }

  // What was put in is read out again, since the rest of an array is undefined.
  void CopyThroughArray() {
    if (arrays_.empty() || blocks_.empty()) return;
    const size_t which = Below(arrays_.size());
    const Block& block = blocks_[Below(blocks_.size())];
    const CUDA_MEMCPY3D in = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                              .srcDevice = block.address,
                              .srcPitch = 64,
                              .srcHeight = 2,
                              .dstXInBytes = Any<size_t>({0, 0, 16}),
                              .dstY = Any<size_t>({0, 0, 1}),
                              .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                              .dstArray = arrays_[which],
                              .WidthInBytes = Any<size_t>({4, 16, 16, 64}),
                              .Height = Any<size_t>({1, 1, 2}),
                              .Depth = Any<size_t>({1, 1, 1, 2})};
    if (!STEP(cuMemcpy3DAsync,
              (which, "from", block.size, "at", in.dstXInBytes, in.dstY, "of", in.WidthInBytes,
               in.Height, in.Depth),
              &in, on_.stream))
      return;
    const CUDA_MEMCPY3D out = {.srcXInBytes = in.dstXInBytes,
                               .srcY = in.dstY,
                               .srcMemoryType = CU_MEMORYTYPE_ARRAY,
                               .srcArray = in.dstArray,
                               .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                               .dstDevice = on_.words,
                               .dstPitch = in.WidthInBytes,
                               .dstHeight = in.Height,
                               .WidthInBytes = in.WidthInBytes,
                               .Height = in.Height,
                               .Depth = in.Depth};
    STEP(cuMemcpy3DAsync, ("back"), &out, on_.stream);
    LogWords(8);
  }

  void LaunchKernel() {
    CUlaunchAttribute attributes[] = {
        {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
         .value = {.clusterDim = {Any({1U, 2U, 3U, 16U}), 1, 1}}},
        {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value = {.cooperative = 1}}};
    const CUlaunchConfig config = {Any({0U, 1U, 6U, 6U, 48U}),
                                   Any({1U, 1U, 2U}),
                                   1,
                                   Any({1U, 33U, 33U, 1024U, 1025U}),
                                   Any({1U, 1U, 2U}),
                                   1,
                                   Any({0U, 0U, 48U << 10, 49U << 10}),
                                   on_.stream,
                                   attributes + Below(2),
                                   Any({0U, 1U})};
    STEP(cuLaunchKernelEx,
         (config.gridDimX, config.gridDimY, config.blockDimX, config.blockDimY,
          config.sharedMemBytes, config.numAttrs, config.attrs->id,
          attributes[0].value.clusterDim.x),
         &config, on_.add, on_.KernelParameters().kernelParams, nullptr);
    LogWords(1);
  }

  GraphStage& on_;
  std::mt19937 random_;
  std::string calls_;
  size_t slots_ = 4;  // The first are the kernels'.
  std::vector<CUgraph> graphs_;
  std::vector<Executable> executables_;
  std::vector<CUmemoryPool> pools_;
  std::vector<Block> blocks_;
  std::vector<CUarray> arrays_;
};

void NoteWalks(bool on_graphs, unsigned count) {
  GraphStage on;
  const char* path = std::getenv("CUSEAM_TEST_CALLS");
  std::ofstream file(path != nullptr ? path : "/dev/null", std::ios::app);
  for (unsigned seed = 0; seed < count; ++seed) {
    Observe(Words("seed", seed).c_str(), [&] {
      const std::string calls = WorkWalk(on, seed).Run(on_graphs);
      file << "seed " << seed << "\n" << calls << std::flush;
      std::uint32_t digest = 0x811c9dc5;  // FNV-1a.
      for (const unsigned char letter : calls) digest = (digest ^ letter) * 0x01000193;
      return Words(digest);
    });
  }
}

SCENE(RandomCallsOnGraphs) { NoteWalks(true, 200); }
SCENE(RandomCallsOnPoolsArraysAndLaunches) { NoteWalks(false, 60); }

}  // namespace
}  // namespace cuseam::test
