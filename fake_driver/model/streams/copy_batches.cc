// Batches of copies. They run in order, which is one of the orders that a batch allows. As on a
// GPU, the copies that come before one with a bad address are still made.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>

#include "cuseam/fake_driver/model/streams/copies.h"

namespace cuseam::model {
namespace {

constexpr std::size_t kNoCopyFailed = SIZE_MAX;

StreamPtr FindBatchStream(Call& call, CUstream handle, size_t* failed) {
  StreamPtr stream = FindStream(call, handle);
  if (handle != nullptr || !stream->is_legacy()) SetIfWanted(failed, kNoCopyFailed);
  Require(!stream->is_legacy(), "a batch cannot use the legacy stream");
  Require(!call.thread().context_stack.empty() || call.Has(behaviour::kBatchesNeedNoContext),
          "no context is current");
  return stream;
}

// Unlike most calls that cannot be captured, a batch leaves the capture valid.
void RequireNoCapture(const Stream& stream) {
  Require(stream.capture == nullptr, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
          "the stream is capturing, and a batch cannot be captured");
}

void RequireOrderAndFlags(const CUmemcpySrcAccessOrder& order, unsigned flags) {
  constexpr unsigned kPreferOverlap = 1;
  Require(ValueOf(order) >= CU_MEMCPY_SRC_ACCESS_ORDER_STREAM &&
              ValueOf(order) <= CU_MEMCPY_SRC_ACCESS_ORDER_ANY,
          "the order of access to a source is invalid");
  Require((flags & ~kPreferOverlap) == 0, "a copy's flag is unknown");
}

void RequireValidHint(const Process& process, const CUmemLocation& hint) {
  constexpr unsigned kLastType = 4;  // CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT
  Require(ValueOf(hint.type) <= kLastType, "the type of a location hint is unknown");
  if (ValueOf(hint.type) == CU_MEM_LOCATION_TYPE_DEVICE)
    RequireOrdinal(process, hint.id, CUDA_ERROR_INVALID_VALUE);
}

// Only one order makes the call wait, even for pageable memory.
void SubmitInBatch(Call& call, const StreamPtr& stream, op::Copy copy,
                   CUmemcpySrcAccessOrder order) {
  if (order == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL && !StageIfSmall(copy))
    return SubmitAndWait(call, stream, std::move(copy));
  Submit(call, stream, std::move(copy));
}

// Empty for a pointer.
std::optional<std::size_t> ElementSizeOf(Call& call, const CUmemcpy3DOperand& operand) {
  const unsigned type = ValueOf(operand.type);
  if (type == CU_MEMCPY_OPERAND_TYPE_POINTER) return std::nullopt;
  Require(type == CU_MEMCPY_OPERAND_TYPE_ARRAY, "the type of an operand is unknown");
  const ArrayPtr array = call.process().arrays.by_handle.Find(operand.op.array.array);
  if (array == nullptr)
    call.Misuse(CUDA_ERROR_INVALID_VALUE, "was given an array that is null or stale");
  return array->shape.format.element_size;
}

void RequireRoomFor(const CUextent3D& extent, const CUmemcpy3DOperand& operand) {
  if (operand.type != CU_MEMCPY_OPERAND_TYPE_POINTER) return;
  const auto& rows = operand.op.ptr;
  Require((rows.rowLength == 0 || rows.rowLength >= extent.width) &&
              (rows.layerHeight == 0 || rows.layerHeight >= extent.height),
          "a row's length or a layer's height is less than the copy's");
}

// Makes the checks that need no address.
CUDA_MEMCPY3D DescribeInBytes(Call& call, const CUDA_MEMCPY3D_BATCH_OP& copy) {
  RequireOrderAndFlags(copy.srcAccessOrder, copy.flags);
  const auto& [width, height, depth] = copy.extent;
  Require(width > 0 && height > 0 && depth > 0, "a copy of the batch is empty");
  const std::optional<std::size_t> from = ElementSizeOf(call, copy.src);
  const std::optional<std::size_t> to = ElementSizeOf(call, copy.dst);
  Require(!from || !to || from == to, "the arrays' elements differ in size");
  RequireRoomFor(copy.extent, copy.src);
  RequireRoomFor(copy.extent, copy.dst);

  const std::size_t element = from.value_or(to.value_or(1));
  CUDA_MEMCPY3D it{.srcMemoryType = from ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_UNIFIED,
                   .dstMemoryType = to ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_UNIFIED,
                   .WidthInBytes = CheckedSize(width, element),
                   .Height = height,
                   .Depth = depth};
  if (const auto& [memory, in] = std::tie(copy.src.op.ptr, copy.src.op.array); from) {
    it.srcArray = in.array;
    it.srcXInBytes = CheckedSize(in.offset.x, element);
    it.srcY = in.offset.y;
    it.srcZ = in.offset.z;
  } else {
    it.srcDevice = memory.ptr;
    it.srcPitch = CheckedSize(memory.rowLength, element);
    it.srcHeight = memory.layerHeight;
  }
  if (const auto& [memory, in] = std::tie(copy.dst.op.ptr, copy.dst.op.array); to) {
    it.dstArray = in.array;
    it.dstXInBytes = CheckedSize(in.offset.x, element);
    it.dstY = in.offset.y;
    it.dstZ = in.offset.z;
  } else {
    it.dstDevice = memory.ptr;
    it.dstPitch = CheckedSize(memory.rowLength, element);
    it.dstHeight = memory.layerHeight;
  }
  return it;
}

}  // namespace

void MemcpyBatchAsync(Call& call, CUdeviceptr* to, CUdeviceptr* from, size_t* sizes, size_t count,
                      CUmemcpyAttributes* attributes, size_t* starts, size_t attribute_count,
                      size_t* failed, CUstream stream) {
  const StreamPtr on = FindBatchStream(call, stream, failed);
  Require(to != nullptr && from != nullptr && sizes != nullptr && attributes != nullptr &&
              starts != nullptr,
          "an array is null");
  Require(attribute_count > 0 && attribute_count <= count,
          "the count of attributes is not from 1 to that of the copies");
  const std::span firsts(starts, attribute_count);
  Require(firsts.front() == 0, "the first attributes do not start at copy 0");
  Require(firsts.back() < count, "the last attributes start after the last copy");
  Require(std::ranges::adjacent_find(firsts, std::greater_equal()) == firsts.end(),
          "the indices of the attributes do not increase");
  for (const CUmemcpyAttributes& it : std::span(attributes, attribute_count)) {
    RequireOrderAndFlags(it.srcAccessOrder, it.flags);
    RequireValidHint(call.process(), it.srcLocHint);
    RequireValidHint(call.process(), it.dstLocHint);
  }
  RequireNoCapture(*on);
  for (std::size_t i = 0, attribute = 0; i < count; ++i) {
    if (attribute + 1 < attribute_count && firsts[attribute + 1] == i) ++attribute;
    SetIfWanted(failed, i);
    Require(sizes[i] > 0, "a copy of the batch has size 0");
    const Shape shape{sizes[i]};
    SubmitInBatch(call, on,
                  {CheckEnd(call, {to[i], CU_MEMORYTYPE_UNIFIED}, shape, true),
                   CheckEnd(call, {from[i], CU_MEMORYTYPE_UNIFIED}, shape, false), shape},
                  attributes[attribute].srcAccessOrder);
  }
  SetIfWanted(failed, kNoCopyFailed);
}

void MemcpyBatchAsyncV2(Call& call, CUdeviceptr* to, CUdeviceptr* from, size_t* sizes, size_t count,
                        CUmemcpyAttributes* attributes, size_t* starts, size_t attribute_count,
                        CUstream stream) {
  MemcpyBatchAsync(call, to, from, sizes, count, attributes, starts, attribute_count, nullptr,
                   stream);
}

void MemcpyWithAttributesAsync(Call& call, CUdeviceptr to, CUdeviceptr from, size_t size,
                               CUmemcpyAttributes* attributes, CUstream stream) {
  size_t start = 0;
  MemcpyBatchAsyncV2(call, &to, &from, &size, 1, attributes, &start, 1, stream);
}

void Memcpy3DBatchAsync(Call& call, size_t count, CUDA_MEMCPY3D_BATCH_OP* copies, size_t* failed,
                        unsigned long long flags, CUstream stream) {
  const StreamPtr on = FindBatchStream(call, stream, failed);
  Require(count > 0 && copies != nullptr, "the batch has no copies");
  RequireNoFlags(flags);
  std::vector<CUDA_MEMCPY3D> described;
  for (std::size_t i = 0; i < count; ++i) {
    SetIfWanted(failed, i);
    described.push_back(DescribeInBytes(call, copies[i]));
  }
  SetIfWanted(failed, kNoCopyFailed);
  RequireNoCapture(*on);
  for (std::size_t i = 0; i < count; ++i)
    SubmitInBatch(call, on, CheckCopy(call, described[i]), copies[i].srcAccessOrder);
}

void Memcpy3DBatchAsyncV2(Call& call, size_t count, CUDA_MEMCPY3D_BATCH_OP* copies,
                          unsigned long long flags, CUstream stream) {
  Memcpy3DBatchAsync(call, count, copies, nullptr, flags, stream);
}

void Memcpy3DWithAttributesAsync(Call& call, CUDA_MEMCPY3D_BATCH_OP* copy, unsigned long long flags,
                                 CUstream stream) {
  Memcpy3DBatchAsyncV2(call, 1, copy, flags, stream);
}

}  // namespace cuseam::model
