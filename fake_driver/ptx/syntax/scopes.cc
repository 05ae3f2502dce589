#include "cuseam/fake_driver/ptx/syntax/scopes.h"

#include <algorithm>

#include "cuseam/fake_driver/ptx/bounds.h"

namespace cuseam::ptx {
namespace {

// A .b128 register is two of 64 bits.
unsigned RegistersIn(Type type, unsigned vector) {
  return type == Type::kB128 ? 2 * vector : vector;
}

}  // namespace

void Scopes::Open(int line) {
  if (scopes_.size() == kDeepestNesting)
    Refuse(line, "braces are nested more than " + std::to_string(kDeepestNesting) + " deep");
  scopes_.push_back({.stack_top = stack_top_});
}

void Scopes::Close() {
  const Scope closed = std::move(scopes_.back());
  scopes_.pop_back();
  for (std::vector<Entry>* entries : closed.declared) entries->pop_back();
  if (!closed.keeps_stack) stack_top_ = closed.stack_top;
  if (closed.keeps_stack && is_open()) scopes_.back().keeps_stack = true;
  for (const LabelUse& use : closed.uses) {
    if (const auto label = closed.labels.find(use.name); label != closed.labels.end()) {
      targets_[use.number] = label->second;
    } else if (is_open()) {
      scopes_.back().uses.push_back(use);
    } else {
      Refuse(use.line, "unknown symbol " + Quote(use.name));
    }
  }
}

void Scopes::Declare(int line, Entries& entries, std::string_view text, const Name& name,
                     std::size_t count) {
  std::vector<Entry>& same = entries[text];
  if (!same.empty() && same.back().depth == scopes_.size())
    Refuse(line, Quote(text) + " is defined twice");
  same.push_back({name, scopes_.size(), count});
  scopes_.back().declared.push_back(&same);
}

std::uint32_t Scopes::DeclareRegisters(int line, const Variable& variable,
                                       std::optional<std::size_t> count) {
  const std::uint32_t first = register_count_;
  const std::size_t end = first + count.value_or(1) * RegistersIn(variable.type, variable.vector);
  if (end > kMostRegisters)
    Refuse(line, "a function declares more than " + std::to_string(kMostRegisters) + " registers");
  register_count_ = end;
  Declare(line, count ? numbered_ : plain_, variable.name,
          {{.kind = Term::Kind::kRegister, .type = variable.type, .index = first}, variable.vector},
          count.value_or(0));
  return first;
}

const Variable& Scopes::DeclareVariable(int line, Variable variable) {
  const bool is_on_stack = variable.space == Space::kLocal ||
                           (variable.space == Space::kParameter && !variable.is_kernel_parameter);
  if (is_on_stack) {
    variable.offset = AlignUp(stack_top_, variable.alignment);
    stack_top_ = variable.offset + variable.size;
    stack_bytes_ = std::max(stack_bytes_, stack_top_);
    stack_alignment_ = std::max(stack_alignment_, variable.alignment);
    scopes_.back().keeps_stack |= variable.space == Space::kLocal;  // Its address may get out.
  }
  const Variable& kept = variables_.emplace_back(std::move(variable));
  DeclareOther(line, kept.name, {.kind = Term::Kind::kVariable, .variable = &kept});
  return kept;
}

void Scopes::DeclareOther(int line, std::string_view name, const Term& term) {
  Declare(line, plain_, name, {term}, 0);
}

std::optional<Scopes::Name> Scopes::Find(std::string_view name) const {
  std::optional<Name> found;
  std::size_t depth = 0;
  constexpr std::size_t kMostDigits = 9;
  std::size_t digits = name.size();
  std::size_t number = 0;
  for (std::size_t unit = 1; digits > 0 && name[digits - 1] >= '0' && name[digits - 1] <= '9';
       unit *= 10)
    number += unit * (name[--digits] - '0');
  if (digits < name.size() && name.size() - digits <= kMostDigits) {
    const auto same = numbered_.find(name.substr(0, digits));
    for (std::size_t i = same != numbered_.end() ? same->second.size() : 0; i-- > 0 && !found;) {
      const Entry& entry = same->second[i];
      if (number >= entry.count) continue;
      found = entry.name;
      found->term.index += number * RegistersIn(found->term.type, found->vector);
      depth = entry.depth;
    }
  }
  if (depth == scopes_.size()) return found;
  const auto same = plain_.find(name);
  const bool is_nearer =
      same != plain_.end() && !same->second.empty() && same->second.back().depth > depth;
  return is_nearer ? same->second.back().name : found;
}

void Scopes::DefineLabel(int line, std::string_view name, std::size_t statement) {
  if (!scopes_.back().labels.emplace(name, statement).second)
    Refuse(line, "the label " + Quote(name) + " is defined twice");
}

std::uint32_t Scopes::UseLabel(int line, std::string_view name) {
  const auto number = static_cast<std::uint32_t>(targets_.size());
  targets_.push_back(0);
  scopes_.back().uses.push_back({name, line, number});
  return number;
}

}  // namespace cuseam::ptx
