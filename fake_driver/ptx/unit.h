// One text of PTX, with its declarations read and the bodies of its functions set aside.
#ifndef CUSEAM_FAKE_DRIVER_PTX_UNIT_H_
#define CUSEAM_FAKE_DRIVER_PTX_UNIT_H_

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "cuseam/fake_driver/ptx/globals.h"
#include "cuseam/fake_driver/ptx/syntax/declarations.h"

namespace cuseam::ptx {

using Extent = std::array<unsigned, 3>;

// Of a kernel, among its arguments.
struct Parameter {
  std::size_t offset;
  std::size_t size;

  bool operator==(const Parameter&) const = default;
};

struct Header {
  std::string_view version;  // "8.0"
  std::string_view target;   // "sm_90a"
};

// Empty if the text does not start as PTX does. A target that is missing is empty.
std::optional<Header> ReadHeader(std::string_view text);

// What a header allows, or what an instruction needs.
struct Dialect {
  int architecture = 0;      // 90 for sm_90.
  int version = 0;           // 78 for 7.8.
  bool is_specific = false;  // sm_90a.
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  Linkage linkage = Linkage::kPrivate;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::string_view body;  // With its braces. Empty if it is only declared.
  int line = 0;           // Of the body.

  std::optional<unsigned> max_threads;
  std::optional<Extent> required_block;
  std::optional<Extent> required_cluster;
  bool needs_cluster = false;
};

// One of the two.
struct Symbol {
  Variable* variable = nullptr;
  Function* function = nullptr;
};

class Unit {
 public:
  // Fails with CUDA_ERROR_INVALID_PTX. It does not look into the bodies.
  explicit Unit(std::string text);
  Unit(const Unit&) = delete;
  Unit& operator=(const Unit&) = delete;

  const Dialect& dialect() const { return dialect_; }
  const std::deque<Function>& functions() const { return functions_; }

  // Those that it defines.
  std::vector<Global> Globals() const;

  // Null if there is none. A name that is part of the text finds only what was declared before.
  const Symbol* Find(std::string_view name) const;

  // Empty if there is no `.file` of that number.
  std::string_view FileName(unsigned number) const;

 private:
  void TakeHeader(Tokens& tokens);
  void TakeStatement(Tokens& tokens);
  void TakeVariables(Tokens& tokens, Space space, Linkage linkage);
  void TakeFunction(Tokens& tokens, bool is_kernel, Linkage linkage);

  const std::string text_;
  Dialect dialect_;
  std::deque<Variable> variables_;
  std::deque<Function> functions_;
  std::unordered_map<std::string_view, Symbol> symbols_;  // A key is the first declaration's name.
  std::map<unsigned, std::string_view> files_;
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_UNIT_H_
