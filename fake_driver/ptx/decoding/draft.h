// A routine between its statements and its final form, and the passes that finish it.
#ifndef CUSEAM_FAKE_DRIVER_PTX_DECODING_DRAFT_H_
#define CUSEAM_FAKE_DRIVER_PTX_DECODING_DRAFT_H_

#include <cstdint>
#include <vector>

#include "cuseam/fake_driver/ptx/decoding/program.h"
#include "cuseam/fake_driver/ptx/instructions/row.h"

namespace cuseam::ptx {

// Registers still have their numbers, and branches give the place of their targets.
struct Draft {
  struct Step {
    Instruction instruction;
    std::uint32_t first_operand = 0;
    Action::Role role = Action::Role::kOrdinary;
    bool reads_results = false;
    bool is_dropped = false;
    Meaning meaning;

    bool is_last() const { return role == Action::Role::kLast; }
    bool is_branch() const {
      return instruction.flow == Flow::kJump || instruction.flow == Flow::kBranch;
    }
    bool has_guard() const {
      return instruction.flow == Flow::kGuarded || instruction.flow == Flow::kBranch;
    }
  };

  Routine routine;          // With all but its instructions.
  std::vector<Step> steps;  // The last one is_last.
  std::uint32_t register_count = 0;

  // Calls `visit` with its guard and then each operand.
  template <class Visit>
  void ForEachOperand(Step& step, Visit visit) {
    if (step.has_guard()) visit(step.instruction.guard);
    for (std::uint32_t i = 0; i < step.instruction.operand_count; ++i)
      visit(routine.operands[step.first_operand + i]);
  }
};

// Drops each copy that is the only write to its register and is of a value that never changes.
void ForwardConstants(Draft& draft);

// Gives a plain load or store of `base + index * scale` those three, where all lanes have one base.
// Its last operand becomes the index, and its target the scale.
void FoldAddresses(Draft& draft, const BankStorage& constants);

// Of a kernel: numbers its returns, and gives each barrier of the whole block the number of the one
// that its threads come to after their work. The numbers are the targets, and 0 is none.
void FindEndings(Draft& draft);

// Puts a loop's blocks together, and every block after those that lead to it. Lanes that have
// parted then meet again if the least advanced always runs first.
void OrderBlocks(Draft& draft);

// Makes a site of each instruction that is shown.
void AddSites(Draft& draft, Shown shown, Program& program);

// Gives each register an offset, which it shares with others that are not live at the same time.
void PlaceRegisters(Draft& draft);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_DECODING_DRAFT_H_
