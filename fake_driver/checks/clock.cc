#include "cuseam/fake_driver/checks/clock.h"

#include <algorithm>
#include <bit>

namespace cuseam::checks {

// Of a radix tree with no node that has one child. It never changes.
struct Clock::Node {
  bool is_leaf() const { return bit == 0; }
  bool Spans(Key key) const { return (key & ~(bit | (bit - 1))) == prefix; }

  Key prefix;  // Of a leaf, its key.
  Key bit;     // That parts its children.
  Time time;
  std::shared_ptr<const Node> low, high;
};

namespace {

using Node = Clock::Node;
using Tree = std::shared_ptr<const Node>;

Clock::Time TimeIn(const Node* node, Clock::Key key) {
  if (node == nullptr) return 0;
  while (!node->is_leaf()) node = ((key & node->bit) != 0 ? node->high : node->low).get();
  return node->prefix == key ? node->time : 0;
}

// `like` itself, if it has those children.
Tree WithChildren(const Tree& like, Tree low, Tree high) {
  if (low == nullptr || high == nullptr) return low == nullptr ? high : low;
  if (low == like->low && high == like->high) return like;
  return std::make_shared<const Node>(
      Node{like->prefix, like->bit, 0, std::move(low), std::move(high)});
}

// Of equal trees it takes the same one from either side, so that clocks come to share it.
Tree Merge(const Tree& a, const Tree& b) {
  if (a == nullptr || b == nullptr || a == b) return a == nullptr ? b : a;
  if (a->bit < b->bit || (a->bit == b->bit && b < a)) return Merge(b, a);
  if (a->bit == b->bit && a->prefix == b->prefix) {
    if (a->is_leaf()) return a->time >= b->time ? a : b;
    Tree low = Merge(a->low, b->low);
    Tree high = Merge(a->high, b->high);
    const Tree& like = low == a->low && high == a->high ? a : b;
    return WithChildren(like, std::move(low), std::move(high));
  }
  if (a->bit > b->bit && a->Spans(b->prefix)) {
    return (b->prefix & a->bit) != 0 ? WithChildren(a, a->low, Merge(a->high, b))
                                     : WithChildren(a, Merge(a->low, b), a->high);
  }
  const Clock::Key bit = std::bit_floor(a->prefix ^ b->prefix);
  const bool is_a_high = (a->prefix & bit) != 0;
  return std::make_shared<const Node>(
      Node{a->prefix & ~(bit | (bit - 1)), bit, 0, is_a_high ? b : a, is_a_high ? a : b});
}

bool AnyIn(const Node* node, const Clock::Predicate& predicate) {
  if (node == nullptr) return false;
  if (node->is_leaf()) return predicate(node->prefix, node->time);
  return AnyIn(node->low.get(), predicate) || AnyIn(node->high.get(), predicate);
}

Tree Filter(const Tree& tree, const Clock::Predicate& keeps) {
  if (tree == nullptr) return nullptr;
  if (tree->is_leaf()) return keeps(tree->prefix, tree->time) ? tree : nullptr;
  return WithChildren(tree, Filter(tree->low, keeps), Filter(tree->high, keeps));
}

}  // namespace

bool Clock::HasKeysFrom(Key power_of_two) const {
  return known_ != nullptr && (known_->prefix | known_->bit) >= power_of_two;
}

Clock::Time Clock::At(Key key) const { return TimeIn(known_.get(), key); }
Clock::Time Clock::AcrossAliasesAt(Key key) const { return TimeIn(across_aliases_.get(), key); }

void Clock::Raise(Key key, Time time) {
  if (At(key) < time) known_ = Merge(known_, std::make_shared<const Node>(Node{key, 0, time}));
}

void Clock::JoinSome(const Clock& other) {
  if (known_ != other.known_) known_ = Merge(known_, other.known_);
  if (other.across_aliases_ != nullptr)
    across_aliases_ = Merge(across_aliases_, other.across_aliases_);
}

bool Clock::Any(const Predicate& predicate) const { return AnyIn(known_.get(), predicate); }

void Clock::KeepIf(const Predicate& predicate) {
  known_ = Filter(known_, predicate);
  across_aliases_ = Filter(across_aliases_, predicate);
}

}  // namespace cuseam::checks
