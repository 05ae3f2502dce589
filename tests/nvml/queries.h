// NVML's functions that only read, with enough about each argument to get it right and wrong.

#ifndef CUSEAM_TESTS_NVML_QUERIES_H_
#define CUSEAM_TESTS_NVML_QUERIES_H_

#include <utility>
#include <vector>

namespace cuseam::test {

struct Parameter {
  enum class Kind {
    kGpu,
    kNumber,     // `value` is valid, and everything below `limit` is tried.
    kResult,     // Points to a number or a structure.
    kBuffer,     // Points to text or an array, whose length varies with the machine.
    kLength,     // Of a buffer.
    kCount,      // Points to the length of a buffer.
    kVersioned,  // Points to a structure whose first field is `value`.
  };

  Kind kind;
  unsigned value = 0;
  unsigned limit = 0;      // For a structure, that of the number after its version.
  bool is_stable = false;  // What it receives is the same on every machine with an H100 or H200.
  bool crashes_if_null = false;  // In the real library. The fake refuses it.
};

struct Query {
  const char* symbol;
  std::vector<Parameter> parameters;
  std::pair<int, int> alike = {};  // What some cards answer, and what it counts as.
};

const std::vector<Query>& Queries();

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_NVML_QUERIES_H_
