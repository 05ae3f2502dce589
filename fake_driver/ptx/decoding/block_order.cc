#include <algorithm>
#include <climits>

#include "cuseam/fake_driver/ptx/decoding/draft.h"

namespace cuseam::ptx {
namespace {

constexpr int kNoBlock = -1;

struct BasicBlock {
  std::size_t begin;
  std::size_t end;
  int taken = kNoBlock;
  int next = kNoBlock;
  std::vector<int> predecessors;
  int rank = INT_MAX;  // In reverse post-order, if it can be reached.
  int region = 0;      // The call of Arrange that has yet to place it.
};

std::vector<BasicBlock> FindBlocks(const std::vector<Draft::Step>& steps) {
  std::vector<int> block_at(steps.size() + 1, kNoBlock);
  block_at[0] = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].is_branch()) block_at[steps[i].instruction.target] = 0;
    if (steps[i].is_branch() || steps[i].is_last()) block_at[i + 1] = 0;
  }
  std::vector<BasicBlock> blocks;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (block_at[i] != kNoBlock) {
      block_at[i] = static_cast<int>(blocks.size());
      blocks.push_back({i});
    }
    blocks.back().end = i + 1;
  }
  for (BasicBlock& block : blocks) {
    const Draft::Step& last = steps[block.end - 1];
    const int target = last.is_branch() ? block_at[last.instruction.target] : kNoBlock;
    if (last.instruction.flow == Flow::kBranch) block.taken = target;
    if (!last.is_last())
      block.next = last.instruction.flow == Flow::kJump ? target : block_at[block.end];
  }
  return blocks;
}

class BlockArranger {
 public:
  explicit BlockArranger(std::vector<BasicBlock>& blocks) : blocks_(blocks) {
    Arrange(ReversePostOrder(), 0);
  }

  const std::vector<int>& order() const { return order_; }

 private:
  // What falls through is visited last, and so stays next.
  std::vector<int> ReversePostOrder() {
    std::vector<int> finished;
    std::vector<int> successors_seen(blocks_.size(), -1);
    successors_seen[0] = 0;
    for (std::vector<int> path = {0}; !path.empty();) {
      const int at = path.back();
      const int seen = successors_seen[at]++;
      const int successor = seen == 0 ? blocks_[at].taken : blocks_[at].next;
      if (seen == 2) {
        finished.push_back(at);
        path.pop_back();
      } else if (successor != kNoBlock) {
        blocks_[successor].predecessors.push_back(at);
        if (successors_seen[successor] >= 0) continue;
        successors_seen[successor] = 0;
        path.push_back(successor);
      }
    }
    std::ranges::reverse(finished);
    for (std::size_t i = 0; i < finished.size(); ++i)
      blocks_[finished[i]].rank = static_cast<int>(i);
    return finished;
  }

  // Kosaraju's components, each arranged again without its first block. Deeper loops than any
  // program has keep their order, which bounds the time.
  void Arrange(const std::vector<int>& members, int depth) {
    constexpr int kDeepestLoops = 64;
    const int region = ++regions_;
    for (const int member : members) blocks_[member].region = region;
    for (const int header : members) {
      if (blocks_[header].region != region) continue;
      order_.push_back(header);
      if (depth == kDeepestLoops) continue;
      blocks_[header].region = 0;
      std::vector<int> loop;
      for (std::size_t i = 0; i <= loop.size(); ++i) {
        for (const int before : blocks_[i == 0 ? header : loop[i - 1]].predecessors) {
          if (blocks_[before].region != region) continue;
          blocks_[before].region = 0;
          loop.push_back(before);
        }
      }
      std::ranges::sort(loop, {}, [&](int block) { return blocks_[block].rank; });
      if (!loop.empty()) Arrange(loop, depth + 1);
    }
  }

  std::vector<BasicBlock>& blocks_;
  std::vector<int> order_;
  int regions_ = 0;
};

}  // namespace

void OrderBlocks(Draft& draft) {
  std::vector<BasicBlock> blocks = FindBlocks(draft.steps);
  const BlockArranger arranger(blocks);
  const std::vector<int>& order = arranger.order();

  // Until all have their places, a branch's target is a block.
  std::vector<Draft::Step> steps;
  steps.reserve(draft.steps.size() + order.size());
  std::vector<std::int32_t> places(blocks.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    BasicBlock& block = blocks[order[i]];
    const int following = i + 1 < order.size() ? order[i + 1] : kNoBlock;
    places[order[i]] = static_cast<std::int32_t>(steps.size());
    for (std::size_t at = block.begin; at < block.end; ++at) {
      const Draft::Step& step = draft.steps[at];
      if (!step.is_dropped && step.instruction.flow != Flow::kJump) steps.push_back(step);
    }
    if (block.taken != kNoBlock) {
      Instruction& branch = steps.back().instruction;
      if (block.taken == following) {
        std::swap(block.taken, block.next);
        branch.guard.is_negated = !branch.guard.is_negated;
      }
      branch.target = block.taken;
    }
    if (block.next == kNoBlock || block.next == following) continue;
    const Instruction& last = draft.steps[block.end - 1].instruction;
    steps.push_back({{.target = block.next,
                      .flow = Flow::kJump,
                      .line = last.line,
                      .source_file = last.source_file,
                      .source_line = last.source_line}});
  }
  for (Draft::Step& step : steps) {
    if (step.is_branch()) step.instruction.target = places[step.instruction.target];
  }
  draft.steps = std::move(steps);
}

}  // namespace cuseam::ptx
