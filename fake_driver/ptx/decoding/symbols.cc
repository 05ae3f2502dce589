#include "cuseam/fake_driver/ptx/decoding/symbols.h"

#include <algorithm>
#include <set>

#include "cuseam/fake_driver/ptx/check.h"
#include "cuseam/fake_driver/ptx/decoding/device_runtime.h"

namespace cuseam::ptx {
namespace {

// In initializers, and as the source of a `mov`.
std::set<std::string> NamesWhoseAddressIsTaken(const Unit& unit) {
  std::set<std::string> names;
  for (const Global& global : unit.Globals()) {
    for (const AddressInData& address : global.addresses) names.insert(address.symbol);
  }
  for (const Function& function : unit.functions()) {
    for (Tokens tokens(function.body); !tokens.Peek().empty();) {
      if (!tokens.Take().starts_with("mov.")) continue;
      while (!tokens.Peek().empty() && tokens.Take() != ",") continue;
      if (unit.Find(tokens.Peek()) != nullptr) names.emplace(tokens.Peek());
    }
  }
  return names;
}

}  // namespace

Symbols::Symbols(std::vector<std::shared_ptr<const Unit>> units) : units_(std::move(units)) {
  std::vector<std::vector<Global>> of_units;
  of_units.reserve(units_.size());
  for (const auto& unit : units_) of_units.push_back(unit->Globals());
  globals_ = MergeGlobals(std::move(of_units));
  for (std::uint32_t i = 0; i < globals_.size(); ++i) places_.emplace(globals_[i].name, i);
}

const Unit* Symbols::ExporterOf(const std::string& name) const {
  const auto found =
      std::ranges::find_if(units_, [&](const auto& unit) { return Exports(*unit, name); });
  return found != units_.end() ? found->get() : nullptr;
}

std::optional<Definition> Symbols::FindKernel(const std::string& name) const {
  for (const auto& unit : units_) {
    const Symbol* symbol = unit->Find(name);
    const Function* function = symbol != nullptr ? symbol->function : nullptr;
    if (function != nullptr && function->is_kernel && !function->body.empty())
      return Definition{unit.get(), function};
  }
  return std::nullopt;
}

std::optional<Definition> Symbols::Resolve(const Unit& unit, const Function& function) const {
  if (!function.body.empty() && function.linkage != Linkage::kWeak)
    return Definition{&unit, &function};
  const std::string name(function.name);
  const Unit* exporter = ExporterOf(name);
  if (exporter == nullptr && Exports(DeviceRuntime(), name)) exporter = &DeviceRuntime();
  if (exporter == nullptr || exporter->Find(name)->function == nullptr) return std::nullopt;
  return Definition{exporter, exporter->Find(name)->function};
}

std::optional<std::uint32_t> Symbols::PlaceAmongGlobals(const Unit& unit,
                                                        const Variable& variable) const {
  const Symbol* at_module_scope = unit.Find(variable.name);
  if (at_module_scope == nullptr || at_module_scope->variable != &variable) return std::nullopt;
  const auto number =
      std::ranges::find(units_, &unit, &std::shared_ptr<const Unit>::get) - units_.begin();
  for (const std::string& name : {NameInUnit(variable.name, number), std::string(variable.name)}) {
    if (const auto found = places_.find(name); found != places_.end()) return found->second;
  }
  return std::nullopt;
}

const Variable* Symbols::Exported(const Variable& shared) const {
  const std::string name(shared.name);
  const Unit* exporter = shared.linkage != Linkage::kPrivate ? ExporterOf(name) : nullptr;
  return exporter != nullptr ? exporter->Find(name)->variable : nullptr;
}

const std::vector<Definition>& Symbols::AddressTaken() {
  if (address_taken_) return *address_taken_;
  std::vector<Definition> taken;
  for (const auto& unit : units_) {
    for (const std::string& name : NamesWhoseAddressIsTaken(*unit)) {
      const Function* function = unit->Find(name)->function;
      if (function == nullptr || function->is_kernel) continue;
      if (const std::optional<Definition> definition = Resolve(*unit, *function))
        taken.push_back(*definition);
    }
  }
  return address_taken_.emplace(std::move(taken));
}

}  // namespace cuseam::ptx
