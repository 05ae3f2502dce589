#include "cuseam/tests/arrays/support.h"

#include <algorithm>
#include <map>

namespace cuseam::test {
namespace {

std::size_t ElementSize(const Shape& shape) {
  const int format = shape.Format;
  if (format == 0x50) return 4;  // Three channels of 10 bits and one of 2.
  if (format >= CU_AD_FORMAT_UNORM_INT8X1) {
    return ((format - CU_AD_FORMAT_UNORM_INT8X1) / 3 % 2 + 1) * shape.NumChannels;
  }
  if (format == kU8 || format == kS8) return shape.NumChannels;
  return (format == kU16 || format == kS16 || format == kF16 ? 2 : 4) * shape.NumChannels;
}

CUDA_MEMCPY3D WholeOf(const Shape& shape) {
  CUDA_MEMCPY3D copy{};
  copy.srcPitch = copy.dstPitch = copy.WidthInBytes = shape.Width * ElementSize(shape);
  copy.srcHeight = copy.dstHeight = copy.Height = std::max<std::size_t>(shape.Height, 1);
  copy.Depth = std::max<std::size_t>(shape.Depth, 1);
  return copy;
}

}  // namespace

CUcontext Start() {
  CUcontext context = nullptr;
  Must(cuInit(0));
  Must(cuDevicePrimaryCtxRetain(&context, 0));
  Must(cuCtxSetCurrent(context));
  return context;
}

CUcontext NewContext() {
  CUcontext context = nullptr;
  Must(cuCtxCreate(&context, nullptr, 0, 0));
  return context;
}

CUstream NewStream() {
  CUstream stream = nullptr;
  Must(cuStreamCreate(&stream, 0));
  return stream;
}

CUdeviceptr NewMemory(const Bytes& contents) {
  CUdeviceptr address = 0;
  Must(cuMemAlloc(&address, contents.size()));
  Must(cuMemcpyHtoD(address, contents.data(), contents.size()));
  return address;
}

Bytes Read(CUdeviceptr address, std::size_t size) {
  Bytes bytes(size);
  Must(cuMemcpyDtoH(bytes.data(), address, size));
  return bytes;
}

CUarray NewArray(const Shape& shape) {
  CUarray array = nullptr;
  Must(cuArray3DCreate(&array, &shape));
  return array;
}

CUmipmappedArray NewMipmap(const Shape& shape, unsigned levels) {
  CUmipmappedArray mipmap = nullptr;
  Must(cuMipmappedArrayCreate(&mipmap, &shape, levels));
  return mipmap;
}

CUarray LevelOf(CUmipmappedArray mipmap, unsigned level) {
  CUarray array = nullptr;
  Must(cuMipmappedArrayGetLevel(&array, mipmap, level));
  return array;
}

Shape ShapeOf(CUarray array) {
  Shape shape{};
  Must(cuArray3DGetDescriptor(&shape, array));
  return shape;
}

std::string Describe(const Shape& shape) {
  return List(shape.Width, shape.Height, shape.Depth, shape.Format, shape.NumChannels, shape.Flags);
}

std::size_t SizeOf(const Shape& shape) {
  const CUDA_MEMCPY3D copy = WholeOf(shape);
  return copy.WidthInBytes * copy.Height * copy.Depth;
}

void Write(CUarray array, const Bytes& contents) {
  CUDA_MEMCPY3D copy = WholeOf(ShapeOf(array));
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = contents.data();
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.dstArray = array;
  Must(cuMemcpy3D(&copy));
}

Bytes Read(CUarray array) {
  Bytes contents(SizeOf(ShapeOf(array)));
  CUDA_MEMCPY3D copy = WholeOf(ShapeOf(array));
  copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.srcArray = array;
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = contents.data();
  Must(cuMemcpy3D(&copy));
  return contents;
}

CUDA_RESOURCE_DESC Resource(CUarray array) {
  CUDA_RESOURCE_DESC resource{};
  resource.resType = CU_RESOURCE_TYPE_ARRAY;
  resource.res.array.hArray = array;
  return resource;
}

CUDA_RESOURCE_DESC Resource(CUmipmappedArray mipmap) {
  CUDA_RESOURCE_DESC resource{};
  resource.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
  resource.res.mipmap.hMipmappedArray = mipmap;
  return resource;
}

CUDA_RESOURCE_DESC Linear(CUdeviceptr address, CUarray_format format, unsigned channels,
                          std::size_t size) {
  CUDA_RESOURCE_DESC resource{};
  resource.resType = CU_RESOURCE_TYPE_LINEAR;
  resource.res.linear = {address, format, channels, size};
  return resource;
}

CUDA_RESOURCE_DESC Pitched(CUdeviceptr address, CUarray_format format, unsigned channels,
                           std::size_t width, std::size_t height, std::size_t pitch) {
  CUDA_RESOURCE_DESC resource{};
  resource.resType = CU_RESOURCE_TYPE_PITCH2D;
  resource.res.pitch2D = {address, format, channels, width, height, pitch};
  return resource;
}

CUDA_TEXTURE_DESC Sampler(int address_mode, int filter, unsigned flags) {
  CUDA_TEXTURE_DESC sampler{};
  for (CUaddress_mode& mode : sampler.addressMode) Force(mode, address_mode);
  Force(sampler.filterMode, filter);
  sampler.flags = flags;
  return sampler;
}

CUtexObject NewTexture(const CUDA_RESOURCE_DESC& resource, const CUDA_TEXTURE_DESC& sampler,
                       const CUDA_RESOURCE_VIEW_DESC* view) {
  CUtexObject texture = 0;
  Must(cuTexObjectCreate(&texture, &resource, &sampler, view));
  return texture;
}

CUsurfObject NewSurface(CUarray array) {
  const CUDA_RESOURCE_DESC resource = Resource(array);
  CUsurfObject surface = 0;
  Must(cuSurfObjectCreate(&surface, &resource));
  return surface;
}

std::string KernelAround(const std::string& instructions) {
  return R"(.version 7.8
.target sm_80
.address_size 64
.visible .entry sample(.param .u64 handle, .param .u64 inputs, .param .u64 outputs) {
  .reg .b32 %r<16>, %d<4>, %i;
  .reg .b16 %h<4>;
  .reg .b64 %t, %a, %q<2>;
  .reg .pred %p;
  ld.param.u64 %t, [handle];
  ld.param.u64 %a, [inputs];
  mov.u32 %i, %ctaid.x;
  mad.wide.u32 %a, %i, 64, %a;
  ld.global.v4.b32 {%r0, %r1, %r2, %r3}, [%a];
  ld.global.v4.b32 {%r4, %r5, %r6, %r7}, [%a+16];
  ld.global.v4.b32 {%r8, %r9, %r10, %r11}, [%a+32];
  ld.global.v4.b32 {%r12, %r13, %r14, %r15}, [%a+48];
  mov.b32 %d0, 0; mov.b32 %d1, 0; mov.b32 %d2, 0; mov.b32 %d3, 0;
  )" + instructions +
         R"(;
  ld.param.u64 %a, [outputs];
  mad.wide.u32 %a, %i, 16, %a;
  st.global.v4.b32 [%a], {%d0, %d1, %d2, %d3};
  ret;
})";
}

CUresult TryRun(const std::string& instructions, std::uint64_t handle,
                const std::vector<Inputs>& threads, std::vector<Outputs>& outputs) {
  static std::map<std::string, CUfunction> kernels;
  CUfunction& kernel = kernels[instructions];
  if (kernel == nullptr) {
    CUmodule module = nullptr;
    if (const CUresult result = cuModuleLoadData(&module, KernelAround(instructions).c_str()))
      return result;
    if (const CUresult result = cuModuleGetFunction(&kernel, module, "sample")) return result;
  }
  constexpr std::size_t kMostThreads = 1 << 16;
  static CUdeviceptr in = NewMemory(Bytes(kMostThreads * sizeof(Inputs)));
  static CUdeviceptr out = NewMemory(Bytes(kMostThreads * sizeof(Outputs)));
  Must(cuMemcpyHtoD(in, threads.data(), threads.size() * sizeof(Inputs)));
  void* arguments[] = {&handle, &in, &out};
  const auto count = static_cast<unsigned>(threads.size());
  const CUresult result =
      cuLaunchKernel(kernel, count, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
  outputs.resize(count);
  return result != CUDA_SUCCESS ? result
                                : cuMemcpyDtoH(outputs.data(), out, count * sizeof(Outputs));
}

std::vector<Outputs> Run(const std::string& instructions, std::uint64_t handle,
                         const std::vector<Inputs>& threads) {
  std::vector<Outputs> outputs;
  Must(TryRun(instructions, handle, threads, outputs));
  return outputs;
}

std::string Query(const std::string& instruction, std::uint64_t handle) {
  std::vector<Outputs> got;
  const CUresult result = TryRun(instruction, handle, {{2, 5}}, got);
  return result == CUDA_SUCCESS ? List(got[0][0]) : " error" + List(result);
}

}  // namespace cuseam::test
