#include "cuseam/fake_driver/ptx/instructions/spellings.h"

#include <algorithm>

namespace cuseam::ptx {
namespace {

constexpr struct {
  char name[12];
  char words[108];
} kWordLists[] = {
    {"$int", "u16|u32|u64|s16|s32|s64"},
    {"$bits", "b16|b32|b64"},
    {"$int8", "u8|s8|$int"},
    {"$value", "b8|$bits|$int8|f32|f64"},
    {"$half", "f16|f16x2"},
    {"$brain", "bf16|bf16x2"},
    {"$round", "rn|rz|rm|rp"},
    {"$whole", "rni|rzi|rmi|rpi"},
    {"$order", "eq|ne|lt|le|gt|ge"},
    {"$unsigned", "$order|lo|ls|hi|hs"},
    {"$unordered", "$order|equ|neu|ltu|leu|gtu|geu|num|nan"},
    {"$logic", "and|or|xor"},
    {"$scope", "cta|cluster|gpu|sys"},
    {"$cta", "shared|shared::cta"},
    {"$shared", "$cta|shared::cluster"},
    {"$vector", "v2|v4|v8"},
    {"$l1", "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate"},
    {"$l2", "L2::evict_normal|L2::evict_first|L2::evict_last"},
    {"$prefetch", "L2::64B|L2::128B|L2::256B"},
    {"$reduce", "and|or|xor|add|inc|dec|min|max"},
    {"$rank", "1d|2d|3d|4d|5d"},
    {"$layout", "row|col"},
    {"$wmma", "m16n16k16|m8n32k16|m32n8k16"},
};

// What a word needs, whichever instruction has it.
constexpr struct {
  char word[24];
  Dialect needs;
} kNeedsOfWords[] = {
    {"acquire", {70, 60}},    {"release", {70, 60}},
    {"relaxed", {70, 60}},    {"acq_rel", {70, 60}},
    {"b128", {70, 83}},       {"bf16", {80, 70}},
    {"bf16x2", {80, 70}},     {"tf32", {80, 70}},
    {"e4m3", {89, 78}},       {"e5m2", {89, 78}},
    {"e4m3x2", {89, 78}},     {"e5m2x2", {89, 78}},
    {"u16x2", {90, 80}},      {"s16x2", {90, 80}},
    {"NaN", {80, 70}},        {"xorsign", {86, 72}},
    {"relu", {80, 70}},       {"mmio", {70, 82}},
    {"cluster", {90, 78}},    {"shared::cluster", {90, 78}},
    {"shared::cta", {0, 78}}, {"param::entry", {0, 83}},
    {"param::func", {0, 83}}, {"L2::cache_hint", {80, 74}},
    {"L2::64B", {75, 74}},    {"L2::128B", {75, 74}},
    {"L2::256B", {80, 74}},
};

void AppendWords(std::string_view choices, std::vector<std::string_view>& words) {
  for (const std::string_view word : SplitAt(choices, '|')) {
    if (!word.starts_with('$')) words.push_back(word);
    for (const auto& list : kWordLists) {
      if (word.starts_with('$') && word == list.name) AppendWords(list.words, words);
    }
  }
}

bool IsSameWord(std::string_view of_pattern, std::string_view word) {
  const std::size_t mark = of_pattern.find('#');
  if (mark == std::string_view::npos) return of_pattern == word;
  const std::size_t end = std::min(word.find_first_not_of("0123456789", mark), word.size());
  return end > mark && word.starts_with(of_pattern.substr(0, mark)) &&
         word.substr(end) == of_pattern.substr(mark + 1);
}

enum WordOrder { kAnywhere, kAmongTypes, kAmongSpaces, kAmongLayouts, kWordOrders };

WordOrder OrderOf(std::string_view word) {
  if (TypeNamed(word) != Type::kNone) return kAmongTypes;
  if (SpaceNamed(word)) return kAmongSpaces;
  return word == "row" || word == "col" ? kAmongLayouts : kAnywhere;
}

}  // namespace

std::vector<std::string_view> SplitAt(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
  }
  return parts;
}

Pattern::Pattern(std::string_view text) {
  for (const std::string_view part : SplitAt(text, ' ')) {
    takes_any_word_ |= part == "*";
    if (part == "*") continue;
    Group& group = groups_.emplace_back();
    group.is_optional = part.starts_with('{');
    AppendWords(group.is_optional ? part.substr(1, part.size() - 2) : part, group.words);
  }
}

bool Pattern::Matches(const Spelling& spelling) const {
  std::vector<bool> is_filled(groups_.size());
  std::size_t first_open[kWordOrders] = {};
  for (const std::string_view word : spelling.words()) {
    const WordOrder order = OrderOf(word);
    const auto is_same = [&](std::string_view it) { return IsSameWord(it, word); };
    std::size_t place = first_open[order];
    while (place < groups_.size() &&
           (is_filled[place] || std::ranges::none_of(groups_[place].words, is_same)))
      ++place;
    if (place == groups_.size() && !takes_any_word_) return false;
    if (place == groups_.size()) continue;
    is_filled[place] = true;
    if (order != kAnywhere) first_open[order] = place + 1;
  }
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    if (!is_filled[i] && !groups_[i].is_optional) return false;
  }
  return true;
}

Dialect NeedsOf(const Row& row, const Spelling& spelling, const Action& action) {
  Dialect needs = row.needs;
  const auto add = [&](const Dialect& more) {
    needs.architecture = std::max(needs.architecture, more.architecture);
    needs.version = std::max(needs.version, more.version);
  };
  add(action.needs);
  for (const auto& known : kNeedsOfWords) {
    if (spelling.Has(known.word)) add(known.needs);
  }
  return needs;
}

}  // namespace cuseam::ptx
