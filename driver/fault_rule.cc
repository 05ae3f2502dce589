#include "cuseam/driver/fault_rule.h"

#include <climits>
#include <vector>

#include "cuseam/driver/callees.h"
#include "cuseam/driver/text.h"

namespace cuseam {
namespace {

using internal::Callee;
using internal::Fold;
using internal::Quote;

Result<Callee> ParseCallee(std::string_view text) {
  constexpr const char* kNames[] = {
#define CUSEAM_CALLEE(library, name, ...) #name,
#define CUSEAM_OTHER_NAME(revision, name) #revision,
#include "cuseam/driver/callees.inc"
  };
  const std::string folded = Fold(text);
  for (const char* name : kNames) {
    if (folded == Fold(name)) return *internal::FindCallee(name);
  }
  for (const EntryPointInfo& row : kEntryPoints) {
    if (folded == Fold(row.symbol)) return *internal::FindCallee(row.name);
  }
  return BadArgument(Quote(text) + " is not an entry point that can be failed" +
                     internal::SuggestNearest(text, {std::begin(kNames), std::end(kNames)}));
}

Result<> ParseOccurrence(FaultRule& rule, std::string text) {
  rule.persistent = text.ends_with('+');
  if (rule.persistent) text.pop_back();
  rule.occurrence = internal::ParseCount(text).value_or(0);
  if (rule.occurrence > 0 && rule.occurrence < UINT64_MAX) return {};
  return BadArgument(Quote(text) +
                     " is not an occurrence. @3 is the third call, and @3+ all from it");
}

Result<> ParseFilter(FaultRule& rule, const std::string& text) {
  const std::vector<std::string> sides = internal::Split(text, '=');
  const std::uint64_t number = internal::ParseCount(sides.back()).value_or(UINT64_MAX);
  if (sides.size() != 2 || (sides[0] != "device" && sides[0] != "rank") || number > INT_MAX) {
    return BadArgument(Quote(text) + " is neither device=NUMBER nor rank=NUMBER");
  }
  std::optional<int>& filter = sides[0] == "device" ? rule.device : rule.rank;
  if (filter) return BadArgument(sides[0] + " is given twice");
  filter = static_cast<int>(number);
  return {};
}

}  // namespace

Result<CUresult> ParseResultCode(std::string_view text) {
  return internal::ParseError(internal::ApiLibrary::kCuda, text);
}

Result<FaultRule> FaultRule::Parse(std::string_view text) {
  const std::vector<std::string> parts = internal::Split(text, ',');
  const std::vector<std::string> sides = internal::Split(parts[0], '=');
  const std::vector<std::string> effect = internal::Split(sides.back(), '@');
  if (sides.size() != 2 || effect.size() > 2) {
    return BadArgument(Quote(text) +
                       " is not a rule such as cuMemCreate=OUT_OF_MEMORY@3+,device=1");
  }

  FaultRule rule;
  CUSEAM_ASSIGN_OR_RETURN(const Callee callee, ParseCallee(sides[0]));
  SetCallee(rule, callee);
  CUSEAM_ASSIGN_OR_RETURN(rule.error, ParseError(FactsOf(callee).library, effect[0]));
  if (rule.error == CUDA_SUCCESS) return BadArgument("a fault needs an error, not success");
  if (effect.size() == 2) CUSEAM_RETURN_IF_ERROR(ParseOccurrence(rule, Fold(effect[1])));
  for (std::size_t i = 1; i < parts.size(); ++i)
    CUSEAM_RETURN_IF_ERROR(ParseFilter(rule, Fold(parts[i])));
  return rule;
}

std::string FaultRule::ToString() const {
  const std::optional<Callee> callee = internal::CalleeOf(*this);
  std::string text(function.empty() ? InfoOf(entry).name : function);
  text += "=" +
          ShortNameOfError(callee ? FactsOf(*callee).library : internal::ApiLibrary::kCuda, error);
  if (occurrence > 1 || !persistent)
    text += "@" + std::to_string(occurrence) + (persistent ? "+" : "");
  if (device) text += ",device=" + std::to_string(*device);
  if (rank) text += ",rank=" + std::to_string(*rank);
  return text;
}

}  // namespace cuseam
