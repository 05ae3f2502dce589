#include "cuseam/fake_driver/nccl/connection.h"

#include <utility>
#include <vector>

namespace cuseam::nccl {
namespace {

struct Link {
  int peer;
  Pipe& pipe;
  Pipe::End own_end;

  bool is_answered() const {
    return pipe.IsOpen(own_end == Pipe::kWriter ? Pipe::kReader : Pipe::kWriter);
  }
};

Channel ChannelOf(const Signature& signature) {
  return signature.is_collective() ? Channel::kCollectives : Channel::kPeerToPeer;
}

std::vector<Link> LinksOf(const Clique& clique, const Signature& signature) {
  const Channel channel = ChannelOf(signature);
  std::vector<Link> links;
  for (int peer = 0; peer < clique.size(); ++peer) {
    if (peer == clique.rank() || (!signature.is_collective() && peer != signature.root)) continue;
    if (signature.kind != Kind::kRecv)
      links.push_back({peer, clique.PipeTo(channel, peer), Pipe::kWriter});
    if (signature.kind != Kind::kSend)
      links.push_back({peer, clique.PipeFrom(channel, peer), Pipe::kReader});
  }
  return links;
}

}  // namespace

void OfferConnections(const Clique& clique, std::span<const Operation> operations) {
  for (const Operation& operation : operations) {
    for (const Link& link : LinksOf(clique, operation.signature)) {
      if (link.pipe.IsOpen(link.own_end)) continue;
      link.pipe.Open(link.own_end);
      clique.Wake(link.peer);
    }
  }
}

void AwaitConnections(const Clique& clique, std::span<const Operation> operations,
                      const std::function<void()>& on_idle) {
  for (const Operation& operation : operations) {
    const std::vector<Link> links = LinksOf(clique, operation.signature);
    if (std::ranges::all_of(links, &Link::is_answered)) continue;
    const Wait wait{"its first " + operation.signature.ToString(), on_idle};
    RankSet unanswered;
    clique.Await(ChannelOf(operation.signature), wait, [&] {
      const RankSet before = std::exchange(unanswered, {});
      for (const Link& link : links) {
        if (!link.is_answered()) unanswered.set(link.peer);
      }
      return Clique::Step{unanswered != before, unanswered};
    });
  }
}

}  // namespace cuseam::nccl
