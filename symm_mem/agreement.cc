#include "cuseam/symm_mem/agreement.h"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <random>

namespace cuseam::symm {
namespace {

struct Header {
  static constexpr std::uint32_t kProtocol = 0x5ea30002;

  std::uint32_t protocol = kProtocol;
  Step step;
  std::uint32_t failed;
};

// Abstract sockets reach as far as one kernel's network namespace.
struct Whereabouts {
  char boot[40] = {};
  std::uint64_t network = 0;
  std::uint64_t token = 0;
};

Whereabouts Locate() {
  Whereabouts here;
  std::ifstream("/proc/sys/kernel/random/boot_id").read(here.boot, sizeof here.boot - 1);
  if (struct stat status{}; stat("/proc/self/ns/net", &status) == 0) here.network = status.st_ino;
  std::random_device random;
  here.token = std::uint64_t{random()} << 32 | random();
  return here;
}

Error Malformed(int rank) {
  return BadArgument("rank " + std::to_string(rank) + " sent a malformed message").value();
}

// A rank that is told that it did not answer was in another call, or had not made its own yet. The
// peer that tells it may only be passing that on.
Error AsHeardBy(int own_rank, Error error) {
  if (error.message == RankTimedOut(own_rank).value().message) {
    error.message =
        "a peer gave up waiting: " + error.message + ", since it was late or in another call";
  }
  return error;
}

}  // namespace

Result<std::unique_ptr<Agreement>> Agreement::Meet(std::unique_ptr<IBootstrap> bootstrap,
                                                   std::chrono::milliseconds timeout) {
  if (bootstrap == nullptr) return BadArgument("the bootstrap is null");
  CUSEAM_RETURN_IF_ERROR(CheckRankAndSize(bootstrap->rank(), bootstrap->size()));
  std::unique_ptr<Agreement> agreement(new Agreement(std::move(bootstrap), timeout));
  CUSEAM_ASSIGN_OR_RETURN(const auto met, agreement->Gather<Whereabouts>(Step::kMeet, Locate()));
  const Whereabouts& first = met.values.front();
  agreement->token_ = first.token;
  const auto is_near = [&](const Whereabouts& other) {
    return std::ranges::equal(other.boot, first.boot) && other.network == first.network;
  };
  if (!std::ranges::all_of(met.values, is_near)) return agreement;

  Result<std::unique_ptr<Mesh>> mesh =
      Mesh::Listen(std::to_string(first.token), agreement->rank(), agreement->size());
  CUSEAM_RETURN_IF_ERROR(agreement->Agree(mesh ? Result<>() : tl::unexpected(mesh.error())));
  if (const Result<> connected = (*mesh)->Connect(nullptr, Deadline::clock::now() + timeout);
      !connected) {
    (*mesh)->Leave(EncodeError(connected.error()));
    return tl::unexpected(connected.error());
  }
  agreement->mesh_ = mesh->get();
  agreement->bootstrap_ = *std::move(mesh);
  return agreement;
}

Result<> Agreement::Agree(const Result<>& ours) {
  CUSEAM_RETURN_IF_ERROR(Exchange(Step::kOutcome, ours.map([] { return std::string(); }), 0, -1));
  return {};
}

Result<std::vector<Letter>> Agreement::Transport(const std::string& message, int descriptor) {
  const Deadline deadline = Deadline::clock::now() + timeout_;
  if (mesh_ != nullptr) return mesh_->Exchange(message, descriptor, deadline);
  CUSEAM_ASSIGN_OR_RETURN(std::vector<std::string> messages,
                          bootstrap_->AllGather(message, deadline));
  if (std::ssize(messages) != size()) {
    return BadArgument("the bootstrap gave " + std::to_string(messages.size()) + " messages for " +
                       std::to_string(size()) + " ranks");
  }
  std::vector<Letter> letters(messages.size());
  for (std::size_t i = 0; i < letters.size(); ++i) letters[i].text = std::move(messages[i]);
  return letters;
}

Result<std::vector<Letter>> Agreement::Exchange(Step step, const Result<std::string>& ours,
                                                std::size_t value_size, int descriptor) {
  CUSEAM_RETURN_IF_ERROR(status());
  Result<std::vector<Letter>> letters = Transport(
      Encode(Header{.step = step, .failed = !ours}) + (ours ? *ours : EncodeError(ours.error())),
      descriptor);
  if (!letters) return Break(letters.error());

  std::optional<Error> first_error;
  for (int peer = 0; peer < size(); ++peer) {
    std::string& text = (*letters)[peer].text;
    const auto header = Decode<Header>(std::string_view(text).substr(0, sizeof(Header)));
    if (!header || header->protocol != Header::kProtocol) return Break(Malformed(peer));
    if (header->step != step) {
      return Break(BadArgument("ranks " + std::to_string(peer) + " and " + std::to_string(rank()) +
                               " are in different calls")
                       .value());
    }
    text.erase(0, sizeof(Header));
    const std::optional<Error> error = header->failed != 0 ? DecodeError(text) : std::nullopt;
    if (header->failed != 0 ? !error : text.size() != value_size) return Break(Malformed(peer));
    if (error && !first_error) first_error = BlameRank(peer, *error);
  }
  if (first_error) return tl::unexpected(*first_error);
  return letters;
}

tl::unexpected<Error> Agreement::Break(const Error& cause) {
  const std::lock_guard lock(mutex_);
  if (!cause_) {
    cause_ = cause;
    if (mesh_ != nullptr) mesh_->Leave(EncodeError(cause));
    is_broken_ = true;
  }
  return tl::unexpected(*cause_);
}

Result<> Agreement::status() const {
  if (!is_broken_) return {};
  const std::lock_guard lock(mutex_);
  return tl::unexpected(*cause_);
}

std::vector<int> Agreement::CheckPeers() {
  std::vector<int> gone;
  for (const auto& [peer, last_word] :
       mesh_ != nullptr ? mesh_->Departures() : std::vector<Departure>()) {
    if (!last_word.empty())
      Break(AsHeardBy(rank(), DecodeError(last_word).value_or(Malformed(peer))));
    gone.push_back(peer);
  }
  return gone;
}

void Agreement::Leave() const {
  if (mesh_ != nullptr) mesh_->Leave("");
}

}  // namespace cuseam::symm
