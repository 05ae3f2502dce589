// Only a program that includes this needs MPI.

#ifndef CUSEAM_SYMM_MEM_MPI_BOOTSTRAP_H_
#define CUSEAM_SYMM_MEM_MPI_BOOTSTRAP_H_

#include <mpi.h>

#include <thread>

#include "cuseam/symm_mem/bootstrap.h"

namespace cuseam {

// The communicator must outlive it. It uses the tag 0x5ea3.
class MpiBootstrap final : public IBootstrap {
 public:
  explicit MpiBootstrap(MPI_Comm communicator) : communicator_(communicator) {
    MPI_Comm_rank(communicator, &rank_);
    MPI_Comm_size(communicator, &size_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  // Messages go pair by pair, so that a timeout can name the rank.
  Result<std::vector<std::string>> AllGather(const std::string& message,
                                             Deadline deadline) override {
    constexpr int kTag = 0x5ea3;
    if (message.size() > kLargestMessage) return BadArgument("the message is too long");
    auto* round = new Round{message, std::vector(size_, std::string(kLargestMessage, '\0')),
                            std::vector<MPI_Request>(2 * size_)};
    for (int peer = 0; peer < size_; ++peer) {
      MPI_Irecv(round->received[peer].data(), kLargestMessage, MPI_BYTE, peer, kTag, communicator_,
                &round->requests[peer]);
      MPI_Isend(round->sent.data(), static_cast<int>(message.size()), MPI_BYTE, peer, kTag,
                communicator_, &round->requests[size_ + peer]);
    }
    for (int i = 0; i < 2 * size_; ++i) {
      MPI_Status status;
      for (int done = 0; done == 0; std::this_thread::yield()) {
        if (MPI_Test(&round->requests[i], &done, &status) != MPI_SUCCESS)
          return RankIsGone(i % size_);
        if (done == 0 && Deadline::clock::now() >= deadline) return RankTimedOut(i % size_);
      }
      if (int length = 0; i < size_ && MPI_Get_count(&status, MPI_BYTE, &length) == MPI_SUCCESS)
        round->received[i].resize(length);
    }
    return std::move(std::unique_ptr<Round>(round)->received);
  }

 private:
  // After an error it is never freed, because MPI may still write to it.
  struct Round {
    std::string sent;
    std::vector<std::string> received;
    std::vector<MPI_Request> requests;
  };

  MPI_Comm communicator_;
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace cuseam

#endif  // CUSEAM_SYMM_MEM_MPI_BOOTSTRAP_H_
