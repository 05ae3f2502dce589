#ifndef CUSEAM_FAKE_DRIVER_MEMORY_VIEW_H_
#define CUSEAM_FAKE_DRIVER_MEMORY_VIEW_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cuseam/fake_driver/base/function_ref.h"

namespace cuseam::model {

class Storage;

// The host bytes behind a range of device addresses. It keeps them alive, so it may be used
// without the process's lock. Positions count from the start of the range.
class View {
 public:
  struct Piece {
    std::size_t position;
    std::span<std::byte> bytes;
    std::uint64_t file_offset;  // In the shared file, or 0 for bytes that are not in it.
  };

  View() = default;
  explicit View(std::span<std::byte> host) { Append(host, 0); }

  void Append(std::span<std::byte> bytes, std::uint64_t file_offset);
  void KeepAlive(std::shared_ptr<const Storage> storage) { owners_.push_back(std::move(storage)); }

  // Appends the same range of each member of a multicast object. Writes go to them all.
  void AppendReplicas(std::vector<View> members);

  std::size_t size() const { return size_; }
  std::span<const Piece> pieces() const { return pieces_; }
  std::span<const std::shared_ptr<const Storage>> owners() const { return owners_; }

  // The addresses of an aligned word: one, or one for each member of a multicast object.
  std::vector<std::byte*> WordsAt(std::size_t position) const;

  // Calls `visit(position, bytes)` for each part of a range, or for a write, each copy of it.
  void ForEachPart(std::size_t position, std::size_t size, bool writes,
                   FunctionRef<void(std::size_t, std::span<std::byte>)> visit) const;

  void CopyFrom(std::size_t position, const View& source, std::size_t source_position,
                std::size_t size) const;

  // Repeats a pattern of 1, 2 or 4 bytes.
  void Fill(std::size_t position, std::size_t size, std::span<const std::byte> pattern) const;

 private:
  // Calls visit(position, bytes, piece) for each part of a range.
  template <class Visit>
  void ForEach(std::size_t position, std::size_t size, bool all_replicas, Visit visit) const;

  std::size_t size_ = 0;
  std::vector<Piece> pieces_;    // In order, with no gaps.
  std::vector<Piece> replicas_;  // Further copies of some of them.
  std::vector<std::shared_ptr<const Storage>> owners_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MEMORY_VIEW_H_
