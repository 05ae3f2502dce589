// Decodes a kernel and all that it can call, and keeps what their routines share.
#ifndef CUSEAM_FAKE_DRIVER_PTX_DECODING_PROGRAM_BUILDER_H_
#define CUSEAM_FAKE_DRIVER_PTX_DECODING_PROGRAM_BUILDER_H_

#include <map>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "cuseam/fake_driver/ptx/decoding/draft.h"
#include "cuseam/fake_driver/ptx/decoding/forms.h"
#include "cuseam/fake_driver/ptx/decoding/program.h"
#include "cuseam/fake_driver/ptx/decoding/symbols.h"

namespace cuseam::ptx {

class ProgramBuilder {
 public:
  ProgramBuilder(Symbols& symbols, Forms& forms, Shown shown)
      : symbols_(symbols), forms_(forms), shown_(shown) {}

  Program Build(const Definition& kernel) &&;

  const Symbols& symbols() const { return symbols_; }
  const BankStorage& constants() const { return program_.constants; }
  Forms& forms() { return forms_; }
  Shown shown() const { return shown_; }
  void Show(Draft& draft) { AddSites(draft, shown_, program_); }

  // The routine's number. It is decoded in its turn.
  std::uint32_t Reach(const Definition& definition);
  void ReachAllWhoseAddressIsTaken();

  // Operands of that type, which cost a warp nothing.
  Operand Constant(Bits value, Type type);
  Operand KernelArgument(std::uint32_t offset, Type read_as, Type type);
  Operand AddressOfGlobal(std::uint32_t place, std::uint64_t addend, Type type);
  Operand AddressOfShared(const Variable& variable, std::uint64_t addend, Type type);
  Operand SpecialRegister(std::uint32_t special, Type type);

 private:
  struct SharedVariable {
    std::size_t size;
    std::size_t alignment;
    std::uint32_t number;
  };

  Operand NewOperand(Bank bank, Type type);
  Operand Intern(Bank bank, Input input, Type type);
  void PlaceSharedVariables();

  Symbols& symbols_;
  Forms& forms_;
  const Shown shown_;
  Program program_;
  std::vector<Definition> reached_;
  std::map<const Function*, std::uint32_t> numbers_;
  std::unordered_map<Bits, Operand> constants_[3];  // For predicates, 32 bits and 64.
  std::map<std::tuple<Input::Source, std::uint32_t, std::uint64_t, Type, std::size_t>, Operand>
      inputs_;
  std::map<const char*, SharedVariable> shared_;  // By where each is declared.
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_DECODING_PROGRAM_BUILDER_H_
