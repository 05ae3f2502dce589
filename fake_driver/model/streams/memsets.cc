#include <span>

#include "cuseam/fake_driver/model/streams/transfer.h"

namespace cuseam::model {
namespace {

// Even the synchronous call returns at once, unless the host could see the memory.
template <class Element>
void Fill(Call& call, MaybeStream on, CUdeviceptr address, Element value, std::size_t count,
          std::size_t rows = 1, std::size_t pitch = 0) {
  const StreamPtr stream = FindTransferStream(call, on);
  const Shape shape{CheckedSize(count, sizeof value), rows};
  if (shape.empty()) return;
  Require(address % sizeof value == 0, "the address is not a multiple of the element's size");
  Require(rows == 1 || pitch >= shape.width, "the pitch is less than a row");
  Require(rows == 1 || pitch % sizeof value == 0,
          "the pitch is not a multiple of the element's size");
  bool blocks = false;
  Claim claim;
  try {
    const Allocation& allocation = RequireRange(call.process(), address, shape.Extent(pitch), true);
    claim = ClaimOf(allocation, *stream, address, shape.Extent(pitch), true);
    blocks = !on && (allocation.is_host_memory() ||
                     SyncsMemoryOperations(call.process(), *stream, address));
  } catch (const Failure&) {
    // The range of a captured memset is not checked until the graph is instantiated.
    if (stream->capture == nullptr) throw;
    stream->capture->graph->has_invalid_node = true;
  }

  SubmitTransfer(call, stream, CU_GRAPH_NODE_TYPE_MEMSET, shape, {{address, shape.Extent(pitch)}},
                 blocks, [=](Execution& execution) {
                   return [=, target = Redeem(claim, execution)] {
                     for (std::size_t row = 0; row < rows; ++row) {
                       target.Fill(row * pitch, shape.width, std::as_bytes(std::span(&value, 1)));
                     }
                   };
                 });
}

}  // namespace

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
