#include "cuseam/fake_driver/nccl/exchange.h"

#include "cuseam/fake_driver/nccl/reduction.h"

namespace cuseam::nccl {

void Exchange::Send(int peer, std::span<const std::byte> bytes) {
  peers_[peer].outgoing.push_back(bytes);
}

void Exchange::Receive(int peer, std::span<std::byte> bytes, std::function<void()> check) {
  peers_[peer].incoming.push_back({bytes, std::move(check)});
}

void Exchange::Reduce(std::span<std::byte> result, ncclDataType_t type, ncclRedOp_t op) {
  unreduced_ = result;
  type_ = type;
  op_ = op;
}

void Exchange::Complete(const Wait& wait) {
  clique_.Await(channel_, wait, [&] {
    Clique::Step step;
    for (int rank = 0; rank < clique_.size(); ++rank) AdvanceTransfers(rank, step);
    if (!unreduced_.empty()) AdvanceReduction(step);
    return step;
  });
}

void Exchange::AdvanceTransfers(int rank, Clique::Step& step) {
  auto& [outgoing, incoming] = peers_[rank];
  Pipe& to = clique_.PipeTo(channel_, rank);
  Pipe& from = clique_.PipeFrom(channel_, rank);
  std::size_t moved = 0;
  for (; !outgoing.empty(); outgoing.pop_front()) {
    std::span<const std::byte>& rest = outgoing.front();
    const std::size_t size = to.Write(rest);
    moved += size;
    rest = rest.subspan(size);
    if (!rest.empty()) break;
  }
  for (; !incoming.empty(); incoming.pop_front()) {
    auto& [rest, check] = incoming.front();
    const std::size_t size = from.Read(rest);
    moved += size;
    rest = rest.subspan(size);
    if (!rest.empty()) break;
    if (check) check();
  }
  if (moved > 0) {
    clique_.Wake(rank);
    step.has_advanced = true;
  }
  const bool is_untaken = channel_ == Channel::kPeerToPeer && to.waiting() > 0;
  if (!outgoing.empty() || !incoming.empty() || is_untaken) step.awaited.set(rank);
}

void Exchange::AdvanceReduction(Clique::Step& step) {
  std::size_t size = unreduced_.size();
  for (int rank = 0; rank < clique_.size(); ++rank) {
    const std::size_t waiting = clique_.PipeFrom(channel_, rank).waiting();
    if (waiting < unreduced_.size()) step.awaited.set(rank);
    size = std::min(size, waiting - waiting % SizeOf(type_));
  }
  if (size == 0) return;
  const std::span<std::byte> totals = unreduced_.first(size);
  terms_.resize(size);
  for (int rank = 0; rank < clique_.size(); ++rank) {
    clique_.PipeFrom(channel_, rank).Read(rank == 0 ? totals : std::span(terms_));
    clique_.Wake(rank);
    if (rank > 0) Combine(type_, op_, totals, terms_);
  }
  if (op_ == ncclAvg && IsInteger(type_)) DivideIntegers(type_, totals, clique_.size());
  unreduced_ = unreduced_.subspan(size);
  step.has_advanced = true;
}

}  // namespace cuseam::nccl
