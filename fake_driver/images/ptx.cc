// Reads the declarations of a PTX module. Instructions are skipped, so their errors go unseen.

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <map>
#include <set>

#include "cuseam/fake_driver/images/formats.h"
#include "cuseam/fake_driver/images/ptx_tokens.h"
#include "cuseam/fake_driver/images/ptx_versions.h"

namespace cuseam::images {
namespace {

struct Declaration {
  std::string name;
  std::size_t element_size = 0;
  std::size_t alignment = 0;
  std::size_t size = 0;  // 0 for an array with no bound.
  bool managed = false;
};

std::size_t AlignUp(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

// 0 if the word is not a type.
std::size_t SizeOfType(std::string_view word) {
  constexpr std::pair<std::string_view, std::size_t> kEndings[] = {
      {"128", 16}, {"8", 1}, {"16", 2}, {"32", 4}, {"16x2", 4}, {"64", 8}, {"ref", 8}};
  for (const auto& [ending, size] : kEndings) {
    if (word.ends_with(ending)) return size;
  }
  return 0;
}

// The bits of one initial value. An address is not known before loading, and reads as 0.
std::uint64_t ParseValue(const std::string& word, bool negative, std::size_t size) {
  if (word.starts_with("0f") || word.starts_with("0F") || word.starts_with("0d") ||
      word.starts_with("0D")) {
    return std::strtoull(word.c_str() + 2, nullptr, 16);
  }
  if (word.find('.') == std::string::npos) {
    const std::uint64_t magnitude = std::strtoull(word.c_str(), nullptr, 0);
    return negative ? -magnitude : magnitude;
  }
  const double real = std::strtod(word.c_str(), nullptr) * (negative ? -1 : 1);
  return size == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(real))
                   : std::bit_cast<std::uint64_t>(real);
}

class Parser {
 public:
  Parser(std::string_view text, Target target) : tokens_(text), target_(target) {}

  Image Parse() {
    Expect(tokens_.TakeIf(".version"), "the image is not PTX, a cubin or a fatbin");
    const int version = ParsePtxVersion(tokens_.Take(), target_.driver_version);
    tokens_.Take(".target");
    const Architecture architecture = ParsePtxTarget(tokens_.Take(), version);
    ExpectInPtx(architecture.RunsOn(target_.compute_capability, true),
                "the PTX is for another GPU");
    while (tokens_.TakeIf(",")) tokens_.Take();
    if (tokens_.TakeIf(".address_size")) tokens_.Take("64");

    image_ = {.source_architecture = architecture.number,
              .binary_architecture = target_.compute_capability,
              .linkable = true};
    while (!tokens_.Peek().empty()) ParseStatement();
    return std::move(image_);
  }

 private:
  void ParseStatement() {
    if (tokens_.Peek() == ".file") return tokens_.SkipLine();
    const bool is_extern = tokens_.TakeIf(".extern");
    const bool is_visible = tokens_.TakeIf(".visible");
    while (tokens_.TakeIf(".weak") || tokens_.TakeIf(".common")) continue;
    const std::string_view word = tokens_.Take();
    if (word == ".entry") return ParseKernel(is_visible);
    if (word == ".global" || word == ".const" || word == ".shared")
      return ParseVariables(word, is_extern);
    ExpectInPtx(word == ".func" || word == ".section" || word == ".pragma" || word == ".alias",
                "syntax error");
    while (!tokens_.TakeIf(";")) {
      if (tokens_.Take() == "{") return tokens_.SkipNested("{", "}");
    }
  }

  Declaration ParseType() {
    Declaration declaration;
    std::size_t lanes = 1;
    bool is_pointer = false;  // Then .align describes what it points to.
    while (tokens_.Peek().starts_with('.')) {
      const std::string_view word = tokens_.Take();
      if (word == ".align") {
        const std::uint64_t alignment = tokens_.TakeNumber();
        ExpectInPtx(std::has_single_bit(alignment) && alignment <= kLargestImage, "bad .align");
        if (!is_pointer) declaration.alignment = alignment;
      } else if (word == ".attribute") {
        tokens_.Take("(");
        declaration.managed = tokens_.Peek() == ".managed";
        tokens_.SkipNested("(", ")");
      } else if (word == ".v2" || word == ".v4" || word == ".v8") {
        lanes = word.back() - '0';
      } else {
        is_pointer |= word == ".ptr";
        declaration.element_size = std::max(declaration.element_size, SizeOfType(word));
      }
    }
    declaration.size = lanes * declaration.element_size;
    ExpectInPtx(declaration.size > 0, "a declaration has no type");
    declaration.alignment = std::max(declaration.alignment, declaration.size);
    return declaration;
  }

  Declaration ParseName(Declaration declaration) {
    declaration.name = tokens_.Take();
    while (tokens_.TakeIf("[")) {
      const std::uint64_t bound = tokens_.Peek() == "]" ? 0 : tokens_.TakeNumber();
      ExpectInPtx(!__builtin_mul_overflow(declaration.size, bound, &declaration.size) &&
                      declaration.size < std::size_t{1} << 40,
                  "an array is too large");
      tokens_.Take("]");
    }
    return declaration;
  }

  std::string ParseInitializer(std::size_t element_size) {
    std::string bytes;
    int depth = 0;
    do {
      while (tokens_.TakeIf("{")) ++depth;
      const bool negative = tokens_.TakeIf("-");
      const std::uint64_t bits[2] = {
          ParseValue(std::string(tokens_.Take()), negative, element_size)};
      bytes.append(reinterpret_cast<const char*>(bits), element_size);
      while (tokens_.Peek() != "," && tokens_.Peek() != ";")
        depth -= static_cast<int>(tokens_.Take() == "}");
    } while (depth > 0 && tokens_.TakeIf(","));
    return bytes;
  }

  void ParseVariables(std::string_view space, bool is_extern) {
    using enum Variable::Space;
    const Declaration type = ParseType();
    do {
      const Declaration declaration = ParseName(type);
      std::string initial = tokens_.TakeIf("=") ? ParseInitializer(type.element_size) : "";
      const std::size_t size = declaration.size != 0 ? declaration.size : initial.size();
      ExpectInPtx(initial.size() <= size, "too many initial values");
      if (space == ".shared") {
        module_shared_[declaration.name] = declaration;
      } else if (!is_extern && size > 0) {
        image_.variables.push_back({declaration.name, size,
                                    type.managed        ? kManaged
                                    : space == ".const" ? kConstant
                                                        : kGlobal,
                                    std::move(initial)});
      }
    } while (tokens_.TakeIf(","));
    tokens_.Take(";");
  }

  Extent ParseExtent() {
    Extent extent = {1, 1, 1};
    for (unsigned& length : extent) {
      length = tokens_.TakeNumber();
      if (!tokens_.TakeIf(",")) break;
    }
    return extent;
  }

  void ParseParameters(Kernel& kernel) {
    if (!tokens_.TakeIf("(") || tokens_.TakeIf(")")) return;
    do {
      tokens_.Take(".param");
      const Declaration parameter = ParseName(ParseType());
      kernel.parameters.push_back(
          {AlignUp(kernel.ParameterBytes(), parameter.alignment), parameter.size});
      ExpectInPtx(kernel.ParameterBytes() <= kLargestParameters, "the parameters are too large");
    } while (tokens_.TakeIf(","));
    tokens_.Take(")");
  }

  void ParseKernel(bool is_visible) {
    Kernel kernel{.name = std::string(tokens_.Take()), .is_exported = is_visible};
    ParseParameters(kernel);
    if (tokens_.TakeIf(";")) return;  // Only declared.
    for (std::string_view word = tokens_.Take(); word != "{"; word = tokens_.Take()) {
      if (word == ".reqntid") kernel.required_block = ParseExtent();
      if (word == ".reqnctapercluster") kernel.required_cluster = ParseExtent();
      if (word == ".explicitcluster") kernel.needs_cluster = true;
      if (word == ".maxntid") {
        const auto [x, y, z] = ParseExtent();
        kernel.max_threads = x * y * z;
      }
    }
    ParseBody(kernel);
    ExpectInPtx(kernel_names_.insert(kernel.name).second, "a kernel is defined twice");
    image_.kernels.push_back(std::move(kernel));
  }

  // Adds up the memory that the kernel declares, and the module's shared variables that it names.
  void ParseBody(Kernel& kernel) {
    const auto add = [](std::size_t& total, const Declaration& variable) {
      total = AlignUp(total, variable.alignment) + variable.size;
    };
    std::set<std::string_view> counted;
    std::string_view previous = "{";
    for (int depth = 1; depth > 0;) {
      const std::string_view word = tokens_.Take();
      depth += static_cast<int>(word == "{") - static_cast<int>(word == "}");
      const bool starts_statement = previous == ";" || previous == "{" || previous == "}";
      if (starts_statement && (word == ".shared" || word == ".local")) {
        add(word == ".shared" ? kernel.shared_size : kernel.local_size, ParseName(ParseType()));
      } else if (const auto shared = module_shared_.find(word); shared != module_shared_.end() &&
                                                                shared->second.size > 0 &&
                                                                counted.insert(word).second) {
        add(kernel.shared_size, shared->second);
      }
      previous = word;
    }
    ExpectInPtx(kernel.shared_size <= kLargestImage, "a kernel has too much shared memory");
  }

  PtxTokens tokens_;
  Target target_;
  Image image_;
  std::set<std::string> kernel_names_;
  std::map<std::string, Declaration, std::less<>> module_shared_;
};

}  // namespace

Image ParsePtx(std::string_view text, Target target) { return Parser(text, target).Parse(); }

}  // namespace cuseam::images
