// printf, assert, malloc, free and cudaGraphSetConditional.

#include <algorithm>
#include <cstdio>
#include <string>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/ptx/execution/access.h"
#include "cuseam/fake_driver/ptx/execution/block.h"
#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"

namespace cuseam::ptx {
namespace {

constexpr std::size_t kLongestText = 1 << 20;

std::string ReadText(Warp& warp, int lane, u64 address, std::size_t longest = kLongestText) {
  std::string text;
  while (text.size() < longest) {
    const auto letter = static_cast<char>(
        *Locate(warp, lane, {Space::kGeneric, Access::Kind::kRead, 1}, address + text.size()));
    if (letter == '\0') break;
    text += letter;
  }
  return text;
}

// As on a GPU, the host's C library formats each value.
class Formatter {
 public:
  Formatter(Warp& warp, int lane, u64 arguments) : warp_(warp), lane_(lane), next_(arguments) {}

  std::string Format(std::string_view format) {
    std::string text;
    for (std::size_t mark; (mark = format.find('%')) != std::string_view::npos;) {
      text += format.substr(0, mark);
      format.remove_prefix(mark);
      const std::string_view conversion = format.substr(
          0, std::min(format.find_first_not_of("-+ #0123456789.*hlzjt", 1), format.size() - 1) + 1);
      text += Convert(conversion);
      format.remove_prefix(conversion.size());
    }
    return text += format;
  }

  int arguments_taken() const { return taken_; }

 private:
  Bits Take(unsigned size) {
    next_ = AlignUp(next_, size) + size;
    ++taken_;
    return LoadAtomically(
        Locate(warp_, lane_, {Space::kGeneric, Access::Kind::kRead, size}, next_ - size), size);
  }

  template <class Value>
  static std::string Print(const std::string& conversion, Value value) {
    const int length = std::snprintf(nullptr, 0, conversion.c_str(), value);
    std::string text(std::clamp<int>(length, 0, kLongestText), '\0');
    std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
    return text;
  }

  std::string Convert(std::string_view written) {
    const char kind = written.back();
    if (written.size() > 1 && kind == '%') return "%";
    if (std::string_view("diouxXcpseEfFgGaA").find(kind) == std::string_view::npos)
      return std::string(written);
    std::string conversion;
    for (const char letter :
         written.substr(0, std::min(written.find_first_of("hlzjt"), written.size() - 1)))
      conversion +=
          letter == '*' ? std::to_string(static_cast<s32>(Take(4))) : std::string(1, letter);
    if (kind == 'c') return Print(conversion + kind, static_cast<s32>(Take(4)));
    if (kind == 'p') return Print(conversion + kind, reinterpret_cast<void*>(Take(8)));
    if (kind == 's') {
      const Bits address = Take(8);
      const std::size_t dot = conversion.find('.');
      const std::size_t longest =
          dot == std::string::npos
              ? kLongestText
              : internal::ParseCount(conversion.substr(dot + 1)).value_or(kLongestText);
      return Print(conversion + kind,
                   (address != 0 ? ReadText(warp_, lane_, address, longest) : "(null)").c_str());
    }
    if (std::string_view("diouxX").find(kind) == std::string_view::npos)
      return Print(conversion + kind, std::bit_cast<double>(Take(8)));
    if (written.find_first_of("lzjt") != std::string_view::npos)
      return Print(conversion + "l" + kind, Take(8));
    return Print(
        conversion + std::string(std::min<long>(std::ranges::count(written, 'h'), 2), 'h') + kind,
        static_cast<s32>(Take(4)));
  }

  Warp& warp_;
  int lane_;
  u64 next_;
  int taken_ = 0;
};

// Each has a call's operands: the target, the result if there is one, and the arguments.

void PrintFormatted(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Operand* operands = instruction.operands;
  std::string text;
  for (const int lane : LanesOf(lanes)) {
    const Bits format = warp.ReadPassed(operands[2], lane);
    Formatter formatter(warp, lane, warp.ReadPassed(operands[3], lane));
    if (format != 0) text += formatter.Format(ReadText(warp, lane, format));
    warp.WritePassed(operands[1], lane, format != 0 ? formatter.arguments_taken() : -1);
  }
  warp.memory().machine().Print(Machine::Output::kStandard, text);
}

void FailAssertion(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto bracketed = [](const Extent& at) {
    return "[" + std::to_string(at[0]) + "," + std::to_string(at[1]) + "," + std::to_string(at[2]) +
           "]";
  };
  const auto text = [&](int place, int lane) {
    const Bits address = warp.ReadPassed(instruction.operands[place], lane);
    return address != 0 ? ReadText(warp, lane, address) : "";
  };
  Place place = warp.block().place();
  std::string lines;
  for (const int lane : LanesOf(lanes)) {
    place.thread = warp.index() * kLanes + lane;
    const std::string function = text(4, lane);
    lines += text(2, lane) + ":" +
             std::to_string(static_cast<u32>(warp.ReadPassed(instruction.operands[3], lane))) +
             ": " + function + (function.empty() ? "" : ": ") + "block: " + bracketed(place.block) +
             ", thread: " + bracketed(place.ThreadIndex()) + " Assertion `" + text(1, lane) +
             "` failed.\n";
  }
  warp.memory().machine().Print(Machine::Output::kErrors, lines);
  Fault(FirstLane(lanes), CUDA_ERROR_ASSERT,
        "the assertion " + Quote(text(1, FirstLane(lanes))) + " failed");
}

void AllocateOnHeap(Warp& warp, const Instruction& instruction, Mask lanes) {
  for (const int lane : LanesOf(lanes))
    warp.WritePassed(
        instruction.operands[1], lane,
        warp.memory().machine().Allocate(warp.ReadPassed(instruction.operands[2], lane)));
}

void FreeOnHeap(Warp& warp, const Instruction& instruction, Mask lanes) {
  for (const int lane : LanesOf(lanes)) {
    const Bits address = warp.ReadPassed(instruction.operands[1], lane);
    if (address != 0 && !warp.memory().machine().Free(address))
      Fault(lane, CUDA_ERROR_LAUNCH_FAILED,
            "it freed " + internal::Hex(address) +
                ", which malloc did not give or which was freed before");
  }
  warp.memory().Clear();
}

void SetCondition(Warp& warp, const Instruction& instruction, Mask lanes) {
  for (const int lane : LanesOf(lanes)) {
    const Bits handle = warp.ReadPassed(instruction.operands[1], lane);
    const auto value = static_cast<unsigned>(warp.ReadPassed(instruction.operands[2], lane));
    if (!warp.memory().machine().SetCondition(handle, value))
      Fault(lane, CUDA_ERROR_ILLEGAL_ADDRESS,
            "it set " + internal::Hex(handle) +
                ", which is not a condition of a graph of its context");
  }
}

}  // namespace

std::optional<SystemCall> FindSystemCall(std::string_view name) {
  if (name == "vprintf") return SystemCall{1, 2, PrintFormatted};
  if (name == "__assertfail") return SystemCall{0, 5, FailAssertion};
  if (name == "malloc") return SystemCall{1, 1, AllocateOnHeap};
  if (name == "free") return SystemCall{0, 1, FreeOnHeap};
  if (name == "cudaGraphSetConditional") return SystemCall{0, 2, SetCondition};
  return std::nullopt;
}

}  // namespace cuseam::ptx
