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

enum class Memory { kDevice, kManaged, kPinned, kPageable };

struct End {
  Memory memory;
  Claim claim;  // Of pageable memory, only the range.
};

End Classify(Call& call, const Stream& stream, const Side& side, Shape shape, bool write) {
  Process& process = call.process();
  const std::size_t extent = shape.Extent(side.pitch);
  if (side.may_be_pageable && process.allocations.Find(side.address) == nullptr) {
    Require(side.address != 0, "an address is null");
    Require(extent < kImpossibleSize, "the size is more than any machine has");
    if (process.addresses.IsDeviceAddress(side.address)) {
      call.Misuse(CUDA_ERROR_INVALID_VALUE, "was given a device address that is not allocated");
    }
    if (process.addresses.FindMapping(side.address) != nullptr &&
        FindUsable(process, side.address, 1) == nullptr) {
      call.Misuse(CUDA_ERROR_INVALID_VALUE,
                  "was given pinned or managed memory that is not allocated");
    }
    return {Memory::kPageable, {side.address, extent}};
  }
  const Allocation& allocation = RequireRange(process, side.address, extent, write);
  const Claim claim = ClaimOf(allocation, stream, side.address, extent, write);
  if (allocation.kind == Allocation::Kind::kManaged) return {Memory::kManaged, claim};
  return {allocation.is_host_memory() ? Memory::kPinned : Memory::kDevice, claim};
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

void Copy(Call& call, MaybeStream on, Side to, Side from, Shape shape) {
  const StreamPtr stream = FindTransferStream(call, on);
  if (shape.empty()) return;
  const End to_end = Classify(call, *stream, to, shape, true);
  const End from_end = Classify(call, *stream, from, shape, false);

  std::shared_ptr<std::vector<std::byte>> staged;
  if (const std::size_t extent = shape.Extent(from.pitch);
      on && stream->capture == nullptr && from_end.memory == Memory::kPageable &&
      to_end.memory <= Memory::kManaged && extent <= kLargestStagedCopy) {
    const std::byte* first = PointerTo(from.address);
    staged = std::make_shared<std::vector<std::byte>>(first, first + extent);
  }

  const bool blocks = staged == nullptr &&
                      (Blocks(to_end.memory, from_end.memory, !on) ||
                       (!on && (SyncsMemoryOperations(call.process(), *stream, to.address) ||
                                SyncsMemoryOperations(call.process(), *stream, from.address))));
  SubmitTransfer(call, stream, CU_GRAPH_NODE_TYPE_MEMCPY, shape,
                 {{to.address, shape.Extent(to.pitch)}, {from.address, shape.Extent(from.pitch)}},
                 blocks, [=](Execution& execution) {
                   return [=, target = ViewOf(to_end, execution),
                           source = staged ? View(*staged) : ViewOf(from_end, execution)] {
                     for (std::size_t row = 0; row < shape.height; ++row) {
                       target.CopyFrom(row * to.pitch, source, row * from.pitch, shape.width);
                     }
                   };
                 });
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
  for (const StreamPtr& other : others) Submit(call, stream, {}, {Submit(call, other, {})});
  Copy(call, on, OnDevice(to), OnDevice(from), {size});
  for (const StreamPtr& other : others) Submit(call, other, {}, {stream->last});
}

}  // namespace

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
