// Between the runtime's formats of elements and the driver's.

#ifndef CUSEAM_FAKE_DRIVER_RUNTIME_ARRAYS_H_
#define CUSEAM_FAKE_DRIVER_RUNTIME_ARRAYS_H_

#include "cuseam/fake_driver/runtime/call.h"

namespace cuseam::runtime {

// The first values of cudaChannelFormatKind. Each later one is a whole format.
enum ChannelKind : unsigned { kSignedChannels, kUnsignedChannels, kFloatChannels };

struct DriverFormat {
  CUarray_format number;
  unsigned channels;
};

// Fails if the driver has no format with such channels.
DriverFormat ToDriver(Call& call, const ChannelFormat& format);
ChannelFormat FromDriver(DriverFormat format);

CUDA_ARRAY3D_DESCRIPTOR DescriptorOf(Call& call, CUarray array);
ChannelFormat FormatOf(Call& call, CUarray array);

// Of a format that is not compressed.
std::size_t ElementSizeOf(const ChannelFormat& format);

}  // namespace cuseam::runtime

#endif  // CUSEAM_FAKE_DRIVER_RUNTIME_ARRAYS_H_
