#include "cuseam/fake_driver/model/streams/copies.h"

#include <memory>
#include <vector>

#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

// The driver copies this much pageable memory aside, and returns before the stream gets to it.
constexpr std::size_t kLargestStagedCopy = kMiB;

CopySide OnDevice(CUdeviceptr address) { return {address, CU_MEMORYTYPE_DEVICE}; }
CopySide OnHost(const void* pointer) { return {AddressOf(pointer), CU_MEMORYTYPE_HOST}; }
CopySide Anywhere(CUdeviceptr address) { return {address, CU_MEMORYTYPE_UNIFIED}; }

using Memory = op::Copy::Memory;
using End = op::Copy::End;

// Whether the call returns only once the copy is done.
bool Blocks(Memory to, Memory from, bool synchronous) {
  if (synchronous) return to != Memory::kDevice || from != Memory::kDevice;
  return to == Memory::kPageable || from == Memory::kPageable ||
         (to == Memory::kPinned && from == Memory::kPinned);
}

View ViewOf(const End& end, Execution execution) {
  if (end.memory == Memory::kPageable) return View({PointerTo(end.claim.address), end.claim.size});
  if (end.tiled != nullptr) {
    if (const char* unusable = end.tiled->tiles->WhyUnusable()) FaultOn(execution, unusable);
    return end.tiled->Resolve(execution.process);
  }
  // A graph holds an array, and not its address, so no later allocation can take its place.
  if (end.is_array) execution.occasion = Occasion::kQueued;
  return Redeem(end.claim, execution);
}

void ShowCopy(checks::CheckedWork& checked, const op::Copy& copy, const View& target,
              const View& source) {
  const auto viewed = [](const End& end, const View& view) {
    return Viewed{view, end.memory == Memory::kPageable ? 0 : end.claim.address,
                  end.memory != Memory::kDevice};
  };
  const Viewed to = viewed(copy.to, target);
  const Viewed from = viewed(copy.from, source);
  for (std::size_t slice = 0; slice < copy.shape.depth; ++slice) {
    for (std::size_t row = 0; row < copy.shape.height; ++row) {
      std::size_t position = row * copy.to.pitch + slice * copy.to.slice_pitch;
      const auto show = [&](const checks::Stretch& read) {
        checked.Read(read);
        target.ForEachPart(
            position, read.bytes.size(), true, [&](std::size_t at, std::span<std::byte> bytes) {
              checked.Copy(
                  to.StretchOf(at, bytes),
                  {read.bytes.subspan(at - position, bytes.size()), read.address + at - position});
            });
        position += read.bytes.size();
      };
      from.ForEachStretch(row * copy.from.pitch + slice * copy.from.slice_pitch, copy.shape.width,
                          false, show);
    }
  }
}

CUDA_MEMCPY3D DescribeRange(const CopySide& to, const CopySide& from, std::size_t size) {
  const bool is_from_host = from.type == CU_MEMORYTYPE_HOST;
  const bool is_to_host = to.type == CU_MEMORYTYPE_HOST;
  return {.srcMemoryType = from.type,
          .srcHost = is_from_host ? PointerTo(from.address) : nullptr,
          .srcDevice = is_from_host ? 0 : from.address,
          .dstMemoryType = to.type,
          .dstHost = is_to_host ? PointerTo(to.address) : nullptr,
          .dstDevice = is_to_host ? 0 : to.address,
          .WidthInBytes = size,
          .Height = 1,
          .Depth = 1};
}

// Only a peer copy reaches a pool of a device that has not given the stream's access.
void RequirePoolAccess(Process& process, const Context& context, const End& end) {
  if (end.memory != Memory::kDevice || end.claim.kind != Allocation::Kind::kPooled) return;
  Require(Allows(AccessOf(*process.memory.allocations.Find(end.claim.address),
                          context.device->ordinal, {}),
                 end.claim.write),
          "cuMemPoolSetAccess has not given the stream's device access to the pool");
}

void Copy(Call& call, MaybeStream on, const CopySide& to, const CopySide& from, Shape shape,
          bool is_peer_copy = false) {
  const StreamPtr stream = FindTransferStream(call, on);
  if (shape.empty()) return;
  op::Copy copy{CheckEnd(call, to, shape, true), CheckEnd(call, from, shape, false), shape};
  for (const End* end : {&copy.to, &copy.from}) {
    if (!is_peer_copy) RequirePoolAccess(call.process(), *stream->context, *end);
  }
  if (stream->capture != nullptr)
    copy.described = std::make_shared<const CUDA_MEMCPY3D>(DescribeRange(to, from, shape.width));
  SubmitCopy(call, on, stream, std::move(copy));
}

void CopyPeer(Call& call, MaybeStream on, CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
              CUcontext from_context, size_t size) {
  AmongPeers(call, on, to_context, from_context,
             [&] { Copy(call, on, OnDevice(to), OnDevice(from), {size}, true); });
}

}  // namespace

End CheckEnd(Call& call, const CopySide& side, Shape shape, bool write) {
  Process& process = call.process();
  const std::size_t extent = shape.Extent(side.pitch, side.slice_pitch);
  if (side.type != CU_MEMORYTYPE_DEVICE &&
      process.memory.allocations.Find(side.address) == nullptr) {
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
    return {Memory::kPageable, {side.address, extent}, side.pitch, side.slice_pitch};
  }
  const Allocation& allocation = RequireRange(process, side.address, extent, write);
  Require(side.type != CU_MEMORYTYPE_DEVICE || allocation.pool == nullptr ||
              !allocation.is_host_memory(),
          "memory from a host pool was given as a device's");
  const Memory memory = allocation.is_managed()       ? Memory::kManaged
                        : allocation.is_host_memory() ? Memory::kPinned
                                                      : Memory::kDevice;
  return {memory, ClaimOf(allocation, side.address, extent, write), side.pitch, side.slice_pitch};
}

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

void SubmitCopy(Call& call, MaybeStream on, const StreamPtr& stream, op::Copy copy) {
  const auto syncs = [&](const End& end) {
    return SyncsMemoryOperations(call.process(), *stream, end.claim.address);
  };
  const bool is_staged = on && stream->capture == nullptr && StageIfSmall(copy);
  const bool blocks = !is_staged && (Blocks(copy.to.memory, copy.from.memory, !on) ||
                                     (!on && (syncs(copy.to) || syncs(copy.from))));
  if (blocks) return SubmitAndWait(call, stream, std::move(copy));
  Submit(call, stream, std::move(copy));
}

void AmongPeers(Call& call, MaybeStream on, CUcontext to, CUcontext from,
                FunctionRef<void()> submit) {
  const StreamPtr stream = FindTransferStream(call, on);
  ForbidWhileCapturing(*stream);
  std::vector<StreamPtr> others;
  for (CUcontext handle : {to, from}) {
    if (handle == nullptr) continue;
    const ContextPtr context = FindContext(call, handle);
    RequireUsable(*context);
    if (!on && context != stream->context) others.push_back(context->default_stream);
  }
  for (const StreamPtr& other : others)
    Submit(call, stream, op::Marker{}, {Submit(call, other, op::Marker{})});
  submit();
  for (const StreamPtr& other : others) Submit(call, other, op::Marker{}, {stream->last});
}

void Run(const op::Copy& copy, Execution& execution) {
  if (copy.shape.empty()) return;
  const View target = ViewOf(copy.to, execution);
  const View source = copy.staged ? View(*copy.staged) : ViewOf(copy.from, execution);
  if (execution.checked != nullptr) ShowCopy(*execution.checked, copy, target, source);
  Transfer(execution, copy.shape, [&](std::size_t row, std::size_t slice) {
    target.CopyFrom(row * copy.to.pitch + slice * copy.to.slice_pitch, source,
                    row * copy.from.pitch + slice * copy.from.slice_pitch, copy.shape.width);
  });
}

void Memcpy(Call& call, CUdeviceptr to, CUdeviceptr from, size_t size) {
  Copy(call, std::nullopt, Anywhere(to), Anywhere(from), {size});
}

void MemcpyAsync(Call& call, CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  Copy(call, stream, Anywhere(to), Anywhere(from), {size});
}

void MemcpyHtoD(Call& call, CUdeviceptr to, const void* from, size_t size) {
  Copy(call, std::nullopt, OnDevice(to), OnHost(from), {size});
}

void MemcpyHtoDAsync(Call& call, CUdeviceptr to, const void* from, size_t size, CUstream stream) {
  Copy(call, stream, OnDevice(to), OnHost(from), {size});
}

void MemcpyDtoH(Call& call, void* to, CUdeviceptr from, size_t size) {
  Copy(call, std::nullopt, OnHost(to), OnDevice(from), {size});
}

void MemcpyDtoHAsync(Call& call, void* to, CUdeviceptr from, size_t size, CUstream stream) {
  Copy(call, stream, OnHost(to), OnDevice(from), {size});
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

}  // namespace cuseam::model
