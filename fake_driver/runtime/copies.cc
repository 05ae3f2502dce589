// A copy of nothing succeeds, whatever its other arguments are.

#include "cuseam/fake_driver/runtime/copies.h"

namespace cuseam::runtime {
namespace {

using enum Direction;

void* OnHost(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

CUmemorytype TypeOf(Direction direction, Direction one_way) {
  if (direction == kInferred) return CU_MEMORYTYPE_UNIFIED;
  return direction == one_way || direction == kDeviceToDevice ? CU_MEMORYTYPE_DEVICE
                                                              : CU_MEMORYTYPE_HOST;
}

void CopyRows(Call& call, CUdeviceptr to, size_t to_pitch, CUdeviceptr from, size_t from_pitch,
              size_t width, size_t height, Direction direction, OnStream stream) {
  IDriver& driver = call.InContext();
  if (width == 0 || height == 0) return;
  const auto fits = [&](size_t pitch) { return width <= pitch || (pitch == 0 && height == 1); };
  Require(fits(to_pitch) && fits(from_pitch), height > 1 ? kInvalidPitch : CUDA_ERROR_INVALID_VALUE,
          "a pitch is less than the width");
  CUDA_MEMCPY3D copy = LinearCopy(to, from, width, direction);
  copy.srcPitch = from_pitch;
  copy.dstPitch = to_pitch;
  copy.Height = height;
  CopyPlane(driver, copy, stream);
}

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
      return CopyRows(call, to, size, from, size, size, 1, direction, stream);
    case kInferred:
      return Check(stream ? cu.MemcpyAsync(to, from, size, *stream) : cu.Memcpy(to, from, size));
  }
  Fail(kInvalidDirection, "the kind of copy is unknown");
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

// For the calls that a driver may be too old for.
model::IAllEntryPoints& DriverWith(Call& call, std::string_view symbol) {
  model::IAllEntryPoints& driver = call.InContext();
  call.RequireExport(symbol);
  return driver;
}

}  // namespace

CUDA_MEMCPY3D LinearCopy(CUdeviceptr to, CUdeviceptr from, size_t size, Direction direction) {
  Require(direction <= kInferred, kInvalidDirection, "the kind of copy is unknown");
  const CUmemorytype source = TypeOf(direction, kDeviceToHost);
  const CUmemorytype target = TypeOf(direction, kHostToDevice);
  return {.srcMemoryType = source,
          .srcHost = source == CU_MEMORYTYPE_HOST ? OnHost(from) : nullptr,
          .srcDevice = source == CU_MEMORYTYPE_HOST ? 0 : from,
          .dstMemoryType = target,
          .dstHost = target == CU_MEMORYTYPE_HOST ? OnHost(to) : nullptr,
          .dstDevice = target == CU_MEMORYTYPE_HOST ? 0 : to,
          .WidthInBytes = size,
          .Height = 1,
          .Depth = 1};
}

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

void CopyPlane(IDriver& driver, const CUDA_MEMCPY3D& copy, OnStream stream) {
  const CUDA_MEMCPY2D plane = {
      copy.srcXInBytes, copy.srcY,          copy.srcMemoryType, copy.srcHost,
      copy.srcDevice,   copy.srcArray,      copy.srcPitch,      copy.dstXInBytes,
      copy.dstY,        copy.dstMemoryType, copy.dstHost,       copy.dstDevice,
      copy.dstArray,    copy.dstPitch,      copy.WidthInBytes,  copy.Height};
  Check(stream ? driver.Memcpy2DAsync(&plane, *stream) : driver.Memcpy2DUnaligned(&plane));
}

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

void MemcpyBatchAsync(Call& call, CUdeviceptr* to, CUdeviceptr* from, size_t* sizes, size_t count,
                      CUmemcpyAttributes* attributes, size_t* starts, size_t attribute_count,
                      size_t* failed, CUstream stream) {
  Check(DriverWith(call, "cuMemcpyBatchAsync")
            .MemcpyBatchAsync(to, from, sizes, count, attributes, starts, attribute_count, failed,
                              stream));
}

void Memcpy3DBatchAsync(Call& call, size_t count, CUDA_MEMCPY3D_BATCH_OP* copies, size_t* failed,
                        unsigned long long flags, CUstream stream) {
  Check(DriverWith(call, "cuMemcpy3DBatchAsync")
            .Memcpy3DBatchAsync(count, copies, failed, flags, stream));
}

void MemcpyBatchAsyncV2(Call& call, CUdeviceptr* to, CUdeviceptr* from, size_t* sizes, size_t count,
                        CUmemcpyAttributes* attributes, size_t* starts, size_t attribute_count,
                        CUstream stream) {
  Check(
      DriverWith(call, "cuMemcpyBatchAsync_v2")
          .MemcpyBatchAsyncV2(to, from, sizes, count, attributes, starts, attribute_count, stream));
}

void Memcpy3DBatchAsyncV2(Call& call, size_t count, CUDA_MEMCPY3D_BATCH_OP* copies,
                          unsigned long long flags, CUstream stream) {
  Check(DriverWith(call, "cuMemcpy3DBatchAsync_v2")
            .Memcpy3DBatchAsyncV2(count, copies, flags, stream));
}

void MemcpyWithAttributesAsync(Call& call, CUdeviceptr to, CUdeviceptr from, size_t size,
                               CUmemcpyAttributes* attributes, CUstream stream) {
  Check(DriverWith(call, "cuMemcpyWithAttributesAsync")
            .MemcpyWithAttributesAsync(to, from, size, attributes, stream));
}

void Memcpy3DWithAttributesAsync(Call& call, CUDA_MEMCPY3D_BATCH_OP* copy, unsigned long long flags,
                                 CUstream stream) {
  Check(DriverWith(call, "cuMemcpy3DWithAttributesAsync")
            .Memcpy3DWithAttributesAsync(copy, flags, stream));
}

}  // namespace cuseam::runtime
