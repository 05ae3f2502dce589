#include <sstream>

#include "cuseam/driver/text.h"
#include "cuseam/tools/cli/markup.h"
#include "cuseam/tools/cli/reports.h"

namespace cuseam::cli {
namespace {

class Suite {
 public:
  Suite() { cases_ << std::fixed; }

  // `errors` is that of a whole release.
  void Add(const std::string& group, const TestResult& test, bool is_too_old,
           const std::string* errors = nullptr) {
    cases_ << "    <testcase classname=\"" << group << "\" name=\"" << Xml(test.name)
           << "\" time=\"" << test.seconds << "\">\n";
    if (test.verdict == Verdict::kFailed && !is_too_old) {
      AddEnding("failure", test.message, test.failure);
      ++failures_;
    } else if (test.verdict != Verdict::kPassed) {
      const char* excuse = test.verdict == Verdict::kFailed ? "failed, too old: " : "";
      AddEnding("skipped", excuse + test.message, test.failure);
      ++skipped_;
    }
    if (!test.output.empty() || errors != nullptr) {
      cases_ << "      <system-out>" << Xml(test.output) << "</system-out>\n";
    }
    if (errors != nullptr) cases_ << "      <system-err>" << Xml(*errors) << "</system-err>\n";
    cases_ << "    </testcase>\n";
    ++tests_;
  }

  std::string ToXml(const std::string& name) const {
    std::ostringstream xml;
    xml << "  <testsuite name=\"" << Xml(name) << "\" tests=\"" << tests_ << "\" failures=\""
        << failures_ << R"(" errors="0" skipped=")" << skipped_ << "\">\n"
        << cases_.view() << "  </testsuite>\n";
    return xml.str();
  }

 private:
  void AddEnding(const char* element, const std::string& message, const std::string& text) {
    cases_ << "      <" << element << " message=\"" << Xml(message) << '"';
    cases_ << (text.empty() ? "/>\n" : ">" + Xml(text) + "</" + element + ">\n");
  }

  std::ostringstream cases_;
  int tests_ = 0;
  int failures_ = 0;
  int skipped_ = 0;
};

}  // namespace

// A suite of the releases, which can fail where no test does, and then one of tests for each.
std::string FormatJunit(const MatrixResult& result) {
  const std::vector<TestRow> rows = result.TestRows();
  Suite releases;
  std::string suites;
  for (std::size_t i = 0; i < result.outcomes.size(); ++i) {
    const Outcome& outcome = result.outcomes[i];
    const std::string release = "driver " + outcome.driver;
    releases.Add("cuseam.matrix",
                 {release, outcome.verdict, outcome.seconds, outcome.cause(), "", outcome.output},
                 outcome.is_too_old, &outcome.errors);
    Suite tests;
    for (const auto& [name, results] : rows) {
      const TestResult unheard{name, Verdict::kSkipped, 0, "no result on this release"};
      tests.Add(release, results[i] != nullptr ? *results[i] : unheard, outcome.is_too_old);
    }
    if (!rows.empty()) suites += tests.ToXml(release);
  }
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n" +
         releases.ToXml(internal::Join(result.command, " ")) + suites + "</testsuites>\n";
}

}  // namespace cuseam::cli
