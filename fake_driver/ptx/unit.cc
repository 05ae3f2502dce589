#include "cuseam/fake_driver/ptx/unit.h"

#include <algorithm>
#include <charconv>
#include <climits>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/ptx/bounds.h"
#include "cuseam/fake_driver/ptx/syntax/literals.h"

namespace cuseam::ptx {
namespace {

// The number that starts at the first digit, or 0.
int FirstNumberIn(std::string_view text) {
  int number = 0;
  text = text.substr(std::min(text.find_first_of("0123456789"), text.size()), 4);
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

Extent TakeExtent(Tokens& tokens) {
  Extent extent = {1, 1, 1};
  for (unsigned& length : extent) {
    length = TakeCount(tokens, INT_MAX);
    if (!tokens.TakeIf(",")) break;
  }
  return extent;
}

void TakeTuning(Tokens& tokens, Function& function) {
  while (tokens.NextIsDirective()) {
    if (tokens.TakeIf(".reqntid")) {
      function.required_block = TakeExtent(tokens);
    } else if (tokens.TakeIf(".maxntid")) {
      const auto [x, y, z] = TakeExtent(tokens);
      function.max_threads = static_cast<unsigned>(std::min<double>(1.0 * x * y * z, INT_MAX));
    } else if (tokens.TakeIf(".reqnctapercluster")) {
      function.required_cluster = TakeExtent(tokens);
    } else if (tokens.TakeIf(".explicitcluster")) {
      function.needs_cluster = true;
    } else if (tokens.TakeIf(".pragma")) {
      while (tokens.Take() != ";") continue;
    } else if (tokens.TakeIf(".maxnreg") || tokens.TakeIf(".minnctapersm") ||
               tokens.TakeIf(".maxnctapersm") || tokens.TakeIf(".maxclusterrank") ||
               tokens.TakeIf(".abi_preserve") || tokens.TakeIf(".abi_preserve_control")) {
      TakeCount(tokens, INT_MAX);
    } else {
      tokens.Take(".noreturn");
    }
  }
}

void PlaceKernelParameters(const Tokens& tokens, Function& kernel, const Dialect& dialect) {
  const std::size_t most =
      dialect.version >= 81 && dialect.architecture >= 70 ? kLargestParameters : 4352;
  std::size_t end = 0;
  for (Variable& parameter : kernel.parameters) {
    if (parameter.space != Space::kParameter) tokens.Refuse("a kernel's parameter is a register");
    parameter.is_kernel_parameter = true;
    parameter.offset = AlignUp(end, parameter.alignment);
    end = parameter.offset + parameter.size;
    if (end > most)
      tokens.Refuse("the parameters take more than " + std::to_string(most) + " bytes");
  }
}

Linkage TakeLinkage(Tokens& tokens) {
  if (tokens.TakeIf(".extern")) return Linkage::kExternal;
  if (tokens.TakeIf(".visible")) return Linkage::kVisible;
  return tokens.TakeIf(".weak") || tokens.TakeIf(".common") ? Linkage::kWeak : Linkage::kPrivate;
}

}  // namespace

std::optional<Header> ReadHeader(std::string_view text) {
  std::optional<Header> header;
  model::Attempt([&] {
    Tokens tokens(text);
    tokens.Take(".version");
    header.emplace().version = tokens.Take();
    tokens.Take(".target");
    header->target = tokens.Take();
  });
  return header;
}

Unit::Unit(std::string text) : text_(std::move(text)) {
  Tokens tokens(text_);
  TakeHeader(tokens);
  while (!tokens.Peek().empty()) TakeStatement(tokens);
}

std::vector<Global> Unit::Globals() const {
  using enum Global::Space;
  std::vector<Global> globals;
  for (const Variable& variable : variables_) {
    if (variable.space == Space::kShared || variable.linkage == Linkage::kExternal) continue;
    const bool is_constant = variable.space == Space::kConstant;
    globals.push_back({std::string(variable.name), variable.size,
                       variable.is_managed ? kManaged
                       : is_constant       ? kConstant
                                           : kGlobal,
                       variable.initial, variable.addresses,
                       variable.linkage == Linkage::kPrivate});
  }
  return globals;
}

const Symbol* Unit::Find(std::string_view name) const {
  const auto found = symbols_.find(name);
  if (found == symbols_.end()) return nullptr;
  const std::less<> before;
  const bool comes_first =
      !before(name.data(), text_.data()) && before(name.data(), found->first.data());
  return comes_first ? nullptr : &found->second;
}

std::string_view Unit::FileName(unsigned number) const {
  const auto found = files_.find(number);
  return found != files_.end() ? found->second : "";
}

void Unit::TakeHeader(Tokens& tokens) {
  tokens.Take(".version");
  const std::string_view version = tokens.Take();
  dialect_.version =
      10 * FirstNumberIn(version) + FirstNumberIn(version.substr(version.size() - 1));
  tokens.Take(".target");
  const std::string_view target = tokens.TakeName();
  dialect_.architecture = FirstNumberIn(target);
  dialect_.is_specific = target.ends_with('a') || target.ends_with('f');
  while (tokens.TakeIf(",")) tokens.TakeName();
  if (tokens.TakeIf(".address_size")) tokens.Take("64");
}

void Unit::TakeStatement(Tokens& tokens) {
  if (tokens.TakeIf(".file")) {
    std::string_view& name = files_[TakeCount(tokens, INT_MAX)];
    while (tokens.Peek().starts_with('"')) name = tokens.Take();  // A folder may come first.
    if (name.size() < 2) tokens.RefuseNext();
    name = name.substr(1, name.size() - 2);
    while (tokens.TakeIf(",")) tokens.Take();
  } else if (tokens.TakeIf(".section")) {
    tokens.Take();
    tokens.TakeBraced();
  } else if (tokens.TakeIf(".pragma")) {
    while (tokens.Take() != ";") continue;
  } else if (tokens.TakeIf(".alias")) {
    const auto alias = symbols_.find(tokens.TakeName());
    tokens.Take(",");
    const Symbol* original = Find(tokens.TakeName());
    if (alias == symbols_.end() || alias->second.function == nullptr || original == nullptr ||
        original->function == nullptr) {
      tokens.Refuse("an alias needs two functions that have been declared");
    }
    alias->second = *original;
    tokens.Take(";");
  } else {
    const Linkage linkage = TakeLinkage(tokens);
    if (tokens.TakeIf(".entry")) return TakeFunction(tokens, true, linkage);
    if (tokens.TakeIf(".func")) return TakeFunction(tokens, false, linkage);
    if (tokens.TakeIf(".const")) return TakeVariables(tokens, Space::kConstant, linkage);
    if (tokens.TakeIf(".shared")) return TakeVariables(tokens, Space::kShared, linkage);
    tokens.Take(".global");
    TakeVariables(tokens, Space::kGlobal, linkage);
  }
}

void Unit::TakeVariables(Tokens& tokens, Space space, Linkage linkage) {
  Variable type = TakeVariableType(tokens, space);
  type.linkage = linkage;
  do {
    Variable variable = TakeVariableName(tokens, type);
    if (tokens.TakeIf("=")) TakeInitializer(tokens, variable);
    if (variable.size == 0 && linkage != Linkage::kExternal)
      tokens.Refuse(Quote(variable.name) + " has no size");
    Symbol& symbol = symbols_[variable.name];
    const bool is_defined =
        symbol.variable != nullptr && symbol.variable->linkage != Linkage::kExternal;
    if (symbol.function != nullptr || (is_defined && linkage != Linkage::kExternal))
      tokens.Refuse(Quote(variable.name) + " is defined twice");
    if (symbol.variable == nullptr) symbol.variable = &variables_.emplace_back();
    if (!is_defined) *symbol.variable = std::move(variable);
    for (const AddressInData& address : symbol.variable->addresses) {
      if (!symbols_.contains(address.symbol))
        tokens.Refuse("unknown symbol " + Quote(address.symbol));
    }
  } while (tokens.TakeIf(","));
  tokens.Take(";");
}

void Unit::TakeFunction(Tokens& tokens, bool is_kernel, Linkage linkage) {
  Function function{.is_kernel = is_kernel, .linkage = linkage};
  if (!is_kernel && tokens.Peek() == "(") function.results = TakeParameters(tokens);
  function.name = tokens.TakeName();
  if (tokens.Peek() == "(") function.parameters = TakeParameters(tokens);
  if (is_kernel) PlaceKernelParameters(tokens, function, dialect_);
  TakeTuning(tokens, function);

  Symbol& symbol = symbols_[function.name];
  const bool is_defined = symbol.function != nullptr && !symbol.function->body.empty();
  if (symbol.variable != nullptr || (is_defined && tokens.Peek() == "{"))
    tokens.Refuse(Quote(function.name) + " is defined twice");
  function.line = tokens.line();
  if (tokens.Peek() == "{") function.body = tokens.TakeBraced();
  if (!tokens.TakeIf(";") && function.body.empty() && !tokens.NextIsDirective())
    tokens.RefuseNext();
  if (symbol.function == nullptr) symbol.function = &functions_.emplace_back();
  if (!is_defined) *symbol.function = std::move(function);
}

}  // namespace cuseam::ptx
