// Calls each query correctly, with each mistake that its arguments allow, and with each pair of
// mistakes, which shows the order of the checks.

#include <algorithm>
#include <string>
#include <vector>

#include "cuseam/tests/nvml/library.h"
#include "cuseam/tests/nvml/queries.h"
#include "cuseam/tests/support/transcript.h"

namespace cuseam::test {
namespace {

using Kind = Parameter::Kind;

constexpr unsigned kUnwritten = 0xa5a5a5a5;
constexpr unsigned kOutOfRange = 1000;

// The arguments of one call, valid until they are changed.
class Arguments {
 public:
  Arguments(const Query& query, void* gpu) : query_(query), memory_(query.parameters.size()) {
    for (std::size_t i = 0; i < memory_.size(); ++i) {
      const Parameter& parameter = query.parameters[i];
      memory_[i].assign(8192, kUnwritten);
      registers_[i] = ToRegister(parameter.kind == Kind::kGpu ? gpu : memory_[i].data());
      Set(i, parameter.value);
      // What selects a sensor, a fan or a clock follows the version.
      if (parameter.kind == Kind::kVersioned && parameter.limit > 0) {
        memory_[i][1] = memory_[i][2] = 0;
      }
    }
  }

  // Sets a number, a length, a count or a version.
  void Set(std::size_t i, unsigned value) {
    const Kind kind = query_.parameters[i].kind;
    if (kind == Kind::kNumber || kind == Kind::kLength) registers_[i] = value;
    if (kind == Kind::kCount || kind == Kind::kVersioned) memory_[i][0] = value;
  }

  void Select(std::size_t i, unsigned value) {
    if (query_.parameters[i].kind == Kind::kNumber) return Set(i, value);
    memory_[i][1] = value;
  }

  void MakeNull(std::size_t i) { registers_[i] = 0; }

  int Call() const {
    const int result = CallWith(query_.symbol, registers_);
    return result == query_.alike.first ? query_.alike.second : result;
  }

  // Up to the last word that was written.
  std::vector<unsigned> Words(std::size_t i) const {
    std::vector<unsigned> words = memory_[i];
    while (!words.empty() && words.back() == kUnwritten) words.pop_back();
    return words;
  }

 private:
  const Query& query_;
  std::vector<std::vector<unsigned>> memory_;
  Registers registers_{};
};

struct Mistake {
  std::size_t position;
  std::string name;
  bool is_null = false;
  unsigned value = 0;

  void MakeIn(Arguments& arguments) const {
    is_null ? arguments.MakeNull(position) : arguments.Set(position, value);
  }

  std::string Describe() const { return " #" + std::to_string(position + 1) + " " + name; }
};

std::vector<Mistake> MistakesOf(const Query& query) {
  std::vector<Mistake> mistakes;
  for (std::size_t i = 0; i < query.parameters.size(); ++i) {
    const auto [kind, valid, limit, is_stable, crashes_if_null] = query.parameters[i];
    if (kind != Kind::kNumber && kind != Kind::kLength && !crashes_if_null) {
      mistakes.push_back({i, "null", true});
    }
    if (kind == Kind::kNumber && limit > 0) mistakes.push_back({i, "large", false, kOutOfRange});
    if (kind == Kind::kLength || kind == Kind::kCount) mistakes.push_back({i, "zero"});
    if (kind == Kind::kLength) mistakes.push_back({i, "one", false, 1});
    if (kind == Kind::kVersioned) mistakes.push_back({i, "unversioned"});
  }
  return mistakes;
}

void NoteAbout(const Query& query, const std::string& what, const std::string& outcome) {
  Note((query.symbol + what).c_str(), outcome);
}

void NoteCall(const Query& query, const std::string& what, const Arguments& arguments) {
  NoteAbout(query, what, std::to_string(arguments.Call()));
}

template <class Numbers>
std::string Join(const Numbers& numbers) {
  std::string text;
  for (const auto number : numbers) text += (text.empty() ? "" : " ") + std::to_string(number);
  return text;
}

SCENE(Uninitialized) {
  for (const Query& query : Queries()) NoteCall(query, "", Arguments(query, nullptr));
}

SCENE(Valid) {
  void* const gpu = OpenGpu();
  for (const Query& query : Queries()) {
    const Arguments arguments(query, gpu);
    const int result = arguments.Call();
    NoteAbout(query, "", std::to_string(result));
    for (std::size_t i = 0; result == 0 && i < query.parameters.size(); ++i) {
      const std::string position = " #" + std::to_string(i + 1);
      if (query.parameters[i].is_stable) {
        NoteAbout(query, position + " holds", Join(arguments.Words(i)));
      } else if (query.parameters[i].kind == Kind::kResult) {
        NoteAbout(query, position + " words", std::to_string(arguments.Words(i).size()));
      }
    }
  }
}

SCENE(Ranges) {
  void* const gpu = OpenGpu();
  for (const Query& query : Queries()) {
    for (std::size_t i = 0; i < query.parameters.size(); ++i) {
      std::vector<int> results;
      for (unsigned value = 0; value < query.parameters[i].limit; ++value) {
        Arguments arguments(query, gpu);
        arguments.Select(i, value);
        results.push_back(arguments.Call());
      }
      if (!results.empty()) NoteAbout(query, " #" + std::to_string(i + 1), Join(results));
    }
  }
}

// With another size, the next revision, and no revision.
SCENE(Versions) {
  void* const gpu = OpenGpu();
  for (const Query& query : Queries()) {
    for (std::size_t i = 0; i < query.parameters.size(); ++i) {
      if (query.parameters[i].kind != Kind::kVersioned) continue;
      const unsigned valid = query.parameters[i].value;
      std::vector<int> results;
      for (const unsigned version : {valid + 4, valid + VersionOf(0, 1), valid % VersionOf(0, 1)}) {
        Arguments arguments(query, gpu);
        arguments.Set(i, version);
        results.push_back(arguments.Call());
      }
      NoteAbout(query, " #" + std::to_string(i + 1), Join(results));
    }
  }
}

SCENE(OneMistake) {
  void* const gpu = OpenGpu();
  for (const Query& query : Queries()) {
    for (const Mistake& mistake : MistakesOf(query)) {
      Arguments arguments(query, gpu);
      mistake.MakeIn(arguments);
      NoteCall(query, mistake.Describe(), arguments);
    }
  }
}

SCENE(TwoMistakes) {
  void* const gpu = OpenGpu();
  for (const Query& query : Queries()) {
    const std::vector<Mistake> mistakes = MistakesOf(query);
    for (const Mistake& first : mistakes) {
      for (const Mistake& second : mistakes) {
        if (first.position >= second.position || (first.is_null && second.is_null)) continue;
        Arguments arguments(query, gpu);
        first.MakeIn(arguments);
        second.MakeIn(arguments);
        NoteCall(query, first.Describe() + second.Describe(), arguments);
      }
    }
  }
}

}  // namespace
}  // namespace cuseam::test
