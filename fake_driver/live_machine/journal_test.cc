#include "cuseam/fake_driver/live_machine/journal.h"

#include <gmock/gmock.h>

#include "cuseam/fake_driver/live_machine/live_machine.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam::model {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::FieldsAre;

TEST(Journal, CountsRepeatsOfEveryProcess) {
  const Journal journal = JournalOf(CreateSharedFile());
  const auto append = [&](const test::Channel&) {
    for (int i = 0; i < 5000; ++i) journal.Append(NoteKind::kMisuse, std::to_string(i % 2));
  };
  {
    const test::Child first(append);
    const test::Child second(append);
  }
  EXPECT_THAT(journal.Read(), ElementsAre(FieldsAre(NoteKind::kMisuse, "0", 5000, _),
                                          FieldsAre(NoteKind::kMisuse, "1", 5000, _)));
}

TEST(Journal, ForgetsWhatIsRetracted) {
  const Journal journal = JournalOf(CreateSharedFile());
  journal.Retract(journal.Append(NoteKind::kCrash, "SIGSEGV"));
  journal.Append(NoteKind::kHang, "SIGSEGV");
  EXPECT_THAT(journal.Read(), ElementsAre(FieldsAre(NoteKind::kHang, "SIGSEGV", 1, _)));
}

TEST(Journal, SaysWhenItIsFull) {
  const Journal journal = JournalOf(CreateSharedFile());
  const std::string padding(1 << 20, 'x');
  for (int i = 0; journal.Append(NoteKind::kMisuse, std::to_string(i) + padding) != 0;) ++i;
  EXPECT_EQ(journal.Read().back().kind, NoteKind::kIncomplete);
}

}  // namespace
}  // namespace cuseam::model
