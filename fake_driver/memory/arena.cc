#include "cuseam/fake_driver/memory/arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "cuseam/fake_driver/base/arithmetic.h"

namespace cuseam::model {
namespace {

constexpr std::size_t kWindowSize = kGiB;

std::uint64_t WindowOf(std::uint64_t offset) { return offset - offset % kWindowSize; }

}  // namespace

Arena::Arena(SharedFile file) : accounts_(std::move(file)), zone_(accounts_.Join()) {
  ranges_.AddRegion(zone_, kZoneSize);
}

Arena::~Arena() {
  for (const auto& [start, bytes] : windows_) munmap(bytes, kWindowSize);
}

std::uint64_t Arena::Allocate(std::size_t size, Contents contents) {
  std::unique_lock lock(accounts_);
  if (spare_page_ && size == kDevicePage) {
    const std::uint64_t offset = *std::exchange(spare_page_, std::nullopt);
    if (contents == Contents::kAnything) return offset;
    // The first of the host's pages is kept, since poison is about to be written to it.
    const std::span<std::byte> kept = MappedBytes(offset, getpagesize());
    std::ranges::fill(kept, std::byte{0});
    Discard(lock, offset + kept.size(), size - kept.size());
    return offset;
  }
  if (loans_.size() > loans_before_collecting_) CollectLoans();
  // Small ranges are aligned to their size, so that they never straddle a window.
  const std::optional<std::uint64_t> offset = ranges_.Allocate(size, std::min(size, kDevicePage));
  Require(offset.has_value(), CUDA_ERROR_OUT_OF_MEMORY,
          "the process's part of the fake machine's shared file is full");
  return *offset;
}

void Arena::Free(std::uint64_t offset, std::size_t size) {
  std::unique_lock lock(accounts_);
  if (size == kDevicePage && !spare_page_) {
    spare_page_ = offset;
    return;
  }
  Discard(lock, offset, size);
  ranges_.Free(offset, size);
}

void Arena::Discard(std::unique_lock<Accounts>& lock, std::uint64_t offset, std::size_t size) {
  const std::span<std::byte> mapped = MappedBytes(offset, size);
  lock.unlock();
  // A mapping, unlike a descriptor, needs no system call to show that it is still ours.
  if (mapped.size() < size || madvise(mapped.data(), size, MADV_REMOVE) != 0)
    file().Discard(offset, size);
  lock.lock();
}

void Arena::Lend(SharedId id, std::uint64_t offset, std::size_t size) {
  const std::lock_guard lock(accounts_);
  loans_.push_back({id, offset, size});
}

std::span<std::byte> Arena::Bytes(std::uint64_t offset, std::size_t size) {
  const std::lock_guard lock(accounts_);
  if (const std::span<std::byte> mapped = MappedBytes(offset, size); !mapped.empty()) return mapped;
  const std::uint64_t start = WindowOf(offset);
  if (!windows_.contains(start)) windows_.emplace(start, file().Map(start, kWindowSize));
  return MappedBytes(offset, size);
}

std::span<std::byte> Arena::MappedBytes(std::uint64_t offset, std::size_t size) const {
  const auto window = windows_.find(WindowOf(offset));
  if (window == windows_.end()) return {};
  const std::uint64_t within = offset - window->first;
  return {window->second + within, std::min(size, kWindowSize - within)};
}

void Arena::CollectLoans() {
  std::erase_if(loans_, [&](const Loan& loan) {
    if (accounts_.Exists(loan.id)) return false;
    ranges_.Free(loan.offset, loan.size);
    return true;
  });
  loans_before_collecting_ = 2 * loans_.size();
}

}  // namespace cuseam::model
