// Transfers between one rank and others, which all advance together.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_EXCHANGE_H_
#define CUSEAM_FAKE_DRIVER_NCCL_EXCHANGE_H_

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "cuseam/fake_driver/nccl/clique.h"

namespace cuseam::nccl {

// Nothing moves until Complete, and every span must last until then. Transfers to or from one peer,
// which may be this rank, keep their order.
class Exchange {
 public:
  Exchange(const Clique& clique, Channel channel)
      : clique_(clique), channel_(channel), peers_(clique.size()) {}

  void Send(int peer, std::span<const std::byte> bytes);

  // `check` is called once the bytes have come, and before any later ones are taken.
  void Receive(int peer, std::span<std::byte> bytes, std::function<void()> check = nullptr);

  // In place of receiving: combines what every rank sends, in the order of the ranks.
  void Reduce(std::span<std::byte> result, ncclDataType_t type, ncclRedOp_t op);

  // A send of the peer-to-peer channel is complete only when the peer has taken it.
  void Complete(const Wait& wait);

 private:
  struct Incoming {
    std::span<std::byte> rest;
    std::function<void()> check;
  };

  struct Peer {
    std::deque<std::span<const std::byte>> outgoing;
    std::deque<Incoming> incoming;
  };

  void AdvanceTransfers(int rank, Clique::Step& step);
  void AdvanceReduction(Clique::Step& step);

  const Clique& clique_;
  const Channel channel_;
  std::vector<Peer> peers_;
  std::span<std::byte> unreduced_;
  ncclDataType_t type_ = ncclInt8;
  ncclRedOp_t op_ = ncclSum;
  std::vector<std::byte> terms_;
};

template <class T>
std::span<std::byte> BytesOf(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

// Gives every rank's value, by rank. Those of `skipped` take no part, and have this rank's.
template <class T>
std::vector<T> Compare(const Clique& clique, Channel channel, T own, const Wait& wait,
                       const RankSet& skipped = {}) {
  std::vector<T> values(clique.size(), own);
  Exchange exchange(clique, channel);
  for (int peer = 0; peer < clique.size(); ++peer) {
    if (skipped[peer] || peer == clique.rank()) continue;
    exchange.Send(peer, BytesOf(own));
    exchange.Receive(peer, BytesOf(values[peer]));
  }
  exchange.Complete(wait);
  return values;
}

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_EXCHANGE_H_
