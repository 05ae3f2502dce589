#include "cuseam/fake_driver/nccl/kernel.h"

#include <algorithm>
#include <deque>
#include <thread>

#include "cuseam/fake_driver/nccl/exchange.h"

namespace cuseam::nccl {
namespace {

// Ends a kernel early, with no error.
struct Stopped {};

template <class Byte>
std::span<Byte> BlockOf(std::span<Byte> blocks, int index, std::size_t size) {
  return blocks.subspan(index * size, size);
}

[[noreturn]] void Disagree(int rank, const Signature& its, int other, const Signature& others) {
  Refuse(ncclInvalidUsage, NameOfRank(rank) + " called " + its.ToString() + ", and " +
                               NameOfRank(other) + " called " + others.ToString());
}

class RunningKernel {
 public:
  RunningKernel(const KernelLaunch& launch, Communicator& communicator, const Clique& clique)
      : launch_(launch), communicator_(communicator), clique_(clique) {}

  void Run(std::span<const Operation> operations) {
    if (communicator_.has_stopped) return;
    launch_.Meet(clique_.id());
    std::vector<Operation> transfers;
    for (const Operation& operation : operations) {
      if (operation.signature.is_collective()) {
        RunCollective(operation);
      } else {
        transfers.push_back(operation);
      }
    }
    if (!transfers.empty()) RunTransfers(transfers);
  }

 private:
  Wait WaitIn(std::string what) const {
    return {std::move(what), [this] {
              if (communicator_.has_stopped) throw Stopped();
              launch_.Pause();
            }};
  }

  template <class Byte>
  std::span<Byte> View(const Signature& signature, CUdeviceptr address, std::size_t size) const {
    if (size > 0 && FactsOf(signature.kind).reduces && address % SizeOf(signature.type) != 0)
      launch_.Fault(KernelLaunch::kMisalignedAddress, "a buffer is not aligned to its elements");
    const DeviceView<Byte> view = launch_.View<Byte>(address, size);
    return {view.begin(), view.end()};
  }

  std::span<const std::byte> InputOf(const Operation& operation) const {
    return View<const std::byte>(operation.signature, operation.input,
                                 operation.InputSize(clique_.rank(), clique_.size()));
  }

  std::span<std::byte> OutputOf(const Operation& operation) const {
    return View<std::byte>(operation.signature, operation.output,
                           operation.OutputSize(clique_.rank(), clique_.size()));
  }

  // Every rank finds the same fault, and names the first rank that differs from the most.
  void Agree(const Signature& own, const Wait& wait) const {
    const std::vector<Signature> all = Compare(clique_, Channel::kCollectives, own, wait);
    if (std::ranges::count(all, own) == clique_.size()) return;
    const auto usual = std::ranges::max_element(
        all, {}, [&](const Signature& it) { return std::ranges::count(all, it); });
    const auto odd = std::ranges::find_if(all, [&](const Signature& it) { return it != *usual; });
    Disagree(static_cast<int>(odd - all.begin()), *odd, static_cast<int>(usual - all.begin()),
             *usual);
  }

  std::vector<std::byte> Scale(const Signature& signature, std::span<const std::byte> input,
                               Factor factor) const {
    if (factor.address) {
      std::ranges::copy(View<const std::byte>(signature, *factor.address, SizeOf(signature.type)),
                        factor.value.begin());
    }
    std::vector<std::byte> scaled(input.begin(), input.end());
    Multiply(signature.type, scaled, factor.value);
    return scaled;
  }

  void RunCollective(const Operation& operation) const {
    const Signature& signature = operation.signature;
    const Wait wait = WaitIn(signature.ToString());
    Agree(signature, wait);
    std::span<const std::byte> input = InputOf(operation);
    const std::span<std::byte> output = OutputOf(operation);
    std::vector<std::byte> scaled;
    if (operation.factor) input = scaled = Scale(signature, input, *operation.factor);
    if (signature.kind == Kind::kAllReduce) return AllReduce(signature, input, output, wait);

    const KindFacts& facts = FactsOf(signature.kind);
    const std::size_t block = signature.block_size();
    Exchange exchange(clique_, Channel::kCollectives);
    for (int peer = 0; peer < clique_.size(); ++peer) {
      const bool is_root = peer == signature.root;
      if (!input.empty() && (is_root || facts.root != KindFacts::kRootTakes))
        exchange.Send(peer, BlockOf(input, facts.splits_input ? peer : 0, block));
      if (!output.empty() && !facts.reduces && (is_root || facts.root != KindFacts::kRootGives))
        exchange.Receive(peer, BlockOf(output, facts.joins_output ? peer : 0, block));
    }
    if (facts.reduces) exchange.Reduce(output, signature.type, signature.op);
    exchange.Complete(wait);
  }

  // Each rank reduces a share, and gives it to the others.
  void AllReduce(const Signature& signature, std::span<const std::byte> input,
                 std::span<std::byte> output, const Wait& wait) const {
    const auto share = [&](auto bytes, int rank) {
      const auto start = [&](int of) {
        return signature.elements * of / clique_.size() * SizeOf(signature.type);
      };
      return bytes.subspan(start(rank), start(rank + 1) - start(rank));
    };
    Exchange exchange(clique_, Channel::kCollectives);
    for (int peer = 0; peer < clique_.size(); ++peer) exchange.Send(peer, share(input, peer));
    exchange.Reduce(share(output, clique_.rank()), signature.type, signature.op);
    exchange.Complete(wait);
    for (int peer = 0; peer < clique_.size(); ++peer) {
      if (peer == clique_.rank()) continue;
      exchange.Send(peer, share(output, clique_.rank()));
      exchange.Receive(peer, share(output, peer));
    }
    exchange.Complete(wait);
  }

  // Each message starts with the signature of its send.
  void RunTransfers(std::span<const Operation> transfers) const {
    Exchange exchange(clique_, Channel::kPeerToPeer);
    std::deque<Signature> headings;
    for (const Operation& transfer : transfers) {
      const Signature& own = transfer.signature;
      Signature& heading = headings.emplace_back(own);
      if (own.kind == Kind::kSend) {
        exchange.Send(own.root, BytesOf(heading));
        exchange.Send(own.root, InputOf(transfer));
        continue;
      }
      exchange.Receive(own.root, BytesOf(heading), [this, &own, &heading] {
        if (heading.type != own.type || heading.elements != own.elements)
          Disagree(own.root, heading, clique_.rank(), own);
      });
      exchange.Receive(own.root, OutputOf(transfer));
    }
    exchange.Complete(WaitIn(transfers.size() == 1 ? transfers[0].signature.ToString()
                                                   : "a group of sends and receives"));
  }

  const KernelLaunch& launch_;
  Communicator& communicator_;
  const Clique& clique_;
};

}  // namespace

void RunOperations(const KernelLaunch& launch, Communicator& communicator, const Clique& clique,
                   std::span<const Operation> operations) {
  try {
    RunningKernel(launch, communicator, clique).Run(operations);
  } catch (const Stopped&) {  // NOLINT(bugprone-empty-catch): the program asked for it.
  } catch (const Refusal& refusal) {
    communicator.SetError(refusal);
    clique.StopWorking("has failed: " + refusal.reason);
    if (refusal.code == ncclInvalidUsage)
      launch.Fault(KernelLaunch::kLaunchFailed, refusal.reason.c_str());
    while (!communicator.has_stopped) {
      launch.Pause();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  } catch (...) {
    clique.StopWorking("has a context that has faulted");
    throw;
  }
}

}  // namespace cuseam::nccl
