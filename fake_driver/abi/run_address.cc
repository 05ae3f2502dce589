#include "cuseam/fake_driver/abi/run_address.h"

#include <fcntl.h>

#include <cstring>
#include <sstream>

namespace cuseam::abi {
namespace {

sockaddr_un SocketAt(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return address;
}

// A word with room for one descriptor.
struct Message {
  explicit Message(std::uint64_t first) : word(first) {}
  Message(const Message&) = delete;
  Message& operator=(const Message&) = delete;

  std::uint64_t word;
  iovec bytes{&word, sizeof word};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr header{nullptr, 0, &bytes, 1, control, CMSG_LEN(sizeof(int)), 0};
};

struct flock LockOn(off_t byte, short type) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

}  // namespace

std::optional<RunAddress> RunAddress::Parse(const std::string& text) {
  RunAddress run;
  std::istringstream fields(text);
  fields >> run.launcher >> run.descriptor >> run.device >> run.inode >> run.name >> run.secret;
  return fields ? std::optional(run) : std::nullopt;
}

std::string RunAddress::ToString() const {
  std::ostringstream text;
  text << launcher << ' ' << descriptor << ' ' << device << ' ' << inode << ' ' << name << ' '
       << secret;
  return text.str();
}

sockaddr_un RunAddress::AbstractSocket() const {
  return SocketAt('\0' + ("cuseam-" + std::to_string(name)));
}

sockaddr_un RunAddress::SocketOnDisk() const {
  return SocketAt("/tmp/cuseam-" + std::to_string(name));
}

bool SendDescriptor(int socket, const sockaddr_un* to, std::uint64_t secret, int descriptor) {
  Message message(secret);
  message.header.msg_name = const_cast<sockaddr_un*>(to);
  message.header.msg_namelen = to != nullptr ? sizeof *to : 0;
  cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
  *rights = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
  return sendmsg(socket, &message.header, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}

internal::Descriptor ReceiveDescriptor(int socket, std::uint64_t secret) {
  Message message(~secret);
  int number = -1;
  if (recvmsg(socket, &message.header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) >= 0) {
    const cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
    if (rights != nullptr) std::memcpy(&number, CMSG_DATA(rights), sizeof number);
  }
  internal::Descriptor received(number);
  return message.word == secret ? std::move(received) : internal::Descriptor();
}

RunFlags::RunFlags(const std::string& core_library, const RunAddress& run)
    : file_(open(core_library.c_str(), O_RDONLY | O_CLOEXEC)),
      first_byte_((off_t{1} << 40) + off_t{run.name} * kFlagCount) {}

void RunFlags::Raise(Flag flag) const {
  struct flock lock = LockOn(first_byte_ + flag, F_RDLCK);
  fcntl(file_.get(), F_OFD_SETLK, &lock);
}

bool RunFlags::IsRaisedElsewhere(Flag flag) const {
  struct flock lock = LockOn(first_byte_ + flag, F_WRLCK);
  return fcntl(file_.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

}  // namespace cuseam::abi
