// One page with no script: a cell links to a panel, which shows while it is the link's target.

#include <algorithm>
#include <cmath>

#include "cuseam/driver/text.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/markup.h"
#include "cuseam/tools/cli/reports.h"

namespace cuseam::cli {
namespace {

constexpr char kHead[] = R"html(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif; }
body { margin: 1.5rem; }
h1 { font-size: 1.4rem; }
h2 { font-size: 1.1rem; margin: 1.5rem 0 .5rem; overflow-wrap: anywhere; }
h3 { font-size: .9rem; margin: 1rem 0 .3rem; }
code, pre, tbody th { font: .85rem/1.4 ui-monospace, monospace; overflow-wrap: anywhere; }
pre { margin: 0; padding: .6rem; background: #8882; white-space: pre-wrap; }
table { border-collapse: collapse; }
th, td { padding: .25rem .6rem; border: 1px solid #8884; text-align: left; }
.grid thead th { position: sticky; top: 0; background: Canvas; }
.grid tbody th { min-width: 12rem; }
.grid td { padding: 0; text-align: center; white-space: nowrap; }
.grid a { display: block; padding: .25rem .5rem; color: inherit; text-decoration: none; }
.grid a:hover, .grid a:focus { outline: 2px solid; outline-offset: -2px; }
.passed { background: #2a53; }
.failed { background: #e336; font-weight: 600; }
.excused { background: #e903; }
.skipped { background: #8883; }
section { display: none; }
section:target { display: block; position: fixed; inset: auto 0 0; max-height: 60vh; overflow: auto;
  padding: 0 1.5rem 1.5rem; background: Canvas; border-top: 2px solid; }
body:has(section:target) { padding-bottom: 60vh; }
section > a { float: right; margin-top: 1.5rem; }
</style>
)html";

std::string StyleOf(Verdict verdict, const Outcome& outcome) {
  return verdict == Verdict::kFailed && outcome.is_too_old ? "excused" : NameOf(verdict);
}

std::string Cell(Verdict verdict, const Outcome& outcome, const std::string& panel) {
  const char* word = verdict == Verdict::kPassed ? "pass" : "skip";
  return "<td class=\"" + StyleOf(verdict, outcome) + "\"><a href=\"#" + panel + "\">" +
         (verdict == Verdict::kFailed ? "fail" : word) + "</a></td>";
}

// A line end straight after <pre> is dropped, so there is one to spare.
std::string Block(const char* title, const std::string& text) {
  return text.empty() ? "" : "<h3>" + (title + ("</h3><pre>\n" + Xml(text))) + "</pre>";
}

std::string Panel(const std::string& id, const std::string& title, Verdict verdict, double seconds,
                  const std::string& body) {
  return "<section id=\"" + id + R"("><a href="#closed">Close</a><h2>)" + Xml(title) + ": " +
         NameOf(verdict) + " in " + FormatSeconds(std::round(seconds * 1000) / 1000) + "</h2>" +
         body + "</section>\n";
}

std::string PanelOf(const Outcome& outcome) { return "driver-" + outcome.driver; }

std::string Summary(const MatrixResult& result) {
  std::string html = "<table><tr><th>Driver</th><th>Result</th><th>Cause</th></tr>\n";
  for (const OutcomeGroup& group : GroupOutcomes(result.outcomes)) {
    const std::string words = group.Quotation();
    html += "<tr><td>" + group.Releases() + "</td><td class=\"" +
            StyleOf(group.first().verdict, group.first()) + "\">" + group.Label() + "</td><td>" +
            Xml(group.Why()) + (words.empty() ? "" : "<br>" + Xml(words)) + "</td></tr>\n";
  }
  return html + "</table>\n";
}

// Collects the panels of the cells that it makes.
class Grid {
 public:
  explicit Grid(const std::vector<Outcome>& outcomes) : outcomes_(outcomes) {}

  std::string ToHtml(const std::vector<TestRow>& rows) {
    std::string html = "<table class=\"grid\"><thead><tr><th>Test</th>";
    for (const Outcome& outcome : outcomes_) html += "<th>" + outcome.driver + "</th>";
    html += "</tr></thead><tbody>\n<tr><th>The whole command</th>";
    for (const Outcome& outcome : outcomes_) html += ReleaseCell(outcome);
    for (const TestRow& row : rows) {
      html += "</tr>\n<tr><th>" + Xml(row.name) + "</th>";
      for (std::size_t i = 0; i < outcomes_.size(); ++i) {
        html += TestCell(row.results[i], outcomes_[i]);
      }
    }
    return html + "</tr>\n</tbody></table>\n" + panels_;
  }

 private:
  std::string ReleaseCell(const Outcome& outcome) {
    const std::string body =
        Block("Cause", outcome.cause()) +
        Block("Not shown by this run", internal::Join(outcome.Caveats(), "\n")) +
        Block("Standard output", outcome.output) + Block("Standard error", outcome.errors);
    panels_ += Panel(PanelOf(outcome), "The command on " + outcome.driver, outcome.verdict,
                     outcome.seconds, body.empty() ? "<p>It printed nothing.</p>" : body);
    return Cell(outcome.verdict, outcome, PanelOf(outcome));
  }

  std::string TestCell(const TestResult* test, const Outcome& outcome) {
    const std::string to_release = "<a href=\"#" + PanelOf(outcome) + "\"";
    if (test == nullptr) return "<td>" + to_release + " title=\"No result\">&ndash;</a></td>";
    const std::string id = "test-" + std::to_string(++test_count_);
    panels_ += Panel(id, test->name + " on " + outcome.driver, test->verdict, test->seconds,
                     Block("Reason", test->failure.empty() ? test->message : test->failure) +
                         (test->output != test->failure ? Block("Output", test->output) : "") +
                         "<p>" + to_release + ">All output on " + outcome.driver + "</a></p>");
    return Cell(test->verdict, outcome, id);
  }

  const std::vector<Outcome>& outcomes_;
  std::string panels_;
  std::size_t test_count_ = 0;
};

bool HasFailure(const TestRow& row) {
  return std::ranges::any_of(row.results, [](const TestResult* it) {
    return it != nullptr && it->verdict == Verdict::kFailed;
  });
}

}  // namespace

std::string FormatHtml(const MatrixResult& result) {
  std::vector<TestRow> rows = result.TestRows();
  std::ranges::stable_partition(rows, HasFailure);
  const std::string title = "cuseam: " + result.Totals();
  return kHead + ("<title>" + title) + "</title>\n<h1>" + title + "</h1>\n<p><code>" +
         Xml(result.CommandLine()) + "</code> on " + Xml(result.gpus) +
         (result.min_driver ? ", for drivers from " + *result.min_driver : "") + "</p>\n" +
         Summary(result) + "<h2>Tests by release</h2>\n<p>Choose a cell to see its output.</p>\n" +
         Grid(result.outcomes).ToHtml(rows) + "</html>\n";
}

}  // namespace cuseam::cli
