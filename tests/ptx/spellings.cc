#include "cuseam/tests/ptx/spellings.h"

#include <algorithm>
#include <random>

#include "cuseam/fake_driver/ptx/instructions/spellings.h"

namespace cuseam::test {
namespace {

using Group = ptx::Pattern::Group;

bool OnlyHintsOrOrders(const Group& group) {
  const std::string_view word = group.words[0];
  return word.starts_with("L1::") || word.starts_with("L2::") ||
         std::ranges::count(std::array{"weak", "relaxed", "acquire", "release", "ca", "wb"}, word) >
             0 ||
         (word == "cta" && group.words.size() > 1);
}

std::vector<std::string> ChoicesOf(const Group& group) {
  std::vector<std::string> choices;
  if (group.is_optional) choices.emplace_back();
  for (const std::string_view word : group.words) {
    if (word.find('#') == std::string_view::npos) choices.push_back("." + std::string(word));
    for (const char* number : {"8", "24", "64", "256"}) {
      if (word.find('#') != std::string_view::npos)
        choices.push_back("." + Replace(std::string(word), "#", number));
    }
  }
  return choices;
}

}  // namespace

std::string Replace(std::string text, const std::string& name, const std::string& value) {
  for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos; at += value.size())
    text.replace(at, name.size(), value);
  return text;
}

std::vector<Spelt> SpellingsOf(const ptx::Row& row) {
  const ptx::Pattern pattern(row.pattern);
  std::minstd_rand random;
  std::vector<std::string> texts = {""};
  for (const Group& group : pattern.groups()) {
    const std::vector<std::string> choices = ChoicesOf(group);
    const bool samples = OnlyHintsOrOrders(group) && row.pattern.size() > 60;
    std::vector<std::string> longer;
    for (const std::string& text : texts) {
      for (const std::string& choice : choices) longer.push_back(text + (samples ? "\n" : choice));
      if (samples) longer.resize(longer.size() + 1 - choices.size());
    }
    texts = std::move(longer);
  }

  // A choice that does not go with the rest is made again.
  std::vector<Spelt> spellings;
  for (const std::string& open : texts) {
    for (int tries = open.find('\n') != std::string::npos ? 40 : 1; tries > 0; --tries) {
      std::string text = open;
      for (const Group& group : pattern.groups()) {
        if (!OnlyHintsOrOrders(group) || text.find('\n') == std::string::npos) continue;
        const std::vector<std::string> choices = ChoicesOf(group);
        text.replace(text.find('\n'), 1, choices[tries == 1 ? 0 : random() % choices.size()]);
      }
      std::optional<ptx::Form> form =
          ptx::FormOf(row, ptx::Spelling(std::string_view(text).substr(1)));
      if (!form) continue;
      if (form->action.role != ptx::Action::Role::kUnimplemented &&
          form->needs.architecture <= 90 && form->needs.version <= 87)
        spellings.push_back({text.substr(1), std::move(*form)});
      break;
    }
  }
  return spellings;
}

}  // namespace cuseam::test
