// The spellings of each row of the executor's table, so that a new row is tested as it is added.
#ifndef CUSEAM_TESTS_PTX_SPELLINGS_H_
#define CUSEAM_TESTS_PTX_SPELLINGS_H_

#include <string>
#include <vector>

#include "cuseam/fake_driver/ptx/decoding/forms.h"

namespace cuseam::test {

struct Spelt {
  std::string text;
  ptx::Form form;

  bool Has(const char* word) const { return ptx::Spelling(text).Has(word); }
  ptx::Type type(std::size_t index = 0) const { return ptx::Spelling(text).type(index); }
};

// Those that an H100 has. Words that only give a hint or an order are not tried in every
// combination: each spelling gets a seeded choice of them.
std::vector<Spelt> SpellingsOf(const ptx::Row& row);

// Replaces each `name` in the text.
std::string Replace(std::string text, const std::string& name, const std::string& value);

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_PTX_SPELLINGS_H_
