// A kernel as the interpreter takes it. It holds no address, so it serves every launch.
#ifndef CUSEAM_FAKE_DRIVER_PTX_DECODING_PROGRAM_H_
#define CUSEAM_FAKE_DRIVER_PTX_DECODING_PROGRAM_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "cuseam/fake_driver/ptx/decoding/meaning.h"
#include "cuseam/fake_driver/ptx/unit.h"

namespace cuseam::ptx {

class Warp;
struct Instruction;

inline constexpr int kLanes = 32;

using Mask = std::uint32_t;  // A bit for each lane.
inline constexpr Mask kAllLanes = ~Mask{0};

// A value is kept once for each lane, in a Mask or in 32 or 64 bits, and the bits above a narrower
// type's mean nothing. Banks differ in how many warps share them, and in when they are filled.
enum class Bank : std::uint8_t {
  kFrame,      // A call's registers.
  kConstants,  // The program's.
  kLaunch,
  kBlock,
  kWarp,
  kStack,  // Only for a call's parameters: `offset` bytes at `displacement` in the stack frame.
};
inline constexpr int kBanks = static_cast<int>(Bank::kStack);

constexpr bool IsWide(Type type) { return BitsOf(type) > 32; }
constexpr std::size_t RoomFor(Type type) {
  return type == Type::kPred ? sizeof(Mask) : kLanes * (IsWide(type) ? 8 : 4);
}

// Storage for a bank.
struct alignas(64) CacheLine {
  std::byte bytes[64];
};
using BankStorage = std::vector<CacheLine>;

struct Operand {
  std::uint32_t offset = 0;       // In its bank. Until registers are placed, a register's number.
  std::int32_t displacement = 0;  // Of an address. Of a video instruction's operand, its Selector.
  Bank bank = Bank::kFrame;
  Type type = Type::kNone;
  bool is_result : 1 = false;
  bool is_address : 1 = false;
  bool is_negated : 1 = false;
  bool is_absent : 1 = false;  // Then it reads as 0, and what is written to it is lost.
};

// Does an instruction's work for some lanes.
using Handler = void (*)(Warp&, const Instruction&, Mask);

enum class Flow : std::uint8_t {
  kStraight,
  kGuarded,     // Straight, for the lanes that its guard lets through.
  kJump,        // It has no handler.
  kBranch,      // A jump with a guard.
  kControl,     // Its handler says where its lanes go next.
  kReturn,      // The same, and mostly the end of a whole warp.
  kCollective,  // It waits for the lanes that take part.
};

inline constexpr std::int16_t kWholeWarp = -1;
inline constexpr int kMostEndings = 63;

// Where an instruction is written.
struct Line {
  // "saxpy.cu:5", or with no line information, "PTX line 32".
  std::string ToString() const;

  const Unit* unit = nullptr;
  std::uint32_t of_ptx = 0;
  std::uint32_t source_file = 0;
  std::uint32_t of_source = 0;
};

struct Instruction {
  Handler run = nullptr;
  const void* closure = nullptr;  // What the handler knows of the spelling.
  const Operand* operands = nullptr;
  Operand guard;
  // A branch's from here, a call's routine, an access's scale, or the number of an ending.
  std::int32_t target = 0;
  std::uint16_t operand_count = 0;
  std::int16_t members = kWholeWarp;  // Of a collective: which operand is its mask of lanes.
  Flow flow = Flow::kStraight;
  std::uint32_t line = 0;
  std::uint32_t source_file = 0;
  std::uint32_t source_line = 0;  // 0 if there is none.
  std::uint32_t site = 0;         // If it is shown to observers.
};

// An instruction that is shown to observers.
struct Site {
  static constexpr std::uint8_t kAllElements = UINT8_MAX;

  bool is_dead() const { return used_elements == 0; }
  bool is_all_used() const { return meaning.stores || used_elements == kAllElements; }

  Handler run;  // The instruction's own, whose place RunShown takes.
  Meaning meaning;
  Line line;
  std::uint32_t access = 0;       // Its place in Program::accesses, if it touches memory.
  bool takes_footprints = false;  // Then its handler need not locate each lane.
  bool may_write_back = false;    // A store that selects between a new value and what it loaded.

  // A bit for each element of a load that anything uses. Of any other instruction, all or none.
  std::uint8_t used_elements = kAllElements;
};

// A kernel's own code, or a function's.
struct Routine {
  Line LineOf(const Instruction& it) const {
    return {unit, it.line, it.source_file, it.source_line};
  }

  std::string_view name;
  const Unit* unit = nullptr;
  std::vector<Instruction> instructions;  // Ordered so that the first to run is the least.
  std::vector<Operand> operands;
  std::vector<Operand> parameters;
  std::vector<Operand> results;
  Operand stack_base;  // A register that holds the local address of its stack frame.
  std::size_t register_bytes = 0;
  std::size_t stack_bytes = 0;
  std::size_t stack_alignment = 16;
};

// A value that is put in its bank before the warps that share the bank start.
struct Input {
  enum class Source { kArgument, kGlobal, kShared, kSpecial };

  Source source;
  std::uint32_t index;  // An offset in the arguments or in shared memory, or a place in a table.
  std::uint64_t addend;
  Type type;  // That an argument is read as.
  Operand operand;
};

struct Program {
  std::vector<Routine> routines;                                // The kernel is first.
  std::unordered_map<std::uint64_t, std::uint32_t> by_address;  // For indirect calls.
  std::vector<Parameter> parameters;
  bool is_straight = false;  // It has no loop, no call and no way to wait.
  std::vector<Site> sites;
  std::vector<std::uint32_t> accesses;  // The sites that touch memory.

  BankStorage constants;
  std::vector<Input> inputs[kBanks];
  std::size_t bank_bytes[kBanks] = {};
  std::size_t static_shared = 0;
  std::size_t dynamic_shared_offset = 0;
  bool uses_reserved_shared = false;  // The driver's kilobyte, as cooperative groups do.
  std::vector<std::pair<std::uint32_t, std::size_t>> constant_globals;  // Places and sizes.
  std::shared_ptr<const void> owner;  // Of the text and the closures that it points to.
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_DECODING_PROGRAM_H_
