// What the driver's scenes of arrays have in common. A helper that fails ends its scene.

#ifndef CUSEAM_TESTS_ARRAYS_SUPPORT_H_
#define CUSEAM_TESTS_ARRAYS_SUPPORT_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <cuda.h>

#include "cuseam/tests/arrays/notes.h"

namespace cuseam::test {

inline constexpr CUarray_format kU8 = CU_AD_FORMAT_UNSIGNED_INT8;
inline constexpr CUarray_format kU16 = CU_AD_FORMAT_UNSIGNED_INT16;
inline constexpr CUarray_format kU32 = CU_AD_FORMAT_UNSIGNED_INT32;
inline constexpr CUarray_format kS8 = CU_AD_FORMAT_SIGNED_INT8;
inline constexpr CUarray_format kS16 = CU_AD_FORMAT_SIGNED_INT16;
inline constexpr CUarray_format kS32 = CU_AD_FORMAT_SIGNED_INT32;
inline constexpr CUarray_format kF16 = CU_AD_FORMAT_HALF;
inline constexpr CUarray_format kF32 = CU_AD_FORMAT_FLOAT;
inline constexpr CUarray_format kPlainFormats[] = {kU8, kU16, kU32, kS8, kS16, kS32, kF16, kF32};

inline constexpr unsigned kLayered = CUDA_ARRAY3D_LAYERED;
inline constexpr unsigned kSurface = CUDA_ARRAY3D_SURFACE_LDST;
inline constexpr unsigned kCubemap = CUDA_ARRAY3D_CUBEMAP;
inline constexpr unsigned kGather = CUDA_ARRAY3D_TEXTURE_GATHER;
inline constexpr unsigned kSparse = CUDA_ARRAY3D_SPARSE;
inline constexpr unsigned kDeferred = CUDA_ARRAY3D_DEFERRED_MAPPING;

using Shape = CUDA_ARRAY3D_DESCRIPTOR;

CUcontext Start();
CUcontext NewContext();
CUstream NewStream();
CUdeviceptr NewMemory(const Bytes& contents);
Bytes Read(CUdeviceptr address, std::size_t size);

CUarray NewArray(const Shape& shape);
CUmipmappedArray NewMipmap(const Shape& shape, unsigned levels);
CUarray LevelOf(CUmipmappedArray mipmap, unsigned level);
Shape ShapeOf(CUarray array);
std::string Describe(const Shape& shape);

// Of the whole array, with no padding.
std::size_t SizeOf(const Shape& shape);
void Write(CUarray array, const Bytes& contents);
Bytes Read(CUarray array);

CUDA_RESOURCE_DESC Resource(CUarray array);
CUDA_RESOURCE_DESC Resource(CUmipmappedArray mipmap);
CUDA_RESOURCE_DESC Linear(CUdeviceptr address, CUarray_format format, unsigned channels,
                          std::size_t size);
CUDA_RESOURCE_DESC Pitched(CUdeviceptr address, CUarray_format format, unsigned channels,
                           std::size_t width, std::size_t height, std::size_t pitch);
CUDA_TEXTURE_DESC Sampler(int address_mode, int filter, unsigned flags);
CUtexObject NewTexture(const CUDA_RESOURCE_DESC& resource, const CUDA_TEXTURE_DESC& sampler,
                       const CUDA_RESOURCE_VIEW_DESC* view = nullptr);
CUsurfObject NewSurface(CUarray array);

// A thread's inputs are in %r0 to %r15, and the handle is in %t. It gives %d0 to %d3, and may use
// %h0 to %h3 (16 bits), %q0 and %q1 (64 bits) and the predicate %p.
using Inputs = std::array<std::uint32_t, 16>;
using Outputs = std::array<std::uint32_t, 4>;
std::string KernelAround(const std::string& instructions);
CUresult TryRun(const std::string& instructions, std::uint64_t handle,
                const std::vector<Inputs>& threads, std::vector<Outputs>& outputs);
std::vector<Outputs> Run(const std::string& instructions, std::uint64_t handle,
                         const std::vector<Inputs>& threads);

// What one thread leaves in %d0, with 2 in %r0 and 5 in %r1.
std::string Query(const std::string& instruction, std::uint64_t handle);

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_ARRAYS_SUPPORT_H_
