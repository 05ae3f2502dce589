#include "cuseam/fake_driver/ptx/decoding/program_builder.h"

#include <algorithm>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/ptx/decoding/routine_decoder.h"
#include "cuseam/fake_driver/ptx/execution/banks.h"
#include "cuseam/fake_driver/ptx/execution/specials.h"
#include "cuseam/fake_driver/ptx/execution/windows.h"

namespace cuseam::ptx {

Program ProgramBuilder::Build(const Definition& kernel) && {
  Reach(kernel);
  while (program_.routines.size() < reached_.size()) {
    const Definition next = reached_[program_.routines.size()];
    program_.routines.push_back(RoutineDecoder(*this, next).Decode());
  }
  PlaceSharedVariables();
  for (const Variable& parameter : kernel.function->parameters)
    program_.parameters.push_back({parameter.offset, parameter.size});
  program_.is_straight =
      std::ranges::all_of(program_.routines[0].instructions, [](const Instruction& it) {
        const bool is_branch = it.flow == Flow::kJump || it.flow == Flow::kBranch;
        return is_branch ? it.target > 0 : it.flow < Flow::kControl || it.flow == Flow::kReturn;
      });
  const std::vector<Global>& globals = symbols_.globals();
  for (std::uint32_t i = 0; i < globals.size(); ++i) {
    if (globals[i].space == Global::Space::kConstant)
      program_.constant_globals.push_back({i, globals[i].size});
  }
  return std::move(program_);
}

std::uint32_t ProgramBuilder::Reach(const Definition& definition) {
  const auto [known, is_new] = numbers_.emplace(definition.function, reached_.size());
  if (is_new) reached_.push_back(definition);
  return known->second;
}

void ProgramBuilder::ReachAllWhoseAddressIsTaken() {
  if (!program_.by_address.empty()) return;
  for (const Definition& definition : symbols_.AddressTaken())
    program_.by_address.emplace(AddressOfFunction(definition.function->name), Reach(definition));
}

Operand ProgramBuilder::NewOperand(Bank bank, Type type) {
  std::size_t& used = program_.bank_bytes[static_cast<int>(bank)];
  const Operand operand{.offset = static_cast<std::uint32_t>(used), .bank = bank, .type = type};
  used += AlignUp(RoomFor(type), sizeof(CacheLine));
  model::Require(used <= UINT32_MAX, CUDA_ERROR_NOT_SUPPORTED,
                 "the kernel has over 4 GiB of constants");
  return operand;
}

Operand ProgramBuilder::Constant(Bits value, Type type) {
  const auto [known, is_new] = constants_[type == Type::kPred ? 0
                                          : IsWide(type)      ? 2
                                                              : 1]
                                   .try_emplace(value);
  if (is_new) {
    known->second = NewOperand(Bank::kConstants, type);
    program_.constants.resize(program_.bank_bytes[static_cast<int>(Bank::kConstants)] /
                              sizeof(CacheLine));
    Broadcast(BytesOf(program_.constants), known->second, value);
  }
  return {.offset = known->second.offset, .bank = Bank::kConstants, .type = type};
}

Operand ProgramBuilder::Intern(Bank bank, Input input, Type type) {
  const auto [known, is_new] =
      inputs_.try_emplace({input.source, input.index, input.addend, input.type, RoomFor(type)});
  if (is_new) {
    known->second = input.operand = NewOperand(bank, type);
    program_.inputs[static_cast<int>(bank)].push_back(input);
  }
  return {.offset = known->second.offset, .bank = bank, .type = type};
}

Operand ProgramBuilder::KernelArgument(std::uint32_t offset, Type read_as, Type type) {
  return Intern(Bank::kLaunch, {Input::Source::kArgument, offset, 0, read_as}, type);
}

Operand ProgramBuilder::AddressOfGlobal(std::uint32_t place, std::uint64_t addend, Type type) {
  return Intern(Bank::kLaunch, {Input::Source::kGlobal, place, addend}, type);
}

// Until all are known, an input has the variable's number in place of its offset.
Operand ProgramBuilder::AddressOfShared(const Variable& variable, std::uint64_t addend, Type type) {
  const Variable* exported = symbols_.Exported(variable);
  const Variable& canonical = exported != nullptr ? *exported : variable;
  const SharedVariable fresh{canonical.size, canonical.alignment,
                             static_cast<std::uint32_t>(shared_.size())};
  const SharedVariable& known = shared_.emplace(canonical.name.data(), fresh).first->second;
  return Intern(Bank::kBlock, {Input::Source::kShared, known.number, addend}, type);
}

Operand ProgramBuilder::SpecialRegister(std::uint32_t special, Type type) {
  program_.uses_reserved_shared |= SpecialAt(special).name.starts_with("%reserved_smem");
  return Intern(SpecialAt(special).bank, {Input::Source::kSpecial, special}, type);
}

void ProgramBuilder::PlaceSharedVariables() {
  std::vector<std::size_t> offsets(shared_.size());
  std::size_t end = 0;
  std::size_t dynamic_alignment = 16;
  for (const auto& [place, variable] : shared_) {
    if (variable.size == 0) {
      dynamic_alignment = std::max(dynamic_alignment, variable.alignment);
    } else {
      offsets[variable.number] = AlignUp(end, variable.alignment);
      end = offsets[variable.number] + variable.size;
    }
  }
  program_.static_shared = end;
  program_.dynamic_shared_offset = AlignUp(end, dynamic_alignment);
  model::Require(program_.dynamic_shared_offset < 1 << (kRankShift - 1), CUDA_ERROR_INVALID_PTX,
                 "the kernel declares more shared memory than a GPU has");
  for (const auto& [place, variable] : shared_) {
    if (variable.size == 0) offsets[variable.number] = program_.dynamic_shared_offset;
  }
  for (Input& input : program_.inputs[static_cast<int>(Bank::kBlock)]) {
    if (input.source == Input::Source::kShared) input.index = offsets[input.index];
  }
}

}  // namespace cuseam::ptx
