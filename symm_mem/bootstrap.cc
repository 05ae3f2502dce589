#include "cuseam/symm_mem/bootstrap.h"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace cuseam {
namespace {

struct Mailboxes {
  explicit Mailboxes(int size)
      : letters(size, std::vector<std::deque<std::string>>(size)), is_gone(size) {}

  std::mutex mutex;
  std::condition_variable changed;
  std::vector<std::vector<std::deque<std::string>>> letters;  // By receiver, and then by sender.
  std::vector<bool> is_gone;
};

class InProcessBootstrap final : public IBootstrap {
 public:
  InProcessBootstrap(std::shared_ptr<Mailboxes> shared, int rank)
      : shared_(std::move(shared)), rank_(rank) {}

  ~InProcessBootstrap() override {
    const std::lock_guard lock(shared_->mutex);
    shared_->is_gone[rank_] = true;
    shared_->changed.notify_all();
  }

  int rank() const override { return rank_; }
  int size() const override { return static_cast<int>(shared_->letters.size()); }

  Result<std::vector<std::string>> AllGather(const std::string& message,
                                             Deadline deadline) override {
    std::unique_lock lock(shared_->mutex);
    for (auto& receiver : shared_->letters) receiver[rank_].push_back(message);
    shared_->changed.notify_all();

    std::vector<std::string> messages;
    for (int peer = 0; peer < size(); ++peer) {
      std::deque<std::string>& letters = shared_->letters[rank_][peer];
      shared_->changed.wait_until(lock, deadline,
                                  [&] { return !letters.empty() || shared_->is_gone[peer]; });
      if (letters.empty()) return shared_->is_gone[peer] ? RankIsGone(peer) : RankTimedOut(peer);
      messages.push_back(std::move(letters.front()));
      letters.pop_front();
    }
    return messages;
  }

 private:
  std::shared_ptr<Mailboxes> shared_;
  int rank_;
};

class StoreBootstrap final : public IBootstrap {
 public:
  StoreBootstrap(KeyValueStore store, std::string prefix, int rank, int size)
      : store_(std::move(store)), prefix_(std::move(prefix)), rank_(rank), size_(size) {}

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  Result<std::vector<std::string>> AllGather(const std::string& message,
                                             Deadline deadline) override {
    const std::string round = prefix_ + "/" + std::to_string(rounds_++) + "/";
    CUSEAM_RETURN_IF_ERROR(store_.set(round + std::to_string(rank_), message));
    std::vector<std::string> messages;
    for (int peer = 0; peer < size_; ++peer) {
      Result<std::string> value = store_.get(round + std::to_string(peer), deadline);
      if (!value)
        value.error().message.insert(0, "waiting for rank " + std::to_string(peer) + ": ");
      CUSEAM_ASSIGN_OR_RETURN(messages.emplace_back(), std::move(value));
    }
    return messages;
  }

 private:
  KeyValueStore store_;
  std::string prefix_;
  int rank_;
  int size_;
  int rounds_ = 0;
};

}  // namespace

std::vector<std::unique_ptr<IBootstrap>> MakeInProcessBootstraps(int size) {
  std::vector<std::unique_ptr<IBootstrap>> bootstraps(std::max(size, 0));
  const auto shared = std::make_shared<Mailboxes>(bootstraps.size());
  for (int rank = 0; rank < size; ++rank)
    bootstraps[rank] = std::make_unique<InProcessBootstrap>(shared, rank);
  return bootstraps;
}

std::unique_ptr<IBootstrap> MakeStoreBootstrap(KeyValueStore store, std::string prefix, int rank,
                                               int size) {
  return std::make_unique<StoreBootstrap>(std::move(store), std::move(prefix), rank, size);
}

tl::unexpected<Error> RankTimedOut(int rank) {
  return tl::unexpected(Error{ErrorKind::kTimedOut, CUDA_ERROR_TIMEOUT,
                              "rank " + std::to_string(rank) + " did not answer in time"});
}

tl::unexpected<Error> RankIsGone(int rank) {
  return tl::unexpected(Error{ErrorKind::kPeerFailed, CUDA_ERROR_ILLEGAL_STATE,
                              "rank " + std::to_string(rank) + " is gone"});
}

}  // namespace cuseam
