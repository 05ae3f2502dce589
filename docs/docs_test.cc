// The manual's code is taken from files that are compiled and run, and its links lead somewhere.

#include <filesystem>

#include <gtest/gtest.h>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/profiles/machine_file.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> Pages() {
  std::vector<fs::path> pages = {"./README.md"};
  for (const auto& entry : fs::directory_iterator("docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  return pages;
}

std::vector<std::string> Between(const std::string& text, const std::string& open,
                                 const std::string& close) {
  std::vector<std::string> parts;
  for (auto at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
    at += open.size();
    parts.push_back(text.substr(at, text.find(close, at) - at));
  }
  return parts;
}

TEST(Docs, CodeComesFromTheExamples) {
  std::string examples;
  for (const char* folder : {"docs/examples", "tests/downstream", "tests/kernels"}) {
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file()) examples += internal::Fold(ReadFile(entry.path()));
    }
  }
  int blocks = 0;
  for (const fs::path& page : Pages()) {
    for (const char* fence : {"```cpp\n", "```starlark\n", "```cmake\n"}) {
      for (const std::string& code : Between(ReadFile(page), fence, "```")) {
        EXPECT_NE(examples.find(internal::Fold(code)), std::string::npos) << page << "\n" << code;
        ++blocks;
      }
    }
  }
  EXPECT_GT(blocks, 0);
}

TEST(Docs, MachineFilesLoad) {
  for (const fs::path& page : Pages()) {
    for (const std::string& text : Between(ReadFile(page), "```toml\n", "```")) {
      EXPECT_NO_THROW(ValueOrThrow(ParseMachineFile(text, page)));
    }
  }
}

TEST(Docs, LinksBetweenPagesLeadSomewhere) {
  for (const fs::path& page : Pages()) {
    for (const std::string& link : Between(ReadFile(page), "](", ")")) {
      const std::string file = link.substr(0, link.find('#'));
      if (!file.ends_with(".md") || file.starts_with("../")) continue;
      EXPECT_TRUE(fs::exists(page.parent_path() / file)) << page << ": " << link;
    }
  }
}

}  // namespace
}  // namespace cuseam::test
