// What the model tells the checks of --check. With none, each of these does nothing.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_WORK_CHECKING_H_
#define CUSEAM_FAKE_DRIVER_MODEL_WORK_CHECKING_H_

#include <cstddef>
#include <memory>

#include "cuseam/fake_driver/checks/checked_work.h"
#include "cuseam/fake_driver/memory/view.h"
#include "cuseam/fake_driver/model/work/work.h"

namespace cuseam::model {

// Null if the machine asks for no check.
std::unique_ptr<checks::Checker> NewChecker(Process& process);

// As work is about to run. There must be a checker.
std::unique_ptr<checks::CheckedWork> BeginChecking(Process& process, const Work& work,
                                                   const Activity& activity);

// The host has waited for the task, or found it done.
void NoteSeenByHost(Process& process, const TaskPtr& task);

// Whether the task is done, and all that is queued from now on is ordered after it anyway.
bool IsSettled(Process& process, const TaskPtr& task);

// A view of memory at a device address.
struct Viewed {
  checks::Stretch StretchOf(std::size_t position, std::span<std::byte> bytes) const {
    return {bytes, address != 0 ? address + position : 0, is_seen_by_host};
  }

  // Calls `visit` with each stretch of a range, or for a write, each copy of it.
  void ForEachStretch(std::size_t position, std::size_t size, bool writes,
                      FunctionRef<void(const checks::Stretch&)> visit) const;

  void ForEachStretch(bool writes, FunctionRef<void(const checks::Stretch&)> visit) const {
    ForEachStretch(0, view.size(), writes, visit);
  }

  const View& view;
  CUdeviceptr address;  // 0 for pageable memory.
  bool is_seen_by_host;
};

Viewed ViewedAt(Process& process, const View& view, CUdeviceptr address);

// Of a new allocation. What the host can write to counts as written.
void NoteAllocated(Process& process, const View& view, bool is_seen_by_host);
void NoteAllocated(Process& process, const Allocation& allocation);

// It has been written where the checks do not look, or from now on can be.
void NoteWritten(Process& process, const View& view);
void NoteWritten(Process& process, const Allocation& allocation);

View ViewOfAll(const Storage& storage);

// Says so if it is another process's, whose accesses cannot be compared.
void NoteImported(Process& process, const SharedStorage& storage);

// Blames a kernel that is skipped for the memory that its arguments point to.
void NoteSkipped(Process& process, const op::Launch& launch);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_WORK_CHECKING_H_
