#include "cuseam/fake_driver/memory/view.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <iterator>

#include "cuseam/fake_driver/base/arithmetic.h"

namespace cuseam::model {
namespace {

// Zeroes the whole device pages of a range by giving them back to the host, so that clearing a
// large buffer costs no memory.
void Clear(std::span<std::byte> bytes) {
  const CUdeviceptr start = AddressOf(bytes.data());
  const CUdeviceptr end = start + bytes.size();
  const CUdeviceptr first_page = RoundUp(start, kDevicePage);
  const CUdeviceptr last_page = end / kDevicePage * kDevicePage;
  if (first_page < last_page &&
      madvise(PointerTo(first_page), last_page - first_page, MADV_REMOVE) == 0) {
    std::memset(bytes.data(), 0, first_page - start);
    std::memset(PointerTo(last_page), 0, end - last_page);
  } else {
    std::memset(bytes.data(), 0, bytes.size());
  }
}

void Repeat(std::span<std::byte> bytes, std::span<const std::byte> pattern) {
  constexpr std::size_t kCachedRun = 16 * kKiB;
  std::ranges::copy(pattern, bytes.begin());
  for (std::size_t filled = pattern.size(); filled < bytes.size();) {
    const std::size_t run = std::min({filled, kCachedRun, bytes.size() - filled});
    std::memcpy(bytes.data() + filled, bytes.data(), run);
    filled += run;
  }
}

}  // namespace

void View::Append(std::span<std::byte> bytes, std::uint64_t file_offset) {
  pieces_.push_back({size_, bytes, file_offset});
  size_ += bytes.size();
}

void View::AppendReplicas(std::vector<View> members) {
  for (View& member : members) {
    for (Piece& piece : member.pieces_) {
      piece.position += size_;
      (&member == members.data() ? pieces_ : replicas_).push_back(piece);
    }
    std::ranges::move(member.owners_, std::back_inserter(owners_));
  }
  size_ += members.front().size_;
}

template <class Visit>
void View::ForEach(std::size_t position, std::size_t size, bool all_replicas, Visit visit) const {
  const auto visit_overlap = [&](const Piece& piece) {
    const std::size_t first = std::max(position, piece.position);
    const std::size_t last = std::min(position + size, piece.position + piece.bytes.size());
    if (first < last)
      visit(first, piece.bytes.subspan(first - piece.position, last - first), piece);
  };
  auto piece = std::prev(std::ranges::upper_bound(pieces_, position, {}, &Piece::position));
  for (; piece != pieces_.end() && piece->position < position + size; ++piece)
    visit_overlap(*piece);
  if (all_replicas) std::ranges::for_each(replicas_, visit_overlap);
}

std::vector<std::byte*> View::WordsAt(std::size_t position) const {
  std::vector<std::byte*> words;
  ForEach(position, 1, true, [&](std::size_t, std::span<std::byte> bytes, const Piece&) {
    words.push_back(bytes.data());
  });
  return words;
}

void View::ForEachPart(std::size_t position, std::size_t size, bool writes,
                       FunctionRef<void(std::size_t, std::span<std::byte>)> visit) const {
  ForEach(position, size, writes,
          [&](std::size_t at, std::span<std::byte> bytes, const Piece&) { visit(at, bytes); });
}

void View::CopyFrom(std::size_t position, const View& source, std::size_t source_position,
                    std::size_t size) const {
  ForEach(position, size, true, [&](std::size_t at, std::span<std::byte> to, const Piece&) {
    const std::size_t first = source_position + (at - position);
    source.ForEach(first, to.size(), false,
                   [&](std::size_t from_at, std::span<std::byte> from, const Piece&) {
                     std::memmove(to.data() + (from_at - first), from.data(), from.size());
                   });
  });
}

void View::Fill(std::size_t position, std::size_t size, std::span<const std::byte> pattern) const {
  const bool zeros = std::ranges::all_of(pattern, [](std::byte b) { return b == std::byte{0}; });
  ForEach(position, size, true, [&](std::size_t, std::span<std::byte> bytes, const Piece& piece) {
    zeros&& piece.file_offset != 0 ? Clear(bytes) : Repeat(bytes, pattern);
  });
}

}  // namespace cuseam::model
