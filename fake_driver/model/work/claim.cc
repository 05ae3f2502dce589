#include "cuseam/fake_driver/model/work/claim.h"

#include <string>

#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/model/driver_instance.h"

namespace cuseam::model {
namespace {

constexpr char kGone[] = "memory that had been freed or unmapped";

const Allocation* FindLiveOrRetired(Process& process, CUdeviceptr address, std::size_t size) {
  for (const auto& [id, retired] : process.memory.retired) {
    if (address >= retired.base && Fits(address - retired.base, size, retired.size))
      return &retired;
  }
  return process.memory.allocations.Find(address);
}

const Allocation* FindClaimed(Process& process, const Claim& claim, bool is_replayed) {
  const Allocation* live = process.memory.allocations.Find(claim.address);
  if (live != nullptr && live->id == claim.allocation) return live;
  const auto retired = process.memory.retired.find(claim.allocation);
  if (retired != process.memory.retired.end()) return &retired->second;
  if (!is_replayed && claim.kind != Allocation::Kind::kVirtual) return nullptr;
  return FindLiveOrRetired(process, claim.address, claim.size);
}

// Null if nothing is.
const char* WhatIsWrong(Process& process, const Claim& claim, bool is_replayed) {
  const Allocation* allocation = FindClaimed(process, claim, is_replayed);
  if (allocation == nullptr) return kGone;
  if (!allocation->is_backed())
    return "a graph's memory that had been freed or was not yet allocated";
  if (allocation->kind != Allocation::Kind::kVirtual)
    return Fits(claim.address - allocation->base, claim.size, allocation->size) ? nullptr : kGone;
  const auto check = [&] { RequireRange(process, claim.address, claim.size, claim.write); };
  return is_replayed && Attempt(check) ? "a range that was no longer all mapped with access"
                                       : nullptr;
}

}  // namespace

void FaultOn(Execution& execution, const char* wrong) {
  const std::string what = execution.activity.purpose.name + std::string(" ran on ") + wrong;
  // At exit a free no longer waits for the work before it, which is no fault of the program's.
  if (!HasShutDown())
    execution.process.notices.Tell(NoteKind::kEarlyRelease, what, "(this faults the context)");
  Fail(CUDA_ERROR_ILLEGAL_ADDRESS, what);
}

Claim ClaimOf(const Allocation& allocation, CUdeviceptr address, std::size_t size, bool write) {
  return {.address = address,
          .size = size,
          .write = write,
          .kind = allocation.kind,
          .device = allocation.device,
          .allocation = allocation.id,
          .context = allocation.context != nullptr ? allocation.context->id : 0};
}

View Redeem(const Claim& claim, Execution& execution) {
  const bool is_replayed = execution.occasion == Occasion::kReplayed;
  if (const char* wrong = WhatIsWrong(execution.process, claim, is_replayed))
    FaultOn(execution, wrong);
  try {
    return execution.process.memory.addresses.Resolve(claim.address, claim.size);
  } catch (const Failure& failure) {
    if (failure.code != CUDA_ERROR_ILLEGAL_ADDRESS) throw;
    FaultOn(execution, kGone);
  }
}

const Allocation* FindUsable(Process& process, CUdeviceptr address, std::size_t size) {
  const Allocation* allocation = FindLiveOrRetired(process, address, size);
  return allocation != nullptr && allocation->is_backed() ? allocation : nullptr;
}

}  // namespace cuseam::model
