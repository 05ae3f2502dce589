// What is known to have happened: a vector clock.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_CLOCK_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_CLOCK_H_

#include <cstdint>
#include <functional>
#include <memory>

namespace cuseam::checks {

// A time for each key, and 0 for most. Clocks share what they have in common, so a copy costs
// nothing, and a join costs as much as the two differ.
class Clock {
 public:
  using Key = std::uint64_t;
  using Time = std::uint32_t;
  using Predicate = std::function<bool(Key, Time)>;

  bool empty() const { return known_ == nullptr; }
  bool HasKeysFrom(Key power_of_two) const;

  Time At(Key key) const;

  // The part that was known before a proxy fence, and so holds through every address of the memory.
  Time AcrossAliasesAt(Key key) const;
  void FenceAliases() { across_aliases_ = known_; }

  void Raise(Key key, Time time);
  void Join(const Clock& other) {
    if (other.known_ != nullptr) JoinSome(other);
  }

  // Asks in the order of the keys, until one satisfies it.
  bool Any(const Predicate& predicate) const;
  void KeepIf(const Predicate& predicate);

  struct Node;

 private:
  void JoinSome(const Clock& other);

  std::shared_ptr<const Node> known_;
  std::shared_ptr<const Node> across_aliases_;
};

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_CLOCK_H_
