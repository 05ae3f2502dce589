// What a check keeps about memory, by the address of its bytes on the host. So two mappings of the
// same memory have one shadow.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_SHADOW_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_SHADOW_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>

namespace cuseam::checks {

using Bytes = std::span<const std::byte>;

inline constexpr std::size_t kShadowPage = 64 << 10;

inline std::size_t OffsetInPage(const std::byte* at) {
  return reinterpret_cast<std::uintptr_t>(at) % kShadowPage;
}

// Calls `visit` with the part of a range that is in each page.
template <class Visit>
void ForEachPageOf(Bytes range, Visit visit) {
  while (!range.empty()) {
    const std::size_t size = std::min(range.size(), kShadowPage - OffsetInPage(range.data()));
    visit(range.first(size));
    range = range.subspan(size);
  }
}

// A Cell for each `kCellSize` bytes. A page whose cells are all alike keeps one, and a page that is
// absent has new ones.
template <class Cell, std::size_t kCellSize>
class Shadow {
 public:
  static constexpr std::size_t kCells = kShadowPage / kCellSize;

  class Page {
   public:
    bool is_uniform() const { return cells_ == nullptr; }

    // Of a uniform page, what each cell is.
    Cell& every_cell() { return every_cell_; }

    // `cell` may be one of the page's own.
    void MakeUniform(const Cell& cell) {
      every_cell_ = cell;
      cells_ = nullptr;
    }

    // The cell of an address, which the rest of the page's follow. The page is then not uniform.
    Cell* CellAt(const std::byte* at) {
      if (cells_ == nullptr) [[unlikely]]
        Spread();
      return &cells_[OffsetInPage(at) / kCellSize];
    }

   private:
    [[gnu::noinline]] void Spread() {
      cells_ = std::make_unique_for_overwrite<Cell[]>(kCells);
      std::fill_n(cells_.get(), kCells, every_cell_);
    }

    Cell every_cell_{};
    std::unique_ptr<Cell[]> cells_;
  };

  // Null if it is absent.
  Page* Find(const std::byte* at) {
    Recent& recent = RecentFor(at);
    if (recent.number != NumberOf(at)) [[unlikely]] {
      const auto found = pages_.find(NumberOf(at));
      recent = {NumberOf(at), found != pages_.end() ? &found->second : nullptr};
    }
    return recent.page;
  }

  Page& At(const std::byte* at) {
    if (Page* page = Find(at)) [[likely]]
      return *page;
    return *(RecentFor(at).page = &pages_[NumberOf(at)]);
  }

  void Remove(const std::byte* at) {
    pages_.erase(NumberOf(at));
    RecentFor(at) = {};
  }

 private:
  struct Recent {
    std::uintptr_t number = 0;
    Page* page = nullptr;
  };

  static std::uintptr_t NumberOf(const std::byte* at) {
    return reinterpret_cast<std::uintptr_t>(at) / kShadowPage;
  }

  // Arrays that are used together often lie a power of two apart.
  Recent& RecentFor(const std::byte* at) {
    return recent_[NumberOf(at) * 0x9e3779b97f4a7c15 >> 56];
  }

  std::unordered_map<std::uintptr_t, Page> pages_;
  std::array<Recent, 256> recent_;
};

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_SHADOW_H_
