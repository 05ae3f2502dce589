#include "cuseam/tests/ptx/recording.h"

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>

#include "cuseam/driver/text.h"

namespace cuseam::test {
namespace {

using Word = std::uint64_t;

std::string Setting(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

Word Digest(Word digest, std::span<const std::byte> bytes) {
  const auto* words = reinterpret_cast<const Word*>(bytes.data());
  const std::size_t count = bytes.size() / sizeof(Word);
  for (const Word* word = words; word != words + count; ++word) {
    digest = (digest ^ *word) * 0x9e3779b97f4a7c15;
    digest ^= digest >> 29;
  }
  return digest;
}

std::string RecordedDigest(const std::string& name) {
  static const std::vector<std::string> kLines =
      internal::Split(ReadFile("tests/ptx/recordings/hopper.tsv"), '\n');
  const auto found = std::ranges::find_if(
      kLines, [&](const std::string& line) { return line.starts_with(name + "\t"); });
  return found != kLines.end() ? found->substr(name.size() + 1) : "never recorded";
}

void ExpectSameWords(const Trial::Part& part, std::span<const std::byte> ours, std::istream& gpus) {
  std::vector<Word> theirs(ours.size() / sizeof(Word));
  if (!gpus.read(reinterpret_cast<char*>(theirs.data()), static_cast<std::streamsize>(ours.size())))
    return;
  const auto* own = reinterpret_cast<const Word*>(ours.data());
  std::string examples;
  std::size_t differences = 0;
  for (std::size_t i = 0; i < theirs.size(); ++i) {
    constexpr std::size_t kMostExamples = 4;
    if (own[i] == theirs[i] || ++differences > kMostExamples) continue;
    examples += "\n  " + part.describe(i * sizeof(Word)) + ": " + internal::Hex(own[i]) +
                ", and on the GPU " + internal::Hex(theirs[i]);
  }
  if (differences > 0) ADD_FAILURE() << part.name << " differs in " << differences << examples;
}

}  // namespace

void ExpectAsRecorded(const std::string& name, const std::vector<Trial>& trials) {
  const std::string record_in = Setting("CUSEAM_TEST_RECORD");
  const std::string file = "/" + internal::Hex(std::hash<std::string>()(name));
  std::ofstream recorded(record_in.empty() ? "" : record_in + file, std::ios::binary);
  std::ifstream compared(Setting("CUSEAM_TEST_RESULTS") + file, std::ios::binary);
  static Session& gpu = *new Session;
  Word digest = 0;
  for (const Trial& trial : trials) {
    const std::vector<std::vector<std::byte>> results = RunTrial(gpu, trial);
    for (std::size_t i = 0; i < results.size(); ++i) {
      digest = Digest(digest, results[i]);
      recorded.write(reinterpret_cast<const char*>(results[i].data()),
                     static_cast<std::streamsize>(results[i].size()));
      if (compared) ExpectSameWords(trial.parts[i], results[i], compared);
    }
  }
  if (!record_in.empty()) {
    std::ofstream(record_in + "/hopper.tsv", std::ios::app)
        << name + "\t" + internal::Hex(digest) + "\n";
  } else {
    EXPECT_EQ(internal::Hex(digest), RecordedDigest(name)) << name;
  }
}

}  // namespace cuseam::test
