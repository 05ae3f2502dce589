// The calls that a thread has made since its outermost ncclGroupStart.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_GROUP_H_
#define CUSEAM_FAKE_DRIVER_NCCL_GROUP_H_

#include <functional>
#include <memory>

#include "cuseam/fake_driver/base/function_ref.h"
#include "cuseam/fake_driver/nccl/communicator.h"

namespace cuseam::nccl {

// The host's part of a call, which may wait for other ranks. A group's jobs run at the same time.
struct Job {
  std::shared_ptr<Communicator> communicator;
  std::function<void()> body;
  std::shared_ptr<Communicator> created;  // It is closed if the job fails, or never runs.
  bool ends_communicator = false;         // Then it blocks, whatever the communicator's setting.
};

// Runs `body` in the thread's group, or in one of its own. If it fails, so does the whole group.
void InGroup(Call& call, model::FunctionRef<void()> body);

// Only such a body may call these.
void Defer(Job job);
void Defer(const std::shared_ptr<Communicator>& communicator, const Operation& operation,
           CUstream stream);

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_GROUP_H_
