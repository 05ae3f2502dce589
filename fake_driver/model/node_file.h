// What the processes of one fake machine share: a sparse file in memory, with no name.
//
// It is cut into zones. The first holds the accounts and the ledgers, and each process takes
// another for the bytes of its device memory. So any process can map any other's memory, and no
// allocation costs a descriptor. The file goes when its last process does.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_NODE_FILE_H_
#define CUSEAM_FAKE_DRIVER_MODEL_NODE_FILE_H_

#include <cstdint>
#include <string>

#include "cuseam/driver/descriptor.h"
#include "cuseam/driver/result.h"

namespace cuseam::model {

inline constexpr std::uint64_t kZoneSize = std::uint64_t{1} << 46;
inline constexpr std::uint64_t kZoneCount = std::uint64_t{1} << 16;

class NodeFile {
 public:
  static Result<NodeFile> Create();

  // Opens the SharedPath of another process's file.
  static Result<NodeFile> Open(const std::string& path);

  // The same file through a new open file description, which has locks of its own.
  Result<NodeFile> Reopen() const;

  int descriptor() const { return file_.get(); }
  int Detach() { return file_.Detach(); }
  std::string SharedPath() const { return file_.SharedPath(); }

  // Tells machines apart.
  std::uint64_t id() const { return id_; }
  bool IsSameFile(int other) const;

  // Maps a range, at `fixed` if that is given. Throws a Failure if the host refuses.
  std::byte* Map(std::uint64_t offset, std::size_t size, void* fixed = nullptr) const;

  // Gives the host back the pages of a range, which then reads as zeros.
  void Discard(std::uint64_t offset, std::uint64_t size) const;

  // A token is held for as long as any process has this description open, or is being sent it.
  // So the kernel does the counting, even when a holder is killed.
  bool HoldToken(std::uint64_t token) const;
  void DropToken(std::uint64_t token) const;
  bool IsTokenHeldElsewhere(std::uint64_t token) const;

 private:
  explicit NodeFile(internal::Descriptor file);

  internal::Descriptor file_;
  std::uint64_t id_ = 0;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_NODE_FILE_H_
