// The host's side of symm_mem's kernels. It takes each step for every thread before it goes on to
// the next.

#include "cuseam/fake_driver/stand_ins/symm_mem.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "cuseam/symm_mem/kernels/moves.h"
#include "cuseam/symm_mem/kernels/waits.h"

namespace cuseam {
namespace {

class Host {
 public:
  explicit Host(const KernelLaunch& launch) : launch_(launch) {}

  // Asking the fake for each element would be slow. Whatever is not opened is still checked.
  template <class Byte>
  void Open(std::uint64_t address, std::size_t size) {
    if (size > 0)
      open_.push_back(
          {address, size, const_cast<std::byte*>(&launch_.View<Byte>(address, size)[0])});
  }

  template <class T>
  T Load(std::uint64_t address) const {
    return At<const T>(address);
  }

  template <class T>
  void Store(std::uint64_t address, const T& value) const {
    At<T>(address) = value;
  }

  template <class Element>
  auto MulticastSum(std::uint64_t address) const {
    using Vector = symm::Pack<Element, symm::kLanesOfAVector<Element>>;
    using Total = std::optional<symm::Totals<Element, symm::kLanesOfAVector<Element>>>;
    const auto add = [](Total total, const Vector& next) {
      total ? total->template Take<symm::Combination::kSum>(next) : void(total.emplace(next));
      return total;
    };
    return launch_.MulticastReduce<Vector>(address, Total(), add)->Result();
  }

  template <class T>
  void MulticastStore(std::uint64_t address, const T& value) const {
    launch_.MulticastStore(address, value);
  }

  template <class Flag>
  Flag Acquire(std::uint64_t address, bool /*on_one_gpu*/) const {
    return launch_.Atomic<Flag>(address);
  }

  template <class Flag>
  void Release(std::uint64_t address, Flag word, bool /*on_one_gpu*/) const {
    Relaxed(address, word);
  }

  template <class Flag>
  void Relaxed(std::uint64_t address, Flag word) const {
    launch_.Atomic<Flag>(address) = word;
  }

  std::uint32_t ReadStatus(std::uint64_t address) const {
    return Acquire<std::uint32_t>(address, false);
  }
  bool IsSet(std::uint64_t address) const { return ReadStatus(address) != 0; }

  template <class Flag>
  void WriteStatus(std::uint64_t address, Flag word) const {
    Relaxed(address, word);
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

// Runs `work` between the meetings of every block with its peers.
template <class Work>
void BetweenMeetings(Host& host, unsigned blocks, const symm::Meeting& meeting,
                     const symm::Exchange* with_parts, Work work) {
  if (symm::IsAborted(host, meeting.waiting)) return;
  const std::size_t ranks = meeting.waiting.ranks;
  std::vector<symm::BlockMeeting> all;
  all.reserve(blocks * ranks);
  for (std::size_t i = 0; i < blocks * ranks; ++i)
    all.emplace_back(host, meeting, i / ranks, i % ranks);
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i].ArriveBefore(host, with_parts != nullptr ? &with_parts->parts[i % ranks] : nullptr);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i].WaitBefore(host, with_parts != nullptr ? &with_parts->sizes[i % ranks] : nullptr))
      return;
  }
  work();
  for (symm::BlockMeeting& one : all) one.ArriveAfter(host);
  for (const symm::BlockMeeting& one : all) {
    if (!one.WaitAfter(host)) return;
  }
}

std::uint64_t ThreadsOf(const KernelLaunch& launch) {
  return std::uint64_t{launch.grid()[0]} * launch.block()[0];
}

template <class Element>
void RunTransfer(const KernelLaunch& launch) {
  const auto transfer = launch.Argument<symm::Transfer>(0);
  Host host(launch);
  BetweenMeetings(host, launch.grid()[0], transfer.meeting, nullptr, [&] {
    const std::size_t bytes = transfer.count * sizeof(typename Element::Bits);
    for (int i = 0; i < transfer.source_count; ++i)
      host.Open<const std::byte>(transfer.sources[i], bytes);
    for (int i = 0; i < transfer.destination_count; ++i)
      host.Open<std::byte>(transfer.destinations[i], bytes);
    for (std::uint64_t thread = 0, threads = ThreadsOf(launch); thread < threads; ++thread)
      symm::MoveShare<Element>(host, transfer, thread, threads);
  });
}

void RunExchange(const KernelLaunch& launch) {
  const auto exchange = launch.Argument<symm::Exchange>(0);
  Host host(launch);
  BetweenMeetings(
      host, launch.grid()[0], exchange.meeting, exchange.has_parts ? &exchange : nullptr, [&] {
        for (int peer = 0; peer < exchange.meeting.waiting.ranks; ++peer) {
          const std::uint64_t offset =
              exchange.has_parts ? symm::PartFrom(host, exchange.meeting, 0, peer).offset : 0;
          const auto from =
              launch.View<const std::byte>(exchange.sources[peer] + offset, exchange.sizes[peer]);
          std::ranges::copy(
              from, launch.View<std::byte>(exchange.destinations[peer], from.size()).begin());
        }
      });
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
  static constexpr NamedStandIn kStandIns[] = {
      {"cuseam_sum_f32", RunTransfer<symm::Float32>},
      {"cuseam_sum_bf16", RunTransfer<symm::BFloat16>},
      {"cuseam_sum_f16", RunTransfer<symm::Float16>},
      {"cuseam_sum_i32", RunTransfer<symm::Integer<std::int32_t>>},
      {"cuseam_sum_i64", RunTransfer<symm::Integer<std::int64_t>>},
      {"cuseam_copy", RunTransfer<symm::Byte>},
      {"cuseam_exchange", RunExchange},
      {"cuseam_signal", RunSignal}};
  return kStandIns;
}

}  // namespace cuseam
