// What the driver learns from PTX, a cubin or a fatbin: everything but the code.
#ifndef CUSEAM_FAKE_DRIVER_IMAGES_IMAGE_H_
#define CUSEAM_FAKE_DRIVER_IMAGES_IMAGE_H_

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam::images {

using Extent = std::array<unsigned, 3>;

struct Parameter {
  std::size_t offset;
  std::size_t size;
};

struct Kernel {
  std::string name;
  std::vector<Parameter> parameters;
  std::size_t shared_size = 0;
  std::size_t local_size = 0;
  int registers = 32;  // Only a cubin says. This many never limits a launch.
  std::optional<unsigned> max_threads;
  std::optional<Extent> required_block;
  std::optional<Extent> required_cluster;
  bool needs_cluster = false;
  bool is_exported = true;  // Only two of these with one name cannot be linked.

  std::size_t ParameterBytes() const {
    return parameters.empty() ? 0 : parameters.back().offset + parameters.back().size;
  }
};

struct Variable {
  enum class Space { kGlobal, kConstant, kManaged };

  std::string name;
  std::size_t size = 0;
  Space space = Space::kGlobal;
  std::string initial;  // The rest is zeros.
};

struct Image {
  std::vector<Kernel> kernels;
  std::vector<Variable> variables;
  int source_architecture = 0;  // 80 for compute_80.
  int binary_architecture = 0;
  bool linkable = false;
};

struct Target {
  int compute_capability;  // 90 for 9.0.
  int driver_version;
};

// Every function here throws this, with the error that the driver gives, for a bad image.
struct Refusal {
  CUresult code;
  std::string reason;
};

// Copies the image that a caller points to, whose size only its own header says. It refuses one
// that runs into unreadable memory.
std::string CopyImage(const void* image);

// Picks the part of a fatbin that suits the target, and checks that it does.
Image ParseImage(std::string_view bytes, Target target);

// An image that holds all of the inputs, as cuLinkComplete gives.
std::string LinkImages(const std::vector<std::string>& inputs);

}  // namespace cuseam::images

#endif  // CUSEAM_FAKE_DRIVER_IMAGES_IMAGE_H_
