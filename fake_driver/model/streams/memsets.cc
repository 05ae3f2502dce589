#include <bit>
#include <span>

#include "cuseam/fake_driver/model/streams/transfer.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

// Even the synchronous call returns at once, unless the host could see the memory.
void SubmitFill(Call& call, MaybeStream on, CUdeviceptr address, std::uint32_t value,
                std::size_t element_size, std::size_t count, std::size_t rows, std::size_t pitch) {
  const StreamPtr stream = FindTransferStream(call, on);
  const Shape shape{CheckedSize(count, element_size), rows};
  if (shape.empty()) return;
  op::Fill fill = DescribeFill(address, pitch, shape, value, element_size);
  Process& process = call.process();
  if (stream->capture != nullptr) {
    Attempt([&] { ClaimRange(process, fill); });
  } else if (const Allocation& memory = ClaimRange(process, fill);
             !on && (memory.is_host_memory() || SyncsMemoryOperations(process, *stream, address))) {
    return SubmitAndWait(call, stream, fill);
  }
  Submit(call, stream, fill);
}

template <class Element>
void Fill(Call& call, MaybeStream on, CUdeviceptr address, Element value, std::size_t count,
          std::size_t rows = 1, std::size_t pitch = 0) {
  SubmitFill(call, on, address, value, sizeof value, count, rows, pitch);
}

}  // namespace

op::Fill DescribeFill(CUdeviceptr address, std::size_t pitch, Shape shape, std::uint32_t value,
                      std::size_t element_size) {
  Require(address % element_size == 0, "the address is not a multiple of the element's size");
  Require(shape.height == 1 || pitch >= shape.width, "the pitch is less than a row");
  Require(shape.height == 1 || pitch % element_size == 0,
          "the pitch is not a multiple of the element's size");
  return {address, pitch, shape, value, element_size};
}

const Allocation& ClaimRange(Process& process, op::Fill& fill) {
  const std::size_t extent = fill.shape.Extent(fill.pitch);
  const Allocation& allocation = RequireRange(process, fill.address, extent, true);
  fill.claim = ClaimOf(allocation, fill.address, extent, true);
  return allocation;
}

void Run(const op::Fill& fill, Execution& execution) {
  static_assert(std::endian::native == std::endian::little);
  const View target = Redeem(*fill.claim, execution);
  const auto pattern = std::as_bytes(std::span(&fill.value, 1)).first(fill.element_size);
  for (std::size_t row = 0; execution.checked != nullptr && row < fill.shape.height; ++row) {
    Viewed{target, fill.address, false}.ForEachStretch(
        row * fill.pitch, fill.shape.width, true,
        [&](const checks::Stretch& it) { execution.checked->Write(it); });
  }
  Transfer(execution, fill.shape, [&](std::size_t row, std::size_t /*slice*/) {
    target.Fill(row * fill.pitch, fill.shape.width, pattern);
  });
}

void MemsetD8(Call& call, CUdeviceptr address, unsigned char value, size_t count) {
  Fill(call, std::nullopt, address, value, count);
}

void MemsetD16(Call& call, CUdeviceptr address, unsigned short value, size_t count) {
  Fill(call, std::nullopt, address, value, count);
}

void MemsetD32(Call& call, CUdeviceptr address, unsigned value, size_t count) {
  Fill(call, std::nullopt, address, value, count);
}

void MemsetD8Async(Call& call, CUdeviceptr address, unsigned char value, size_t count,
                   CUstream stream) {
  Fill(call, stream, address, value, count);
}

void MemsetD16Async(Call& call, CUdeviceptr address, unsigned short value, size_t count,
                    CUstream stream) {
  Fill(call, stream, address, value, count);
}

void MemsetD32Async(Call& call, CUdeviceptr address, unsigned value, size_t count,
                    CUstream stream) {
  Fill(call, stream, address, value, count);
}

void MemsetD2D8(Call& call, CUdeviceptr address, size_t pitch, unsigned char value, size_t width,
                size_t height) {
  Fill(call, std::nullopt, address, value, width, height, pitch);
}

void MemsetD2D16(Call& call, CUdeviceptr address, size_t pitch, unsigned short value, size_t width,
                 size_t height) {
  Fill(call, std::nullopt, address, value, width, height, pitch);
}

void MemsetD2D32(Call& call, CUdeviceptr address, size_t pitch, unsigned value, size_t width,
                 size_t height) {
  Fill(call, std::nullopt, address, value, width, height, pitch);
}

void MemsetD2D8Async(Call& call, CUdeviceptr address, size_t pitch, unsigned char value,
                     size_t width, size_t height, CUstream stream) {
  Fill(call, stream, address, value, width, height, pitch);
}

void MemsetD2D16Async(Call& call, CUdeviceptr address, size_t pitch, unsigned short value,
                      size_t width, size_t height, CUstream stream) {
  Fill(call, stream, address, value, width, height, pitch);
}

void MemsetD2D32Async(Call& call, CUdeviceptr address, size_t pitch, unsigned value, size_t width,
                      size_t height, CUstream stream) {
  Fill(call, stream, address, value, width, height, pitch);
}

}  // namespace cuseam::model
