#include "cuseam/tools/cli/test_results.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>
#include <utility>

#include "cuseam/tools/cli/test_formats.h"

namespace cuseam::cli {
namespace {

namespace fs = std::filesystem;

Result<fs::path> MakeFolder(std::string pattern, fs::perms rights) {
  if (mkdtemp(pattern.data()) == nullptr) {
    return BadArgument("cannot make the folder " + pattern + ": " + std::strerror(errno) +
                       ". Set TMPDIR to one that can be written");
  }
  fs::permissions(pattern, rights);
  return pattern;
}

// Keeps tests in the order that they first came.
class TestList {
 public:
  void Add(TestResult test) {
    const auto [place, is_new] = places_.emplace(test.name, tests_.size());
    if (is_new) {
      tests_.push_back(std::move(test));
    } else if (test.verdict > tests_[place->second].verdict) {
      tests_[place->second] = std::move(test);
    }
  }

  // Null if it has none of that name.
  TestResult* Find(const std::string& name) {
    const auto place = places_.find(name);
    return place != places_.end() ? &tests_[place->second] : nullptr;
  }

  std::vector<TestResult> Take() && { return std::move(tests_); }

 private:
  std::vector<TestResult> tests_;
  std::map<std::string, std::size_t> places_;
};

// Oldest first.
std::vector<fs::path> FilesIn(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.is_regular_file(ignored)) files.push_back(entry.path());
  }
  std::ranges::sort(files, {},
                    [&](const fs::path& it) { return fs::last_write_time(it, ignored); });
  return files;
}

}  // namespace

const char* NameOf(Verdict verdict) {
  if (verdict == Verdict::kPassed) return "passed";
  return verdict == Verdict::kFailed ? "failed" : "skipped";
}

Result<ResultsFolder> ResultsFolder::Create() {
  using fs::perms;
  const char* given = std::getenv("TMPDIR");
  const fs::path root = fs::absolute(given != nullptr && *given != '\0' ? given : "/tmp");
  CUSEAM_ASSIGN_OR_RETURN(const fs::path outer,
                          MakeFolder(root / "cuseam-XXXXXX",
                                     perms::owner_all | perms::group_exec | perms::others_exec));
  return ResultsFolder(outer);
}

Result<ResultsFolder> ResultsFolder::CreateInner() const {
  CUSEAM_ASSIGN_OR_RETURN(const fs::path inner, MakeFolder(path_ / "XXXXXX", fs::perms::all));
  return ResultsFolder(inner);
}

ResultsFolder::ResultsFolder(ResultsFolder&& other) noexcept
    : path_(std::exchange(other.path_, {})) {}

ResultsFolder::~ResultsFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

std::vector<TestResult> ResultsFolder::Read(std::string_view output) const {
  TestList tests;
  bool has_pytests = false;
  for (const fs::path& file : FilesIn(path_)) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    const bool is_pytests = file.extension() == ".jsonl";
    has_pytests |= is_pytests;
    for (TestResult& test : (is_pytests ? ReadPytestLines : ReadGoogleTestJson)(text.str())) {
      tests.Add(std::move(test));
    }
  }
  if (has_pytests) return std::move(tests).Take();  // What its tests print is not results.

  TestList shown;
  for (const auto read : {ReadGoogleTestConsole, ReadPytestConsole}) {
    for (TestResult& test : read(output)) shown.Add(std::move(test));
  }
  for (TestResult& test : std::move(shown).Take()) {
    TestResult* filed = tests.Find(test.name);
    if (filed == nullptr || test.verdict > filed->verdict) {
      tests.Add(std::move(test));
    } else {
      filed->output = std::move(test.output);
      if (filed->message.empty()) filed->message = std::move(test.message);
    }
  }
  return std::move(tests).Take();
}

}  // namespace cuseam::cli
