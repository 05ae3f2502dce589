// What the driver learns from PTX, a cubin or a fatbin, and the PTX that its kernels run from.
#ifndef CUSEAM_FAKE_DRIVER_IMAGES_IMAGE_H_
#define CUSEAM_FAKE_DRIVER_IMAGES_IMAGE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cuseam/fake_driver/images/source.h"

namespace cuseam::images {

using ptx::Extent;
using ptx::Parameter;

// A kernel with more bytes of parameters needs PTX 8.1, and driver 12.1.
inline constexpr std::size_t kSmallParameterSpace = 4352;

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

using Variable = ptx::Global;

struct Image {
  std::vector<Kernel> kernels;
  std::vector<Variable> variables;
  int source_architecture = 0;  // 80 for compute_80.
  int binary_architecture = 0;
  bool linkable = false;
  std::vector<std::string> imports;  // With any, it cannot be loaded until it is linked.
  std::vector<std::string> exports;
  Source source;

  std::size_t ConstantBytes() const {
    std::size_t size = 0;
    for (const Variable& variable : variables) {
      if (variable.space == Variable::Space::kConstant) size += variable.size;
    }
    return size;
  }
};

struct Target {
  int compute_capability;  // 90 for 9.0.
  int driver_version;
  std::size_t shared_memory = 227 << 10;  // The most that a block can have.
};

// Every function here fails, with the error that the driver gives, for a bad image.

// Copies the image that a caller points to, whose size only its own header says. It refuses one
// that runs into unreadable memory. A wrapper is what nvcc puts round a fatbin.
std::string CopyImage(const void* image, bool may_be_wrapper);

// Picks the part of a fatbin that suits the target, and checks that it does.
Image ParseImage(std::string_view bytes, Target target);

// An image that holds all of the inputs, as cuLinkComplete gives.
std::string LinkImages(const std::vector<std::string>& inputs);

}  // namespace cuseam::images

#endif  // CUSEAM_FAKE_DRIVER_IMAGES_IMAGE_H_
