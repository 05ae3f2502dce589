// How a process finds the shared file of its run, from whatever sandbox it is in.
//
// No one way works everywhere, so there are several. run_finder.cc tries them, and the launcher's
// RunHost serves them. None leaves anything on disk unless all the others have failed.
#ifndef CUSEAM_FAKE_DRIVER_ABI_RUN_ADDRESS_H_
#define CUSEAM_FAKE_DRIVER_ABI_RUN_ADDRESS_H_

#include <sys/socket.h>
#include <sys/un.h>

#include <cstdint>
#include <optional>
#include <string>

#include "cuseam/driver/descriptor.h"

namespace cuseam::abi {

struct RunAddress {
  static std::optional<RunAddress> Parse(const std::string& text);
  std::string ToString() const;

  // Datagram sockets. A request is the secret with a socket, on which the file is sent back.
  sockaddr_un AbstractSocket() const;
  sockaddr_un SocketOnDisk() const;

  int launcher = 0;
  int descriptor = 0;  // Its number in the launcher, and in whoever inherited it.
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint32_t name = 0;    // Other users can see it.
  std::uint64_t secret = 0;  // They cannot.
};

// With no address, on a connected socket. Never blocks.
bool SendDescriptor(int socket, const sockaddr_un* to, std::uint64_t secret, int descriptor);

// None unless a message is waiting, and has the secret.
internal::Descriptor ReceiveDescriptor(int socket, std::uint64_t secret);

// What a launcher and a process can tell each other when they share nothing but the fake's core
// library. A flag is a read lock on a byte far past its end, and falls when its holder exits.
class RunFlags {
 public:
  enum Flag { kRunning, kSocketWanted, kSocketReady, kLost, kLossKnown, kFlagCount };

  RunFlags(const std::string& core_library, const RunAddress& run);

  void Raise(Flag flag) const;
  bool IsRaisedElsewhere(Flag flag) const;

 private:
  internal::Descriptor file_;
  off_t first_byte_;
};

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_RUN_ADDRESS_H_
