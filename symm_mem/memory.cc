#include "cuseam/symm_mem/memory.h"

#include "cuseam/driver/check.h"
#include "cuseam/symm_mem/device.h"
#include "cuseam/symm_mem/group_state.h"

namespace cuseam {
namespace {

// No peer waits for a one-sided call, so its failure leaves the group whole.
template <class Queue>
Result<> OneSided(const symm::GroupState& group, const Queue& queue) {
  CUSEAM_RETURN_IF_ERROR(group.agreement().status());
  return group.place().Enter().and_then(
      [&](auto&& /*scope*/) { return queue(*group.place().driver); });
}

}  // namespace

CUdeviceptr SymmetricBuffer::address() const { return state_->physical->mapping.address(); }
std::size_t SymmetricBuffer::size() const { return state_->size; }

int SymmetricMemory::rank() const { return state_->group->agreement().rank(); }
int SymmetricMemory::ranks() const { return static_cast<int>(buffers().size()); }
std::size_t SymmetricMemory::size() const { return state_->size; }
std::size_t SymmetricMemory::pad_size() const { return state_->group->options().pad_size; }
std::span<const CUdeviceptr> SymmetricMemory::buffers() const {
  return state_->region->addresses();
}
std::span<const CUdeviceptr> SymmetricMemory::pads() const { return state_->pad.addresses; }
CUdeviceptr SymmetricMemory::device_buffers() const { return state_->device_lists; }
CUdeviceptr SymmetricMemory::device_pads() const {
  return state_->device_lists + buffers().size_bytes();
}
unsigned SymmetricMemory::channels() const { return pad_size() / 4 / ranks(); }

SymmetricView SymmetricMemory::ForKernels() const {
  return {rank(),
          ranks(),
          channels(),
          device_buffers(),
          device_pads(),
          multicast_address().value_or(0),
          state_->group->launcher().waiting()};
}

Result<CUdeviceptr> SymmetricMemory::multicast_address() const {
  if (state_->multicast) return (*state_->multicast)->address();
  Error reason = state_->multicast.error();
  reason.message.insert(0, "multicast is unavailable: ");
  return tl::unexpected(std::move(reason));
}

Result<CUdeviceptr> SymmetricMemory::Locate(Area area, int rank, std::size_t offset,
                                            std::size_t count, std::size_t size,
                                            std::size_t alignment) const {
  CUSEAM_RETURN_IF_ERROR(symm::CheckRankAndSize(rank, ranks()));
  const bool is_pad = area == Area::kPad;
  const std::size_t limit = is_pad ? pad_size() : state_->size;
  if (offset % alignment != 0)
    return BadArgument("offset " + std::to_string(offset) + " is not a multiple of " +
                       std::to_string(alignment));
  if (offset > limit || count > (limit - offset) / size) {
    return BadArgument("asked for " + std::to_string(count) + " x " + std::to_string(size) +
                       " bytes at offset " + std::to_string(offset) +
                       (is_pad ? "; the pad has " : "; the buffer has ") + std::to_string(limit));
  }
  return (is_pad ? pads() : buffers())[rank] + offset;
}

Result<> SymmetricMemory::CheckChannel(unsigned channel) const {
  if (channel >= channels()) {
    return BadArgument("asked for channel " + std::to_string(channel) + "; a pad of " +
                       std::to_string(pad_size()) + " bytes has 0 to " +
                       std::to_string(channels() - 1) + " for " + std::to_string(ranks()) +
                       " ranks");
  }
  return {};
}

Result<> SymmetricMemory::Signal(int put_to, int wait_for, unsigned channel,
                                 CUstream stream) const {
  CUSEAM_RETURN_IF_ERROR(CheckChannel(channel));
  const symm::Signal signal{
      .pads = device_pads(), .channel = channel, .put_to = put_to, .wait_for = wait_for};
  return state_->group->Enqueue(
      [&] { return state_->group->launcher().Run(signal, pads(), stream); });
}

Result<> SymmetricMemory::Barrier(unsigned channel, CUstream stream) const {
  return Signal(symm::Signal::kEverybody, symm::Signal::kEverybody, channel, stream);
}

Result<> SymmetricMemory::PutSignal(int to, unsigned channel, CUstream stream) const {
  CUSEAM_RETURN_IF_ERROR(symm::CheckRankAndSize(to, ranks()));
  return Signal(to, symm::Signal::kNobody, channel, stream);
}

Result<> SymmetricMemory::WaitSignal(int from, unsigned channel, CUstream stream) const {
  CUSEAM_RETURN_IF_ERROR(symm::CheckRankAndSize(from, ranks()));
  return Signal(symm::Signal::kNobody, from, channel, stream);
}

Result<> SymmetricMemory::Memset32(Area area, int rank, std::size_t offset, std::uint32_t value,
                                   std::size_t count, CUstream stream) const {
  CUSEAM_ASSIGN_OR_RETURN(const auto words, View<std::uint32_t>(rank, offset, count, area));
  return OneSided(*state_->group, [&](IDriver& driver) {
    return CUSEAM_CALL(driver, MemsetD32Async, words.address, value, count, stream);
  });
}

Result<> SymmetricMemory::StreamWriteValue32(Area area, int rank, std::size_t offset,
                                             std::uint32_t value, CUstream stream) const {
  CUSEAM_ASSIGN_OR_RETURN(const auto word, View<std::uint32_t>(rank, offset, 1, area));
  return OneSided(*state_->group, [&](IDriver& driver) {
    return CUSEAM_CALL(driver, StreamWriteValue32, stream, word.address, value, 0);
  });
}

Result<> SymmetricMemory::Put(int to, std::size_t offset, CUdeviceptr source, std::size_t size,
                              CUstream stream) const {
  CUSEAM_ASSIGN_OR_RETURN(const auto bytes, View<std::byte>(to, offset, size));
  return OneSided(*state_->group, [&](IDriver& driver) {
    return CUSEAM_CALL(driver, MemcpyDtoDAsync, bytes.address, source, size, stream);
  });
}

Result<> SymmetricMemory::Get(CUdeviceptr destination, int from, std::size_t offset,
                              std::size_t size, CUstream stream) const {
  CUSEAM_ASSIGN_OR_RETURN(const auto bytes, View<std::byte>(from, offset, size));
  return OneSided(*state_->group, [&](IDriver& driver) {
    return CUSEAM_CALL(driver, MemcpyDtoDAsync, destination, bytes.address, size, stream);
  });
}

// The peer waits for this one, so a copy that fails breaks the group.
Result<> SymmetricMemory::PutWithSignal(int to, std::size_t offset, CUdeviceptr source,
                                        std::size_t size, unsigned channel, CUstream stream) const {
  CUSEAM_ASSIGN_OR_RETURN(const auto bytes, View<std::byte>(to, offset, size));
  CUSEAM_RETURN_IF_ERROR(CheckChannel(channel));
  CUSEAM_RETURN_IF_ERROR(state_->group->EnqueueCopy(bytes.address, source, size, stream));
  return PutSignal(to, channel, stream);
}

}  // namespace cuseam
