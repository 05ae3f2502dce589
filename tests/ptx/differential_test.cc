// Every row of the executor's table, and whole scenes, against what a GPU gave.

#include <set>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/ptx/syntax/body.h"
#include "cuseam/tests/ptx/recording.h"

namespace cuseam::test {
namespace {

std::string NameOf(const ptx::Row& row) {
  return std::string(row.pattern) + ": " + std::string(row.operands);
}

std::vector<Trial> TrialsOf(const ptx::Row& row) {
  const std::vector<Spelt> spellings = SpellingsOf(row);
  std::vector<Trial> trials = LaneTrials(spellings);
  return trials.empty() ? BlockTrials(spellings) : trials;
}

std::vector<Trial> Scenes() {
  const std::string text = ReadFile("tests/ptx/scenes.ptx");
  std::vector<Trial> scenes;
  for (std::size_t start = text.find("\n// == "), end = 0; start != std::string::npos;
       start = end) {
    end = text.find("\n// == ", start + 1);
    const std::string scene = text.substr(start + 7, end - start - 7);
    const std::size_t body = scene.find('\n');
    const std::size_t divide = scene.find("\n// --");
    scenes.push_back(
        InBlocks(scene.substr(0, body), scene.substr(divide != std::string::npos ? divide : body)));
    if (divide != std::string::npos)
      scenes.back().declarations = scene.substr(body, divide - body) + "\n";
  }
  return scenes;
}

class Differential : public testing::TestWithParam<std::size_t> {
 protected:
  void SetUp() override {
    static const bool kIsHopper =
        Session().Attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) == 9;
    if (!kIsHopper) GTEST_SKIP() << "the recording is of a Hopper";
  }
};

TEST_P(Differential, Row) {
  const ptx::Row& row = ptx::AllRows()[GetParam()];
  const std::vector<Trial> trials = TrialsOf(row);
  if (trials.empty()) GTEST_SKIP() << NameOf(row) << " has no trial of its own";
  ExpectAsRecorded(NameOf(row), trials);
}

INSTANTIATE_TEST_SUITE_P(All, Differential, testing::Range<std::size_t>(0, ptx::AllRows().size()));

TEST_F(Differential, Scenes) {
  const std::vector<Trial> scenes = Scenes();
  ASSERT_FALSE(scenes.empty());
  for (const Trial& scene : scenes) ExpectAsRecorded(scene.parts[0].name, {scene});
}

TEST(Coverage, ARowWithNoTrialOfItsOwnIsInAnother) {
  std::vector<Trial> trials = Scenes();
  std::set<std::string> untried;
  for (const ptx::Row& row : ptx::AllRows()) {
    const std::vector<Spelt> spellings = SpellingsOf(row);
    if (spellings.empty() || !LaneTrials({spellings.front(), spellings.back()}).empty()) continue;
    const std::vector<Trial> own = BlockTrials(spellings);
    trials.insert(trials.end(), own.begin(), own.end());
    untried.insert(NameOf(row));
  }
  ptx::Forms forms;
  std::vector<const ptx::Argument*> arguments;
  for (const Trial& trial : trials) {
    const ptx::Unit unit(trial.Text());
    for (const ptx::Function& function : unit.functions()) {
      ptx::Body body(unit, function);
      while (const ptx::Statement* statement = body.Next())
        untried.erase(NameOf(*forms.Match(*statement, unit.dialect(), arguments).row));
    }
  }
  // One GPU has no multicast, a trap is a fault, and the rest do nothing. Other tests have the
  // first two, and tests/arrays has textures and surfaces.
  std::erase_if(untried, [](const std::string& row) {
    return std::ranges::any_of(std::array{"multimem", "trap", "setmaxnreg", "tex", "tld4", "txq",
                                          "suld", "sust", "sured", "suq"},
                               [&](const char* opcode) { return row.starts_with(opcode); });
  });
  EXPECT_THAT(untried, testing::IsEmpty());
}

}  // namespace
}  // namespace cuseam::test
