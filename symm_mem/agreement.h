// Internal: steps that all ranks take together, so that all succeed or all get the same error.

#ifndef CUSEAM_SYMM_MEM_AGREEMENT_H_
#define CUSEAM_SYMM_MEM_AGREEMENT_H_

#include <atomic>
#include <mutex>
#include <optional>

#include "cuseam/symm_mem/mesh.h"
#include "cuseam/symm_mem/messages.h"

namespace cuseam::symm {

// Ranks that are at different steps find out.
enum class Step : int { kMeet, kSurvey, kFabricTrial, kOffer, kShare, kMulticast, kOutcome };

template <class T>
struct Gathered {
  std::vector<T> values;
  std::vector<Descriptor> descriptors;
};

// One thread at a time takes steps. The rest is thread-safe.
class Agreement {
 public:
  // It moves to sockets if all ranks are on one host.
  static Result<std::unique_ptr<Agreement>> Meet(std::unique_ptr<IBootstrap> bootstrap,
                                                 std::chrono::milliseconds timeout);

  int rank() const { return bootstrap_->rank(); }
  int size() const { return bootstrap_->size(); }
  std::uint64_t token() const { return token_; }  // The same on all ranks, and in no other group.
  bool is_on_one_host() const { return mesh_ != nullptr; }

  // Gives every rank's value, or the error of the first that had one.
  template <class T>
  Result<Gathered<T>> Gather(Step step, const Result<T>& ours, int descriptor = -1) {
    CUSEAM_ASSIGN_OR_RETURN(std::vector<Letter> letters,
                            Exchange(step, ours.map(Encode<T>), sizeof(T), descriptor));
    Gathered<T> gathered;
    for (Letter& letter : letters) {
      gathered.values.push_back(*Decode<T>(letter.text));
      gathered.descriptors.push_back(std::move(letter.descriptor));
    }
    return gathered;
  }

  Result<> Agree(const Result<>& ours);

  // The first cause is kept, and peers hear of it.
  tl::unexpected<Error> Break(const Error& cause);
  Result<> status() const;
  bool is_broken() const { return is_broken_; }

  // Peers that have left. If one gave up, this group breaks too.
  std::vector<int> CheckPeers();

  // Without a cause: a peer fails only if it still needs this rank.
  void Leave() const;

 private:
  Agreement(std::unique_ptr<IBootstrap> bootstrap, std::chrono::milliseconds timeout)
      : bootstrap_(std::move(bootstrap)), timeout_(timeout) {}

  Result<std::vector<Letter>> Exchange(Step step, const Result<std::string>& ours,
                                       std::size_t value_size, int descriptor);
  Result<std::vector<Letter>> Transport(const std::string& message, int descriptor);

  std::unique_ptr<IBootstrap> bootstrap_;
  Mesh* mesh_ = nullptr;
  std::chrono::milliseconds timeout_;
  std::uint64_t token_ = 0;
  mutable std::mutex mutex_;
  std::optional<Error> cause_;
  std::atomic<bool> is_broken_ = false;
};

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_AGREEMENT_H_
