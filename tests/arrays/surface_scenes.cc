// Kernels that read and write surfaces.

#include <tuple>

#include "cuseam/tests/arrays/support.h"

namespace cuseam::test {
namespace {

// The coordinates are in %r0 to %r2, and a layer is in %r2 too. Values are in %r4 to %r7.
struct Geometry {
  std::string name;
  Shape shape;
  std::string address;
};

const Geometry kGeometries[] = {
    {"1d", {12, 0, 0, kU32, 1, kSurface}, "[%t, {%r0}]"},
    {"2d", {12, 3, 0, kU32, 1, kSurface}, "[%t, {%r0, %r1}]"},
    {"3d", {12, 3, 2, kU32, 1, kSurface}, "[%t, {%r0, %r1, %r2, %r2}]"},
    {"a1d", {12, 0, 2, kU32, 1, kSurface | kLayered}, "[%t, {%r2, %r0}]"},
    {"a2d", {12, 3, 2, kU32, 1, kSurface | kLayered}, "[%t, {%r2, %r0, %r1, %r1}]"},
    {"a2d", {12, 12, 6, kU32, 1, kSurface | kCubemap}, "[%t, {%r2, %r0, %r1, %r1}]"}};

// Each writes what only its place decides, so that the order of threads does not matter.
std::vector<Inputs> Places(std::uint32_t step, int margin, int width = 48) {
  std::vector<Inputs> places;
  for (int z = -margin; z < 2 + margin; ++z) {
    for (int y = -margin; y < 3 + margin; ++y) {
      for (int x = -margin; x < width / static_cast<int>(step) + margin; ++x) {
        const std::uint32_t value = 0x9e3779b9 * static_cast<std::uint32_t>(x + 3);
        places.push_back({x * step, static_cast<std::uint32_t>(y), static_cast<std::uint32_t>(z), 0,
                          value, ~value, value * 3, value * 5});
      }
    }
  }
  return places;
}

// What the threads give, and then what the array holds.
std::string Access(const std::string& instructions, const Shape& shape,
                   const std::vector<Inputs>& places) {
  CUarray array = NewArray(shape);
  Write(array, Noise(SizeOf(shape)));
  const std::string given = Digest(Run(instructions, NewSurface(array), places));
  return " " + given + " " + Digest(Read(array));
}

// Gives each place a launch, since several reach one element.
std::string InTurn(const std::string& instructions, const Shape& shape,
                   const std::vector<Inputs>& places) {
  CUarray array = NewArray(shape);
  Write(array, Noise(SizeOf(shape)));
  const CUsurfObject surface = NewSurface(array);
  for (std::size_t i = 0; i < places.size(); i += 7) Run(instructions, surface, {places[i]});
  return " " + Digest(Read(array));
}

SCENE(SurfaceGeometries) {
  Start();
  for (const Geometry& at : kGeometries) {
    for (const std::string mode : {"trap", "clamp", "zero"}) {
      const std::vector<Inputs> places = Places(4, mode == "trap" ? 0 : 1);
      const std::string type = at.name + ".b32." + mode;
      Note("load " + type, Access("suld.b." + type + " {%d0}, " + at.address, at.shape, places));
      Note("store " + type,
           InTurn("sust.b." + type + " " + at.address + ", {%r4}", at.shape, places));
    }
    const CUsurfObject surface = NewSurface(NewArray(at.shape));
    std::string sizes;
    for (const std::string axis : {"width", "height", "depth"})
      sizes += Query("suq." + axis + ".b32 %d0, [%t]", surface);
    Note("size of " + at.name, sizes);
  }
}

SCENE(SurfaceSizes) {
  Start();
  const std::string halves = "; mov.b32 %d0, {%h0, %h1}; mov.b32 %d1, {%h2, %h3}";
  const std::string prepare =
      "mov.b32 {%h0, %h1}, %r4; mov.b32 {%h2, %h3}, %r5; mov.b64 %q0, {%r4, %r5}; mov.b64 %q1, "
      "{%r6, %r7}; mov.b32 %d0, %r4; mov.b32 %d1, %r5; mov.b32 %d2, %r6; mov.b32 %d3, %r7; ";
  const std::string wide = "; mov.b64 {%d0, %d1}, %q0; mov.b64 {%d2, %d3}, %q1";
  for (const auto& [type, size, registers, after] :
       {std::tuple<std::string, unsigned, std::string, std::string>{"b8", 1, "{%h0}", halves},
        {"b16", 2, "{%h0}", halves},
        {"v4.b8", 4, "{%h0, %h1, %h2, %h3}", halves},
        {"v2.b16", 4, "{%h0, %h1}", halves},
        {"b64", 8, "{%q0}", wide},
        {"v4.b32", 16, "{%d0, %d1, %d2, %d3}", ""},
        {"v2.b64", 16, "{%q0, %q1}", wide}}) {
    for (const std::string mode : {"clamp", "zero"}) {
      const std::string spelling = Joined(".b.2d.", type, ".", mode, " ");
      for (const auto& [format, channels, width] :
           {std::tuple{kU8, 1U, 48U}, {kU8, 1, 45}, {kF32, 1, 11}, {kF32, 4, 3}}) {
        const Shape shape{width, 3, 0, format, channels, kSurface};
        Note(spelling + Describe(shape),
             Access(Joined(prepare, "suld", spelling, registers, ", [%t, {%r0, %r1}]", after),
                    shape, Places(size, 1)) +
                 InTurn(Joined(prepare, "sust", spelling, "[%t, {%r0, %r1}], ", registers), shape,
                        Places(size, 1)));
      }
    }
  }
}

SCENE(SurfaceReductions) {
  Start();
  for (const std::string operation :
       {"add.2d.u32", "min.2d.u32", "max.2d.s32", "and.2d.b32", "or.2d.b32"}) {
    Note(operation, Access("sured.b." + operation + ".trap [%t, {%r0, %r1}], %r4",
                           kGeometries[1].shape, Places(4, 0)));
  }
  for (const std::string mode : {"clamp", "zero"}) {
    Note(mode, Access("sured.b.add.3d.u32." + mode + " [%t, {%r0, %r1, %r2, %r2}], %r4",
                      kGeometries[2].shape, Places(4, 1)));
  }
  Note("add.u64", Access("mov.b64 %q0, {%r4, %r5}; sured.b.add.1d.u64.trap [%t, {%r0}], %q0",
                         {6, 0, 0, kU32, 2, kSurface}, Places(8, 0)));
  for (const CUarray_format format : {kU32, kS32}) {
    Note("formatted minimum" + List(format),
         Access("sured.p.min.2d.b32.zero [%t, {%r0, %r1}], %r4", {12, 3, 0, format, 1, kSurface},
                Places(1, 1, 12)));
  }
}

SCENE(FormattedStores) {
  Start();
  for (const int format : {1, 2, 3, 8, 9, 10, 16, 32}) {
    for (const unsigned channels : {2, 4}) {
      const Shape shape{12, 3, 0, static_cast<CUarray_format>(format), channels, kSurface};
      Note(Describe(shape),
           Access("sust.p.2d.v4.b32.zero [%t, {%r0, %r1}], {%r4, %r5, %r0, %r7}", shape,
                  Places(1, 1, 12)) +
               Access("sust.p.2d.b32.zero [%t, {%r0, %r1}], {%r4}", shape, Places(1, 1, 12)));
    }
  }
}

SCENE(LooseSurfaces) {
  Start();
  const std::string plane = "suld.b.2d.b32.zero {%d0}, " + kGeometries[1].address;
  Note("with no flag", Access(plane, {12, 3, 0, kU32, 1, 0}, Places(4, 1)));
}

}  // namespace
}  // namespace cuseam::test
