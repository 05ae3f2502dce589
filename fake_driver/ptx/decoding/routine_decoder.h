// Turns one function's statements into instructions.
#ifndef CUSEAM_FAKE_DRIVER_PTX_DECODING_ROUTINE_DECODER_H_
#define CUSEAM_FAKE_DRIVER_PTX_DECODING_ROUTINE_DECODER_H_

#include <initializer_list>
#include <optional>
#include <vector>

#include "cuseam/fake_driver/ptx/decoding/draft.h"
#include "cuseam/fake_driver/ptx/decoding/program_builder.h"
#include "cuseam/fake_driver/ptx/syntax/body.h"

namespace cuseam::ptx {

class RoutineDecoder {
 public:
  RoutineDecoder(ProgramBuilder& program, const Definition& definition);

  Routine Decode() &&;

 private:
  // Statements: routine_decoder.cc.
  void DecodeStatement();
  void DecodeOperands(const Form& form);
  void DecodeTexel(std::span<const Term> terms);
  void DecodeIndexedBranch();
  void DecodeCall(const Action& action);
  bool DecodeKernelArguments(const Form& form);
  Draft::Step& Emit(const Action& action, std::span<const Operand> operands);
  Draft::Step& Emit(std::string_view spelling, std::initializer_list<Operand> operands);
  void EmitBranch(std::uint32_t label, const std::optional<Operand>& guard);
  void ShowDecision(const Operand& guard);
  Routine Finish();

  // Operands: operand_decoder.cc. Each may emit what must come before the instruction.
  Operand NewRegister(Type type);
  Operand RegisterOf(const Term& term, Type type);
  Operand ResultOf(const Term& term, Type type);
  Operand SourceOf(const Term& term, Type type);
  Operand AddressOf(const Term& term, Space space);
  Operand ValueOfName(const Term& term, Type type, bool is_generic);
  Operand Absent(const Slot& slot);
  Operand Passed(const Term& term, bool is_result);

  // A narrow result on its way to a register of 64 bits.
  struct Widening {
    Operand to;
    Operand from;
  };

  ProgramBuilder& program_;
  const Unit& unit_;
  const Function& function_;
  Body body_;
  Draft draft_;
  Operand carry_;
  const Statement* statement_ = nullptr;
  std::optional<Operand> guard_;  // That what is emitted now gets.
  std::vector<const Argument*> arguments_;
  std::vector<Operand> operands_;
  std::vector<Widening> widenings_;
  std::vector<std::int32_t> first_steps_;                         // Of each statement.
  std::vector<std::pair<std::size_t, std::uint32_t>> to_labels_;  // A step, and its use of a label.
  std::vector<std::uint32_t> numbers_;  // Of each declared register that has been used, plus one.
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_DECODING_ROUTINE_DECODER_H_
