#include "cuseam/fake_driver/ptx/check.h"

#include <map>
#include <set>

#include "cuseam/fake_driver/ptx/bounds.h"
#include "cuseam/fake_driver/ptx/decoding/forms.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/syntax/body.h"

namespace cuseam::ptx {
namespace {

struct Usage {
  struct Shared {
    std::size_t size;
    std::size_t alignment;
  };

  std::map<const char*, Shared> shared;  // That it names, by where each is declared.
  std::set<const Function*> functions;
  std::size_t local_bytes = 0;
};

// The device runtime's functions come from the driver too.
bool IsProvidedByDriver(std::string_view name) {
  return FindSystemCall(name) || name.starts_with("cuda") || name.starts_with("__cuda") ||
         name.starts_with("cnp");
}

Usage CheckFunction(const Unit& unit, const Function& function, Forms& forms,
                    std::set<std::string>& imports) {
  Usage usage;
  std::vector<const Argument*> arguments;
  Body body(unit, function);
  while (const Statement* statement = body.Next()) {
    forms.Match(*statement, unit.dialect(), arguments);
    for (const Term& term : statement->terms) {
      if (const Variable* variable = term.variable) {
        if (variable->space == Space::kShared) {
          usage.shared[variable->name.data()] = {variable->size, variable->alignment};
        } else if (variable->linkage == Linkage::kExternal) {
          imports.emplace(variable->name);
        }
      } else if (term.function != nullptr) {
        usage.functions.insert(term.function);
        if (term.function->body.empty() && !IsProvidedByDriver(term.function->name))
          imports.emplace(term.function->name);
      }
    }
  }
  for (const Variable& variable : body.scopes().variables()) {
    if (variable.space == Space::kLocal)
      usage.local_bytes = AlignUp(usage.local_bytes, variable.alignment) + variable.size;
  }
  return usage;
}

std::size_t SharedBytesOf(const Function& kernel, std::map<const Function*, Usage>& usages) {
  std::map<const char*, Usage::Shared> shared;
  std::set<const Function*> seen;
  for (std::vector<const Function*> left = {&kernel}; !left.empty();) {
    const Usage& usage = usages[left.back()];
    left.pop_back();
    shared.insert(usage.shared.begin(), usage.shared.end());
    for (const Function* callee : usage.functions) {
      if (!callee->is_kernel && seen.insert(callee).second) left.push_back(callee);
    }
  }
  std::size_t total = 0;
  for (const auto& [place, variable] : shared) {
    if (variable.size > 0) total = AlignUp(total, variable.alignment) + variable.size;
  }
  return total;
}

}  // namespace

Findings Check(const Unit& unit) {
  Forms forms;
  std::set<std::string> imports;
  std::map<const Function*, Usage> usages;
  for (const Function& function : unit.functions()) {
    if (!function.body.empty()) usages[&function] = CheckFunction(unit, function, forms, imports);
  }
  Findings findings{.imports = {imports.begin(), imports.end()}};
  for (const Function& kernel : unit.functions()) {
    if (!kernel.is_kernel || kernel.body.empty()) continue;
    findings.kernels.push_back(
        {&kernel, SharedBytesOf(kernel, usages), usages[&kernel].local_bytes});
  }
  for (const Function& function : unit.functions()) {
    if (Exports(unit, std::string(function.name))) findings.exports.emplace_back(function.name);
  }
  std::size_t constant_bytes = 0;
  for (const Global& global : unit.Globals()) {
    if (!global.is_private) findings.exports.push_back(global.name);
    if (global.space == Global::Space::kConstant) constant_bytes += global.size;
  }
  if (constant_bytes > kMostConstantBytes)
    Refuse(1, "the text declares more than 64 KiB of constants");
  return findings;
}

bool Exports(const Unit& unit, const std::string& name) {
  const Symbol* symbol = unit.Find(name);
  if (symbol == nullptr || (symbol->function != nullptr && symbol->function->body.empty()))
    return false;
  const Linkage linkage =
      symbol->function != nullptr ? symbol->function->linkage : symbol->variable->linkage;
  return linkage == Linkage::kVisible || linkage == Linkage::kWeak;
}

}  // namespace cuseam::ptx
