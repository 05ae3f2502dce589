// Checks statements against the table of instructions.
#ifndef CUSEAM_FAKE_DRIVER_PTX_DECODING_FORMS_H_
#define CUSEAM_FAKE_DRIVER_PTX_DECODING_FORMS_H_

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "cuseam/fake_driver/ptx/instructions/row.h"
#include "cuseam/fake_driver/ptx/syntax/statement.h"

namespace cuseam::ptx {

// A slot of Kind::kTexel always gives a handle and so many coordinates.
inline constexpr std::size_t kTexelCoordinates = 4;

// One operand of a row, for one spelling. row.h explains each.
struct Slot {
  enum class Kind : std::uint8_t {
    kValue,
    kAddress,
    kTensor,
    kTexel,
    kCarry,
    kLabel,
    kLabels,
    kCall,
    kAnything
  };

  Kind kind = Kind::kValue;
  Type type = Type::kNone;
  Space space = Space::kGeneric;  // Of an address.
  unsigned count = 1;
  bool is_result = false;
  bool follows_bar = false;
  bool is_optional = false;
  bool is_left_out = false;  // This spelling lacks the word that it comes with.
  bool may_be_wider = false;
  bool must_be_literal = false;
  bool may_be_name = false;
  bool may_be_sink = false;
  bool may_have_selector = false;
};

// One row's reading of one spelling.
struct Form {
  const Row* row;
  std::vector<Slot> slots;
  Action action;
  Dialect needs;
  Meaning meaning;
};

// For a spelling that matches the row's pattern. Empty if its words do not go together.
std::optional<Form> FormOf(const Row& row, const Spelling& spelling);

// Remembers the forms of each spelling that it meets. They last as long as it does.
class Forms {
 public:
  // Refuses a statement that no form takes in that dialect. `arguments` gets the argument for each
  // of the form's slots, or null.
  const Form& Match(const Statement& statement, const Dialect& dialect,
                    std::vector<const Argument*>& arguments);

  // For the instructions that the decoder adds.
  const Action& ActionOf(std::string_view spelling) { return Find(spelling).front().action; }

 private:
  const std::vector<Form>& Find(std::string_view spelling);

  std::deque<std::string> spellings_;
  std::unordered_map<std::string_view, std::vector<Form>> by_spelling_;
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_DECODING_FORMS_H_
