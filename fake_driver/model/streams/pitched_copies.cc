// Copies in two and three dimensions, and all that involve an array.

#include <memory>
#include <utility>
#include <vector>

#include "cuseam/fake_driver/model/streams/copies.h"

namespace cuseam::model {
namespace {

// The fields that CUDA_MEMCPY3D has for each end.
struct DescribedEnd {
  std::size_t x, y, z, level;
  unsigned type;
  const void* host;
  CUdeviceptr device;
  CUarray array;
  std::size_t pitch, height;
};

op::Copy::End CheckArrayEnd(Call& call, const DescribedEnd& end, Shape shape, bool write) {
  const ArrayPtr array =
      call.Find(call.process().arrays.by_handle, end.array, CUDA_ERROR_INVALID_VALUE);
  const ArrayShape& room = array->shape;
  if (room.format.is_compressed()) call.NotModelled("a block-compressed array");
  Require(end.level == 0, "the level of an array is not 0");
  Require(Fits(end.x, shape.width, room.row_size()) && Fits(end.y, shape.height, room.rows()) &&
              Fits(end.z, shape.depth, room.slices()),
          "the copy goes past an edge of an array");
  const ptx::Texture::Level& place = array->place;
  if (array->tiles != nullptr) {
    return {.memory = op::Copy::Memory::kDevice,
            .claim = {.write = write,
                      .device = array->context->device->ordinal,
                      .context = array->context->id},
            .pitch = shape.width,
            .slice_pitch = shape.width * shape.height,
            .is_array = true,
            .tiled = std::make_shared<const TiledRegion>(TiledRegion{
                array->tiles, place, end.x, end.y, end.z, shape.width, shape.height, shape.depth})};
  }
  const CUdeviceptr first = place.AddressOf(end.x, end.y, end.z);
  op::Copy::End checked = CheckEnd(
      call, {first, CU_MEMORYTYPE_DEVICE, place.row_pitch, place.slice_pitch}, shape, write);
  checked.is_array = true;
  return checked;
}

bool IsLayeredRow(Call& call, const DescribedEnd& end) {
  if (end.type != CU_MEMORYTYPE_ARRAY) return false;
  const ArrayPtr array = call.process().arrays.by_handle.Find(end.array);
  return array != nullptr && array->shape.Has(CUDA_ARRAY3D_LAYERED) &&
         array->shape.described.Height == 0;
}

void RequireAllowedPitch(Call& call, std::size_t pitch) {
  const std::vector<ContextPtr>& stack = call.thread().context_stack;
  const Device& device = stack.empty() ? FindDevice(call, 0) : *stack.back()->device;
  Require(std::cmp_less_equal(pitch, device.model->Attribute(CU_DEVICE_ATTRIBUTE_MAX_PITCH)),
          "a pitch is more than the GPU allows");
}

// A pitch or a height of 0 is the least that the copy needs. If the other end is a layered 1D
// array, the driver takes a row of device memory for each of its layers.
op::Copy::End CheckDescribedEnd(Call& call, const DescribedEnd& end, const DescribedEnd& other,
                                Shape shape, bool write) {
  Require(end.type >= CU_MEMORYTYPE_HOST && end.type <= CU_MEMORYTYPE_UNIFIED,
          "a memory type is unknown");
  const auto type = static_cast<CUmemorytype>(end.type);
  if (type == CU_MEMORYTYPE_ARRAY) return CheckArrayEnd(call, end, shape, write);
  const std::size_t row_end = CheckedSize(1, end.x, shape.width);
  const std::size_t slice_end = CheckedSize(1, end.y, shape.height);
  const std::size_t pitch = end.pitch != 0 ? end.pitch : row_end;
  const std::size_t height = end.height != 0 ? end.height : slice_end;
  Require(pitch >= row_end, "a pitch is less than the row's offset and width");
  if (shape.height > 1 && type != CU_MEMORYTYPE_HOST) RequireAllowedPitch(call, pitch);
  Require(height >= slice_end, "a slice's height is less than the copy's offset and height");
  const CUdeviceptr start = type == CU_MEMORYTYPE_HOST ? AddressOf(end.host) : end.device;
  Require(start != 0, "an address is null");
  const std::size_t slice_pitch = CheckedSize(height, pitch);
  const CUdeviceptr first =
      CheckedSize(end.z, slice_pitch, CheckedSize(end.y, pitch, CheckedSize(1, start, end.x)));
  return CheckEnd(call,
                  {first, type, pitch,
                   type != CU_MEMORYTYPE_HOST && IsLayeredRow(call, other) ? pitch : slice_pitch},
                  shape, write);
}

op::Copy CheckWithoutDescribing(Call& call, const CUDA_MEMCPY3D& it) {
  const Shape shape{it.WidthInBytes, it.Height, it.Depth};
  if (shape.empty()) return {.shape = shape};
  const DescribedEnd to{
      it.dstXInBytes, it.dstY,      it.dstZ,     it.dstLOD,   ValueOf(it.dstMemoryType),
      it.dstHost,     it.dstDevice, it.dstArray, it.dstPitch, it.dstHeight};
  const DescribedEnd from{
      it.srcXInBytes, it.srcY,      it.srcZ,     it.srcLOD,   ValueOf(it.srcMemoryType),
      it.srcHost,     it.srcDevice, it.srcArray, it.srcPitch, it.srcHeight};
  return {CheckDescribedEnd(call, to, from, shape, true),
          CheckDescribedEnd(call, from, to, shape, false), shape};
}

void CopyVolume(Call& call, MaybeStream on, const CUDA_MEMCPY3D* described) {
  const StreamPtr stream = FindTransferStream(call, on);
  Require(described != nullptr, "the description of the copy is null");
  op::Copy copy = stream->capture != nullptr ? CheckCopy(call, *described)
                                             : CheckWithoutDescribing(call, *described);
  if (!copy.shape.empty()) SubmitCopy(call, on, stream, std::move(copy));
}

void CopyPlane(Call& call, MaybeStream on, const CUDA_MEMCPY2D* plane) {
  if (plane == nullptr) return CopyVolume(call, on, nullptr);
  CUDA_MEMCPY3D volume{.srcXInBytes = plane->srcXInBytes,
                       .srcY = plane->srcY,
                       .srcHost = plane->srcHost,
                       .srcDevice = plane->srcDevice,
                       .srcArray = plane->srcArray,
                       .srcPitch = plane->srcPitch,
                       .dstXInBytes = plane->dstXInBytes,
                       .dstY = plane->dstY,
                       .dstHost = plane->dstHost,
                       .dstDevice = plane->dstDevice,
                       .dstArray = plane->dstArray,
                       .dstPitch = plane->dstPitch,
                       .WidthInBytes = plane->WidthInBytes,
                       .Height = plane->Height,
                       .Depth = 1};
  std::memcpy(&volume.srcMemoryType, &plane->srcMemoryType, sizeof volume.srcMemoryType);
  std::memcpy(&volume.dstMemoryType, &plane->dstMemoryType, sizeof volume.dstMemoryType);
  CopyVolume(call, on, &volume);
}

// The two structures differ only in that this has contexts where the other has reserved fields.
void CopyVolumeAmongPeers(Call& call, MaybeStream on, const CUDA_MEMCPY3D_PEER* copy) {
  static_assert(sizeof *copy == sizeof(CUDA_MEMCPY3D) &&
                offsetof(CUDA_MEMCPY3D_PEER, dstContext) == offsetof(CUDA_MEMCPY3D, reserved1));
  FindTransferStream(call, on);
  if (copy == nullptr) call.Misuse(CUDA_ERROR_INVALID_VALUE, "was given null for the copy");
  CUDA_MEMCPY3D volume;
  std::memcpy(&volume, copy, sizeof volume);
  AmongPeers(call, on, copy->dstContext, copy->srcContext, [&] { CopyVolume(call, on, &volume); });
}

// Only an array's first row can be reached so.
void CopyRow(Call& call, MaybeStream on, CUDA_MEMCPY3D ends, std::size_t size) {
  ends.WidthInBytes = size;
  ends.Height = ends.Depth = 1;
  CopyVolume(call, on, &ends);
}

void CopyHostToRow(Call& call, MaybeStream on, CUarray to, size_t offset, const void* from,
                   size_t size) {
  CopyRow(call, on,
          {.srcMemoryType = CU_MEMORYTYPE_HOST,
           .srcHost = from,
           .dstXInBytes = offset,
           .dstMemoryType = CU_MEMORYTYPE_ARRAY,
           .dstArray = to},
          size);
}

void CopyRowToHost(Call& call, MaybeStream on, void* to, CUarray from, size_t offset, size_t size) {
  CopyRow(call, on,
          {.srcXInBytes = offset,
           .srcMemoryType = CU_MEMORYTYPE_ARRAY,
           .srcArray = from,
           .dstMemoryType = CU_MEMORYTYPE_HOST,
           .dstHost = to},
          size);
}

}  // namespace

op::Copy CheckCopy(Call& call, const CUDA_MEMCPY3D& described) {
  op::Copy copy = CheckWithoutDescribing(call, described);
  copy.described = std::make_shared<const CUDA_MEMCPY3D>(described);
  return copy;
}

void Memcpy2D(Call& call, const CUDA_MEMCPY2D* copy) { CopyPlane(call, std::nullopt, copy); }

void Memcpy2DUnaligned(Call& call, const CUDA_MEMCPY2D* copy) {
  CopyPlane(call, std::nullopt, copy);
}

void Memcpy2DAsync(Call& call, const CUDA_MEMCPY2D* copy, CUstream stream) {
  CopyPlane(call, stream, copy);
}

void Memcpy3D(Call& call, const CUDA_MEMCPY3D* copy) { CopyVolume(call, std::nullopt, copy); }

void Memcpy3DAsync(Call& call, const CUDA_MEMCPY3D* copy, CUstream stream) {
  CopyVolume(call, stream, copy);
}

void Memcpy3DPeer(Call& call, const CUDA_MEMCPY3D_PEER* copy) {
  CopyVolumeAmongPeers(call, std::nullopt, copy);
}

void Memcpy3DPeerAsync(Call& call, const CUDA_MEMCPY3D_PEER* copy, CUstream stream) {
  CopyVolumeAmongPeers(call, stream, copy);
}

void MemcpyHtoA(Call& call, CUarray to, size_t offset, const void* from, size_t size) {
  CopyHostToRow(call, std::nullopt, to, offset, from, size);
}

void MemcpyHtoAAsync(Call& call, CUarray to, size_t offset, const void* from, size_t size,
                     CUstream stream) {
  CopyHostToRow(call, stream, to, offset, from, size);
}

void MemcpyAtoH(Call& call, void* to, CUarray from, size_t offset, size_t size) {
  CopyRowToHost(call, std::nullopt, to, from, offset, size);
}

void MemcpyAtoHAsync(Call& call, void* to, CUarray from, size_t offset, size_t size,
                     CUstream stream) {
  CopyRowToHost(call, stream, to, from, offset, size);
}

void MemcpyDtoA(Call& call, CUarray to, size_t offset, CUdeviceptr from, size_t size) {
  CopyRow(call, std::nullopt,
          {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
           .srcDevice = from,
           .dstXInBytes = offset,
           .dstMemoryType = CU_MEMORYTYPE_ARRAY,
           .dstArray = to},
          size);
}

void MemcpyAtoD(Call& call, CUdeviceptr to, CUarray from, size_t offset, size_t size) {
  CopyRow(call, std::nullopt,
          {.srcXInBytes = offset,
           .srcMemoryType = CU_MEMORYTYPE_ARRAY,
           .srcArray = from,
           .dstMemoryType = CU_MEMORYTYPE_DEVICE,
           .dstDevice = to},
          size);
}

void MemcpyAtoA(Call& call, CUarray to, size_t to_offset, CUarray from, size_t from_offset,
                size_t size) {
  CopyRow(call, std::nullopt,
          {.srcXInBytes = from_offset,
           .srcMemoryType = CU_MEMORYTYPE_ARRAY,
           .srcArray = from,
           .dstXInBytes = to_offset,
           .dstMemoryType = CU_MEMORYTYPE_ARRAY,
           .dstArray = to},
          size);
}

}  // namespace cuseam::model
