// The host's side of steps.h. It takes each step for every thread before it goes on to the next.

#include "cuseam/fake_driver/stand_ins/symm_mem.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "cuseam/symm_mem/kernels/steps.h"

namespace cuseam {
namespace {

class Host {
 public:
  explicit Host(const KernelLaunch& launch) : launch_(launch) {}

  // Asking the fake for each element would be slow. Whatever is not opened is still checked.
  void Open(std::uint64_t address, std::size_t size) {
    if (size > 0) open_.push_back({address, size, &launch_.View<std::byte>(address, size)[0]});
  }

  template <class T>
  T Load(std::uint64_t address) const {
    return At<T>(address);
  }

  template <class T>
  void Store(std::uint64_t address, const T& value) const {
    At<T>(address) = value;
  }

  template <class Element>
  auto MulticastSum(std::uint64_t address) const {
    using Vector = symm::Pack<Element, symm::kLanesOfAVector<Element>>;
    using Total = std::optional<symm::Sum<Element, symm::kLanesOfAVector<Element>>>;
    const auto add = [](Total total, const Vector& next) {
      total ? total->Add(next) : void(total.emplace(next));
      return total;
    };
    return launch_.MulticastReduce<Vector>(address, Total(), add)->Result();
  }

  template <class T>
  void MulticastStore(std::uint64_t address, const T& value) const {
    launch_.MulticastStore(address, value);
  }

  std::uint32_t Acquire(std::uint64_t address, bool /*on_one_gpu*/) const {
    return launch_.Atomic<std::uint32_t>(address);
  }
  void Release(std::uint64_t address, std::uint32_t word, bool /*on_one_gpu*/) const {
    Relaxed(address, word);
  }
  void Relaxed(std::uint64_t address, std::uint32_t word) const {
    launch_.Atomic<std::uint32_t>(address) = word;
  }

  static std::uint64_t Now() {
    return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
  }

  bool Pause(unsigned /*spins*/) const {
    launch_.Pause();
    return true;
  }

 private:
  struct Range {
    std::uint64_t address;
    std::size_t size;
    std::byte* data;
  };

  template <class T>
  T& At(std::uint64_t address) const {
    for (const Range& range : open_) {
      const std::uint64_t offset = address - range.address;
      if (offset < range.size && sizeof(T) <= range.size - offset && address % alignof(T) == 0) {
        return *reinterpret_cast<T*>(range.data + offset);
      }
    }
    return launch_.View<T>(address, 1)[0];
  }

  const KernelLaunch& launch_;
  std::vector<Range> open_;
};

template <class Element>
void RunTransfer(const KernelLaunch& launch) {
  const auto transfer = launch.Argument<symm::Transfer>(0);
  const unsigned blocks = launch.grid()[0];
  Host host(launch);
  if (symm::IsAborted(host, transfer.waiting)) return;

  std::vector<symm::BlockBarrier> barriers;
  for (unsigned block = 0; transfer.has_barriers && block < blocks; ++block) {
    for (int peer = 0; peer < transfer.waiting.ranks; ++peer)
      barriers.emplace_back(host, transfer, block, peer);
  }
  const auto all_meet = [&] {
    return std::ranges::all_of(
        barriers, [&](const symm::BlockBarrier& barrier) { return barrier.Wait(host); });
  };

  for (symm::BlockBarrier& barrier : barriers) barrier.ArriveBefore(host);
  if (!all_meet()) return;
  const std::size_t bytes = transfer.count * sizeof(typename Element::Bits);
  for (int i = 0; i < transfer.source_count; ++i) host.Open(transfer.sources[i], bytes);
  for (int i = 0; i < transfer.destination_count; ++i) host.Open(transfer.destinations[i], bytes);
  const std::uint64_t threads = std::uint64_t{blocks} * launch.block()[0];
  for (std::uint64_t thread = 0; thread < threads; ++thread)
    symm::MoveShare<Element>(host, transfer, thread, threads);
  for (symm::BlockBarrier& barrier : barriers) barrier.ArriveAfter(host);
  all_meet();
}

void RunSignal(const KernelLaunch& launch) {
  const auto signal = launch.Argument<symm::Signal>(0);
  Host host(launch);
  bool goes_on = !symm::IsAborted(host, signal.waiting);
  for (const auto step : {symm::PutSignal<Host>, symm::TakeSignal<Host>}) {
    for (int peer = 0; goes_on && std::cmp_less(peer, launch.block()[0]); ++peer)
      goes_on = step(host, signal, peer);
  }
}

}  // namespace

std::span<const NamedStandIn> SymmMemStandIns() {
  static constexpr NamedStandIn kStandIns[] = {{"cuseam_sum_f32", RunTransfer<symm::Float32>},
                                               {"cuseam_sum_bf16", RunTransfer<symm::BFloat16>},
                                               {"cuseam_sum_f16", RunTransfer<symm::Float16>},
                                               {"cuseam_copy", RunTransfer<symm::Byte>},
                                               {"cuseam_signal", RunSignal}};
  return kStandIns;
}

}  // namespace cuseam
