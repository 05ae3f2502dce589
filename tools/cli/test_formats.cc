#include "cuseam/tools/cli/test_formats.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <sstream>

#include <nlohmann/json.hpp>

#include "cuseam/driver/text.h"
#include "cuseam/tools/cli/markup.h"

namespace cuseam::cli {
namespace {

using nlohmann::json;

constexpr char kUnfinished[] = "the process ended during this test";
constexpr std::string_view kFixture = ": SetUpTestSuite or TearDownTestSuite";

// The start of a text, with single spaces for its line ends and indents.
std::string OneLine(const std::string& text) {
  constexpr std::size_t kLongest = 200;
  std::istringstream words(text);
  std::string line;
  for (std::string word; line.size() < kLongest && words >> word;) {
    line += (line.empty() ? "" : " ") + word;
  }
  return Abridged(line, kLongest);
}

void EndUnfinished(std::vector<TestResult>& tests) {
  for (TestResult& test : tests) {
    if (test.finished || test.verdict == Verdict::kFailed) continue;
    test.verdict = Verdict::kFailed;
    test.message = kUnfinished;
  }
}

// GoogleTest writes each byte of a UTF-8 character as if it were a character: "\u00C3\u00A9".
std::string WithBytesRestored(const std::string& text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.compare(i, 4, R"(\u00)") == 0 && i + 5 < text.size() && text[i + 4] >= '8') {
      bytes += static_cast<char>(std::strtol(text.substr(i + 4, 2).c_str(), nullptr, 16));
      i += 5;
    } else if (bytes += text[i]; text[i] == '\\' && i + 1 < text.size()) {
      bytes += text[++i];
    }
  }
  return ValidUtf8(bytes);
}

// A failure outside any test has no name.
TestResult ReadGoogleTestCase(const std::string& suite, const json& test) {
  const std::string name = test.value("name", "");
  TestResult result{suite + (name.empty() ? std::string(kFixture) : "." + name)};
  result.seconds = std::strtod(test.value("time", "").c_str(), nullptr);
  if (test.at("status") != "RUN" || test.value("result", "") == "SKIPPED") {
    result.verdict = Verdict::kSkipped;
  }
  for (const json& failure : test.value("failures", json::array())) {
    result.verdict = Verdict::kFailed;
    result.failure += failure.value("failure", "") + "\n";
  }
  result.message = OneLine(result.failure);
  return result;
}

// Of "[  FAILED  ] Suite.Test, where GetParam() = 1 (3 ms)", wherever in a line it starts.
std::optional<std::string> NameAfter(const std::string& line, std::string_view label) {
  const std::size_t at = line.find(label);
  if (at == std::string::npos) return std::nullopt;
  const std::string rest = line.substr(at + label.size());
  std::string name = rest.substr(0, rest.find_first_of(" ,\r"));
  return name.find('.') != std::string::npos ? std::optional(std::move(name)) : std::nullopt;
}

// Without the colours, which a user may have forced.
std::vector<std::string> PlainLines(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_colour = text.substr(i).starts_with("\x1b[");
    if (!is_colour) plain += text[i];
    if (is_colour) i = std::min(text.find_first_not_of("0123456789;", i + 2), text.size());
  }
  return internal::Split(plain, '\n');
}

void AddPytestPhase(TestResult& test, const json& phase) {
  const std::string result = phase.value("result", "");
  if (result == "rerun") test = {test.name};
  test.finished = phase.value("finished", false);
  test.seconds += phase.value("seconds", 0.0);
  test.failure += phase.value("failure", "");
  test.output += phase.value("output", "");
  if (test.verdict == Verdict::kFailed || (result != "failed" && result != "skipped")) return;
  test.verdict = result == "failed" ? Verdict::kFailed : Verdict::kSkipped;
  test.message = OneLine(phase.value("message", ""));
}

}  // namespace

std::vector<TestResult> ReadGoogleTestJson(const std::string& text) {
  std::vector<TestResult> tests;
  try {
    const json results = json::parse(WithBytesRestored(text));
    for (const json& suite : results.at("testsuites")) {
      for (const json& test : suite.at("testsuite")) {
        if (!test.contains("status")) continue;  // It was only listed.
        tests.push_back(ReadGoogleTestCase(suite.at("name"), test));
      }
    }
  } catch (const json::exception&) {
    return {};
  }
  return tests;
}

std::vector<TestResult> ReadGoogleTestConsole(std::string_view text) {
  constexpr std::pair<const char*, Verdict> kEndings[] = {{"[       OK ] ", Verdict::kPassed},
                                                          {"[  FAILED  ] ", Verdict::kFailed},
                                                          {"[  SKIPPED ] ", Verdict::kSkipped}};
  std::vector<TestResult> tests;
  std::multimap<std::string, std::size_t> running;  // Ranks print to one console.
  std::string suite;
  std::map<std::string, std::string> between_tests;  // By suite.
  for (const std::string& line : PlainLines(text)) {
    if (line.starts_with("[----------] ")) {
      suite = line.substr(line.rfind(' ') + 1);
      continue;
    }
    if (constexpr std::string_view kLabel = "[  FAILED  ] ";
        line.starts_with(kLabel) && line.ends_with(kFixture)) {
      const std::string name = line.substr(kLabel.size());
      const std::string& said = between_tests[name.substr(0, name.size() - kFixture.size())];
      tests.push_back({name, Verdict::kFailed, 0, OneLine(said), said});
      continue;
    }
    if (const auto name = NameAfter(line, "[ RUN      ] ")) {
      running.emplace(*name, tests.size());
      tests.push_back({.name = *name, .finished = false});
      continue;
    }
    const auto* ending = std::ranges::find_if(
        kEndings, [&](const auto& it) { return NameAfter(line, it.first).has_value(); });
    if (ending == std::end(kEndings)) {
      const bool in_test = !tests.empty() && !tests.back().finished;
      (in_test ? tests.back().output : between_tests[suite]) += line + "\n";
      continue;
    }
    const std::string name = *NameAfter(line, ending->first);
    const auto started = running.extract(name);
    // The list at the end has no times. With --gtest_brief, a failure has no start.
    const bool has_time = line.find(" ms)") != std::string::npos;
    if (!started && !has_time) continue;
    TestResult& test = started ? tests[started.mapped()] : tests.emplace_back(TestResult{name});
    test.finished = true;
    test.verdict = ending->second;
    if (has_time) test.seconds = std::strtod(&line[line.rfind('(') + 1], nullptr) / 1000;
    if (test.verdict != Verdict::kPassed) test.message = OneLine(test.output);
    if (test.verdict == Verdict::kFailed) test.failure = test.output;
  }
  EndUnfinished(tests);
  return tests;
}

std::vector<TestResult> ReadPytestLines(const std::string& text) {
  std::vector<TestResult> tests;
  std::map<std::string, std::size_t> places;  // Workers' lines are interleaved.
  for (const std::string& line : internal::Split(text, '\n')) {
    try {
      const json phase = json::parse(line);
      const auto [place, is_new] = places.emplace(phase.at("name"), tests.size());
      AddPytestPhase(is_new ? tests.emplace_back(TestResult{place->first}) : tests[place->second],
                     phase);
    } catch (const json::exception&) {
      continue;  // Its writer was killed.
    }
  }
  EndUnfinished(tests);
  return tests;
}

std::vector<TestResult> ReadPytestConsole(std::string_view text) {
  std::vector<TestResult> tests;
  bool in_summary = false;
  for (const std::string& line : PlainLines(text)) {
    if (line.starts_with('=')) in_summary = line.find("short test summary") != std::string::npos;
    if (!in_summary || !(line.starts_with("FAILED ") || line.starts_with("ERROR "))) continue;
    const std::string rest = line.substr(line.find(' ') + 1);
    const std::size_t dash = rest.find(" - ");
    const std::string message = dash != std::string::npos ? rest.substr(dash + 3) : "";
    tests.push_back({rest.substr(0, dash), Verdict::kFailed, 0, message, message});
  }
  return tests;
}

}  // namespace cuseam::cli
