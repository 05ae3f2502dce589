// What all the forms share, and the two summaries.

#include "cuseam/tools/cli/reports.h"

#include <algorithm>
#include <map>

#include "cuseam/driver/text.h"
#include "cuseam/tools/cli/markup.h"
#include "cuseam/tools/cli/table.h"

namespace cuseam::cli {

int MatrixResult::Count(Verdict verdict) const {
  const auto count = static_cast<int>(std::ranges::count(outcomes, verdict, &Outcome::verdict));
  return verdict == Verdict::kFailed ? count - CountTooOld() : count;
}

int MatrixResult::CountTooOld() const {
  return static_cast<int>(std::ranges::count_if(
      outcomes, [](const Outcome& it) { return it.verdict == Verdict::kFailed && it.is_too_old; }));
}

std::string MatrixResult::Totals() const {
  const auto if_any = [](int count, const char* label) {
    return count > 0 ? ", " + std::to_string(count) + label : "";
  };
  return std::to_string(Count(Verdict::kPassed)) + " passed, " +
         std::to_string(Count(Verdict::kFailed)) + " failed" +
         if_any(Count(Verdict::kSkipped), " skipped") + if_any(CountTooOld(), " too old");
}

std::string MatrixResult::CommandLine() const {
  std::vector<std::string> words;
  std::ranges::transform(command, std::back_inserter(words), internal::ShellWord);
  return internal::Join(words, " ");
}

// Newest release first, which is likeliest to have run them all, and in their order.
std::vector<TestRow> MatrixResult::TestRows() const {
  std::vector<TestRow> rows;
  std::map<std::string_view, std::size_t> places;
  for (std::size_t i = outcomes.size(); i-- > 0;) {
    for (const TestResult& test : outcomes[i].tests) {
      const auto [place, is_new] = places.emplace(test.name, rows.size());
      if (is_new) rows.push_back({test.name, std::vector<const TestResult*>(outcomes.size())});
      rows[place->second].results[i] = &test;
    }
  }
  return rows;
}

std::vector<std::string> DescribeFailedTests(const Outcome& outcome, std::size_t most) {
  std::vector<std::string> lines;
  for (const TestResult* test : outcome.FailedTests()) {
    lines.push_back(test->name + (test->message.empty() ? "" : ": " + test->message));
  }
  if (const std::size_t count = lines.size(); count > most) {
    lines.resize(most);
    lines.back() = "and " + std::to_string(count - most + 1) + " more";
  }
  return lines;
}

std::string FormatTable(const MatrixResult& result) {
  constexpr std::size_t kMostTests = 20;
  std::vector<Row> rows = {{"DRIVER", "RESULT", "CAUSE"}};
  for (const OutcomeGroup& group : GroupOutcomes(result.outcomes)) {
    rows.push_back({group.Releases(), group.Label(), Printable(group.Why())});
    for (const std::string& line : DescribeFailedTests(group.first(), kMostTests)) {
      rows.push_back({"", "", Printable(line)});
    }
    if (const std::string words = group.Quotation(); !words.empty()) {
      rows.push_back({"", "", Printable(words)});
    }
  }
  return AlignColumns(rows) + result.Totals() + "\n";
}

std::string FormatMarkdown(const MatrixResult& result) {
  constexpr std::size_t kMostTests = 50;  // GitHub takes a summary of at most 1 MiB.
  constexpr std::size_t kLongest = 400;
  std::string text = "### cuseam: " + result.Totals() +
                     "\n\nCommand: " + Markdown(Abridged(result.CommandLine(), kLongest)) +
                     "\n\nGPUs: " + Markdown(result.gpus) +
                     "\n\n| Driver | Result | Cause |\n|---|---|---|\n";
  for (const OutcomeGroup& group : GroupOutcomes(result.outcomes)) {
    const std::string label = group.first().is_finding() ? "**failed**" : group.Label();
    text += "| " + group.Releases() + " | " + label + " | " + Markdown(group.Why());
    for (const std::string& line : DescribeFailedTests(group.first(), kMostTests)) {
      text += "<br>" + Markdown(Abridged(line, kLongest));
    }
    if (const std::string words = group.Quotation(); !words.empty())
      text += "<br>" + Markdown(words);
    text += " |\n";
  }
  return text;
}

}  // namespace cuseam::cli
