#include "cuseam/tests/conformance/random_calls/walk.h"

#include <utility>

#include "cuseam/driver/check.h"
#include "cuseam/driver/result_codes.h"

namespace cuseam::test {

Transcript WalkRandomly(IDriver& driver, unsigned seed, std::size_t calls) {
  return Walk(driver, seed).Run(calls);
}

std::string Walk::Block::name() const {
  constexpr const char* kKinds[] = {"device",     "managed", "pinned",
                                    "registered", "pooled",  "virtual"};
  return kKinds[kind] + ("#" + std::to_string(storage)) + "/" + std::to_string(size);
}

std::string Walk::Range::name() const {
  return block.name() + "[" + std::to_string(offset) + "+" + std::to_string(size) + "]";
}

Walk::Walk(IDriver& driver, unsigned seed) : cu_(driver), random_(seed) {
  CUSEAM_CALL_OR_THROW(cu_, EventCreate, &link_, CU_EVENT_DISABLE_TIMING);
}

Transcript Walk::Run(std::size_t calls) {
  // A step is listed more than once to make it likelier.
  constexpr void (Walk::* kSteps[])() = {
      &Walk::Allocate,
      &Walk::Allocate,
      &Walk::AllocateOnHost,
      &Walk::Register,
      &Walk::Free,
      &Walk::Free,
      &Walk::Free,
      &Walk::DescribePointer,
      &Walk::DescribePointer,
      &Walk::Fill,
      &Walk::Fill,
      &Walk::Copy,
      &Walk::Copy,
      &Walk::Copy,
      &Walk::CopyRows,
      &Walk::WriteAndWait,
      &Walk::Reserve,
      &Walk::Unreserve,
      &Walk::CreateHandle,
      &Walk::ReleaseHandle,
      &Walk::RetainHandle,
      &Walk::Map,
      &Walk::Map,
      &Walk::Map,
      &Walk::Unmap,
      &Walk::SetAccess,
      &Walk::SetAccess,
      &Walk::CreateStream,
      &Walk::DestroyStream,
      &Walk::QueryStream,
      &Walk::CreateEvent,
      &Walk::DestroyEvent,
      &Walk::UseEvent,
      &Walk::UseEvent,
      &Walk::Split,
  };
  while (transcript_.size() < calls) (this->*kSteps[Below(std::size(kSteps))])();
  CleanUp();
  return std::move(transcript_);
}

bool Walk::Note(const char* method, const std::string& arguments, CUresult result) {
  transcript_.push_back(method + arguments + " -> " + ResultName(result));
  return result == CUDA_SUCCESS;
}

void Walk::CleanUp() {
  Settle();
  for (const Block& block : blocks_) {
    void* pointer = reinterpret_cast<void*>(block.base);
    if (block.kind == Block::kPinned) {
      CUSEAM_STEP(MemFreeHost, (block.name()), pointer);
    } else if (block.kind == Block::kRegistered) {
      CUSEAM_STEP(MemHostUnregister, (block.name()), pointer);
    } else if (block.kind == Block::kVirtual) {
      CUSEAM_STEP(MemUnmap, (block.name()), block.base, block.size);
    } else {
      CUSEAM_STEP(MemFree, (block.name()), block.base);
    }
  }
  for (const Handle& handle : handles_) {
    for (int i = 0; i < handle.references; ++i)
      CUSEAM_STEP(MemRelease, (handle.storage), handle.value);
  }
  for (const auto& [base, pages] : reservations_)
    CUSEAM_STEP(MemAddressFree, (pages), base, pages * kPage);
  for (CUgreenCtx green : greens_) CUSEAM_STEP(GreenCtxDestroy, (), green);
  for (CUstream stream : streams_) CUSEAM_CALL_OR_THROW(cu_, StreamDestroy, stream);
  for (CUevent event : events_) CUSEAM_CALL_OR_THROW(cu_, EventDestroy, event);
  CUSEAM_CALL_OR_THROW(cu_, EventDestroy, link_);
}

}  // namespace cuseam::test
