// Giving a module's variables their memory and their initial values.

#include <array>
#include <span>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

Module::Variable Place(Process& process, const ContextPtr& context,
                       const images::Variable& variable) {
  const bool managed = variable.space == images::Variable::Space::kManaged;
  Allocation& allocation =
      Allocate(process, context, managed ? Allocation::Kind::kManaged : Allocation::Kind::kDevice,
               variable.size);
  allocation.of_module = true;
  std::string initial = variable.initial;
  const View view = process.memory.addresses.Resolve(allocation.base, variable.size);
  NoteWritten(process, view);
  view.Fill(0, variable.size, std::array{std::byte{0}});
  if (!initial.empty())
    view.CopyFrom(0, View(std::as_writable_bytes(std::span(initial))), 0, initial.size());
  return {allocation.base, variable.size, managed};
}

const Module::Variable* FindPlaced(const Module& module, const std::string& name) {
  for (const auto* variables : {&module.variables, &module.variables_of_ptx}) {
    if (const auto found = variables->find(name); found != variables->end()) return &found->second;
  }
  return nullptr;
}

void WriteAddresses(Process& process, const Module& module, const images::Variable& variable) {
  const Module::Variable& placed = *FindPlaced(module, variable.name);
  for (const ptx::AddressInData& address : variable.addresses) {
    if (placed.is_borrowed || !Fits(address.offset, address.size, placed.size)) continue;
    const Module::Variable* target = FindPlaced(module, address.symbol);
    std::uint64_t value =
        (target != nullptr ? target->address : ptx::AddressOfFunction(address.symbol)) +
        address.addend;
    const View bytes(std::as_writable_bytes(std::span(&value, 1)));
    process.memory.addresses.Resolve(placed.address + address.offset, address.size)
        .CopyFrom(0, bytes, address.first_byte, address.size);
  }
}

}  // namespace

void PlaceVariables(Process& process, Module& module, const Module* sibling) {
  const images::Image& image = *module.image;
  for (const images::Variable& variable : image.variables) {
    if (module.variables.contains(variable.name)) continue;
    const Module::Variable* shared =
        sibling != nullptr ? FindPlaced(*sibling, variable.name) : nullptr;
    module.variables[variable.name] =
        shared != nullptr && shared->managed
            ? Module::Variable{shared->address, shared->size, true, true}
            : Place(process, module.context, variable);
  }
  for (const images::Variable& variable : image.variables)
    WriteAddresses(process, module, variable);

  // The host may read a pointer to a function before any launch, and only PTX says where one is.
  const auto has_initial_value = [](const images::Variable& variable) {
    return !variable.initial.empty();
  };
  const ptx::Code* code = nullptr;
  if (process.machine.RunsPtx() && std::ranges::any_of(image.variables, has_initial_value))
    Attempt([&] { code = &image.source.Read(); });
  if (code != nullptr) BindGlobals(process, module, *code);
}

void BindGlobals(Process& process, Module& module, const ptx::Code& code) {
  if (module.globals != nullptr) return;
  std::vector<std::uint64_t> addresses;
  for (const ptx::Global& global : code.globals()) {
    if (FindPlaced(module, global.name) == nullptr)
      module.variables_of_ptx[global.name] = Place(process, module.context, global);
    addresses.push_back(FindPlaced(module, global.name)->address);
  }
  for (const ptx::Global& global : code.globals()) WriteAddresses(process, module, global);
  module.globals = std::make_shared<const std::vector<std::uint64_t>>(std::move(addresses));
}

void FreeVariables(Process& process, const Module& module) {
  for (const auto* variables : {&module.variables, &module.variables_of_ptx}) {
    for (const auto& [name, variable] : *variables) {
      if (!variable.is_borrowed) FreeRetired(process, Retire(process, variable.address));
    }
  }
}

}  // namespace cuseam::model
