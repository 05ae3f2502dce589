#include "cuseam/symm_mem/tests/comparison.h"

#include "cuseam/fake_driver/testing/matchers.h"

namespace cuseam::test {
namespace {

constexpr unsigned char kUntouched = 0xee;

// What one rank has for another.
Bytes Message(int from, int to, std::size_t size) {
  std::minstd_rand random(1 + 8 * from + to);
  Bytes bytes(size);
  for (unsigned char& byte : bytes) byte = random() >> 8;
  return bytes;
}

void Append(Bytes& to, const Bytes& more) { to.insert(to.end(), more.begin(), more.end()); }

}  // namespace

Comparison::Comparison(const Rank& self)
    : self_(self),
      memory_(self.Share(2 * kHalf)),
      staging_(self.Share(3000)),
      ordinary_(ValueOrThrow(AllocateDeviceMemory(self.driver, 2 * kHalf))) {}

void Comparison::CheckReductions(const Format& format, ReduceOp op, std::size_t count, Place from,
                                 Place to) const {
  const Bytes input = format.Encode(format.Input(self_.rank, count));
  const Bytes result = format.Combined(op, self_.size, count);
  std::vector algorithms = {Algorithm::kOneShot, Algorithm::kTwoShot};
  if (memory_.multicast_address() && op == ReduceOp::kSum && format.precision != 0)
    algorithms.push_back(Algorithm::kMultimem);
  for (const Algorithm algorithm : algorithms) {
    SCOPED_TRACE(testing::Message()
                 << NameOf(algorithm) << ", type " << static_cast<int>(format.type)
                 << ", operation " << static_cast<int>(op));
    Expect(from, input, to, result, [&](Region in, Region out) {
      EXPECT_THAT(AllReduceWith(in, out, count, format.type, op, self_.stream, algorithm),
                  SucceedsWith(algorithm));
    });
    if (algorithm == Algorithm::kTwoShot) continue;
    const int root = self_.size - 1;
    const Bytes untouched = from == to ? input : Bytes(result.size(), kUntouched);
    Expect(from, input, to, self_.rank == root ? result : untouched, [&](Region in, Region out) {
      ValueOrThrow(ReduceWith(in, out, count, format.type, op, root, self_.stream, algorithm));
    });
  }
}

void Comparison::CheckScatter(const Format& format, ReduceOp op, std::size_t count, Place from,
                              Place to) const {
  const std::size_t bytes = count * format.size;
  const Bytes result = format.Combined(op, self_.size, count * self_.size);
  Expect(from, format.Encode(format.Input(self_.rank, count * self_.size)), to,
         Bytes(result.data() + self_.rank * bytes, result.data() + (self_.rank + 1) * bytes),
         [&](Region in, Region out) {
           ValueOrThrow(ReduceScatterWith(in, out, count, format.type, op, self_.stream));
         });
}

void Comparison::CheckCopies(std::size_t bytes, Place from, Place to) const {
  Bytes gathered;
  Bytes sent;
  Bytes received;
  for (int peer = 0; peer < self_.size; ++peer) {
    Append(gathered, Message(peer, 0, bytes));
    Append(sent, Message(self_.rank, peer, bytes));
    Append(received, Message(peer, self_.rank, bytes));
  }
  const Bytes ours = Message(self_.rank, 0, bytes);
  Expect({from.offset + 4 * self_.rank, from.is_ordinary}, ours, to, gathered,
         [&](Region in, Region out) {
           ValueOrThrow(AllGather(in, out, bytes, self_.stream, Algorithm::kOneShot));
         });
  Expect({to.offset + self_.rank * bytes, to.is_ordinary}, ours, to, gathered,
         [&](Region in, Region out) { ValueOrThrow(AllGather(in, out, bytes, self_.stream)); });
  Expect(from, ours, from, Message(0, 0, bytes),
         [&](Region in, Region) { ValueOrThrow(Broadcast(in, bytes, 0, self_.stream)); });
  Expect(from, sent, to, received,
         [&](Region in, Region out) { ValueOrThrow(AllToAll(in, out, bytes, self_.stream)); });
}

// Some parts are empty. Those that arrive go in the reverse order, with gaps.
void Comparison::CheckVaryingSizes(Place from, Place to) const {
  const auto size = [](std::size_t sender, std::size_t receiver) {
    return (3 * sender + 5 * receiver + 1) % 7 * 51;
  };
  Bytes input;
  Bytes expected;
  std::vector<ByteRange> sent;
  std::vector<ByteRange> received(self_.size);
  for (int peer = 0; peer < self_.size; ++peer) {
    sent.push_back({input.size(), size(self_.rank, peer)});
    Append(input, Message(self_.rank, peer, sent.back().size));
    const int sender = self_.size - 1 - peer;
    received[sender] = {expected.size(), size(sender, self_.rank)};
    Append(expected, Message(sender, self_.rank, received[sender].size));
    expected.push_back(kUntouched);
  }
  Expect(from, input, to, expected, [&](Region in, Region out) {
    ValueOrThrow(AllToAllVarying(in, sent, out, received, self_.stream));
  });
}

void Comparison::Expect(Place from, const Bytes& input, Place to, const Bytes& expected,
                        const std::function<void(Region, Region)>& collective) const {
  constexpr std::size_t kGuard = 16;
  self_.Write(AddressOf(to) - kGuard, Bytes(expected.size() + 2 * kGuard, kUntouched));
  self_.Write(AddressOf(from), input);
  collective(RegionOf(from), RegionOf(to));
  Bytes guarded(kGuard, kUntouched);
  Append(guarded, expected);
  guarded.resize(guarded.size() + kGuard, kUntouched);
  EXPECT_TRUE(self_.Read<unsigned char>(AddressOf(to) - kGuard, guarded.size()) == guarded)
      << input.size() << " bytes from " << (from.is_ordinary ? "ordinary " : "") << from.offset
      << " to " << (to.is_ordinary ? "ordinary " : "") << to.offset;
}

CUdeviceptr Comparison::AddressOf(Place place) const {
  return (place.is_ordinary ? ordinary_.get() : memory_.buffers()[self_.rank]) + place.offset;
}

Region Comparison::RegionOf(Place place) const {
  return place.is_ordinary ? Region::Ordinary(AddressOf(place), staging_)
                           : Region(memory_, place.offset);
}

}  // namespace cuseam::test
