// The memory that queued work uses, which may have been freed by the time that the work runs.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_WORK_CLAIM_H_
#define CUSEAM_FAKE_DRIVER_MODEL_WORK_CLAIM_H_

#include <cstddef>
#include <cstdint>

#include "cuseam/fake_driver/memory/view.h"
#include "cuseam/fake_driver/model/allocations/allocation.h"

namespace cuseam::model {

struct Execution;

// A range that a copy, a memset or a stream operation was given.
struct Claim {
  CUdeviceptr address = 0;
  std::size_t size = 0;
  bool write = false;

  // Of the allocation that it started in.
  Allocation::Kind kind = Allocation::Kind::kDevice;
  CUdevice device = 0;
  std::uint64_t allocation = 0;    // Its id.
  unsigned long long context = 0;  // The id of its context, if it has one.
};

// For a range that RequireRange has found in `allocation`.
Claim ClaimOf(const Allocation& allocation, CUdeviceptr address, std::size_t size, bool write);

// The bytes of a claim, when its work runs. If they are gone, it says so and fails. A graph holds
// addresses, so a program that is given the same ones again may go on launching it.
View Redeem(const Claim& claim, Execution& execution);

// Reports that the work ran on `wrong`, such as "an array with nothing mapped", and fails.
[[noreturn]] void FaultOn(Execution& execution, const char* wrong);

// The allocation that running work finds at the start of a range, or null. Work that was queued
// before a free may still use the memory.
const Allocation* FindUsable(Process& process, CUdeviceptr address, std::size_t size);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_WORK_CLAIM_H_
