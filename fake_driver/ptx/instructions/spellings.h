// Which spellings a row's pattern stands for.
#ifndef CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_SPELLINGS_H_
#define CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_SPELLINGS_H_

#include <string_view>
#include <vector>

#include "cuseam/fake_driver/ptx/instructions/row.h"

namespace cuseam::ptx {

class Pattern {
 public:
  struct Group {
    std::vector<std::string_view> words;
    bool is_optional = false;
  };

  explicit Pattern(std::string_view text);

  bool Matches(const Spelling& spelling) const;

  const std::vector<Group>& groups() const { return groups_; }  // The opcode's is first.

 private:
  std::vector<Group> groups_;
  bool takes_any_word_ = false;
};

// What a spelling of that row needs.
Dialect NeedsOf(const Row& row, const Spelling& spelling, const Action& action);

// The parts of a text between its separators.
std::vector<std::string_view> SplitAt(std::string_view text, char separator);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_SPELLINGS_H_
