// The table of instructions. Each family's file adds its rows, such as
//
//   rows.Add("add {sat} s32", ">0 0 0", MakeAdd);
//
// The first text is a pattern of spellings: the opcode, and then groups of words. A group is
// `a|b`, or `{a|b}` if it may be left out. `$name` stands for a list in spellings.cc, `#` in a word
// for a number, and `*` for any other words. Types, state spaces and layouts must come in the order
// of their groups; other words may come in any, as for ptxas.
//
// The second lists the operands. Each is a type, by name or as the place of one in the spelling,
// or `w` for twice the first. Or it is `[]` for an address, `[t]` for a tensor map with its
// coordinates, `[x]` for a texture or a surface with its own, `cc` for the carry flag, `label`,
// `labels`, `call`, or `...` for anything. It can have these marks:
//
//   >T  a result               |T  may follow the one before, after a bar
//   T*  as many as .v2 says    T*4 and T*n  four, and as many as the Action says
//   T~  may be in a wider register                   T#  a constant
//   T&  may be a name, or a special register         T_  may be the sink
//   T.  may have a selector, such as .b0             T?  and T?word  optional, or there with `word`
#ifndef CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_ROW_H_
#define CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_ROW_H_

#include <initializer_list>
#include <memory>
#include <string_view>
#include <vector>

#include "cuseam/fake_driver/ptx/decoding/program.h"
#include "cuseam/fake_driver/ptx/unit.h"

namespace cuseam::ptx {

enum class Rounding : std::uint8_t { kNearest, kTowardZero, kDown, kUp, kNearestAway };

// An instruction's name, such as "ld.global.v2.f32", split at its dots.
class Spelling {
 public:
  explicit Spelling(std::string_view text);

  std::string_view opcode() const { return words_[0]; }
  const std::vector<std::string_view>& words() const { return words_; }

  bool Has(std::string_view word) const;

  // The place in the list of the first word that it has, or the list's length.
  int Which(std::initializer_list<std::string_view> words) const;

  // These count from the left. They give kNone and kGeneric past the end.
  Type type(std::size_t index = 0) const;
  Space space(std::size_t index = 0) const;

  unsigned vector() const;  // 1 with no .v2, .v4 or .v8.
  Rounding rounding() const;

  // Whether it has both of such words as .acquire and .gpu, or neither.
  bool PairsOrderWithScope() const;

 private:
  std::vector<std::string_view> words_;
};

// What a spelling does.
struct Action {
  // For the decoder, which treats a few instructions specially.
  enum class Role : std::uint8_t {
    kInvalid,  // The row's words do not go together so.
    kUnimplemented,
    kOrdinary,
    kNothing,
    kCopy,
    kSum,
    kWideProduct,
    kAccess,  // A plain load or store, which FoldAddresses may change.
    kParameterLoad,
    kBranch,
    kIndexedBranch,
    kCall,
    kBlockBarrier,  // That all of a block's threads must reach at one instruction.
    kLast,          // Nothing follows it.
  };

  Role role = Role::kInvalid;
  Handler run = nullptr;
  std::shared_ptr<const void> closure;
  Flow flow = Flow::kStraight;
  std::int16_t members = kWholeWarp;
  std::shared_ptr<const Action> then;    // Runs next, on the same operands.
  Dialect needs;                         // Beyond its row's.
  std::vector<unsigned> vector_lengths;  // Of the operands that are marked *n, in order.
  bool reads_results = false;
  bool is_obsolete = false;  // Since PTX 6.4, for sm_70 and later.

  Action As(Role other) && { return role = other, std::move(*this); }
  Action Controlling() && { return flow = Flow::kControl, std::move(*this); }

  // `mask` is the place of its mask of lanes among the operands, with vectors spread out.
  Action Collective(std::int16_t mask = kWholeWarp) && {
    return flow = Flow::kCollective, members = mask, std::move(*this);
  }
};

struct Row {
  std::string_view pattern;
  std::string_view operands;
  Action (*make)(const Spelling&);
  Dialect needs;  // Beyond what its words need. See spellings.cc.
};

class Rows {
 public:
  void Add(const char* pattern, const char* operands, Action (*make)(const Spelling&),
           Dialect needs = {});

  const std::vector<Row>& all() const { return rows_; }

 private:
  std::vector<Row> rows_;
};

// For rows that need no function of their own.
Action Nothing(const Spelling& spelling);
Action Unimplemented(const Spelling& spelling);

// Every family's rows.
const std::vector<Row>& AllRows();

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_ROW_H_
