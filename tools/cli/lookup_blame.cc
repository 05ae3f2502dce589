#include "cuseam/tools/cli/lookup_blame.h"

#include <algorithm>
#include <cctype>
#include <functional>
#include <set>
#include <string_view>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/profiles/exports.h"
#include "cuseam/tools/cli/exit_status.h"

namespace cuseam::cli {
namespace {

using model::NoteKind;
using Names = std::vector<std::string>;

// More suspects than this are a listing, and no explanation.
constexpr std::size_t kMostSuspects = 3;

// "cuMemAlloc" for any of its exports.
std::string_view FunctionOf(std::string_view symbol) {
  const internal::Export* known = internal::FindExport(symbol);
  return known != nullptr ? known->name : symbol;
}

bool HasCalled(const Outcome& outcome, std::string_view symbol) {
  const std::string_view function = FunctionOf(symbol);
  const std::optional<internal::Callee> callee = internal::FindCallee(function);
  if (!callee) {
    const Names unmodelled = outcome.run.Subjects(NoteKind::kNotModelled);
    return std::ranges::count(unmodelled, function, FunctionOf) > 0;
  }
  return std::ranges::any_of(outcome.run.processes, [&](const model::ProcessLedger& process) {
    return process.record.calls[static_cast<std::size_t>(*callee)] > 0;
  });
}

Names Missed(const Outcome& outcome) {
  Names names = outcome.run.Subjects(NoteKind::kLookupFailed);
  for (std::string& name : outcome.run.Subjects(NoteKind::kDlsymFailed)) {
    if (outcome.run.Count(NoteKind::kLookupFailed, name) == 0) names.push_back(std::move(name));
  }
  return names;
}

Names Where(Names names, const std::function<bool(const std::string&)>& holds) {
  std::erase_if(names, std::not_fn(holds));
  return names;
}

// An underscore may follow, as in cuMemAlloc_v2.
bool HasWord(std::string_view text, std::string_view word) {
  const auto is_in_word = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (!is_in_word(at - 1) && !is_in_word(at + word.size())) return true;
  }
  return false;
}

// What the failed tests gave as their reasons, or else the command's last lines.
std::string Complaint(const Outcome& outcome) {
  constexpr std::size_t kLastLines = 3;
  std::string text;
  for (const TestResult* test : outcome.FailedTests()) text += test->message + "\n";
  if (!text.empty()) return text;
  for (const std::string* stream : {&outcome.errors, &outcome.output}) {
    const Names lines = Where(internal::Split(*stream, '\n'), std::not_fn(&std::string::empty));
    text += internal::Join({lines.end() - std::min(lines.size(), kLastLines), lines.end()}) + "\n";
  }
  return text;
}

std::string Accuse(const Outcome& outcome, const Names& names, const char* lookup_label) {
  const bool by_dlsym = outcome.run.Count(NoteKind::kLookupFailed, names.front()) == 0;
  return (by_dlsym ? "failed dlsym: " : lookup_label) + ListFew(names);
}

}  // namespace

std::optional<std::string> BlameMissingFunction(const Outcome& outcome, const Controls& controls,
                                                const std::vector<const Outcome*>& twins) {
  std::set<std::string> harmless;
  for (const Outcome* control : controls) {
    for (std::string& name : Missed(*control)) harmless.insert(std::move(name));
  }
  for (const Outcome* twin : twins) {
    for (const std::string& symbol : twin->run.Subjects(NoteKind::kLookedUp)) {
      harmless.insert({symbol, std::string(FunctionOf(symbol))});
    }
  }
  const std::string complaint = Complaint(outcome);
  Names suspects = Where(Missed(outcome), [&](const auto& it) { return !harmless.contains(it); });
  if (controls.empty() && outcome.HasMixedResults()) {
    suspects = Where(suspects, [&](const auto& it) { return HasWord(complaint, it); });
  }
  const Names stopped_at =
      Where(suspects, [&](const auto& it) { return outcome.run.Count(NoteKind::kStoppedAt, it); });
  if (!stopped_at.empty()) return Accuse(outcome, stopped_at, "last failed lookup: ");

  // Whoever found another revision has what they wanted.
  const Names found = outcome.run.Subjects(NoteKind::kLookedUp);
  suspects = Where(suspects, [&](const std::string& name) {
    return std::ranges::count(found, FunctionOf(name), FunctionOf) == 0;
  });
  const Names named = Where(suspects, [&](const auto& it) { return HasWord(complaint, it); });
  if (!named.empty() && named.size() <= std::max(kMostSuspects, outcome.FailedTests().size())) {
    return Accuse(outcome, named, "failed lookup: ");
  }
  const Names used = Where(suspects, [&](const std::string& name) {
    return std::ranges::any_of(controls, [&](const Outcome* it) { return HasCalled(*it, name); });
  });
  if (!used.empty()) return Accuse(outcome, used, "failed lookup: ") + ", called where it passes";
  if (outcome.run.Count(NoteKind::kNullCall, "") > 0 && !suspects.empty() &&
      suspects.size() <= kMostSuspects) {
    return Accuse(outcome, suspects, "failed lookup: ");
  }
  return std::nullopt;
}

std::optional<std::string> BlameRevision(const Outcome& outcome, const Controls& controls) {
  std::set<std::string> sound;
  for (const Outcome* control : controls) {
    for (std::string& it : control->run.Subjects(NoteKind::kLookedUp)) sound.insert(std::move(it));
  }
  Names differences;
  for (const std::string& symbol : outcome.run.Subjects(NoteKind::kLookedUp)) {
    if (sound.contains(symbol) || !HasCalled(outcome, symbol)) continue;
    const auto other = std::ranges::find(sound, FunctionOf(symbol), FunctionOf);
    if (other != sound.end()) differences.push_back(symbol + " in place of " + *other);
  }
  if (differences.empty()) return std::nullopt;
  return "another revision than where it passes: " + ListFew(differences);
}

}  // namespace cuseam::cli
