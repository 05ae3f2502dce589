#include <algorithm>
#include <numeric>

#include "cuseam/fake_driver/ptx/decoding/draft.h"
#include "cuseam/fake_driver/ptx/syntax/declarations.h"

namespace cuseam::ptx {
namespace {

bool IsRegister(const Operand& operand) { return operand.bank == Bank::kFrame; }

// Those that a call reads or writes from outside.
template <class Visit>
void ForEachPassedRegister(Routine& routine, Visit visit) {
  for (std::vector<Operand>* list : {&routine.parameters, &routine.results}) {
    for (Operand& operand : *list) {
      if (IsRegister(operand)) visit(operand);
    }
  }
  if (IsRegister(routine.stack_base)) visit(routine.stack_base);
}

struct LiveRange {
  std::uint32_t first = UINT32_MAX;
  std::uint32_t last = 0;
  std::uint32_t offset = 0;
  std::uint16_t room = 0;      // 0 if the register is not used.
  bool starts_afresh = false;  // Its first use writes it and does not read it.
};

// For each step, the first of its basic block, and the ends of the outermost loop that it is in.
struct Surroundings {
  std::uint32_t block = 0;
  std::uint32_t loop_first = 0;
  std::uint32_t loop_last = 0;
};

std::vector<Surroundings> FindSurroundings(const std::vector<Draft::Step>& steps) {
  const auto size = static_cast<std::uint32_t>(steps.size());
  std::vector<Surroundings> around(size + 1);
  for (std::uint32_t i = 0; i < size; ++i) {
    around[i].loop_last = std::max(around[i].loop_last, i);
    if (!steps[i].is_branch()) continue;
    const auto target = static_cast<std::uint32_t>(steps[i].instruction.target);
    around[target].block = target;
    around[i + 1].block = i + 1;
    if (target <= i) around[target].loop_last = i;
  }
  for (std::uint32_t first = 0, last = 0; first < size; first = last + 1) {
    last = first;
    for (std::uint32_t i = first; i <= last; ++i) last = std::max(last, around[i].loop_last);
    for (std::uint32_t i = first; i <= last; ++i)
      around[i] = {std::max(around[i].block, i > 0 ? around[i - 1].block : 0), first, last};
  }
  return around;
}

// A register that is not private to one basic block may be carried round any loop that it is in.
std::vector<LiveRange> FindLiveRanges(Draft& draft) {
  std::vector<LiveRange> ranges(draft.register_count);
  const auto size = static_cast<std::uint32_t>(draft.steps.size());
  for (std::uint32_t i = 0; i < size; ++i) {
    Draft::Step& step = draft.steps[i];
    draft.ForEachOperand(step, [&](const Operand& operand) {
      if (!IsRegister(operand)) return;
      LiveRange& range = ranges[operand.offset];
      if (range.room == 0)
        range = {.first = i, .starts_afresh = !step.has_guard() && !step.reads_results};
      if (range.first == i && !operand.is_result) range.starts_afresh = false;
      range.last = i;
      range.room = RoomFor(operand.type);
    });
  }
  const std::vector<Surroundings> around = FindSurroundings(draft.steps);
  for (LiveRange& range : ranges) {
    if (range.room == 0 ||
        (range.starts_afresh && around[range.first].block == around[range.last].block))
      continue;
    range.first = around[range.first].loop_first;
    range.last = around[range.last].loop_last;
  }
  ForEachPassedRegister(draft.routine, [&](const Operand& operand) {
    ranges[operand.offset] = {0, size, 0, static_cast<std::uint16_t>(RoomFor(operand.type))};
  });
  return ranges;
}

// Hands out offsets in a frame. Room of one size is never used for another, since a lane's part
// of it would then be another lane's.
class FramePlanner {
 public:
  std::uint32_t Take(std::size_t room) {
    std::vector<std::uint32_t>& free = FreeOf(room);
    if (free.empty()) {
      const std::size_t added = AlignUp(room, sizeof(CacheLine));
      for (std::size_t at = 0; at < added; at += room) free.push_back(size_ + at);
      size_ += added;
    }
    const std::uint32_t offset = free.back();
    free.pop_back();
    return offset;
  }

  void Release(std::size_t room, std::uint32_t offset) { FreeOf(room).push_back(offset); }
  std::size_t size() const { return size_; }

 private:
  std::vector<std::uint32_t>& FreeOf(std::size_t room) { return free_[room / RoomFor(Type::kB32)]; }

  std::vector<std::uint32_t> free_[3];
  std::size_t size_ = 0;
};

}  // namespace

void ForwardConstants(Draft& draft) {
  std::vector<std::uint8_t> writes(draft.register_count);
  const auto count_write = [&](const Operand& operand) {
    writes[operand.offset] += writes[operand.offset] < 2 ? 1 : 0;
  };
  ForEachPassedRegister(draft.routine, [&](const Operand& operand) { writes[operand.offset] = 2; });
  for (const Operand& operand : draft.routine.operands) {
    if (IsRegister(operand) && operand.is_result) count_write(operand);
  }

  std::vector<const Operand*> constant_in(draft.register_count);
  const auto forward = [&](Operand& operand) {
    if (!IsRegister(operand) || operand.is_result || constant_in[operand.offset] == nullptr) return;
    const Operand& constant = *constant_in[operand.offset];
    operand.offset = constant.offset;
    operand.bank = constant.bank;
  };
  for (Draft::Step& step : draft.steps) {
    if (step.role != Action::Role::kCopy || step.has_guard()) continue;
    const Operand& to = draft.routine.operands[step.first_operand];
    Operand& from = draft.routine.operands[step.first_operand + 1];
    forward(from);
    step.is_dropped = writes[to.offset] == 1 && !IsRegister(from) && !from.is_negated;
    if (step.is_dropped) constant_in[to.offset] = &from;
  }
  for (Draft::Step& step : draft.steps) draft.ForEachOperand(step, forward);
}

void PlaceRegisters(Draft& draft) {
  std::vector<LiveRange> ranges = FindLiveRanges(draft);
  std::vector<LiveRange*> by_first;
  for (LiveRange& range : ranges) {
    if (range.room != 0) by_first.push_back(&range);
  }
  std::vector<LiveRange*> by_last = by_first;
  std::ranges::stable_sort(by_first, {}, &LiveRange::first);
  std::ranges::stable_sort(by_last, {}, &LiveRange::last);

  FramePlanner frame;
  auto ended = by_last.begin();
  for (LiveRange* range : by_first) {
    for (; (*ended)->last < range->first; ++ended) frame.Release((*ended)->room, (*ended)->offset);
    range->offset = frame.Take(range->room);
  }
  draft.routine.register_bytes = frame.size();

  const auto place = [&](Operand& operand) {
    if (IsRegister(operand)) operand.offset = ranges[operand.offset].offset;
  };
  for (Draft::Step& step : draft.steps) draft.ForEachOperand(step, place);
  ForEachPassedRegister(draft.routine, place);
}

}  // namespace cuseam::ptx
