// Trials that follow from a row's operands: each thread reads its sources, runs the instruction,
// and writes its results. An address is of 16 bytes of the thread's own.

#include <cmath>
#include <cstring>
#include <map>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/ptx/instructions/formats.h"
#include "cuseam/tests/ptx/trial.h"
#include "cuseam/tests/ptx/values.h"

namespace cuseam::test {
namespace {

using ptx::Bits;
using ptx::Slot;
using ptx::Space;
using ptx::Type;

constexpr std::size_t kColumn = kOperandCount * sizeof(Bits);

bool IsOneOf(const Spelt& spelt, std::initializer_list<const char*> opcodes) {
  return std::ranges::count(opcodes, ptx::Spelling(spelt.text).opcode()) > 0;
}

bool RunsByLane(const Spelt& spelt) {
  if (IsOneOf(spelt, {"ld", "ldu", "st", "atom", "red"})) return !spelt.Has("async");
  const auto is_value = [](const Slot& slot) {
    return slot.kind == Slot::Kind::kValue || slot.kind == Slot::Kind::kCarry;
  };
  return !spelt.form.slots.empty() && spelt.form.slots[0].is_result &&
         std::ranges::all_of(spelt.form.slots, is_value) &&
         !IsOneOf(spelt, {"bar", "barrier", "mbarrier", "mma", "wmma", "wgmma", "alloca",
                          "stacksave", "createpolicy", "cvta", "isspacep", "mapa", "getctarank"});
}

// Of an approximate result, only this is compared here. approximations_test.cc bounds the rest.
Bits ClassOf(double value) {
  return std::signbit(value) + 2 * (std::isinf(value) ? 1 : value == 0 ? 2 : 3);
}

// The ISA does not say which NaN.
void Blur(std::span<std::byte> column, Type type, bool is_approximate) {
  const Type element = ElementOf(type);
  if (!IsFloat(type)) return;
  const Bits infinity = ptx::Narrow(HUGE_VAL, element);
  const unsigned width = BitsOf(element);
  const Bits all = ptx::LowBits(width);
  auto* const words = reinterpret_cast<Bits*>(column.data());
  for (Bits* word = words; word != words + kOperandCount; ++word) {
    for (unsigned shift = 0; shift < 64 && *word >> shift != 0; shift += width) {
      const Bits bits = *word >> shift & all;
      const Bits blurred = (bits & all >> 1) > infinity ? all
                           : is_approximate             ? ClassOf(ptx::Widen(bits, element))
                                                        : bits;
      *word ^= (bits ^ blurred) << shift;
    }
  }
}

class LaneKernel {
 public:
  LaneKernel() {
    trial_.blocks = 4;
    trial_.threads = kOperandCount / 4;
    trial_.body = R"(.reg .b32 t, block, own_shared;
.reg .b64 offset, own_global, own_local, policy;
.shared .align 16 .b8 shared_cells[4096];
.local .align 16 .b8 local_cell[16];
mov.u32 t, %tid.x;
mov.u32 own_shared, shared_cells;
mad.lo.u32 own_shared, t, 16, own_shared;
mov.u64 own_local, local_cell;
mov.u32 block, %ctaid.x;
mad.lo.u32 t, block, 256, t;
mad.wide.u32 own_global, t, 16, in;
mad.wide.u32 in, t, 8, in;
mad.wide.u32 out, t, 8, out;
createpolicy.fractional.L2::evict_last.b64 policy;
)";
    trial_.input.resize(2 * kColumn);
  }

  void Add(const Spelt& spelt) {
    spelt_ = &spelt;
    sources_.clear();
    results_.clear();
    before_ = after_ = "";
    registers_ = 0;
    std::string line = spelt.text;
    const char* separator = " ";
    for (const Slot& slot : spelt.form.slots) {
      if (slot.kind == Slot::Kind::kCarry) AddCarry(slot);
      if (slot.kind == Slot::Kind::kCarry || slot.is_left_out || IsSkipped(slot)) continue;
      line += (slot.follows_bar ? "|" : separator) +
              (slot.kind == Slot::Kind::kAddress ? Address(slot) : Value(slot));
      separator = ", ";
    }
    trial_.body += "{\n" + before_ + line + ";\n" + after_ + "}\n";
    const bool is_approximate = spelt.Has("approx") || spelt.Has("full");
    trial_.parts.push_back(
        {line, results_.size() * kColumn,
         [=, types = results_](std::span<std::byte> bytes) {
           for (std::size_t i = 0; i < types.size(); ++i)
             Blur(bytes.subspan(i * kColumn, kColumn), types[i], is_approximate);
         },
         [sources = sources_](std::size_t at) {
           std::string text = "result " + std::to_string(at / kColumn) + " of";
           for (const auto& [type, place] : sources)
             text += " " + internal::Hex(OperandValues(type, place)[at % kColumn / sizeof(Bits)]);
           return text;
         }});
  }

  Trial Finish() && { return std::move(trial_); }

 private:
  // Optional operands that only some spellings take.
  bool IsSkipped(const Slot& slot) const {
    if (slot.follows_bar)
      return spelt_->text.starts_with("match.any") ||
             (IsOneOf(*spelt_, {"setp"}) && IsFloat(spelt_->type()) &&
              BitsOf(spelt_->type()) == 16);
    return slot.is_optional && !HasSecondOperation() && !MergesResult();
  }

  bool HasSecondOperation() const {
    return spelt_->Has("add") || spelt_->Has("min") || spelt_->Has("max");
  }
  bool MergesResult() const { return !HasSecondOperation() && trial_.parts.size() % 2 == 1; }

  std::string NewRegister(Type type) {
    std::string name = "r" + std::to_string(registers_++);
    before_ += ".reg ." + (type == Type::kPred ? "pred" : "b" + std::to_string(BitsOf(type))) +
               " " + name + ";\n";
    return name;
  }

  std::string Source(Type type) {
    if (type == Type::kB128) {
      const std::string low = Source(Type::kB64);
      const std::string high = Source(Type::kB64);
      const std::string whole = NewRegister(type);
      return before_ += "mov.b128 " + whole + ", {" + low + ", " + high + "};\n", whole;
    }
    const std::pair key(type, static_cast<unsigned>(sources_.size()));
    sources_.push_back(key);
    const auto [column, is_new] = columns_.emplace(key, trial_.input.size());
    const auto values = std::as_bytes(std::span(OperandValues(key.first, key.second)));
    if (is_new) trial_.input.insert(trial_.input.end(), values.begin(), values.end());
    const Type loaded = type == Type::kPred ? Type::kB32 : type;
    std::string name = NewRegister(loaded);
    before_ += "ld.global.b" + std::to_string(BitsOf(loaded)) + " " + name + ", [in+" +
               std::to_string(column->second) + "];\n";
    if (IsOneOf(*spelt_, {"fns"}) && key.second == 1)
      before_ += "and.b32 " + name + ", " + name + ", 31;\n";
    if (IsOneOf(*spelt_, {"fns"}) && key.second == 2)
      before_ += "bfe.s32 " + name + ", " + name + ", 0, 7;\n";
    if (IsOneOf(*spelt_, {"sin", "cos"}))
      before_ += "and.b32 " + name + ", " + name + ", 0x807fffff; or.b32 " + name + ", " + name +
                 ", 0x3f000000;\n";
    if (type != Type::kPred) return name;
    const std::string predicate = NewRegister(type);
    return before_ += "setp.ne.b32 " + predicate + ", " + name + ", 0;\n", predicate;
  }

  void Keep(const std::string& name, Type type) {
    if (type == Type::kB128) {
      const std::string low = NewRegister(Type::kB64);
      const std::string high = NewRegister(Type::kB64);
      after_ += "mov.b128 {" + low + ", " + high + "}, " + name + ";\n";
      return Keep(low, Type::kB64), Keep(high, Type::kB64);
    }
    if (type == Type::kPred) {
      const std::string word = NewRegister(Type::kB32);
      after_ += "selp.b32 " + word + ", 1, 0, " + name + ";\n";
      return Keep(word, Type::kB32);
    }
    after_ += "st.global.b" + std::to_string(BitsOf(type)) + " [out+" +
              std::to_string(std::exchange(written_, written_ + kColumn)) + "], " + name + ";\n";
    results_.push_back(type);
  }

  std::string Value(const Slot& slot) {
    const std::vector<Slot>& slots = spelt_->form.slots;
    if (spelt_->Has("L2::cache_hint") && &slot == &slots.back()) return "policy";
    if (spelt_->form.action.members != ptx::kWholeWarp && &slot == &slots.back())
      return "0xffffffff";
    if (slot.must_be_literal) return std::to_string((0x96 + 77 * trial_.parts.size()) % 256);
    std::string names;
    for (unsigned i = 0; i < slot.count; ++i) {
      // A narrow result shows how it is extended.
      const Type held = slot.is_result && slot.may_be_wider && IsInteger(slot.type) &&
                                slot.count == 1 && trial_.parts.size() % 2 == 0
                            ? Type::kB64
                            : slot.type;
      const std::string name = slot.is_result ? NewRegister(held) : Source(slot.type);
      if (slot.is_result) Keep(name, held);
      names += (i > 0 ? ", " : "") + name + (slot.may_have_selector ? Selector(slot) : "");
    }
    return slot.count > 1 ? "{" + names + "}" : names;
  }

  std::string Selector(const Slot& slot) const {
    const std::size_t turn = trial_.parts.size() / 2 + registers_;
    const std::string_view opcode = ptx::Spelling(spelt_->text).opcode();
    if (opcode.ends_with('2'))
      return slot.is_result ? std::array{"", ".h0", ".h1"}[turn % 3]
                            : std::array{"", ".h03", ".h21", ".h11"}[turn % 4];
    if (opcode.ends_with('4'))
      return slot.is_result ? std::array{"", ".b20", ".b321"}[turn % 3]
                            : std::array{"", ".b0527", ".b6613", ".b4444"}[turn % 4];
    if (slot.is_result) return MergesResult() ? std::array{".b0", ".b2", ".h1"}[turn % 3] : "";
    return std::array{"", ".b1", ".b3", "", ".h0", ".h1", ""}[turn % 7];
  }

  // The cell starts as sources of the instruction's type, and ends as results.
  std::string Address(const Slot& slot) {
    const Type type = spelt_->type() == Type::kB128 ? Type::kB64 : spelt_->type();
    const bool is_shared = slot.space == Space::kShared || slot.space == Space::kCluster;
    const std::string space = is_shared                     ? "shared"
                              : slot.space == Space::kLocal ? "local"
                                                            : "global";
    const std::string cell = "own_" + space;
    if (spelt_->Has("nc") || IsOneOf(*spelt_, {"ldu"})) {
      before_ += "ld.param.u64 offset, [input];\n";
      Source(Type::kB64);  // These need memory that never changes, and one address for the warp.
      return "[offset+" + std::to_string(2 * kColumn + 4000) + "]";
    }
    for (unsigned at = 0; at < ptx::Spelling(spelt_->text).vector() * SizeOf(spelt_->type());
         at += SizeOf(type)) {
      const std::string width = space + ".b" + std::to_string(BitsOf(type)) + " ";
      const std::string place = "[" + cell + "+" + std::to_string(at) + "]";
      const std::string name = Source(type);
      before_ += internal::Join({"st.", width, place, ", ", name, ";\n"}, "");
      if (IsOneOf(*spelt_, {"ld"})) continue;
      after_ += internal::Join({"ld.", width, name, ", ", place, ";\n"}, "");
      Keep(name, type);
    }
    before_ += "fence.sc.gpu;\n";
    after_ = "fence.sc.gpu;\n" + after_;
    return "[" + cell + "]";
  }

  void AddCarry(const Slot& slot) {
    const std::string word = slot.is_result ? NewRegister(Type::kU32) : Source(Type::kU32);
    if (!slot.is_result) {
      before_ += "add.cc.u32 " + word + ", " + word + ", 0xffffff00;\n";
    } else if (spelt_->Has("cc")) {
      after_ = "addc.u32 " + word + ", 0, 0;\n" + after_;
      Keep(word, Type::kU32);
    }
  }

  Trial trial_;
  std::map<std::pair<Type, unsigned>, std::size_t> columns_;  // Of the input.
  std::size_t written_ = 0;

  // Of the spelling that is being added.
  const Spelt* spelt_ = nullptr;
  std::vector<std::pair<Type, unsigned>> sources_;
  std::vector<Type> results_;
  std::string before_;
  std::string after_;
  int registers_ = 0;
};

}  // namespace

std::vector<Trial> LaneTrials(const std::vector<Spelt>& spellings) {
  constexpr std::size_t kInAKernel = 48;
  std::vector<Trial> trials;
  std::vector<const Spelt*> chosen;
  for (const Spelt& spelt : spellings) {
    const Space space = ptx::Spelling(spelt.text).space();
    if (RunsByLane(spelt) && space != Space::kConstant && space != Space::kParameter &&
        !spelt.form.action.is_obsolete)
      chosen.push_back(&spelt);
  }
  for (std::size_t first = 0; first < chosen.size(); first += kInAKernel) {
    LaneKernel kernel;
    for (std::size_t i = first; i < std::min(first + kInAKernel, chosen.size()); ++i)
      kernel.Add(*chosen[i]);
    trials.push_back(std::move(kernel).Finish());
  }
  return trials;
}

}  // namespace cuseam::test
