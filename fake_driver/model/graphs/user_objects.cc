// A caller's resources, kept alive by the graphs that use them.

#include <algorithm>
#include <climits>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

std::shared_ptr<UserObject> FindObject(Call& call, CUuserObject handle, unsigned count) {
  Require(count > 0 && count <= INT_MAX, "the count is not from 1 to INT_MAX");
  return call.Find(call.process().graphs.user_objects, handle, CUDA_ERROR_INVALID_VALUE);
}

}  // namespace

void RetainUserObjects(const UserObjects& objects) {
  for (const auto& [object, count] : objects) object->references += count;
}

void ReleaseUserObjects(Process& process, const UserObjects& objects, const TaskPtr& last_use) {
  for (const auto& [object, count] : objects) {
    if (count == 0 || object->references == 0) continue;
    object->last_use = process.scheduler.Add(std::vector{object->last_use, last_use});
    object->references -= std::min(count, object->references);
    if (object->references > 0) continue;
    process.graphs.user_objects.Remove(object->handle);
    const auto destroy = [&process, destroy = object->destroy, data = object->data](Lock& lock,
                                                                                    Activity&) {
      RunHostFunction(process, lock, [&] { destroy(data); });
      return true;
    };
    process.scheduler.Add({&object->last_use, 1}, destroy, &process.graphs.destructors);
  }
}

void UserObjectCreate(Call& call, CUuserObject* object, void* data, CUhostFn destroy,
                      unsigned references, unsigned flags) {
  Process& process = call.process();
  RequireOutput(object);
  Require(destroy != nullptr, "the destructor is null");
  Require(references > 0 && references <= INT_MAX,
          "the count of references is not from 1 to INT_MAX");
  Require(flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC,
          "the flags must be CU_USER_OBJECT_NO_DESTRUCTOR_SYNC");
  *object = process.graphs.user_objects.Add(
      std::make_shared<UserObject>(UserObject{nullptr, destroy, data, references}));
}

void UserObjectRetain(Call& call, CUuserObject object, unsigned count) {
  FindObject(call, object, count)->references += count;
}

void UserObjectRelease(Call& call, CUuserObject object, unsigned count) {
  ReleaseUserObjects(call.process(), {{FindObject(call, object, count), count}}, nullptr);
}

void GraphRetainUserObject(Call& call, CUgraph graph, CUuserObject object, unsigned count,
                           unsigned flags) {
  const std::shared_ptr<UserObject> found = FindObject(call, object, count);
  Require(flags <= CU_GRAPH_USER_OBJECT_MOVE, "the flags are unknown");
  FindGraph(call, graph)->user_objects[found] += count;
  if (flags != CU_GRAPH_USER_OBJECT_MOVE) found->references += count;
}

// A graph gives up no more than it has.
void GraphReleaseUserObject(Call& call, CUgraph graph, CUuserObject object, unsigned count) {
  const std::shared_ptr<UserObject> found = FindObject(call, object, count);
  std::uint64_t& held = FindGraph(call, graph)->user_objects[found];
  const std::uint64_t released = std::min<std::uint64_t>(held, count);
  held -= released;
  ReleaseUserObjects(call.process(), {{found, released}}, nullptr);
}

}  // namespace cuseam::model
