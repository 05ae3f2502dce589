// Trials of matrix instructions, on values whose products and sums are exact.

#include "cuseam/fake_driver/ptx/instructions/matrices.h"
#include "cuseam/tests/ptx/trial.h"
#include "cuseam/tests/ptx/values.h"

namespace cuseam::test {
namespace {

using ptx::Type;

// Registers of the block's kernel, as they are handed out.
class Fragments {
 public:
  explicit Fragments(bool are_wide) : prefix_(are_wide ? "d" : "w"), size_(are_wide ? 8 : 4) {}

  // `make(name, offset)` gives a line for each.
  template <class Make>
  std::string Take(unsigned count, std::string& lines, Make make) {
    std::string names;
    for (unsigned i = 0; i < count; ++i) {
      const std::string name = prefix_ + std::to_string(next_++);
      lines += make(name, std::to_string(i * size_), "b" + std::to_string(8 * size_));
      names += (i > 0 ? ", " : "") + name;
    }
    return "{" + names + "}";
  }

  std::string Loaded(unsigned count, const std::string& base, std::string& lines) {
    return Take(count, lines, [&](const auto& name, const auto& at, const auto& type) {
      return "ld.global." + type + " " + name + ", [" + base + "+" + at + "];\n";
    });
  }

  std::string Kept(unsigned count, std::string& lines) {
    return Take(count, lines, [](const auto& name, const auto& at, const auto& type) {
      return "st.global." + type + " [mine+" + at + "], " + name + ";\n";
    });
  }

  std::string Unset(unsigned count) {
    std::string none;
    return Take(count, none, [](const auto&...) { return ""; });
  }

 private:
  std::string prefix_;
  unsigned size_;
  unsigned next_ = 2;
};

// `from` holds A's type, `tile` B's, and `to` the accumulator's.
Trial WithOperands(const std::string& name, const std::string& body, Type a, Type b, Type c) {
  Trial trial = InBlocks(name, body);
  static std::map<std::pair<Type, std::size_t>, std::vector<std::byte>> known;
  for (std::size_t part = 0; part < 6; ++part) {
    const Type type = std::array{a, b, c}[part % 3];
    std::vector<std::byte>& elements = known[{type, part}];
    if (elements.empty()) elements = ExactElements(type, 16384, part);
    std::ranges::copy(elements, trial.input.data() + part * elements.size());
  }
  return trial;
}

Trial MmaTrial(const Spelt& spelt) {
  const std::vector<unsigned>& lengths = spelt.form.action.vector_lengths;
  Fragments fragments(spelt.type() == Type::kF64);
  std::string before =
      "mad.wide.u32 x0, t, 64, from; add.u64 x1, x0, 16384; add.u64 x2, x0, 32768;\n";
  std::string after;
  std::string line = spelt.text + " " + fragments.Kept(lengths[0], after);
  for (unsigned i = 1; i < 4; ++i)
    line += ", " + fragments.Loaded(lengths[i], "x" + std::to_string(i - 1), before);
  return WithOperands(spelt.text, before + line + ";\n" + after, spelt.type(1), spelt.type(2),
                      spelt.type(3));
}

// A fragment's layout is opaque, so each product goes from memory to memory.
Trial WmmaTrial(const Spelt& spelt, unsigned variant) {
  const ptx::Spelling spelling(spelt.text);
  const auto [m, n, k] = ptx::ShapeOf(spelling);
  const std::string shape =
      ".m" + std::to_string(m) + "n" + std::to_string(n) + "k" + std::to_string(k);
  std::vector<std::string> layouts;
  for (const std::string_view word : spelling.words()) {
    if (word == "row" || word == "col") layouts.emplace_back(word);
  }
  const bool is_f16 = spelt.type(2) == Type::kNone;
  const Type types[] = {spelt.type(0), is_f16 ? Type::kF16 : spelt.type(1),
                        is_f16 ? Type::kF16 : spelt.type(2), spelt.type(is_f16 ? 1 : 3)};
  const auto move = [&](const char* kind, const std::string& layout, const char* space, Type type) {
    return "wmma." + std::string(kind) + ".sync.aligned." + layout + shape + space + "." +
           std::string(NameOf(type)) + " ";
  };
  Fragments fragments(spelt.type() == Type::kF64);
  std::string registers[4];
  for (int i = 0; i < 4; ++i) registers[i] = fragments.Unset(spelt.form.action.vector_lengths[i]);
  const std::string stride =
      variant % 3 == 0 ? "" : ", " + std::to_string(BitsOf(types[1]) < 8 ? 256 : 48);
  const std::string body = "setp.ge.u32 p, t, 32; @p bra done;\n" +
                           move("load.a", layouts[0], "", types[1]) + registers[1] + ", [from]" +
                           stride + ";\n" + move("load.b", layouts[1], ".shared", types[2]) +
                           registers[2] + ", [s]" + stride + ";\n" +
                           move("load.c", variant % 2 == 0 ? "row" : "col", ".global", types[3]) +
                           registers[3] + ", [to], 32;\n" + spelt.text + " " + registers[0] + ", " +
                           registers[1] + ", " + registers[2] + ", " + registers[3] + ";\n" +
                           move("store.d", variant % 4 < 2 ? "row" : "col", ".global", types[0]) +
                           "[to+8192], " + registers[0] + ", 32;\ndone:";
  return WithOperands(spelt.text, body, types[1], types[2], types[3]);
}

Trial WgmmaTrial(const Spelt& spelt, unsigned variant) {
  const bool is_a_shared = spelt.form.slots[1].type == Type::kB64;
  const std::size_t modifiers = spelt.form.slots.size() - 4;
  const bool may_transpose = modifiers > 2;
  const unsigned n = ptx::ShapeOf(ptx::Spelling(spelt.text)).n;
  const unsigned mode = (variant + variant / 4) % 4;
  const bool transposes = may_transpose && variant / 2 % 2 == 1 && n <= 64;
  // The rows of B overlap, so that 256 of them fit.
  const std::uint64_t descriptor = std::uint64_t{mode} << 62 |
                                   std::uint64_t{n > 64 ? 256U : 1024U} >> 4 << 32 |
                                   (2048 >> 4) << 16;
  Fragments fragments(false);
  std::string before =
      "shr.u32 w0, s, 4; and.b32 w0, w0, 0x3fff; cvt.u64.u32 x5, w0; or.b64 x5, x5, " +
      std::to_string(descriptor) + "; add.u64 x6, x5, " + (transposes ? "64" : "66") +
      ";\nmad.wide.u32 x0, t, 16, from; mad.wide.u32 x1, t, 64, to;\n";
  std::string after;
  const unsigned count = spelt.form.action.vector_lengths[0];
  Fragments(false).Kept(count, after);
  std::string line = spelt.text + " " + fragments.Loaded(count, "x1", before) + ", ";
  line += (is_a_shared ? "x6" : fragments.Loaded(4, "x0", before)) + ", x5, " +
          (variant % 5 == 4 ? "0" : "1");
  if (modifiers > 0) line += variant % 3 == 0 ? ", -1, 1" : ", 1, 1";
  for (std::size_t i = 2; i < modifiers; ++i) line += transposes ? ", 1" : ", 0";
  const std::string body =
      before + "wgmma.fence.sync.aligned;\n" + line +
      ";\nwgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;\n" + after;
  return WithOperands(spelt.text + " in mode " + std::to_string(mode) +
                          (transposes ? ", transposed" : "") + (is_a_shared ? ", shared" : ""),
                      body, spelt.type(1), spelt.type(2), spelt.type(0));
}

Trial TileTrial(const Spelt& spelt) {
  const bool loads = spelt.Has("ldmatrix");
  const unsigned count = spelt.form.slots[loads ? 0 : 1].count;
  Fragments fragments(false);
  std::string before =
      "mul.lo.u32 w1, t, 37; and.b32 w1, w1, 127; mad.lo.u32 w1, w1, 48, s; cvt.u64.u32 x1, w1; "
      "cvta.shared.u64 x1, x1;\n"
      "mad.wide.u32 x0, t, 16, from;\n";
  std::string after;
  const std::string address =
      ptx::Spelling(spelt.text).space() == ptx::Space::kGeneric ? "[x1]" : "[w1]";
  const std::string operands = loads ? fragments.Kept(count, after) + ", " + address
                                     : address + ", " + fragments.Loaded(count, "x0", before);
  return InBlocks(spelt.text, before + spelt.text + " " + operands + ";\n" + after);
}

}  // namespace

std::optional<Trial> MatrixTrial(const Spelt& spelt, unsigned variant) {
  if (spelt.Has("ldmatrix") || spelt.Has("stmatrix")) return TileTrial(spelt);
  if (spelt.Has("mma_async")) return WgmmaTrial(spelt, variant);
  if (!spelt.Has("mma")) return std::nullopt;
  return spelt.Has("wmma") ? WmmaTrial(spelt, variant) : MmaTrial(spelt);
}

}  // namespace cuseam::test
