#include "cuseam/symm_mem/mesh.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <thread>

#include "cuseam/symm_mem/kernels/parameters.h"
#include "cuseam/symm_mem/messages.h"

namespace cuseam::symm {
namespace {

struct Hello {
  int rank;
  int size;
};

tl::unexpected<Error> SystemError(const std::string& what) {
  return tl::unexpected(
      Error{.code = CUDA_ERROR_OPERATING_SYSTEM, .message = what + ": " + std::strerror(errno)});
}

// The name is hashed, so that one of any length fits.
sockaddr_un AddressOf(const std::string& name, int rank) {
  unsigned long long hash = 0xcbf29ce484222325;
  for (const unsigned char letter : name) hash = (hash ^ letter) * 0x100000001b3;
  sockaddr_un address{.sun_family = AF_UNIX};
  std::snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "cuseam/%u/%llx/%d", geteuid(),
                hash, rank);
  return address;
}

Descriptor NewSocket() {
  return Descriptor(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

// An abstract name has no permissions of its own.
bool IsOurUser(const Descriptor& connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == geteuid();
}

// False at the deadline.
bool WaitToRead(std::vector<pollfd>& watched, Deadline deadline) {
  for (;;) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - Deadline::clock::now()).count();
    if (poll(watched.data(), watched.size(), static_cast<int>(std::clamp<long>(left, 0, 1000))) > 0)
      return true;
    if (left <= 0) return false;
  }
}

// Each starts with a byte of its own, so that an empty one is not the end of the connection.
struct Packet {
  explicit Packet(std::string content) : bytes(std::move(content)) {}

  std::string bytes;
  iovec vector{bytes.data(), bytes.size()};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr header{nullptr, 0, &vector, 1, control, sizeof control, 0};
};

bool Send(const Descriptor& connection, const std::string& text, int descriptor = -1) {
  Packet packet("c" + text);
  cmsghdr* rights = CMSG_FIRSTHDR(&packet.header);
  *rights = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
  if (descriptor < 0) packet.header.msg_controllen = 0;
  return sendmsg(connection.get(), &packet.header, MSG_NOSIGNAL) > 0;
}

// Empty at the end of the connection.
std::optional<Letter> Receive(const Descriptor& connection, int flags = 0) {
  Packet packet(std::string(IBootstrap::kLargestMessage + 1, '\0'));
  const auto receive = [&] {
    return recvmsg(connection.get(), &packet.header, flags | MSG_CMSG_CLOEXEC | MSG_DONTWAIT);
  };
  ssize_t size = receive();
  if (size < 0 && errno == ECONNRESET) size = receive();  // That is reported before what is queued.
  if (size <= 0) return std::nullopt;
  int descriptor = -1;
  if (cmsghdr* rights = CMSG_FIRSTHDR(&packet.header))
    std::memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
  return Letter{packet.bytes.substr(1, size - 1), Descriptor(descriptor)};
}

}  // namespace

Result<std::unique_ptr<Mesh>> Mesh::Listen(const std::string& name, int rank, int size) {
  CUSEAM_RETURN_IF_ERROR(CheckRankAndSize(rank, size));
  std::unique_ptr<Mesh> mesh(new Mesh(name, rank, size));
  mesh->listener_ = NewSocket();
  const sockaddr_un address = AddressOf(name, rank);
  if (bind(mesh->listener_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) !=
          0 ||
      listen(mesh->listener_.get(), 2 * kMostRanks) != 0) {
    if (errno == EADDRINUSE)
      return BadArgument("another process is already rank " + std::to_string(rank) + " of '" +
                         name + "'");
    return SystemError("cannot listen on a Unix socket");
  }
  return mesh;
}

Result<> Mesh::Connect(const Hope& may_come, Deadline deadline) {
  for (int peer = 0; peer < size(); ++peer) {
    if (peer != rank_) CUSEAM_RETURN_IF_ERROR(ConnectTo(peer, may_come, deadline));
  }
  CUSEAM_RETURN_IF_ERROR(AcceptAll(deadline));

  // Nobody goes on until all have stopped listening, so the name can be used again at once.
  listener_ = Descriptor();
  CUSEAM_RETURN_IF_ERROR(AllGather("", deadline));
  return {};
}

Result<> Mesh::ConnectTo(int peer, const Hope& may_come, Deadline deadline) {
  const sockaddr_un address = AddressOf(name_, peer);
  Descriptor connection = NewSocket();
  while (connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) !=
         0) {
    if (errno != ECONNREFUSED && errno != EAGAIN)
      return SystemError("cannot connect to rank " + std::to_string(peer));
    if (errno == ECONNREFUSED) CUSEAM_RETURN_IF_ERROR(may_come ? may_come() : RankIsGone(peer));
    if (const auto departed = Departures(); !departed.empty()) return Lost(departed.front().rank);
    if (Deadline::clock::now() >= deadline) return RankTimedOut(peer);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (!IsOurUser(connection))
    return BadArgument("another user has taken the socket of rank " + std::to_string(peer));
  if (!Send(connection, Encode(Hello{rank_, size()}))) return RankIsGone(peer);
  outgoing_[peer] = std::move(connection);
  return {};
}

Result<> Mesh::AcceptAll(Deadline deadline) {
  std::vector<Descriptor> strangers;  // They have not said who they are yet.
  for (int missing = 0; missing < size();) {
    if (missing == rank_ || incoming_[missing]) {
      ++missing;
      continue;
    }
    std::vector<pollfd> watched;
    watched.reserve(strangers.size() + 1 + size());
    for (const Descriptor& stranger : strangers) watched.push_back({stranger.get(), POLLIN});
    watched.push_back({listener_.get(), POLLIN});
    for (const Descriptor& connection : outgoing_) watched.push_back({connection.get(), POLLIN});
    if (!WaitToRead(watched, deadline) || Deadline::clock::now() > deadline)
      return RankTimedOut(missing);

    for (std::size_t i = strangers.size(); i-- > 0;) {
      if (watched[i].revents == 0) continue;
      Descriptor connection = std::move(strangers[i]);
      strangers.erase(strangers.begin() + i);
      const std::optional<Hello> hello = Decode<Hello>(Receive(connection).value_or(Letter()).text);
      if (!hello || hello->rank < 0 || hello->rank == rank_) continue;
      if (hello->size != size()) {
        return BadArgument("rank " + std::to_string(hello->rank) + " expects " +
                           std::to_string(hello->size) + " ranks, and rank " +
                           std::to_string(rank_) + " expects " + std::to_string(size()));
      }
      if (hello->rank < size() && !incoming_[hello->rank])
        incoming_[hello->rank] = std::move(connection);
    }
    if (const auto departed = Departures(); !departed.empty()) return Lost(departed.front().rank);
    Descriptor accepted(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (!accepted && (errno == EMFILE || errno == ENFILE))
      return SystemError("cannot accept a rank");
    if (accepted && IsOurUser(accepted)) strangers.push_back(std::move(accepted));
  }
  return {};
}

Result<std::vector<std::string>> Mesh::AllGather(const std::string& message, Deadline deadline) {
  CUSEAM_ASSIGN_OR_RETURN(std::vector<Letter> letters, Exchange(message, -1, deadline));
  std::vector<std::string> messages(letters.size());
  std::ranges::transform(letters, messages.begin(), &Letter::text);
  return messages;
}

Result<std::vector<Letter>> Mesh::Exchange(const std::string& message, int descriptor,
                                           Deadline deadline) {
  if (message.size() > kLargestMessage) return BadArgument("the message is too long");
  std::vector<Letter> letters(size());
  std::vector<pollfd> watched(size(), {-1, POLLIN});
  letters[rank_].text = message;
  for (int peer = 0; peer < size(); ++peer) {
    if (peer == rank_) continue;
    if (!Send(outgoing_[peer], message, descriptor) && errno != EPIPE && errno != ECONNRESET) {
      return SystemError("cannot send to rank " + std::to_string(peer));
    }
    watched[peer].fd = incoming_[peer].get();
  }

  const auto is_awaited = [](const pollfd& entry) { return entry.fd >= 0; };
  while (std::ranges::any_of(watched, is_awaited)) {
    if (!WaitToRead(watched, deadline))
      return RankTimedOut(
          static_cast<int>(std::ranges::find_if(watched, is_awaited) - watched.begin()));
    for (int peer = 0; peer < size(); ++peer) {
      if (watched[peer].revents == 0) continue;
      std::optional<Letter> letter = Receive(incoming_[peer]);
      if (!letter) return Lost(peer);
      letters[peer] = *std::move(letter);
      watched[peer].fd = -1;
    }
  }
  return letters;
}

std::optional<Departure> Mesh::DepartureOf(int peer) const {
  pollfd watched{outgoing_[peer].get(), POLLIN};
  if (poll(&watched, 1, 0) <= 0) return std::nullopt;
  return Departure{peer, Receive(outgoing_[peer], MSG_PEEK).value_or(Letter()).text};
}

std::vector<Departure> Mesh::Departures() const {
  std::vector<Departure> departures;
  for (int peer = 0; peer < size(); ++peer) {
    if (std::optional<Departure> departure = DepartureOf(peer))
      departures.push_back(*std::move(departure));
  }
  return departures;
}

void Mesh::Leave(const std::string& last_word) const {
  for (const Descriptor& connection : incoming_) {
    if (connection && !last_word.empty()) Send(connection, last_word);
    if (connection) shutdown(connection.get(), SHUT_WR);
  }
  for (const Descriptor& connection : outgoing_) {
    if (connection) shutdown(connection.get(), SHUT_WR);
  }
}

// One that gave up may have done so because of another.
tl::unexpected<Error> Mesh::Lost(int peer) const {
  const std::optional<Error> cause = DecodeError(DepartureOf(peer).value_or(Departure()).last_word);
  return cause ? tl::unexpected(*cause) : RankIsGone(peer);
}

}  // namespace cuseam::symm
