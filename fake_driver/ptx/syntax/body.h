// Reads a function's body, an instruction at a time.
#ifndef CUSEAM_FAKE_DRIVER_PTX_SYNTAX_BODY_H_
#define CUSEAM_FAKE_DRIVER_PTX_SYNTAX_BODY_H_

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "cuseam/fake_driver/ptx/syntax/scopes.h"
#include "cuseam/fake_driver/ptx/syntax/statement.h"

namespace cuseam::ptx {

// Each method refuses bad syntax. What an instruction means is for its caller to check.
class Body {
 public:
  Body(const Unit& unit, const Function& function);

  // Null at the end. The statement lasts until the next call.
  const Statement* Next();

  const Scopes& scopes() const { return scopes_; }
  const std::vector<Term>& parameters() const { return parameters_; }
  const std::vector<Term>& results() const { return results_; }

  // The uses of labels in a .branchtargets.
  std::span<const std::uint32_t> LabelsOf(const Term& list) const {
    return label_lists_[list.index];
  }

 private:
  // In the source: a file's number, a line and a column.
  using Location = std::array<unsigned, 3>;

  Term DeclareParameter(const Variable& parameter);
  void TakeDirective();
  void TakeLocation();
  bool IsInToolkit(const Location& location) const;
  void TakeLabel(std::string_view name);
  void TakeInstruction(std::string_view spelling);
  void TakeArgument(bool follows_bar, bool is_of_call);
  void TakeAddress();
  void TakeTerms(std::string_view end);

  // Gives whether it was a vector register, which makes several terms.
  bool TakeTerm();
  bool AddRegister(Scopes::Name name, std::string_view suffix);

  const Unit& unit_;
  Tokens tokens_;
  Scopes scopes_;
  Statement statement_;
  std::size_t statements_ = 0;
  std::string joined_spelling_;               // Of one that is written with spaces.
  std::map<Location, Location> users_lines_;  // That inlined each of the toolkit's last.
  std::vector<Term> parameters_;
  std::vector<Term> results_;
  std::vector<std::vector<std::uint32_t>> label_lists_;
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_SYNTAX_BODY_H_
