// Trials of asynchronous copies.

#include <random>

#include "cuseam/tests/ptx/trial.h"

namespace cuseam::test {
namespace {

using ptx::Space;
using ptx::Type;

std::string HintOf(const Spelt& spelt) { return spelt.Has("L2::cache_hint") ? ", policy" : ""; }

// Each block expects the bytes. With multicast, only the first issues the copy.
std::string CopyIntoShared(const Spelt& spelt, const std::string& operands, std::size_t bytes) {
  const bool is_multicast = spelt.Has("multicast::cluster");
  return "@first mbarrier.arrive.expect_tx.shared.b64 _, [bar], " + std::to_string(bytes) + ";\n" +
         "barrier.cluster.arrive; barrier.cluster.wait;\nsetp.eq.and.u32 q, rank, " +
         (is_multicast ? "0" : "rank") + ", first;\n@q " + spelt.text + " " + operands +
         (is_multicast ? ", both" : "") + HintOf(spelt) + ";\nAWAIT";
}

std::string CopyOutOfShared(const Spelt& spelt, const std::string& operands) {
  return "@first " + spelt.text + " " + operands + HintOf(spelt) +
         ";\ncp.async.bulk.commit_group; cp.async.bulk.wait_group 0;";
}

// A tensor of at most 16 KiB, and a box that hangs over its edges.
struct Tiling {
  Tiling(const Spelt& spelt, unsigned variant) {
    std::minstd_rand random(1000 + 7919 * variant);
    random.discard(2);
    rank = 1 + std::min(ptx::Spelling(spelt.text).Which({"1d", "2d", "3d", "4d", "5d"}), 5) % 5;
    if (spelt.Has("tensormap")) rank = 2;
    constexpr struct {
      CUtensorMapDataType type;
      Type elements;
    } kTypes[] = {{CU_TENSOR_MAP_DATA_TYPE_UINT32, Type::kU32},
                  {CU_TENSOR_MAP_DATA_TYPE_INT32, Type::kS32},
                  {CU_TENSOR_MAP_DATA_TYPE_UINT64, Type::kU64},
                  {CU_TENSOR_MAP_DATA_TYPE_FLOAT16, Type::kF16},
                  {CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, Type::kBf16},
                  {CU_TENSOR_MAP_DATA_TYPE_FLOAT32, Type::kF32},
                  {CU_TENSOR_MAP_DATA_TYPE_FLOAT64, Type::kF64},
                  {CU_TENSOR_MAP_DATA_TYPE_UINT8, Type::kU8},
                  {CU_TENSOR_MAP_DATA_TYPE_TFLOAT32, Type::kB32}};
    const std::size_t choices = !spelt.Has("reduce")                   ? std::size(kTypes)
                                : spelt.Has("add")                     ? 6
                                : spelt.Has("min") || spelt.Has("max") ? 5
                                                                       : 1;
    const auto& chosen = kTypes[random() % choices];
    type = chosen.type;
    elements = chosen.elements;
    const unsigned size = SizeOf(elements);
    swizzle = rank == 1 ? 0 : random() % 4;
    const bool loads = ptx::Spelling(spelt.text).space() != Space::kGlobal;
    fills_with_nan = loads && (IsFloat(elements) || elements == Type::kB32) && random() % 2 == 0;
    box[0] = (swizzle == 0 ? 48 : random() % 3 == 0 ? 16 : 16 << swizzle) / size;
    dimensions[0] = 160 / size;
    corner = std::to_string(static_cast<int>(random() % 10 - (loads ? 1 : 0)) * 16 /
                            static_cast<int>(size));
    bytes = box[0] * size;
    for (unsigned i = 1; i < rank; ++i) {
      dimensions[i] = i == 1 ? 11 : 2;
      strides[i - 1] = i == 1 ? 176 : strides[i - 2] * dimensions[i - 1];
      box[i] = i == 1 ? 9 : 1 + random() % 2;
      steps[i] = i == 1 && random() % 3 == 0 ? 2 : 1;
      corner += ", " + std::to_string(i == 1 ? static_cast<int>(random() % 6) - (loads ? 2 : 0)
                                             : static_cast<int>(random() % 3 / 2));
      bytes *= (box[i] + steps[i] - 1) / steps[i];
    }
  }

  CUtensorMap Encode(Session& gpu, CUdeviceptr address) const {
    CUtensorMap map{};
    Must(gpu.cu.TensorMapEncodeTiled(&map, type, rank, reinterpret_cast<void*>(address), dimensions,
                                     strides, box, steps, {},
                                     static_cast<CUtensorMapSwizzle>(swizzle), {},
                                     static_cast<CUtensorMapFloatOOBfill>(fills_with_nan)));
    return map;
  }

  std::string Describe() const {
    return " of type " + std::to_string(type) + ", swizzle " + std::to_string(swizzle) +
           ", width " + std::to_string(box[0]) + ", step " + std::to_string(steps[1]) + " at " +
           corner;
  }

  unsigned rank;
  CUtensorMapDataType type;
  Type elements;
  unsigned swizzle;
  bool fills_with_nan;
  cuuint64_t dimensions[5] = {};
  cuuint64_t strides[5] = {};
  cuuint32_t box[5] = {};
  cuuint32_t steps[5] = {1, 1, 1, 1, 1};
  std::string corner;
  std::size_t bytes;
};

// Builds in the kernel, from zeros, the map that a load then uses.
std::string BuildMap(const Tiling& tiling) {
  // The ISA numbers the types differently from the driver.
  const int element = tiling.type == CU_TENSOR_MAP_DATA_TYPE_FLOAT64    ? 9
                      : tiling.type == CU_TENSOR_MAP_DATA_TYPE_BFLOAT16 ? 10
                                                                        : tiling.type;
  std::string text =
      ".shared .align 128 .b8 draft[128];\nmov.u32 w1, draft; mad.lo.u32 w2, t, 4, w1; setp.lt.u32 "
      "p, t, 32;\n"
      "@p st.shared.u32 [w2], 0; bar.sync 0;\n";
  const auto set = [&](const std::string& field, const std::string& value) {
    const bool is_wide = field == "global_address" || field == "global_stride";
    text += "@first tensormap.replace.tile." + field + ".shared::cta.b1024.b" +
            (is_wide ? "64" : "32") + " [w1], " + value + ";\n";
  };
  set("global_address", "from");
  set("rank", "1");
  for (int i = 0; i < 2; ++i) {
    set("box_dim", std::to_string(i) + ", " + std::to_string(tiling.box[i]));
    set("global_dim", std::to_string(i) + ", " + std::to_string(tiling.dimensions[i]));
    set("element_stride", std::to_string(i) + ", " + std::to_string(tiling.steps[i]));
  }
  set("global_stride", "0, " + std::to_string(tiling.strides[0]));
  set("elemtype", std::to_string(element));
  set("interleave_layout", "0");
  set("swizzle_mode", std::to_string(tiling.swizzle));
  set("fill_mode", tiling.fills_with_nan ? "1" : "0");
  return text +
         "bar.sync 0;\n@p "
         "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned "
         "[x4], [w1], 128;\n"
         "bar.sync 0; fence.proxy.tensormap::generic.acquire.gpu [x4], 128;\n";
}

}  // namespace

std::optional<Trial> CopyTrial(const Spelt& spelt) {
  if (!spelt.Has("async") || spelt.Has("tensor")) return std::nullopt;
  const ptx::Spelling spelling(spelt.text);
  const Type elements = spelt.type() != Type::kNone ? spelt.type() : Type::kB32;
  std::string body;
  if (spelling.opcode() != "cp") {
    const unsigned count = spelling.vector();
    const std::string values = std::string(count > 1 ? "{" : "") +
                               (count == 4   ? "R2, R3, R4, R5"
                                : count == 2 ? "R2, R3"
                                             : "R2") +
                               (count > 1 ? "}" : "");
    const std::string named = Replace(values, "R", BitsOf(elements) == 64 ? "d" : "w");
    body =
        "mad.wide.u32 x0, t, 16, from; ld.global.v4.b32 {w2, w3, w4, w5}, [x0]; ld.global.v2.b64 "
        "{d2, d3}, [x0];\n"
        "mad.lo.u32 w1, t, 16, other_s; cvt.u64.u32 x1, w1; cvta.shared::cluster.u64 x1, x1; "
        "cvt.u64.u32 x2, other_bar; cvta.shared::cluster.u64 x2, x2;\n"
        "@first mbarrier.arrive.expect_tx.shared.b64 _, [bar], " +
        std::to_string(128 * count * SizeOf(elements)) + ";\n" + spelt.text +
        (spelling.space() == Space::kGeneric ? " [x1], " + named + ", [x2]"
                                             : " [w1], " + named + ", [other_bar]") +
        ";\nAWAIT";
  } else if (!spelt.Has("bulk")) {
    const std::string size = spelt.Has("cg") ? "16" : "8";
    body =
        "mad.lo.u32 w1, t, 32, s; mad.wide.u32 x0, t, 16, from; rem.u32 w2, t, 9; setp.eq.u32 q, "
        "w2, 3;\n" +
        spelt.text + " [w1], [x0], " + size +
        (spelt.form.slots[3].type == Type::kPred ? ", q" : ", w2") + HintOf(spelt) + ";\n" +
        spelt.text + " [w1+16], [x0], " + size + HintOf(spelt) + ";\ncp.async.wait_all;";
  } else if (spelling.space(0) == Space::kGlobal) {
    body = CopyOutOfShared(spelt, "[to+64], [s+32], 4000");
  } else {
    body = CopyIntoShared(spelt,
                          spelling.space(1) == Space::kGlobal
                              ? "[s+32], [from+64], 4000, [bar]"
                              : "[other_s+8192], [s+16], 4000, [other_bar]",
                          4000);
  }
  return InBlocks(spelt.text, body, elements);
}

std::optional<Trial> TensorTrial(const Spelt& spelt, unsigned variant) {
  if (!spelt.Has("tensor") && !spelt.Has("cp_fenceproxy")) return std::nullopt;
  constexpr std::size_t kMaps = 98304;
  const Tiling tiling(spelt.Has("tensor") ? spelt : Spelt{"tensormap"}, variant);
  const std::string tensor = "[x4, {" + tiling.corner + "}]";
  const bool stores = spelt.Has("bulk_group");
  std::string body =
      "mad.wide.u32 x4, rank, 128, in; add.u64 x4, x4, " + std::to_string(kMaps) + ";\n";
  if (spelt.Has("prefetch")) {
    body += "prefetch.tensormap [x4];\n@first " + spelt.text + " " + tensor + HintOf(spelt) + ";";
  } else if (stores) {
    body += CopyOutOfShared(spelt, tensor + ", [s+1024]");
  } else if (spelt.Has("tensor")) {
    body += CopyIntoShared(
        spelt, std::string(variant % 3 == 0 ? "[s+1152], " : "[s+1024], ") + tensor + ", [bar]",
        tiling.bytes);
  } else {
    body += BuildMap(tiling) +
            CopyIntoShared(
                {"cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"},
                "[s+1024], " + tensor + ", [bar]", tiling.bytes);
  }
  Trial trial = InBlocks(spelt.text + tiling.Describe(), body, tiling.elements);
  trial.prepare = [=](Session& gpu, CUdeviceptr in, CUdeviceptr out) {
    for (std::size_t block = 0; block < 2; ++block) {
      const CUtensorMap map = tiling.Encode(gpu, stores ? out + block * 98304 : in + block * 49152);
      Must(gpu.cu.MemcpyHtoD(in + kMaps + block * sizeof map, &map, sizeof map));
    }
  };
  return trial;
}

}  // namespace cuseam::test
