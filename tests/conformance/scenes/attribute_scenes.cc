// The attributes of streams and of kernel nodes.

#include <cstring>
#include <functional>

#include "cuseam/tests/conformance/scenes/graph_stage.h"

namespace cuseam::test {
namespace {

using Id = CUlaunchAttributeID;
using Value = CUlaunchAttributeValue;

Value ValueOf(int first, int second = 0, int third = 0) {
  Value value{};
  const int words[] = {first, second, third};
  std::memcpy(&value, words, sizeof words);
  return value;
}

// A stream or a node.
struct Holder {
  std::function<CUresult(Id, Value*)> get;
  std::function<CUresult(Id, const Value*)> set;

  // The result, and the first words. Those that are not written stay -1.
  std::string Read(int id) const {
    Value value = ValueOf(-1, -1, -1);
    const CUresult result = get(static_cast<Id>(id), &value);
    int words[3];
    std::memcpy(words, &value, sizeof words);
    return result == CUDA_SUCCESS ? Words(result, words[0], words[1], words[2]) : Words(result);
  }
};

Holder HolderOf(CUstream stream) {
  return {[=](Id id, Value* value) { return cuStreamGetAttribute(stream, id, value); },
          [=](Id id, const Value* value) { return cuStreamSetAttribute(stream, id, value); }};
}

Holder HolderOf(CUgraphNode node) {
  return {
      [=](Id id, Value* value) { return cuGraphKernelNodeGetAttribute(node, id, value); },
      [=](Id id, const Value* value) { return cuGraphKernelNodeSetAttribute(node, id, value); }};
}

void NoteAll(const char* what, const Holder& holder) {
  NoteRow(what, UpTo(20), [&](int id) { return holder.Read(id); });
}

void TryAttributes(const Stage& on, const std::function<Holder()>& make) {
  NoteAll("at first", make());
  // The others hold addresses.
  for (const int id : {0, 2, 3, 4, 5, 6, 8, 9, 10, 11, 14, 15, 16, 17}) {
    NoteRow(Words("setting", id),
            {ValueOf(0), ValueOf(1), ValueOf(2), ValueOf(3), ValueOf(4), ValueOf(5), ValueOf(-1),
             ValueOf(-9), ValueOf(100), ValueOf(101), ValueOf(0x0303), ValueOf(0x0400),
             ValueOf(1, 1, 1), ValueOf(2, 1, 1), ValueOf(3, 1, 1), ValueOf(16, 1, 1)},
            [&](const Value& value) {
              const Holder holder = make();
              const CUresult result = holder.set(static_cast<Id>(id), &value);
              return result == CUDA_SUCCESS ? Words(result, holder.Read(id)) : Words(result);
            });
  }
  const auto window = [&](void* base, size_t size, float ratio, int hit, int miss) {
    const Holder holder = make();
    Value value = {.accessPolicyWindow = {base, size, ratio, static_cast<CUaccessProperty>(hit),
                                          static_cast<CUaccessProperty>(miss)}};
    const CUresult result = holder.set(CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW, &value);
    Must(holder.get(CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW, &value));
    const CUaccessPolicyWindow& kept = value.accessPolicyWindow;
    return Words(result, kept.base_ptr == base, kept.num_bytes, kept.hitRatio, kept.hitProp,
                 kept.missProp);
  };
  void* words = reinterpret_cast<void*>(on.words);
  NoteRow("a window's size", {size_t{0}, size_t{1}, size_t{4096}, 100 * kMiB, 200 * kMiB},
          [&](size_t size) { return window(words, size, 0.5, 2, 1); });
  NoteRow("a window's ratio", {-0.5F, 0.0F, 0.3F, 1.0F, 1.5F},
          [&](float ratio) { return window(words, 4096, ratio, 2, 1); });
  NoteRow("a window's hits", UpTo(4), [&](int hit) { return window(words, 4096, 1, hit, 0); });
  NoteRow("a window's misses", UpTo(4), [&](int miss) { return window(words, 4096, 1, 0, miss); });
  Note("a window at null", window(nullptr, 4096, 1, 2, 1));
}

SCENE(StreamAttributes) {
  const Stage on;
  TryAttributes(on, [] { return HolderOf(NewStream()); });
  NoteAll("of the legacy stream", HolderOf(CU_STREAM_LEGACY));
  CUstream source = nullptr;
  Must(cuStreamCreateWithPriority(&source, 0, -2));
  const Value one = ValueOf(1);
  const Value urgent = ValueOf(-3);
  const Value yields = ValueOf(CU_SYNC_POLICY_YIELD);
  SEE(cuStreamSetAttribute(source, CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN, &one));
  SEE(cuStreamSetAttribute(source, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, &yields));
  SEE(cuStreamCopyAttributes(on.stream, source));
  NoteAll("of a copy", HolderOf(on.stream));
  int priority = 0;
  SEE(cuStreamSetAttribute(on.stream, CU_LAUNCH_ATTRIBUTE_PRIORITY, &urgent));
  ASK(cuStreamGetPriority(on.stream, &priority), priority);
  SEE(cuStreamSetAttribute(nullptr, CU_LAUNCH_ATTRIBUTE_PRIORITY, &urgent));
  SEE(cuStreamCopyAttributes(nullptr, source));
  SEE(cuStreamCopyAttributes(source, source));
  CUgraph graph = nullptr;
  Must(cuStreamBeginCapture(source, CU_STREAM_CAPTURE_MODE_RELAXED));
  SEE(cuStreamSetAttribute(source, CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN, &one));
  SEE(cuLaunchKernel(on.idle, 1, 1, 1, 1, 1, 1, 0, source, nullptr, nullptr));
  Must(cuStreamEndCapture(source, &graph));
  NoteAll("of a node that was captured from it", HolderOf(NodesOf(graph)[0]));
  NewContext();
  SEE(cuStreamCopyAttributes(NewStream(), source));
}

SCENE(AttributesOfALaunch) {
  const Stage on;
  for (const int id : {1, 2, 4, 5, 6, 8, 9, 10, 14, 16}) {
    NoteRow(Words("launching with", id),
            {ValueOf(0), ValueOf(1), ValueOf(2), ValueOf(5), ValueOf(-1), ValueOf(101)},
            [&](const Value& value) {
              CUlaunchAttribute attribute = {.id = static_cast<Id>(id), .value = value};
              const CUlaunchConfig config = {1, 1, 1, 1, 1, 1, 0, on.stream, &attribute, 1};
              return cuLaunchKernelEx(&config, on.idle, nullptr, nullptr);
            });
  }
  CUgraph graph = nullptr;
  Must(cuStreamBeginCapture(on.stream, CU_STREAM_CAPTURE_MODE_RELAXED));
  Must(cuLaunchKernel(on.idle, 1, 1, 1, 1, 1, 1, 0, on.stream, nullptr, nullptr));
  Must(cuFuncSetAttribute(on.idle, CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE, 2));
  Must(cuFuncSetAttribute(on.idle, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, 40));
  Must(cuLaunchKernel(on.idle, 1, 1, 1, 1, 1, 1, 0, on.stream, nullptr, nullptr));
  Must(cuStreamEndCapture(on.stream, &graph));
  for (CUgraphNode node : NodesOf(graph))
    NoteAll("of a captured launch that has none", HolderOf(node));
}

SCENE(KernelNodeAttributes) {
  GraphStage on;
  CUgraphNodeParams kernel = {.type = kKernel, .kernel = {on.idle, 16, 1, 1, 1, 1, 1}};
  CUgraph graph = nullptr;
  const auto make = [&] {
    Must(on.TryToAdd(graph = NewGraph(), kernel));
    return HolderOf(on.added);
  };
  TryAttributes(on, make);
  const std::pair<int, Value> settings[] = {
      {2, ValueOf(1)},      {4, ValueOf(2, 1, 1)}, {5, ValueOf(1)},  {8, ValueOf(-1)},
      {9, ValueOf(0x0302)}, {10, ValueOf(1)},      {14, ValueOf(50)}};
  for (const int flags : {0, 8}) {
    NoteRow(Words("an update that sets one, with flags", flags), settings,
            [&](const auto& setting) {
              const Holder holder = make();
              CUgraphExec executable = Instantiate(graph, flags);
              const CUresult result = holder.set(static_cast<Id>(setting.first), &setting.second);
              return Words(result, TryToUpdate(executable, graph));
            });
  }
  const Holder source = make();
  CUgraphNode node = on.added;
  for (const auto& [id, value] : settings) source.set(static_cast<Id>(id), &value);
  const Holder target = make();
  SEE(cuGraphKernelNodeCopyAttributes(on.added, node));
  NoteAll("of the first argument", target);
  NoteAll("of the second", source);
  for (const auto& [id, value] : settings) source.set(static_cast<Id>(id), &value);
  SEE(cuGraphNodeSetParams(node, &kernel));
  NoteAll("after new parameters", source);
  kernel.kernel.gridDimX = 3;
  SEE(cuGraphNodeSetParams(node, &kernel));
  kernel.kernel.gridDimX = 1 << 20;
  SEE(cuGraphNodeSetParams(node, &kernel));
  SEE(make().set(CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &settings[0].second));
  Note("a cooperative grid that is too large", TryToInstantiate(graph));

  CUlaunchAttribute attributes[std::size(settings)] = {};
  for (size_t i = 0; i < std::size(settings); ++i)
    attributes[i] = {.id = static_cast<Id>(settings[i].first), .value = settings[i].second};
  const CUlaunchConfig config = {16, 1, 1, 1, 1, 1, 0, on.stream, attributes, std::size(settings)};
  Must(cuStreamBeginCapture(on.stream, CU_STREAM_CAPTURE_MODE_RELAXED));
  SEE(cuLaunchKernelEx(&config, on.idle, nullptr, nullptr));
  Must(cuStreamEndCapture(on.stream, &graph));
  NoteAll("of a captured launch", HolderOf(NodesOf(graph)[0]));
}

}  // namespace
}  // namespace cuseam::test
