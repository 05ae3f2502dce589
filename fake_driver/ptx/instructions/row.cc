#include "cuseam/fake_driver/ptx/instructions/row.h"

#include <algorithm>

#include "cuseam/fake_driver/ptx/instructions/families.h"

namespace cuseam::ptx {

Spelling::Spelling(std::string_view text) {
  for (std::size_t dot; (dot = text.find('.')) != std::string_view::npos;
       text.remove_prefix(dot + 1))
    words_.push_back(text.substr(0, dot));
  words_.push_back(text);
}

bool Spelling::Has(std::string_view word) const {
  return std::ranges::find(words_, word) != words_.end();
}

int Spelling::Which(std::initializer_list<std::string_view> words) const {
  return static_cast<int>(
      std::ranges::find_if(words, [&](std::string_view word) { return Has(word); }) -
      words.begin());
}

Type Spelling::type(std::size_t index) const {
  for (const std::string_view word : words_) {
    if (const Type named = TypeNamed(word); named != Type::kNone && index-- == 0) return named;
  }
  return Type::kNone;
}

Space Spelling::space(std::size_t index) const {
  for (const std::string_view word : words_) {
    if (const std::optional<Space> named = SpaceNamed(word); named && index-- == 0) return *named;
  }
  return Space::kGeneric;
}

unsigned Spelling::vector() const { return Has("v2") ? 2 : Has("v4") ? 4 : Has("v8") ? 8 : 1; }

Rounding Spelling::rounding() const {
  if (Has("rz") || Has("rzi")) return Rounding::kTowardZero;
  if (Has("rm") || Has("rmi")) return Rounding::kDown;
  if (Has("rp") || Has("rpi")) return Rounding::kUp;
  return Has("rna") ? Rounding::kNearestAway : Rounding::kNearest;
}

bool Spelling::PairsOrderWithScope() const {
  return (Which({"relaxed", "acquire", "release"}) < 3) ==
         (Which({"cta", "cluster", "gpu", "sys"}) < 4);
}

[[gnu::noinline]] void Rows::Add(const char* pattern, const char* operands,
                                 Action (*make)(const Spelling&), Dialect needs) {
  rows_.push_back({pattern, operands, make, needs});
}

Action Nothing(const Spelling& /*spelling*/) { return {Action::Role::kNothing}; }
Action Unimplemented(const Spelling& /*spelling*/) { return {Action::Role::kUnimplemented}; }

// Made by code and not as data, so that a process which runs no kernel relocates none of it.
const std::vector<Row>& AllRows() {
  static const Rows& rows = *[] {
    auto* made = new Rows;
    for (const auto add :
         {AddIntegerRows,      AddCarryRows,       AddBitRows,          AddVideoRows,
          AddFloatRows,        AddApproximateRows, AddHalfRows,         AddComparisonRows,
          AddConversionRows,   AddMoveRows,        AddLoadAndStoreRows, AddAtomicRows,
          AddMultimemRows,     AddControlRows,     AddBarrierRows,      AddWarpRows,
          AddMbarrierRows,     AddAsyncCopyRows,   AddTensorCopyRows,   AddMatrixMoveRows,
          AddMmaRows,          AddWgmmaRows,       AddTextureRows,      AddSurfaceRows,
          AddUnimplementedRows}) {
      add(*made);
    }
    return made;
  }();
  return rows.all();
}

}  // namespace cuseam::ptx
