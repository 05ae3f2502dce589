#include "cuseam/fake_driver/ptx/decoding/forms.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "cuseam/fake_driver/ptx/decoding/operand_rules.h"
#include "cuseam/fake_driver/ptx/instructions/spellings.h"

namespace cuseam::ptx {
namespace {

// The table lists all of the instructions of earlier targets. A spelling that it lacks may be a
// valid one for this target and later ones.
constexpr int kFirstUnlistedArchitecture = 100;

using RowsByOpcode = std::multimap<std::string_view, const Row*>;

const RowsByOpcode& IndexOfRows() {
  static const RowsByOpcode& index = *[] {
    auto* made = new RowsByOpcode;
    for (const Row& row : AllRows()) {
      for (const std::string_view opcode :
           SplitAt(row.pattern.substr(0, row.pattern.find(' ')), '|'))
        made->emplace(opcode, &row);
    }
    return made;
  }();
  return index;
}

Type TypeOfSlot(std::string_view name, const Spelling& spelling) {
  if (name.size() > 1) return TypeNamed(name);
  if (name != "w") return spelling.type(name[0] - '0');
  return static_cast<Type>(static_cast<int>(spelling.type()) + 1);  // Sizes are in order.
}

Slot ParseSlot(std::string_view text, const Spelling& spelling, std::size_t& addresses) {
  using enum Slot::Kind;
  Slot slot;
  if (const std::size_t mark = text.find('?'); mark != std::string_view::npos) {
    const std::string_view word = text.substr(mark + 1);
    slot.is_optional = word.empty();
    const auto is_there = [&](std::string_view it) { return spelling.Has(it); };
    slot.is_left_out =
        !word.empty() && std::ranges::none_of(Pattern(word).groups()[0].words, is_there);
    text = text.substr(0, mark);
  }
  const auto has = [&](char mark) { return text.find(mark) != std::string_view::npos; };
  slot.is_result = has('>');
  slot.follows_bar = has('|');
  slot.is_optional |= slot.follows_bar;
  slot.may_be_wider = has('~');
  slot.must_be_literal = has('#');
  slot.may_be_name = has('&');
  slot.may_be_sink = has('_') || has('|');
  slot.may_have_selector = has('.');
  if (text == "...") return {.kind = kAnything};
  if (has('*')) {
    const std::string_view count = text.substr(text.find('*') + 1);
    slot.count = spelling.vector();
    std::from_chars(count.begin(), count.end(), slot.count);
  }
  text.remove_prefix(text.find_first_not_of(">|"));
  text = text.substr(0, text.find_first_of("*~#&_."));

  if (text == "[x]") {
    constexpr unsigned kCoordinates[] = {1, 2, 2, 4, 4, 4, 4, 0};
    slot.kind = kTexel;
    slot.count =
        1 + kCoordinates[spelling.Which({"1d", "2d", "a1d", "3d", "a2d", "cube", "acube"})];
    return slot;
  }
  if (text.starts_with('[')) {
    slot.kind = text == "[t]" ? kTensor : kAddress;
    // A third address is an mbarrier, which is in the first one's space.
    slot.space = spelling.space(addresses++);
    if (slot.space == Space::kGeneric) slot.space = spelling.space();
    if (slot.kind == kTensor) {
      slot.space = Space::kGeneric;
      slot.count = 2 + spelling.Which({"1d", "2d", "3d", "4d", "5d"});
    }
    return slot;
  }
  slot.kind = text == "cc"       ? kCarry
              : text == "label"  ? kLabel
              : text == "labels" ? kLabels
              : text == "call"   ? kCall
                                 : kValue;
  slot.type = slot.kind == kValue ? TypeOfSlot(text, spelling) : Type::kPred;
  return slot;
}

void RequireDialect(const Statement& statement, const Dialect& needs, const Dialect& dialect) {
  const std::string name = Quote(statement.spelling);
  if (dialect.version < needs.version) {
    Refuse(statement.line, name + " needs PTX ISA " + std::to_string(needs.version / 10) + "." +
                               std::to_string(needs.version % 10) + " or later");
  }
  Refuse(statement.line, name + " needs .target sm_" + std::to_string(needs.architecture) +
                             (needs.is_specific ? "a" : " or higher"));
}

bool Allows(const Dialect& dialect, const Dialect& needs) {
  return dialect.version >= needs.version && dialect.architecture >= needs.architecture &&
         (dialect.is_specific || !needs.is_specific);
}

}  // namespace

std::optional<Form> FormOf(const Row& row, const Spelling& spelling) {
  Form form{&row, {}, row.make(spelling)};
  if (form.action.role == Action::Role::kInvalid) return std::nullopt;
  form.needs = NeedsOf(row, spelling, form.action);
  if (form.action.role != Action::Role::kUnimplemented) form.meaning = MeaningOf(spelling);
  auto length = form.action.vector_lengths.begin();
  std::size_t addresses = 0;
  for (const std::string_view slot : SplitAt(row.operands, ' ')) {
    form.slots.push_back(ParseSlot(slot, spelling, addresses));
    if (slot.find("*n") != std::string_view::npos) form.slots.back().count = *length++;
  }
  return form;
}

const std::vector<Form>& Forms::Find(std::string_view spelling) {
  const auto found = by_spelling_.find(spelling);
  if (found != by_spelling_.end()) return found->second;
  const Spelling words(spelling);
  std::vector<Form> forms;
  for (auto [at, end] = IndexOfRows().equal_range(words.opcode()); at != end; ++at) {
    if (!Pattern(at->second->pattern).Matches(words)) continue;
    if (std::optional<Form> form = FormOf(*at->second, words)) forms.push_back(std::move(*form));
  }
  return by_spelling_.emplace(spellings_.emplace_back(spelling), std::move(forms)).first->second;
}

const Form& Forms::Match(const Statement& statement, const Dialect& dialect,
                         std::vector<const Argument*>& arguments) {
  const std::vector<Form>& forms = Find(statement.spelling);
  const Form* too_new = nullptr;
  for (const Form& form : forms) {
    if (!AssignArguments(statement, form.slots, arguments)) continue;
    if (form.action.is_obsolete && Allows(dialect, {70, 64}))
      Refuse(statement.line, Quote(statement.spelling) + " needs .sync on this target");
    if (Allows(dialect, form.needs)) return form;
    if (too_new == nullptr) too_new = &form;
  }
  if (too_new != nullptr) RequireDialect(statement, too_new->needs, dialect);

  const bool is_known = IndexOfRows().contains(Spelling(statement.spelling).opcode());
  if (forms.empty() && is_known && dialect.architecture >= kFirstUnlistedArchitecture) {
    static const Form& unlisted = *new Form{.action = {Action::Role::kUnimplemented}};
    return unlisted;
  }
  if (forms.empty()) {
    Refuse(statement.line,
           is_known ? "the modifiers of " + Quote(statement.spelling) + " do not go together"
                    : "unknown instruction " + Quote(statement.spelling));
  }
  const bool takes_labels = forms[0].action.role == Action::Role::kBranch;
  for (const Term& term : statement.terms) {
    if (term.kind == Term::Kind::kLabel && !takes_labels)
      Refuse(statement.line, "unknown symbol " + Quote(term.text));
  }
  Refuse(statement.line, "the operands do not suit " + Quote(statement.spelling));
}

}  // namespace cuseam::ptx
