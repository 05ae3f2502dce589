#include "cuseam/driver/fault_rule.h"

#include <climits>
#include <vector>

#include "cuseam/driver/result_codes.h"
#include "cuseam/driver/text.h"

namespace cuseam {
namespace {

using internal::Fold;
using internal::Quote;

std::string_view WithoutPrefix(std::string_view name) {
  constexpr std::string_view kPrefix = "cuda_error_";
  return Fold(name).starts_with(kPrefix) ? name.substr(kPrefix.size()) : name;
}

Result<EntryPoint> ParseEntryPoint(std::string_view text) {
  const std::string folded = Fold(text);
  std::vector<std::string_view> names;
  for (const EntryPointInfo& info : kEntryPoints) {
    if (folded == Fold(info.name) || folded == Fold(info.symbol)) {
      return static_cast<EntryPoint>(names.size());
    }
    names.emplace_back(info.name);
  }
  return BadArgument(Quote(text) + " is not an entry point that can be failed" +
                     internal::SuggestNearest(text, names));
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
  const std::string folded(WithoutPrefix(Fold(text)));
  std::vector<std::string_view> names;
  for (const ResultCode& known : ResultCodes()) {
    names.push_back(WithoutPrefix(known.name));
    if (folded == Fold(names.back()) || folded == std::to_string(known.code)) {
      return static_cast<CUresult>(known.code);
    }
  }
  const std::string nearest = internal::SuggestNearest(folded, names);
  return BadArgument("unknown error " + Quote(text) +
                     (nearest.empty() ? ". Give a CUresult, such as 2 or OUT_OF_MEMORY" : nearest));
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
  CUSEAM_ASSIGN_OR_RETURN(rule.entry, ParseEntryPoint(sides[0]));
  CUSEAM_ASSIGN_OR_RETURN(rule.error, ParseResultCode(effect[0]));
  if (rule.error == CUDA_SUCCESS) return BadArgument("a fault needs an error, not success");
  if (effect.size() == 2) CUSEAM_RETURN_IF_ERROR(ParseOccurrence(rule, Fold(effect[1])));
  for (std::size_t i = 1; i < parts.size(); ++i)
    CUSEAM_RETURN_IF_ERROR(ParseFilter(rule, Fold(parts[i])));
  return rule;
}

std::string FaultRule::ToString() const {
  std::string text = std::string(InfoOf(entry).name) + "=";
  text += WithoutPrefix(ResultName(error));
  if (occurrence > 1 || !persistent)
    text += "@" + std::to_string(occurrence) + (persistent ? "+" : "");
  if (device) text += ",device=" + std::to_string(*device);
  if (rank) text += ",rank=" + std::to_string(*rank);
  return text;
}

}  // namespace cuseam
