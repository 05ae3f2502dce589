// Bytes on their way from one rank to another.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_PIPE_H_
#define CUSEAM_FAKE_DRIVER_NCCL_PIPE_H_

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

namespace cuseam::nccl {

// A ring in shared memory, which is empty when all zeros. It has one writer and one reader, and no
// lock that a killed process could keep.
class Pipe {
 public:
  std::size_t waiting() const { return written_ - read_; }

  // A rank opens its end when it first has an operation that needs it.
  enum End { kWriter, kReader };
  bool IsOpen(End end) const { return is_open_[end]; }
  void Open(End end) { is_open_[end] = true; }

  // Each moves as many bytes as it can, and gives their number.
  std::size_t Write(std::span<const std::byte> bytes) {
    const std::size_t size = std::min(bytes.size(), kCapacity - waiting());
    const std::size_t start = written_ % kCapacity;
    const std::size_t before_end = std::min(size, kCapacity - start);
    std::copy_n(bytes.data(), before_end, ring_ + start);
    std::copy_n(bytes.data() + before_end, size - before_end, ring_);
    written_ += size;
    return size;
  }

  std::size_t Read(std::span<std::byte> bytes) {
    const std::size_t size = std::min(bytes.size(), waiting());
    const std::size_t start = read_ % kCapacity;
    const std::size_t before_end = std::min(size, kCapacity - start);
    std::copy_n(ring_ + start, before_end, bytes.data());
    std::copy_n(ring_, size - before_end, bytes.data() + before_end);
    read_ += size;
    return size;
  }

 private:
  static constexpr std::size_t kCapacity = std::size_t{256} << 10;

  alignas(64) std::atomic<std::uint64_t> written_;
  alignas(64) std::atomic<std::uint64_t> read_;
  std::atomic<bool> is_open_[2];
  std::byte ring_[kCapacity];
};

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_PIPE_H_
