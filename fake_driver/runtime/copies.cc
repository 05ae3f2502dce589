// A copy of nothing succeeds, whatever its other arguments are.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "cuseam/fake_driver/runtime/call.h"

namespace cuseam::runtime {
namespace {

using enum Direction;

// Without one, the copy is synchronous.
using OnStream = std::optional<CUstream>;

void* OnHost(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

void Copy(Call& call, CUdeviceptr to, CUdeviceptr from, size_t size, Direction direction,
          OnStream stream) {
  IDriver& cu = call.InContext();
  if (size == 0) return;
  switch (direction) {
    case kHostToDevice:
      return Check(stream ? cu.MemcpyHtoDAsync(to, OnHost(from), size, *stream)
                          : cu.MemcpyHtoD(to, OnHost(from), size));
    case kDeviceToHost:
      return Check(stream ? cu.MemcpyDtoHAsync(OnHost(to), from, size, *stream)
                          : cu.MemcpyDtoH(OnHost(to), from, size));
    case kDeviceToDevice:
      return Check(stream ? cu.MemcpyDtoDAsync(to, from, size, *stream)
                          : cu.MemcpyDtoD(to, from, size));
    case kHostToHost:
    case kInferred:
      return Check(stream ? cu.MemcpyAsync(to, from, size, *stream) : cu.Memcpy(to, from, size));
  }
  Fail(kInvalidDirection, "the kind of copy is unknown");
}

CUmemorytype TypeOf(Direction direction, Direction one_way) {
  if (direction == kInferred) return CU_MEMORYTYPE_UNIFIED;
  return direction == one_way || direction == kDeviceToDevice ? CU_MEMORYTYPE_DEVICE
                                                              : CU_MEMORYTYPE_HOST;
}

void CopyRows(Call& call, CUdeviceptr to, size_t to_pitch, CUdeviceptr from, size_t from_pitch,
              size_t width, size_t height, Direction direction, OnStream stream) {
  IDriver& driver = call.InContext();
  if (width == 0 || height == 0) return;
  Require(width <= to_pitch && width <= from_pitch,
          height > 1 ? kInvalidPitch : CUDA_ERROR_INVALID_VALUE, "a pitch is less than the width");
  Require(direction <= kInferred, kInvalidDirection, "the kind of copy is unknown");
  const CUDA_MEMCPY2D copy = {.srcMemoryType = TypeOf(direction, kDeviceToHost),
                              .srcHost = OnHost(from),
                              .srcDevice = from,
                              .srcPitch = from_pitch,
                              .dstMemoryType = TypeOf(direction, kHostToDevice),
                              .dstHost = OnHost(to),
                              .dstDevice = to,
                              .dstPitch = to_pitch,
                              .WidthInBytes = width,
                              .Height = height};
  Check(stream ? driver.Memcpy2DAsync(&copy, *stream) : driver.Memcpy2DUnaligned(&copy));
}

void CopyBetween(Call& call, CUdeviceptr to, int to_device, CUdeviceptr from, int from_device,
                 size_t size, OnStream stream) {
  IDriver& driver = call.InContext();
  if (size == 0) return;
  CUcontext target = call.Primary(to_device);
  CUcontext source = call.Primary(from_device);
  Check(stream ? driver.MemcpyPeerAsync(to, target, from, source, size, *stream)
               : driver.MemcpyPeer(to, target, from, source, size));
}

// `with_host` is the direction that suits the copy if its other end is host memory.
CUdeviceptr WithinVariable(Call& call, const void* symbol, size_t size, size_t offset,
                           Direction direction, Direction with_host) {
  if (size == 0) return 0;
  const Variable variable = call.runtime().registry.FindVariable(call.InContext(), symbol);
  Require(offset <= variable.size && size <= variable.size - offset,
          "the range goes past the end of the variable");
  Require(direction == with_host || direction == kDeviceToDevice || direction == kInferred,
          kInvalidDirection, "the kind of copy does not suit a variable on the device");
  return variable.address + offset;
}

}  // namespace

void Memcpy(Call& call, CUdeviceptr to, CUdeviceptr from, size_t size, Direction direction) {
  Copy(call, to, from, size, direction, std::nullopt);
}

void MemcpyAsync(Call& call, CUdeviceptr to, CUdeviceptr from, size_t size, Direction direction,
                 CUstream stream) {
  Copy(call, to, from, size, direction, stream);
}

void Memcpy2D(Call& call, CUdeviceptr to, size_t to_pitch, CUdeviceptr from, size_t from_pitch,
              size_t width, size_t height, Direction direction) {
  CopyRows(call, to, to_pitch, from, from_pitch, width, height, direction, std::nullopt);
}

void Memcpy2DAsync(Call& call, CUdeviceptr to, size_t to_pitch, CUdeviceptr from, size_t from_pitch,
                   size_t width, size_t height, Direction direction, CUstream stream) {
  CopyRows(call, to, to_pitch, from, from_pitch, width, height, direction, stream);
}

void MemcpyPeer(Call& call, CUdeviceptr to, int to_device, CUdeviceptr from, int from_device,
                size_t size) {
  CopyBetween(call, to, to_device, from, from_device, size, std::nullopt);
}

void MemcpyPeerAsync(Call& call, CUdeviceptr to, int to_device, CUdeviceptr from, int from_device,
                     size_t size, CUstream stream) {
  CopyBetween(call, to, to_device, from, from_device, size, stream);
}

void MemcpyToSymbol(Call& call, const void* symbol, CUdeviceptr from, size_t size, size_t offset,
                    Direction direction) {
  Memcpy(call, WithinVariable(call, symbol, size, offset, direction, kHostToDevice), from, size,
         direction);
}

void MemcpyToSymbolAsync(Call& call, const void* symbol, CUdeviceptr from, size_t size,
                         size_t offset, Direction direction, CUstream stream) {
  MemcpyAsync(call, WithinVariable(call, symbol, size, offset, direction, kHostToDevice), from,
              size, direction, stream);
}

void MemcpyFromSymbol(Call& call, CUdeviceptr to, const void* symbol, size_t size, size_t offset,
                      Direction direction) {
  Memcpy(call, to, WithinVariable(call, symbol, size, offset, direction, kDeviceToHost), size,
         direction);
}

void MemcpyFromSymbolAsync(Call& call, CUdeviceptr to, const void* symbol, size_t size,
                           size_t offset, Direction direction, CUstream stream) {
  MemcpyAsync(call, to, WithinVariable(call, symbol, size, offset, direction, kDeviceToHost), size,
              direction, stream);
}

// The copies run in order, which is one of the orders that a batch allows.
void MemcpyBatchWithIndex(Call& call, const CUdeviceptr* to, const CUdeviceptr* from,
                          const size_t* sizes, size_t count, const CopyAttributes* attributes,
                          const size_t* starts, size_t attribute_count, size_t* failed,
                          CUstream stream) {
  constexpr unsigned kLastOrder = 3;
  IDriver& driver = call.InContext();
  call.RequireExport("cuMemcpyBatchAsync");
  Require(
      stream != CU_STREAM_LEGACY && (stream != nullptr || call.mode() == StreamMode::kPerThread),
      "a batch cannot use the legacy stream");
  model::SetIfWanted(failed, SIZE_MAX);
  Require(to != nullptr && from != nullptr && sizes != nullptr && attributes != nullptr &&
              starts != nullptr,
          "an array is null");
  Require(attribute_count > 0 && attribute_count <= count,
          "the count of attributes is not from 1 to that of the copies");
  Require(starts[0] == 0, "the first attributes do not start at copy 0");
  Require(starts[attribute_count - 1] < count, "the last attributes start after the last copy");
  Require(std::is_sorted(starts, starts + attribute_count),
          "the indices of the attributes are not in order");
  for (const CopyAttributes& attribute : std::span(attributes, attribute_count)) {
    Require(attribute.source_order > 0 && attribute.source_order <= kLastOrder,
            "the order of access to a source is invalid");
  }
  CUstreamCaptureStatus capture{};
  Check(driver.StreamIsCapturing(stream, &capture));
  if (capture != CU_STREAM_CAPTURE_STATUS_NONE)
    Check(driver.StreamQuery(stream));  // Fails as a batch does.
  for (size_t i = 0; i < count; ++i) {
    model::SetIfWanted(failed, i);
    Require(sizes[i] > 0, "a copy of the batch has size 0");
    Check(driver.MemcpyAsync(to[i], from[i], sizes[i], stream));
  }
  model::SetIfWanted(failed, SIZE_MAX);
}

void MemcpyBatch(Call& call, const CUdeviceptr* to, const CUdeviceptr* from, const size_t* sizes,
                 size_t count, const CopyAttributes* attributes, const size_t* starts,
                 size_t attribute_count, CUstream stream) {
  MemcpyBatchWithIndex(call, to, from, sizes, count, attributes, starts, attribute_count, nullptr,
                       stream);
}

}  // namespace cuseam::runtime
