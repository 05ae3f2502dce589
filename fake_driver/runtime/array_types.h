// The runtime's own types for arrays, textures and copies. See types.h.

#ifndef CUSEAM_FAKE_DRIVER_RUNTIME_ARRAY_TYPES_H_
#define CUSEAM_FAKE_DRIVER_RUNTIME_ARRAY_TYPES_H_

#include <cstddef>
#include <string>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam::runtime {

// cudaMemcpyKind
enum class Direction : unsigned {
  kHostToHost,
  kHostToDevice,
  kDeviceToHost,
  kDeviceToDevice,
  kInferred
};

// cudaExtent
struct Volume {
  std::size_t width, height, depth;

  bool empty() const { return width == 0 || height == 0 || depth == 0; }
};

// cudaPitchedPtr
struct PitchedMemory {
  CUdeviceptr address;
  std::size_t pitch, width, height;
};

// For traces.
std::string ToJson(const Volume& size);
std::string ToJson(const PitchedMemory& memory);

// Three fields that cudaMemcpy3DParms has for each end. Either the array or the memory is set.
struct CopyEnd {
  CUarray array;
  std::size_t x, y, z;
  PitchedMemory memory;
};

// cudaMemcpy3DParms
struct Copy3D {
  CopyEnd from;
  CopyEnd to;
  Volume size;  // Its width and each `x` count elements if either end is an array, or else bytes.
  Direction direction;
};

// cudaMemcpy3DPeerParms
struct PeerCopy3D {
  CopyEnd from;
  int from_device;
  CopyEnd to;
  int to_device;
  Volume size;
};

// cudaChannelFormatDesc
struct ChannelFormat {
  int bits[4];
  unsigned kind;

  bool operator==(const ChannelFormat&) const = default;
};

// The rest leave out what CUDA 13 added at their ends.

// cudaResourceDesc. Its types are the driver's.
struct Resource {
  struct Linear {
    CUdeviceptr address;
    ChannelFormat format;
    std::size_t size;
  };
  struct Pitched {
    CUdeviceptr address;
    ChannelFormat format;
    std::size_t width, height, pitch;
  };

  unsigned type;
  union {
    Pitched pitched;
    Linear linear;
    CUarray array;
    CUmipmappedArray mipmap;
  };
};

// cudaTextureDesc. Its address and filter modes are the driver's.
struct Sampler {
  unsigned address_modes[3];
  unsigned filter;
  unsigned read_mode;
  int is_srgb;
  float border[4];
  int is_normalized;
  unsigned anisotropy;
  unsigned level_filter;
  float level_bias, least_level, greatest_level;
  int is_trilinear_unoptimized;
  int is_seamless;
};

// cudaResourceViewDesc. Its formats are the driver's.
struct ResourceView {
  unsigned format;
  std::size_t width, height, depth;
  unsigned first_level, last_level, first_layer, last_layer;
};

}  // namespace cuseam::runtime

#endif  // CUSEAM_FAKE_DRIVER_RUNTIME_ARRAY_TYPES_H_
