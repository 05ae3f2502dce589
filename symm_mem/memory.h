// Memory that every rank of a group has, and the signals and one-sided copies on it.

#ifndef CUSEAM_SYMM_MEM_MEMORY_H_
#define CUSEAM_SYMM_MEM_MEMORY_H_

#include <cstdint>
#include <memory>
#include <span>

#include "cuseam/driver/result.h"

namespace cuseam {

namespace symm {
class GroupState;
struct BufferState;
struct MemoryState;
struct Access;
}  // namespace symm

struct SymmetricView;  // In device.h.

// One rank's allocation. A handle, as SymmetricGroup is.
class SymmetricBuffer {
 public:
  CUdeviceptr address() const;
  std::size_t size() const;

  SymmetricBuffer(const SymmetricBuffer&) = default;
  SymmetricBuffer& operator=(const SymmetricBuffer&) = default;
  ~SymmetricBuffer() = default;

 private:
  friend class SymmetricGroup;

  explicit SymmetricBuffer(std::shared_ptr<symm::BufferState> state) : state_(std::move(state)) {}

  std::shared_ptr<symm::BufferState> state_;
};

enum class Area { kBuffer, kPad };

// Elements in device memory, which the host cannot touch.
template <class T>
struct DeviceSpan {
  T* data() const { return reinterpret_cast<T*>(address); }
  std::size_t size_bytes() const { return size * sizeof(T); }

  CUdeviceptr address = 0;
  std::size_t size = 0;
};

// Every rank's buffer and signal pad, as this rank sees them. A handle, which keeps them mapped.
// Unmapping waits for the context's work, as cuMemFree does.
//
// Calls that take a stream are ordered in it, can be captured, and work whatever context is
// current. The stream is one of the group's context. Offsets are in bytes.
class SymmetricMemory {
 public:
  int rank() const;
  int ranks() const;
  std::size_t size() const;
  std::size_t pad_size() const;

  // By rank. A pad starts as zeros.
  std::span<const CUdeviceptr> buffers() const;
  std::span<const CUdeviceptr> pads() const;

  // The same two lists in device memory, for kernels.
  CUdeviceptr device_buffers() const;
  CUdeviceptr device_pads() const;

  // For the functions of device.h.
  SymmetricView ForKernels() const;

  // The address that stands for every rank's buffer, or why there is none.
  Result<CUdeviceptr> multicast_address() const;

  template <class T>
  Result<DeviceSpan<T>> View(int rank, std::size_t offset, std::size_t count,
                             Area area = Area::kBuffer) const {
    CUSEAM_ASSIGN_OR_RETURN(const CUdeviceptr address,
                            Locate(area, rank, offset, count, sizeof(T), alignof(T)));
    return DeviceSpan<T>{address, count};
  }

  // A channel is a word for each rank in each pad, and one stream at a time uses it.
  unsigned channels() const;
  Result<> Barrier(unsigned channel, CUstream stream) const;

  // A put waits until the peer has taken the one before it.
  Result<> PutSignal(int to, unsigned channel, CUstream stream) const;
  Result<> WaitSignal(int from, unsigned channel, CUstream stream) const;

  Result<> Memset32(Area area, int rank, std::size_t offset, std::uint32_t value, std::size_t count,
                    CUstream stream) const;
  Result<> StreamWriteValue32(Area area, int rank, std::size_t offset, std::uint32_t value,
                              CUstream stream) const;

  // The peer takes no part in these.
  Result<> Put(int to, std::size_t offset, CUdeviceptr source, std::size_t size,
               CUstream stream) const;
  Result<> Get(CUdeviceptr destination, int from, std::size_t offset, std::size_t size,
               CUstream stream) const;

  // A Put and then a PutSignal. The bytes go at once, whether or not the peer is done with the
  // last.
  Result<> PutWithSignal(int to, std::size_t offset, CUdeviceptr source, std::size_t size,
                         unsigned channel, CUstream stream) const;

  SymmetricMemory(const SymmetricMemory&) = default;
  SymmetricMemory& operator=(const SymmetricMemory&) = default;
  ~SymmetricMemory() = default;

 private:
  friend class SymmetricGroup;
  friend struct symm::Access;

  explicit SymmetricMemory(std::shared_ptr<symm::MemoryState> state) : state_(std::move(state)) {}

  Result<CUdeviceptr> Locate(Area area, int rank, std::size_t offset, std::size_t count,
                             std::size_t size, std::size_t alignment) const;
  Result<> CheckChannel(unsigned channel) const;
  Result<> Signal(int put_to, int wait_for, unsigned channel, CUstream stream) const;

  std::shared_ptr<symm::MemoryState> state_;
};

}  // namespace cuseam

#endif  // CUSEAM_SYMM_MEM_MEMORY_H_
