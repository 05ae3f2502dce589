#include <memory>
#include <vector>

#include "cuseam/fake_driver/model/streams/transfer.h"

namespace cuseam::model {
namespace {

// The driver copies this much pageable memory aside, and returns before the stream gets to it.
constexpr std::size_t kLargestStagedCopy = kMiB;

struct Side {
  CUdeviceptr address;
  bool may_be_pageable;
  std::size_t pitch = 0;
};

Side OnDevice(CUdeviceptr address) { return {address, false}; }
Side Anywhere(CUdeviceptr address) { return {address, true}; }
Side Anywhere(const void* pointer) { return Anywhere(AddressOf(pointer)); }

using Memory = op::Copy::Memory;
using End = op::Copy::End;

End Classify(Call& call, const Side& side, Shape shape, bool write) {
  Process& process = call.process();
  const std::size_t extent = shape.Extent(side.pitch);
  if (side.may_be_pageable && process.memory.allocations.Find(side.address) == nullptr) {
    Require(side.address != 0, "an address is null");
    Require(extent < kImpossibleSize, "the size is more than any machine has");
    if (process.memory.addresses.IsDeviceAddress(side.address)) {
      call.Misuse(CUDA_ERROR_INVALID_VALUE, "was given a device address that is not allocated");
    }
    if (process.memory.addresses.FindMapping(side.address) != nullptr &&
        FindUsable(process, side.address, 1) == nullptr) {
      call.Misuse(CUDA_ERROR_INVALID_VALUE,
                  "was given pinned or managed memory that is not allocated");
    }
    return {Memory::kPageable, {side.address, extent}, side.pitch};
  }
  const Allocation& allocation = RequireRange(process, side.address, extent, write);
  const Claim claim = ClaimOf(allocation, side.address, extent, write);
  if (allocation.kind == Allocation::Kind::kManaged) return {Memory::kManaged, claim, side.pitch};
  return {allocation.is_host_memory() ? Memory::kPinned : Memory::kDevice, claim, side.pitch};
}

// Whether the call returns only once the copy is done.
bool Blocks(Memory to, Memory from, bool synchronous) {
  if (synchronous) return to != Memory::kDevice || from != Memory::kDevice;
  return to == Memory::kPageable || from == Memory::kPageable ||
         (to == Memory::kPinned && from == Memory::kPinned);
}

View ViewOf(const End& end, Execution& execution) {
  return end.memory == Memory::kPageable ? View({PointerTo(end.claim.address), end.claim.size})
                                         : Redeem(end.claim, execution);
}

op::Copy CheckCopy(Call& call, Side to, Side from, Shape shape) {
  return {Classify(call, to, shape, true), Classify(call, from, shape, false), shape};
}

// Whether it did.
bool StageIfSmall(op::Copy& copy) {
  const Claim& source = copy.from.claim;
  if (copy.from.memory != Memory::kPageable || copy.to.memory > Memory::kManaged ||
      source.size > kLargestStagedCopy) {
    return false;
  }
  const std::byte* first = PointerTo(source.address);
  copy.staged = std::make_shared<std::vector<std::byte>>(first, first + source.size);
  return true;
}

void Copy(Call& call, MaybeStream on, Side to, Side from, Shape shape) {
  const StreamPtr stream = FindTransferStream(call, on);
  if (shape.empty()) return;
  op::Copy copy = CheckCopy(call, to, from, shape);
  const bool is_staged = on && stream->capture == nullptr && StageIfSmall(copy);
  const bool blocks =
      !is_staged && (Blocks(copy.to.memory, copy.from.memory, !on) ||
                     (!on && (SyncsMemoryOperations(call.process(), *stream, to.address) ||
                              SyncsMemoryOperations(call.process(), *stream, from.address))));
  if (blocks) return SubmitAndWait(call, stream, std::move(copy));
  Submit(call, stream, std::move(copy));
}

Side SideOf(Shape shape, CUmemorytype type, const void* host, CUdeviceptr device, std::size_t pitch,
            std::size_t x, std::size_t y) {
  Require(
      type == CU_MEMORYTYPE_HOST || type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_UNIFIED,
      "a memory type is not host, device or unified");
  const std::size_t row_end = CheckedSize(1, x, shape.width);
  if (pitch == 0) pitch = row_end;
  Require(pitch >= row_end, "a pitch is less than the row's offset and width");
  const CUdeviceptr start = type == CU_MEMORYTYPE_HOST ? AddressOf(host) : device;
  Require(start != 0, "an address is null");
  return {CheckedSize(y, pitch, start + x), type != CU_MEMORYTYPE_DEVICE, pitch};
}

// No array can exist, since none can be created.
void Copy2D(Call& call, MaybeStream on, const CUDA_MEMCPY2D* copy) {
  FindTransferStream(call, on);
  Require(copy != nullptr, "the description of the copy is null");
  const Shape shape{copy->WidthInBytes, copy->Height};
  if (shape.empty()) return;
  Copy(call, on,
       SideOf(shape, copy->dstMemoryType, copy->dstHost, copy->dstDevice, copy->dstPitch,
              copy->dstXInBytes, copy->dstY),
       SideOf(shape, copy->srcMemoryType, copy->srcHost, copy->srcDevice, copy->srcPitch,
              copy->srcXInBytes, copy->srcY),
       shape);
}

// The synchronous copy is ordered with the default streams of both contexts too.
void CopyPeer(Call& call, MaybeStream on, CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
              CUcontext from_context, size_t size) {
  const StreamPtr stream = FindTransferStream(call, on);
  std::vector<StreamPtr> others;
  for (CUcontext handle : {to_context, from_context}) {
    if (handle == nullptr) continue;
    const ContextPtr context = FindContext(call, handle);
    RequireUsable(*context);
    if (!on && context != stream->context) others.push_back(context->default_stream);
  }
  for (const StreamPtr& other : others)
    Submit(call, stream, op::Marker{}, {Submit(call, other, op::Marker{})});
  Copy(call, on, OnDevice(to), OnDevice(from), {size});
  for (const StreamPtr& other : others) Submit(call, other, op::Marker{}, {stream->last});
}

}  // namespace

void Run(const op::Copy& copy, Execution& execution) {
  const View target = ViewOf(copy.to, execution);
  const View source = copy.staged ? View(*copy.staged) : ViewOf(copy.from, execution);
  Transfer(execution, copy.shape, [&](std::size_t row) {
    target.CopyFrom(row * copy.to.pitch, source, row * copy.from.pitch, copy.shape.width);
  });
}

void Memcpy(Call& call, CUdeviceptr to, CUdeviceptr from, size_t size) {
  Copy(call, std::nullopt, Anywhere(to), Anywhere(from), {size});
}

void MemcpyAsync(Call& call, CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  Copy(call, stream, Anywhere(to), Anywhere(from), {size});
}

void MemcpyHtoD(Call& call, CUdeviceptr to, const void* from, size_t size) {
  Copy(call, std::nullopt, OnDevice(to), Anywhere(from), {size});
}

void MemcpyHtoDAsync(Call& call, CUdeviceptr to, const void* from, size_t size, CUstream stream) {
  Copy(call, stream, OnDevice(to), Anywhere(from), {size});
}

void MemcpyDtoH(Call& call, void* to, CUdeviceptr from, size_t size) {
  Copy(call, std::nullopt, Anywhere(to), OnDevice(from), {size});
}

void MemcpyDtoHAsync(Call& call, void* to, CUdeviceptr from, size_t size, CUstream stream) {
  Copy(call, stream, Anywhere(to), OnDevice(from), {size});
}

void MemcpyDtoD(Call& call, CUdeviceptr to, CUdeviceptr from, size_t size) {
  Copy(call, std::nullopt, OnDevice(to), OnDevice(from), {size});
}

void MemcpyDtoDAsync(Call& call, CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  Copy(call, stream, OnDevice(to), OnDevice(from), {size});
}

void MemcpyPeer(Call& call, CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                CUcontext from_context, size_t size) {
  CopyPeer(call, std::nullopt, to, to_context, from, from_context, size);
}

void MemcpyPeerAsync(Call& call, CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                     CUcontext from_context, size_t size, CUstream stream) {
  CopyPeer(call, stream, to, to_context, from, from_context, size);
}

void Memcpy2D(Call& call, const CUDA_MEMCPY2D* copy) { Copy2D(call, std::nullopt, copy); }
void Memcpy2DUnaligned(Call& call, const CUDA_MEMCPY2D* copy) { Copy2D(call, std::nullopt, copy); }

void Memcpy2DAsync(Call& call, const CUDA_MEMCPY2D* copy, CUstream stream) {
  Copy2D(call, stream, copy);
}

}  // namespace cuseam::model
