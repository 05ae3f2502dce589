#include "cuseam/tools/cli/reports.h"

#include <sys/wait.h>

#include <algorithm>
#include <cstdio>
#include <sstream>

#include <nlohmann/json.hpp>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/profiles/releases.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/table.h"

namespace cuseam::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string Dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

// Valid UTF-8 with no control characters but tabs and line ends. The rest is spelled out as \x1b.
std::string Printable(const std::string& bytes) {
  std::string valid = Json::parse(Dump(bytes)).get<std::string>();
  for (const char* not_a_character : {"\uFFFE", "\uFFFF"}) {
    for (auto at = valid.find(not_a_character); at != std::string::npos;
         at = valid.find(not_a_character, at)) {
      valid.replace(at, 3, "\uFFFD");
    }
  }
  std::string text;
  for (const char letter : valid) {
    if (static_cast<unsigned char>(letter) >= ' ' || letter == '\t' || letter == '\n') {
      text += letter;
    } else {
      char escape[8];
      std::snprintf(escape, sizeof escape, "\\x%02x", letter);
      text += escape;
    }
  }
  return text;
}

std::string Xml(const std::string& bytes) {
  std::string text;
  for (const char letter : Printable(bytes)) {
    switch (letter) {
      case '&':
        text += "&amp;";
        break;
      case '<':
        text += "&lt;";
        break;
      case '>':
        text += "&gt;";
        break;
      case '"':
        text += "&quot;";
        break;
      default:
        text += letter;
    }
  }
  return text;
}

bool FollowsDirectly(const std::string& earlier, const std::string& later) {
  const std::span<const Release> all = Releases();
  return std::ranges::adjacent_find(all, [&](const Release& first, const Release& second) {
           return first.name() == earlier && second.name() == later;
         }) != all.end();
}

// "11.4-12.3, 13.0"
std::string NameReleases(const std::vector<const Outcome*>& group) {
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < group.size(); first = ++last) {
    while (last + 1 < group.size() &&
           FollowsDirectly(group[last]->driver, group[last + 1]->driver)) {
      ++last;
    }
    runs.push_back(group[first]->driver + (last > first ? "-" + group[last]->driver : ""));
  }
  return internal::Join(runs);
}

}  // namespace

int MatrixResult::Count(Verdict verdict) const {
  return static_cast<int>(std::ranges::count(outcomes, verdict, &Outcome::verdict));
}

std::string FormatTable(const MatrixResult& result) {
  constexpr std::size_t kLongestQuote = 160;
  std::vector<Row> rows = {{"DRIVER", "RESULT", "CAUSE"}};
  for (const std::vector<const Outcome*>& group : GroupOutcomes(result.outcomes)) {
    const Outcome& first = *group.front();
    rows.push_back({NameReleases(group), NameOf(first.verdict()), Printable(first.cause)});
    // The loader's words are in the cause already.
    const std::string words = first.LastWords();
    if (first.cause.empty() || words.empty() ||
        words.find("symbol lookup error") != std::string::npos) {
      continue;
    }
    rows.push_back({"", "", first.driver + " said: " + Printable(words.substr(0, kLongestQuote))});
  }
  const int skipped = result.Count(Verdict::kSkipped);
  return AlignColumns(rows) + std::to_string(result.Count(Verdict::kPassed)) + " passed, " +
         std::to_string(result.Count(Verdict::kFailed)) + " failed" +
         (skipped > 0 ? ", " + std::to_string(skipped) + " skipped" : "") + "\n";
}

std::string FormatJson(const MatrixResult& result) {
  Json runs = Json::array();
  for (const Outcome& outcome : result.outcomes) {
    const int status = outcome.wait_status;
    runs.push_back({{"driver", outcome.driver},
                    {"result", NameOf(outcome.verdict())},
                    {"cause", outcome.cause},
                    {"exit_code", WIFEXITED(status) ? Json(WEXITSTATUS(status)) : Json()},
                    {"signal", WIFSIGNALED(status) ? Json(SignalName(WTERMSIG(status))) : Json()},
                    {"timed_out", outcome.timed_out_after.has_value()},
                    {"seconds", outcome.seconds},
                    {"skipped_kernels", outcome.run.report.skipped_kernels},
                    {"stdout", outcome.output},
                    {"stderr", outcome.errors}});
  }
  return Dump({{"format", kMatrixReportFormat},
               {"command", result.command},
               {"gpus", result.gpus},
               {"passed", result.Count(Verdict::kPassed)},
               {"failed", result.Count(Verdict::kFailed)},
               {"skipped", result.Count(Verdict::kSkipped)},
               {"runs", runs}}) +
         "\n";
}

std::string FormatJson(const MachineDescription& machine, const Report& report) {
  Json leaks = Json::array();
  for (const Leak& leak : report.leaks) {
    leaks.push_back({{"kind", leak.kind},
                     {"handle", internal::Hex(leak.handle)},
                     {"size", leak.size},
                     {"call", leak.call},
                     {"occurrence", leak.occurrence},
                     {"pid", leak.process},
                     {"rank", leak.rank ? Json(*leak.rank) : Json()}});
  }
  return Dump({{"format", kRunReportFormat},
               {"driver", FormatDriver(machine)},
               {"gpus", FormatGpus(machine)},
               {"schedule", FormatSchedule(machine)},
               {"clean", report.clean()},
               {"leaks", leaks},
               {"misuse", report.misuse},
               {"hangs", report.hangs},
               {"unmodelled", report.unmodelled},
               {"skipped_kernels", report.skipped_kernels},
               {"unfired_rules", report.unfired_rules}}) +
         "\n";
}

std::string FormatJunit(const MatrixResult& result) {
  std::ostringstream xml;
  xml << std::fixed << R"(<?xml version="1.0" encoding="UTF-8"?>)" << "\n<testsuites>\n"
      << "  <testsuite name=\"" << Xml(internal::Join(result.command, " ")) << "\" tests=\""
      << result.outcomes.size() << "\" failures=\"" << result.Count(Verdict::kFailed)
      << R"(" errors="0" skipped=")" << result.Count(Verdict::kSkipped) << "\">\n";
  for (const Outcome& outcome : result.outcomes) {
    xml << R"(    <testcase classname="cuseam.matrix" name="driver )" << outcome.driver
        << "\" time=\"" << outcome.seconds << "\">\n";
    if (outcome.verdict() != Verdict::kPassed) {
      xml << (outcome.verdict() == Verdict::kFailed ? "      <failure" : "      <skipped")
          << " message=\"" << Xml(outcome.cause) << "\"/>\n";
    }
    xml << "      <system-out>" << Xml(outcome.output) << "</system-out>\n"
        << "      <system-err>" << Xml(outcome.errors) << "</system-err>\n    </testcase>\n";
  }
  xml << "  </testsuite>\n</testsuites>\n";
  return xml.str();
}

}  // namespace cuseam::cli
