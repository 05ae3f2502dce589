// Moving bytes, and reading them back.

#include <algorithm>
#include <numeric>

#include "cuseam/driver/check.h"
#include "cuseam/tests/conformance/random_calls/walk.h"

namespace cuseam::test {

// It starts inside a block, and now and then goes past its end. It is empty where a write could
// fault the GPU.
Walk::Range Walk::PickRange(bool write) {
  const Block block = blocks_[Below(blocks_.size())];
  const auto alignment = Any<std::size_t>({1, 8, 8, 8});
  const std::size_t offset = Below(block.size) / alignment * alignment;
  const std::size_t left = block.size - offset;
  const std::size_t usual = std::min(left, 1 + Below(Any<std::size_t>({16, 4096, 4096, kPage})));
  if (write && block.access == CU_MEM_ACCESS_FLAGS_PROT_READ) return {block, offset, 0};
  if (block.kind == Block::kVirtual) return {block, offset, Mostly(usual, {0, left})};
  return {block, offset, Mostly(usual, {0, left, left + 4})};
}

void Walk::Fill() {
  if (blocks_.empty()) return;
  const Range range = PickRange(true);
  const unsigned value = random_();
  const CUdeviceptr to = range.address();
  const std::size_t way = Below(6);
  CUstream stream = Ordered(way < 3 ? CU_STREAM_LEGACY : PickStream());
  if (way == 0) CUSEAM_STEP(MemsetD8, (range.name()), to, value, range.size);
  if (way == 1) CUSEAM_STEP(MemsetD16, (range.name()), to, value, range.size / 2);
  if (way == 2) CUSEAM_STEP(MemsetD32, (range.name()), to, value, range.size / 4);
  if (way == 3) CUSEAM_STEP(MemsetD8Async, (range.name()), to, value, range.size, stream);
  if (way == 4) CUSEAM_STEP(MemsetD16Async, (range.name()), to, value, range.size / 2, stream);
  if (way == 5) CUSEAM_STEP(MemsetD32Async, (range.name()), to, value, range.size / 4, stream);
}

void Walk::Copy() {
  if (blocks_.empty()) return;
  const std::size_t way = Below(4);
  const Range range = PickRange(way >= 2);
  const CUdeviceptr address = range.address();
  const bool async = OneIn(2);
  CUstream stream = Ordered(async ? PickStream() : CU_STREAM_LEGACY);
  unsigned char* host = pageable_.data();
  if (way < 2) {
    if (async ? CUSEAM_STEP(MemcpyDtoHAsync, (range.name()), host, address, range.size, stream)
              : CUSEAM_STEP(MemcpyDtoH, (range.name()), host, address, range.size)) {
      Settle();
      std::uint64_t digest = 0;
      for (std::size_t i = 0; i < range.size; i += 1 + range.size / 4096)
        digest = digest * 31 + host[i];
      Observe(digest);
    }
  } else if (way == 2) {
    std::iota(host, host + std::min<std::size_t>(range.size, 4096),
              static_cast<unsigned char>(random_()));
    async ? CUSEAM_STEP(MemcpyHtoDAsync, (range.name()), address, host, range.size, stream)
          : CUSEAM_STEP(MemcpyHtoD, (range.name()), address, host, range.size);
    Settle();
  } else if (const Range from = PickRange(false); from.block.storage != range.block.storage) {
    const std::size_t size = std::min(range.size, from.size);
    const std::string what = range.name() + Words(from.name());
    async ? CUSEAM_STEP(MemcpyDtoDAsync, (what), address, from.address(), size, stream)
          : CUSEAM_STEP(MemcpyDtoD, (what), address, from.address(), size);
  }
}

void Walk::CopyRows() {
  if (blocks_.empty()) return;
  const Range range = PickRange(true);
  const std::size_t height = 1 + Below(5);
  const std::size_t pitch = range.size / height;
  const std::size_t width = Mostly(Below(pitch + 1), {pitch});
  const std::size_t given_pitch = Mostly(pitch, {width / 2});
  CUstream stream = Ordered(PickStream());
  if (OneIn(2)) {
    CUSEAM_STEP(MemsetD2D8Async, (range.name(), given_pitch, width, height), range.address(),
                given_pitch, 7, width, height, stream);
    return;
  }
  const CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_HOST,
                           .srcHost = pageable_.data(),
                           .srcPitch = pitch,
                           .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                           .dstDevice = range.address(),
                           .dstPitch = given_pitch,
                           .WidthInBytes = width,
                           .Height = height};
  CUSEAM_STEP(Memcpy2DAsync, (range.name(), given_pitch, width, height), &copy, stream);
  Settle();
}

// It waits only for what it has just written.
void Walk::WriteAndWait() {
  if (blocks_.empty()) return;
  const Range range = PickRange(true);
  if (range.block.access != CU_MEM_ACCESS_FLAGS_PROT_READWRITE ||
      range.offset + 8 > range.block.size)
    return;
  const CUdeviceptr address = range.address();
  const unsigned value = random_() | 1;
  const auto flags = Mostly<unsigned>(0, {2, 64});
  const auto condition = Mostly<unsigned>(Below(3), {4, 1U << 30});
  const std::string what = range.block.name() + Words(range.offset % 8);
  CUstream stream = Ordered(PickStream());
  if (OneIn(2)) {
    if (!CUSEAM_STEP(StreamWriteValue32, (what, flags), stream, address, value, flags)) return;
    CUSEAM_STEP(StreamWaitValue32, (what, condition), stream, address, value, condition);
  } else if (CUSEAM_STEP(StreamWriteValue64, (what, flags), stream, address, value, flags)) {
    CUSEAM_STEP(StreamWaitValue64, (what, condition), stream, address, value, condition);
  }
}

}  // namespace cuseam::test
