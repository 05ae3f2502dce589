// Kernels that read textures, at seeded coordinates.

#include <bit>
#include <cmath>

#include "cuseam/tests/arrays/support.h"

namespace cuseam::test {
namespace {

constexpr unsigned kNormalized = CU_TRSF_NORMALIZED_COORDINATES;
constexpr unsigned kAsIntegers = CU_TRSF_READ_AS_INTEGER;
const std::string kInto = " {%d0, %d1, %d2, %d3}, ";

// Coordinates are in %r0 to %r2, a layer in %r3, a level in %r4, offsets in %r5 to %r7, integer
// coordinates in %r8 to %r10, and gradients in %r11 to %r15.
struct Geometry {
  std::string name;
  Shape shape;
  std::string floats, integers, offsets, gradients;
  std::string straight_gradients;  // Along the axes, for which the fake's level can be exact.
};

const Geometry kGeometries[] = {
    {"1d",
     {13, 0, 0, kF32, 4, 0},
     "{%r0}",
     "{%r8}",
     "{%r5}",
     "{%r11}, {%r12}",
     "{%r11}, {0f00000000}"},
    {"2d",
     {13, 10, 0, kF32, 4, 0},
     "{%r0, %r1}",
     "{%r8, %r9}",
     "{%r5, %r6}",
     "{%r11, %r12}, {%r13, %r14}",
     "{%r11, 0f00000000}, {0f00000000, %r14}"},
    {"3d",
     {13, 10, 8, kF32, 4, 0},
     "{%r0, %r1, %r2, %r2}",
     "{%r8, %r9, %r10, %r10}",
     "{%r5, %r6, %r7, %r7}",
     "{%r11, %r12, %r15, %r15}, {%r13, %r14, %r11, %r11}",
     "{%r11, %d0, %d0, %d0}, {%d0, %d0, %r15, %d0}"},
    {"a1d",
     {13, 0, 3, kF32, 4, kLayered},
     "{%r3, %r0}",
     "{%r3, %r8}",
     "{%r5}",
     "{%r11}, {%r12}",
     "{%r11}, {0f00000000}"},
    {"a2d",
     {13, 10, 3, kF32, 4, kLayered},
     "{%r3, %r0, %r1, %r1}",
     "{%r3, %r8, %r9, %r9}",
     "{%r5, %r6}",
     "{%r11, %r12}, {%r13, %r14}",
     "{%r11, 0f00000000}, {0f00000000, %r14}"},
    {"cube", {8, 8, 6, kF32, 4, kCubemap}, "{%r0, %r1, %r2, %r2}", "", "", ""},
    {"acube", {8, 8, 18, kF32, 4, kCubemap | kLayered}, "{%r3, %r0, %r1, %r2}", "", "", ""}};
const Geometry& k2D = kGeometries[1];

// Coordinates are from -scale to twice the scale.
std::vector<Inputs> Points(float scale) {
  std::mt19937 random(7);
  const auto between = [&](float low, float high) {
    return std::bit_cast<std::uint32_t>(
        static_cast<float>(low + (high - low) * std::ldexp(random() >> 8, -24)));
  };
  const auto integer = [&](int low, int count) {
    return static_cast<std::uint32_t>(random() % count + low);
  };
  std::vector<Inputs> points(48);
  for (Inputs& point : points) {
    const float outside = &point < &points[24] ? scale : 0;
    for (const int i : {0, 1, 2}) point[i] = between(-outside, scale + outside);
    point[3] = integer(-1, 6);
    point[4] = between(-1, 4);
    for (const int i : {5, 6, 7}) point[i] = integer(-8, 16);
    for (const int i : {8, 9, 10}) point[i] = integer(-2, 17);
    for (const int i : {11, 12, 13, 14, 15}) point[i] = between(-scale / 3, scale / 3);
  }
  return points;
}

// Floats are finite, and of a few magnitudes.
Bytes Texels(const Shape& shape, unsigned seed = 1) {
  Bytes bytes = Noise(SizeOf(shape), seed);
  const std::size_t size = shape.Format == kF32 ? 4 : 2;
  if (shape.Format != kF32 && shape.Format != kF16) return bytes;
  for (std::size_t i = size - 1; i < bytes.size(); i += size)
    bytes[i] = (bytes[i] & (size == 4 ? 0x81 : 0x8f)) | 0x40;
  return bytes;
}

CUDA_RESOURCE_DESC Filled(const Shape& shape) {
  CUarray array = NewArray(shape);
  Write(array, Texels(shape));
  return Resource(array);
}

CUDA_RESOURCE_DESC FilledLevels(const Shape& shape) {
  CUmipmappedArray mipmap = NewMipmap(shape, 4);
  for (unsigned i = 0; i < 4; ++i)
    Write(LevelOf(mipmap, i), Texels(ShapeOf(LevelOf(mipmap, i)), i));
  return Resource(mipmap);
}

std::string Sample(const std::string& instructions, const CUDA_RESOURCE_DESC& resource,
                   CUDA_TEXTURE_DESC sampler, const CUDA_RESOURCE_VIEW_DESC* view = nullptr) {
  const float border[] = {0.3F, -0.7F, 5.5F, 1};
  std::memcpy(sampler.borderColor, border, sizeof border);
  CUtexObject texture = 0;
  if (const CUresult result = cuTexObjectCreate(&texture, &resource, &sampler, view))
    return List(result);
  const bool is_normalized = (sampler.flags & kNormalized) != 0;
  return " " + Digest(Run(instructions, texture, Points(is_normalized ? 1 : 10)));
}

// With each address mode, in texels and then normalized.
std::string EachMode(const std::string& instructions, const CUDA_RESOURCE_DESC& resource,
                     int filter) {
  std::string digests;
  for (const unsigned flags : {0U, kNormalized}) {
    for (int mode = 0; mode < 4; ++mode)
      digests += Sample(instructions, resource, Sampler(mode, filter, flags));
  }
  return digests;
}

std::string Tex(const Geometry& at, const std::string& before = "", const std::string& after = "") {
  return "tex." + before + at.name + ".v4.f32.f32" + kInto + "[%t, " + at.floats + "]" + after;
}

std::string Fetch(const Geometry& at, const std::string& before = "",
                  const std::string& after = "") {
  return "tex." + before + at.name + ".v4.f32.s32" + kInto + "[%t, " + at.integers + "]" + after;
}

SCENE(SampledGeometries) {
  Start();
  for (const Geometry& at : kGeometries) {
    const CUDA_RESOURCE_DESC resource = Filled(at.shape);
    for (const int filter : {0, 1}) {
      const std::string what = at.name + List(filter);
      Note(what, EachMode(Tex(at), resource, filter));
      if (at.integers.empty()) {
        Note(what + " seamless",
             Sample(Tex(at), resource, Sampler(1, filter, kNormalized | CU_TRSF_SEAMLESS_CUBEMAP)));
      } else {
        Note(what + " offset", EachMode(Tex(at, "", ", " + at.offsets), resource, filter));
        Note(what + " integers", EachMode(Fetch(at), resource, filter));
      }
    }
  }
  CUDA_TEXTURE_DESC mixed = Sampler(0, 1, kNormalized);
  mixed.addressMode[1] = CU_TR_ADDRESS_MODE_BORDER;
  mixed.addressMode[2] = CU_TR_ADDRESS_MODE_MIRROR;
  Note("mixed modes", Sample(Tex(kGeometries[2]), Filled(kGeometries[2].shape), mixed));
  Note("integers, offset", EachMode(Fetch(k2D, "", ", " + k2D.offsets), Filled(k2D.shape), 0));
}

SCENE(SampledFormats) {
  Start();
  const CUdeviceptr memory = NewMemory(Texels({512, 0, 0, kF32, 4, 0}));
  std::vector<std::pair<int, unsigned>> formats{{0x50, 4}, {0xc0, 1}, {0xc2, 4},
                                                {0xc4, 2}, {0xc7, 2}, {0xcb, 4}};
  for (const CUarray_format format : kPlainFormats) {
    for (const unsigned channels : {1, 2, 4}) formats.emplace_back(format, channels);
  }
  for (const auto& [format, channels] : formats) {
    Shape shape{13, 10, 0, kU8, channels, 0};
    Force(shape.Format, format);
    const CUDA_RESOURCE_DESC array = Filled(shape);
    for (const unsigned flags : {0U, kAsIntegers, unsigned{CU_TRSF_SRGB}}) {
      const std::string what = List(format, channels, flags);
      Note("point" + what, Sample(Tex(k2D), array, Sampler(1, 0, flags)) +
                               Sample(Tex(k2D), array, Sampler(3, 0, flags)));
      const bool is_wide = format == kU32 || format == kS32;
      const bool gives_integers = is_wide || (flags == kAsIntegers && format < kF16);
      if (!gives_integers)
        Note("linear" + what, Sample(Tex(k2D), array, Sampler(1, 1, flags)) +
                                  Sample(Tex(k2D), array, Sampler(3, 1, flags)));
      Note("buffer" + what,
           Sample(Fetch(kGeometries[0]), Linear(memory, shape.Format, channels, SizeOf(shape) / 10),
                  Sampler(1, 0, flags)));
    }
  }
  const CUDA_RESOURCE_DESC pitched = Pitched(memory, kF32, 2, 13, 10, 160);
  for (const int filter : {0, 1}) {
    Note("pitched" + List(filter), EachMode(Tex(k2D), pitched, filter));
    Note("pitched, integers" + List(filter), EachMode(Fetch(k2D), pitched, filter));
    Note("buffer" + List(filter),
         EachMode(Fetch(kGeometries[0]), Linear(memory, kF32, 2, 100), filter));
  }
  for (const CUarray_format format : {kU8, kS16, kF16, kF32}) {
    const CUDA_RESOURCE_DESC array = Filled({13, 10, 0, format, 4, 0});
    for (const char* instructions :
         {"tex.2d.v4.u32.f32 {%d0, %d1, %d2, %d3}, [%t, {%r0, %r1}]",
          "tex.2d.v4.s32.f32 {%d0, %d1, %d2, %d3}|%p, [%t, {%r0, %r1}]; selp.b32 %d3, 1, 0, %p",
          "tex.2d.v2.f16x2.f32 {%d0, %d1}, [%t, {%r0, %r1}]",
          "tex.2d.v4.f16.f32 {%h0, %h1, %h2, %h3}, [%t, {%r0, %r1}]; mov.b32 %d0, {%h0, %h1}; "
          "mov.b32 %d1, {%h2, %h3}"}) {
      Note(instructions + List(format), Sample(instructions, array, Sampler(1, 0, 0)) +
                                            Sample(instructions, array, Sampler(1, 1, 0)));
    }
  }
}

SCENE(SampledLevels) {
  Start();
  for (const Geometry& at : kGeometries) {
    const CUDA_RESOURCE_DESC resource = FilledLevels(at.shape);
    for (const int filter : {0, 1}) {
      for (const int between : {0, 1}) {
        CUDA_TEXTURE_DESC sampler = Sampler(0, filter, kNormalized);
        Force(sampler.mipmapFilterMode, between);
        sampler.maxMipmapLevelClamp = 9;
        const std::string what = at.name + List(filter, between);
        const std::string level = Tex(at, "level.", ", %r4");
        Note(what, Sample(level, resource, sampler));
        // The fake's level can be slightly off, which seldom changes the nearest one.
        if (between == 0 && !at.gradients.empty() && at.name != "3d")
          Note(what + " gradients",
               Sample(Tex(at, "grad.", ", " + at.gradients), resource, sampler));
        if (filter == 0 && between == 0 && !at.integers.empty())
          Note(what + " fetched", Sample(Fetch(at, "level.", ", %r7"), resource, sampler));
        if (&at != &k2D) continue;
        Note(what + " offset", Sample(level + ", " + at.offsets, resource, sampler));
        Note(what + " integers", Sample(Fetch(at, "level.", ", %r3"), resource, sampler));
        sampler.flags = 0;
        Note(what + " in texels", Sample(level, resource, sampler));
        sampler.flags = kNormalized | CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION;
        Note(what + " unoptimized", Sample(level, resource, sampler));
        sampler.mipmapLevelBias = 0.8F;
        Note(what + " biased", Sample(level, resource, sampler) +
                                   Sample(Tex(at), resource, sampler) +
                                   Sample(Tex(at, "base."), resource, sampler));
        sampler.minMipmapLevelClamp = 1.2F;
        sampler.maxMipmapLevelClamp = 2.4F;
        Note(what + " clamped", Sample(level, resource, sampler) +
                                    Sample(Tex(at), resource, sampler) +
                                    Sample(Fetch(at), resource, sampler));
      }
    }
  }
  Note("a level of a plain array",
       Sample(Tex(k2D, "level.", ", %r4"), Filled(k2D.shape), Sampler(0, 1, 0)));
  Note("gradients of a plain array",
       Sample(Tex(k2D, "grad.", ", " + k2D.gradients), Filled(k2D.shape), Sampler(0, 1, 0)));
  CUDA_TEXTURE_DESC sampler = Sampler(1, 0, kNormalized);
  sampler.maxMipmapLevelClamp = 9;
  const Geometry& layers = kGeometries[4];
  for (const CUDA_RESOURCE_VIEW_DESC& view :
       {CUDA_RESOURCE_VIEW_DESC{CU_RES_VIEW_FORMAT_FLOAT_4X32, 13, 10, 3, 1, 2, 0, 2},
        {CU_RES_VIEW_FORMAT_UINT_4X32, 13, 10, 3, 0, 3, 1, 1},
        {CU_RES_VIEW_FORMAT_NONE, 13, 10, 3}}) {
    Note("view",
         Sample(Tex(layers, "level.", ", %r4"), FilledLevels(layers.shape), sampler, &view));
  }
  const CUDA_RESOURCE_VIEW_DESC bytes{CU_RES_VIEW_FORMAT_SINT_4X8, 13, 10};
  Note("view of a float's bytes",
       Sample(Tex(k2D), Filled({13, 10, 0, kF32, 1, 0}), sampler, &bytes));
}

// With sizes that are powers of two.
SCENE(GradientsOfEvenSizes) {
  Start();
  CUDA_TEXTURE_DESC sampler = Sampler(0, 1, kNormalized);
  sampler.mipmapFilterMode = CU_TR_FILTER_MODE_LINEAR;
  sampler.maxMipmapLevelClamp = 9;
  for (const Geometry& at : kGeometries) {
    if (at.gradients.empty()) continue;
    Shape shape = at.shape;
    shape.Width = 16;
    shape.Height = std::bit_floor(shape.Height);
    Note(at.name,
         Sample(Tex(at, "grad.", ", " + at.straight_gradients), FilledLevels(shape), sampler));
  }
}

SCENE(Gathers) {
  Start();
  const auto gather = [](const char* channel, const Geometry& at, const std::string& after = "") {
    return std::string("tld4.") + channel + "." + at.name + ".v4.f32.f32" + kInto + "[%t, " +
           at.floats + "]" + after;
  };
  const CUDA_RESOURCE_DESC floats = Filled({13, 10, 0, kF32, 4, kGather});
  const CUDA_RESOURCE_DESC bytes = Filled({13, 10, 0, kU8, 2, kGather});
  for (const char* channel : {"r", "g", "b", "a"}) {
    Note(channel, EachMode(gather(channel, k2D), floats, 0));
    Note(channel, Sample(gather(channel, k2D), bytes, Sampler(3, 1, 0)) +
                      Sample(gather(channel, k2D), bytes, Sampler(1, 0, kAsIntegers)));
  }
  Note("offset", EachMode(gather("r", k2D, ", " + k2D.offsets), floats, 1));
  for (const int i : {1, 4, 5, 6})
    Note(kGeometries[i].name,
         EachMode(gather("g", kGeometries[i]), Filled(kGeometries[i].shape), 0));
}

SCENE(TextureQueries) {
  Start();
  const CUdeviceptr memory = NewMemory(Bytes(4096));
  std::vector resources{Linear(memory, kF32, 2, 800), Pitched(memory, kU8, 2, 13, 10, 64)};
  for (const Geometry& at : kGeometries) {
    resources.push_back(Filled(at.shape));
    resources.push_back(FilledLevels(at.shape));
  }
  for (const std::string axis : {"width", "height", "depth"}) {
    for (const std::string& query :
         {"txq." + axis + ".b32 %d0, [%t]", "txq.level." + axis + ".b32 %d0, [%t], %r0",
          "txq.level." + axis + ".b32 %d0, [%t], %r1"}) {
      std::string answers;
      for (const CUDA_RESOURCE_DESC& resource : resources)
        answers += Query(query, NewTexture(resource, Sampler(1, 0, kNormalized)));
      Note(query, answers);
    }
  }
}

SCENE(OddCoordinates) {
  Start();
  std::vector<Inputs> points;
  for (const float x : {0.0F, -0.0F, 1.0F, -1.0F, 0.5F, 13.0F, 1e-40F, -1e-40F, -1e-10F, 1e6F,
                        -1e6F, 3e9F, -3e9F, 1e30F, INFINITY, -INFINITY, NAN}) {
    for (const float y : {0.0F, 1.0F, -1.0F})
      points.push_back({std::bit_cast<std::uint32_t>(x), std::bit_cast<std::uint32_t>(y),
                        std::bit_cast<std::uint32_t>(y)});
  }
  for (const int geometry : {0, 5}) {
    const CUDA_RESOURCE_DESC resource = Filled(kGeometries[geometry].shape);
    for (const int filter : {0, 1}) {
      std::string digests;
      for (const unsigned flags : {0U, kNormalized}) {
        for (int mode = 0; mode < 4; ++mode)
          digests += " " + Digest(Run(Tex(kGeometries[geometry]),
                                      NewTexture(resource, Sampler(mode, filter, flags)), points));
      }
      Note(kGeometries[geometry].name + List(filter), digests);
    }
  }
  Note("a row as a plane", EachMode(Tex(k2D), Filled(kGeometries[0].shape), 1));
  Note("a plane as a row", EachMode(Tex(kGeometries[0]), Filled(k2D.shape), 1));
}

SCENE(BuffersAtFloats) {
  Start();
  const CUdeviceptr memory = NewMemory(Texels({64, 0, 0, kF32, 4, 0}));
  Note("sampled", EachMode(Tex(kGeometries[0]), Linear(memory, kF32, 4, 208), 0));
  Note("pitched as a row",
       EachMode(Fetch(kGeometries[0]), Pitched(memory, kF32, 4, 13, 2, 256), 0));
  Note("a row as a plane", EachMode(Fetch(k2D), Filled(kGeometries[0].shape), 0));
}

}  // namespace
}  // namespace cuseam::test
