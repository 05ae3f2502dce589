// Memory in three dimensions, and copies that involve an array. A copy or a memset of nothing
// succeeds, whatever its other arguments are.

#include <bit>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/runtime/arrays.h"
#include "cuseam/fake_driver/runtime/copies.h"

namespace cuseam::runtime {
namespace {

// What the ends' offsets and the width count: the elements of an array, or else bytes.
std::size_t UnitOf(Call& call, CUarray from, CUarray to) {
  const auto size_in = [&](CUarray array) { return ElementSizeOf(FormatOf(call, array)); };
  if (from == nullptr) return to != nullptr ? size_in(to) : 1;
  const std::size_t unit = size_in(from);
  Require(to == nullptr || size_in(to) == unit, "the arrays' elements differ in size");
  return unit;
}

void RequireValidEnd(const CopyEnd& end, const Volume& size) {
  Require((end.array == nullptr) != (end.memory.address == 0),
          "an end of the copy has both an array and a pointer, or neither");
  if (end.array != nullptr) return;
  Require(end.memory.pitch >= size.width || (size.height == 1 && size.depth == 1), kInvalidPitch,
          "a pitch is less than the width");
  Require(end.memory.height >= size.height || size.depth == 1, kInvalidPitch,
          "a slice's height is less than the copy's");
}

void SetSourceArray(CUDA_MEMCPY3D& copy, CUarray array) {
  copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.srcArray = array;
}

void SetTargetArray(CUDA_MEMCPY3D& copy, CUarray array) {
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.dstArray = array;
}

Direction DirectionOf(const CUDA_MEMCPY3D& copy) {
  if (copy.srcMemoryType == CU_MEMORYTYPE_UNIFIED || copy.dstMemoryType == CU_MEMORYTYPE_UNIFIED)
    return Direction::kInferred;
  const bool is_to_host = copy.dstMemoryType == CU_MEMORYTYPE_HOST;
  if (copy.srcMemoryType == CU_MEMORYTYPE_HOST)
    return is_to_host ? Direction::kHostToHost : Direction::kHostToDevice;
  return is_to_host ? Direction::kDeviceToHost : Direction::kDeviceToDevice;
}

void CopyVolume(Call& call, const Copy3D* copy, OnStream stream) {
  model::IAllEntryPoints& driver = call.InContext();
  Require(copy != nullptr, "the description of the copy is null");
  if (copy->size.empty()) return;
  const CUDA_MEMCPY3D described = ToDriver(call, *copy);
  Check(stream ? driver.Memcpy3DAsync(&described, *stream) : driver.Memcpy3D(&described));
}

void CopyVolumeBetween(Call& call, const PeerCopy3D* copy, OnStream stream) {
  model::IAllEntryPoints& driver = call.InContext();
  Require(copy != nullptr, "the description of the copy is null");
  CUcontext source = call.Primary(copy->from_device);
  CUcontext target = call.Primary(copy->to_device);
  if (copy->size.empty()) return;
  auto described = std::bit_cast<CUDA_MEMCPY3D_PEER>(
      ToDriver(call, {copy->from, copy->to, copy->size, Direction::kDeviceToDevice}));
  described.srcContext = source;
  described.dstContext = target;
  Check(stream ? driver.Memcpy3DPeerAsync(&described, *stream) : driver.Memcpy3DPeer(&described));
}

// A place in an array's first slice, as one end of a copy whose other end is memory.
struct InArray {
  enum Role { kSource, kTarget };

  Role role;
  CUarray array;
  size_t x, y;  // In bytes and rows.
};

void CopyRectangle(Call& call, const InArray& place, CUdeviceptr memory, size_t pitch, size_t width,
                   size_t height, Direction direction, OnStream stream) {
  IDriver& driver = call.InContext();
  if (width == 0 || height == 0) return;
  const bool is_target = place.role == InArray::kTarget;
  Require(width <= pitch || (height == 1 && pitch != 0), kInvalidPitch,
          "the pitch is less than the width");
  Require(direction == (is_target ? Direction::kHostToDevice : Direction::kDeviceToHost) ||
              direction == Direction::kDeviceToDevice || direction == Direction::kInferred,
          kInvalidDirection, "the kind of copy does not suit an array");
  DescriptorOf(call, place.array);
  CUDA_MEMCPY3D copy = LinearCopy(is_target ? 0 : memory, is_target ? memory : 0, width, direction);
  (is_target ? SetTargetArray : SetSourceArray)(copy, place.array);
  (is_target ? copy.dstXInBytes : copy.srcXInBytes) = place.x;
  (is_target ? copy.dstY : copy.srcY) = place.y;
  (is_target ? copy.srcPitch : copy.dstPitch) = pitch;
  copy.Height = height;
  CopyPlane(driver, copy, stream);
}

// Bytes that run on from each row to the next: the rest of one row, whole rows, and part of one.
void CopyRun(Call& call, InArray place, CUdeviceptr memory, size_t size, Direction direction,
             OnStream stream) {
  call.InContext();
  if (size == 0 || direction > Direction::kInferred) return;  // NVIDIA's runtime does the same.
  const size_t row =
      DescriptorOf(call, place.array).Width * ElementSizeOf(FormatOf(call, place.array));
  const auto advance = [&](size_t width, size_t height) {
    CopyRectangle(call, place, memory, row, width, height, direction, stream);
    place.x = 0;
    place.y += height;
    memory += width * height;
    size -= width * height;
  };
  if (place.x != 0 && place.x <= row && size >= row - place.x) advance(row - place.x, 1);
  if (size >= row) advance(row, size / row);
  advance(size, 1);
}

void RequireBetweenArrays(Direction direction) {
  Require(direction == Direction::kDeviceToDevice || direction == Direction::kInferred,
          kInvalidDirection, "the kind of copy does not suit two arrays");
}

void FillVolume(Call& call, const PitchedMemory& memory, int value, Volume size, OnStream stream) {
  IDriver& driver = call.InContext();
  if (size.empty()) return;
  Require(size.width <= memory.pitch || (size.height == 1 && size.depth == 1),
          "the pitch is less than the width");
  Require(size.height <= memory.height, "a slice's height is less than the memset's");
  if (size.height == memory.height)
    size = {size.width, model::CheckedSize(size.height, size.depth), 1};
  const auto byte = static_cast<unsigned char>(value);
  for (size_t slice = 0; slice < size.depth; ++slice) {
    const CUdeviceptr first = memory.address + slice * memory.height * memory.pitch;
    Check(stream
              ? driver.MemsetD2D8Async(first, memory.pitch, byte, size.width, size.height, *stream)
              : driver.MemsetD2D8(first, memory.pitch, byte, size.width, size.height));
  }
}

}  // namespace

CUDA_MEMCPY3D ToDriver(Call& call, const Copy3D& copy) {
  const auto& [from, to, size, direction] = copy;
  if (size.empty()) return {};
  CUDA_MEMCPY3D it = LinearCopy(to.memory.address, from.memory.address, 0, direction);
  Require(from.array == nullptr || it.srcMemoryType != CU_MEMORYTYPE_HOST,
          "the source is an array, and the kind of copy says that it is the host");
  RequireValidEnd(from, size);
  RequireValidEnd(to, size);
  if (from.array != nullptr) SetSourceArray(it, from.array);
  if (to.array != nullptr) SetTargetArray(it, to.array);
  const std::size_t unit = UnitOf(call, from.array, to.array);
  it.srcXInBytes = model::CheckedSize(from.x, unit);
  it.srcY = from.y;
  it.srcZ = from.z;
  it.srcPitch = from.memory.pitch;
  it.srcHeight = from.memory.height;
  it.dstXInBytes = model::CheckedSize(to.x, unit);
  it.dstY = to.y;
  it.dstZ = to.z;
  it.dstPitch = to.memory.pitch;
  it.dstHeight = to.memory.height;
  it.WidthInBytes = model::CheckedSize(size.width, unit);
  it.Height = size.height;
  it.Depth = size.depth;
  return it;
}

Copy3D FromDriver(Call& call, const CUDA_MEMCPY3D& copy) {
  const auto end = [](CUmemorytype type, const void* host, CUdeviceptr device, CUarray array,
                      size_t pitch, size_t height) -> CopyEnd {
    if (type == CU_MEMORYTYPE_ARRAY) return {.array = array};
    return {
        .memory = {type == CU_MEMORYTYPE_HOST ? model::AddressOf(host) : device, pitch, 0, height}};
  };
  Copy3D it{.from = end(copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcArray,
                        copy.srcPitch, copy.srcHeight),
            .to = end(copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstArray,
                      copy.dstPitch, copy.dstHeight),
            .direction = DirectionOf(copy)};
  const std::size_t unit = UnitOf(call, it.from.array, it.to.array);
  it.from.x = copy.srcXInBytes / unit;
  it.from.y = copy.srcY;
  it.from.z = copy.srcZ;
  it.to.x = copy.dstXInBytes / unit;
  it.to.y = copy.dstY;
  it.to.z = copy.dstZ;
  it.size = {copy.WidthInBytes / unit, copy.Height, copy.Depth};
  return it;
}

void Malloc3D(Call& call, PitchedMemory* memory, Volume size) {
  call.InContext();
  RequireOutput(memory);
  MallocPitch(call, &memory->address, &memory->pitch, size.width,
              model::CheckedSize(size.height, size.depth));
  memory->width = size.width;
  memory->height = size.height;
}

void Memset3D(Call& call, PitchedMemory memory, int value, Volume size) {
  FillVolume(call, memory, value, size, std::nullopt);
}

void Memset3DAsync(Call& call, PitchedMemory memory, int value, Volume size, CUstream stream) {
  FillVolume(call, memory, value, size, stream);
}

void Memcpy3D(Call& call, const Copy3D* copy) { CopyVolume(call, copy, std::nullopt); }

void Memcpy3DAsync(Call& call, const Copy3D* copy, CUstream stream) {
  CopyVolume(call, copy, stream);
}

void Memcpy3DPeer(Call& call, const PeerCopy3D* copy) {
  CopyVolumeBetween(call, copy, std::nullopt);
}

void Memcpy3DPeerAsync(Call& call, const PeerCopy3D* copy, CUstream stream) {
  CopyVolumeBetween(call, copy, stream);
}

void Memcpy2DToArray(Call& call, CUarray to, size_t x, size_t y, CUdeviceptr from, size_t pitch,
                     size_t width, size_t height, Direction direction) {
  CopyRectangle(call, {InArray::kTarget, to, x, y}, from, pitch, width, height, direction,
                std::nullopt);
}

void Memcpy2DToArrayAsync(Call& call, CUarray to, size_t x, size_t y, CUdeviceptr from,
                          size_t pitch, size_t width, size_t height, Direction direction,
                          CUstream stream) {
  CopyRectangle(call, {InArray::kTarget, to, x, y}, from, pitch, width, height, direction, stream);
}

void Memcpy2DFromArray(Call& call, CUdeviceptr to, size_t pitch, CUarray from, size_t x, size_t y,
                       size_t width, size_t height, Direction direction) {
  CopyRectangle(call, {InArray::kSource, from, x, y}, to, pitch, width, height, direction,
                std::nullopt);
}

void Memcpy2DFromArrayAsync(Call& call, CUdeviceptr to, size_t pitch, CUarray from, size_t x,
                            size_t y, size_t width, size_t height, Direction direction,
                            CUstream stream) {
  CopyRectangle(call, {InArray::kSource, from, x, y}, to, pitch, width, height, direction, stream);
}

void Memcpy2DArrayToArray(Call& call, CUarray to, size_t to_x, size_t to_y, CUarray from,
                          size_t from_x, size_t from_y, size_t width, size_t height,
                          Direction direction) {
  IDriver& driver = call.InContext();
  if (width == 0 || height == 0) return;
  RequireBetweenArrays(direction);
  CUDA_MEMCPY3D copy{.srcXInBytes = from_x,
                     .srcY = from_y,
                     .dstXInBytes = to_x,
                     .dstY = to_y,
                     .WidthInBytes = width,
                     .Height = height};
  DescriptorOf(call, from);
  SetSourceArray(copy, from);
  SetTargetArray(copy, to);
  CopyPlane(driver, copy, std::nullopt);
}

void MemcpyToArray(Call& call, CUarray to, size_t x, size_t y, CUdeviceptr from, size_t size,
                   Direction direction) {
  CopyRun(call, {InArray::kTarget, to, x, y}, from, size, direction, std::nullopt);
}

void MemcpyToArrayAsync(Call& call, CUarray to, size_t x, size_t y, CUdeviceptr from, size_t size,
                        Direction direction, CUstream stream) {
  CopyRun(call, {InArray::kTarget, to, x, y}, from, size, direction, stream);
}

void MemcpyFromArray(Call& call, CUdeviceptr to, CUarray from, size_t x, size_t y, size_t size,
                     Direction direction) {
  CopyRun(call, {InArray::kSource, from, x, y}, to, size, direction, std::nullopt);
}

void MemcpyFromArrayAsync(Call& call, CUdeviceptr to, CUarray from, size_t x, size_t y, size_t size,
                          Direction direction, CUstream stream) {
  CopyRun(call, {InArray::kSource, from, x, y}, to, size, direction, stream);
}

// The two arrays' rows may differ in length, so the bytes go by way of a buffer.
void MemcpyArrayToArray(Call& call, CUarray to, size_t to_x, size_t to_y, CUarray from,
                        size_t from_x, size_t from_y, size_t size, Direction direction) {
  IDriver& driver = call.InContext();
  if (size == 0) return;
  RequireBetweenArrays(direction);
  CUdeviceptr buffer = 0;
  Check(driver.MemAlloc(&buffer, size));
  const std::optional<model::Failure> failure = model::Attempt([&] {
    MemcpyFromArray(call, buffer, from, from_x, from_y, size, direction);
    MemcpyToArray(call, to, to_x, to_y, buffer, size, direction);
  });
  Check(driver.MemFree(buffer));
  if (failure) Fail(failure->code, failure->reason);
}

}  // namespace cuseam::runtime
