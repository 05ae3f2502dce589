// Trials of instructions that need shared memory, several threads or a cluster.

#include "cuseam/tests/ptx/trial.h"
#include "cuseam/tests/ptx/values.h"

namespace cuseam::test {
namespace {

constexpr std::size_t kTile = 16384;

constexpr char kStart[] = R"(.reg .b32 t, rank, s, bar, other_s, other_bar, w<140>;
.reg .b64 from, to, mine, policy, x<8>, d<24>;
.reg .b16 both;
.reg .pred first, p, q;
.shared .align 1024 .b8 tile[16384];
.shared .align 8 .b64 barrier;
mov.u32 t, %tid.x;
mov.u32 rank, %cluster_ctarank;
mov.u32 s, tile;
mov.u32 bar, barrier;
mov.b16 both, 3;
xor.b32 w0, rank, 1;
mapa.shared::cluster.u32 other_s, s, w0;
mapa.shared::cluster.u32 other_bar, bar, w0;
setp.eq.u32 first, t, 0;
createpolicy.fractional.L2::evict_first.b64 policy, 0.5;
mad.wide.u32 from, rank, 49152, in;
mad.wide.u32 to, rank, 98304, out;
mad.wide.u32 mine, t, 512, to;
add.u64 mine, mine, 32768;
shl.b32 w0, t, 4;
fill:
  cvt.u64.u32 x0, w0;
  add.u64 x1, from, x0;
  add.u64 x2, to, x0;
  add.u32 w1, s, w0;
  ld.global.v2.b64 {d0, d1}, [x1+16384];
  st.shared.v2.b64 [w1], {d0, d1};
  ld.global.v2.b64 {d0, d1}, [x1+32768];
  st.global.v2.b64 [x2], {d0, d1};
  add.u32 w0, w0, 2048;
  setp.lt.u32 p, w0, 16384;
  @p bra fill;
@first mbarrier.init.shared.b64 [bar], 1;
fence.mbarrier_init.release.cluster;
fence.proxy.async;
barrier.cluster.arrive;
barrier.cluster.wait;
)";

constexpr char kEnd[] = R"(
barrier.cluster.arrive.release.aligned;
barrier.cluster.wait.acquire.aligned;
shl.b32 w0, t, 4;
dump:
  add.u32 w1, s, w0;
  mad.wide.u32 x0, w0, 1, to;
  ld.shared.v2.b64 {d0, d1}, [w1];
  st.global.v2.b64 [x0+16384], {d0, d1};
  add.u32 w0, w0, 2048;
  setp.lt.u32 p, w0, 16384;
  @p bra dump;
)";

constexpr char kAwaitPhase[] = R"({
again:
  mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [bar], 0;
  @!p bra again;
}
)";

// One thread runs the instruction on a barrier that expects five, and notes each phase's end.
std::optional<Trial> MbarrierTrial(const Spelt& spelt) {
  if (!spelt.Has("mbarrier")) return std::nullopt;
  const std::string note =
      "mbarrier.test_wait.parity.shared.b64 p, [bar], 0; selp.b32 w2, 1, 0, p; mad.lo.u32 w3, w3, "
      "2, w2;\n";
  const std::string arrive = "mbarrier.arrive.shared.b64 _, [bar];\n" + note;
  const std::string token = spelt.Has("shared::cluster") ? "_" : "d0";
  std::string use = "SPELLING ADDRESS;";
  if (spelt.Has("init")) use = "mbarrier.inval.shared.b64 [bar]; SPELLING ADDRESS, 3;";
  if (spelt.Has("inval")) use += " mbarrier.init.shared.b64 [bar], 2;";
  if (spelt.Has("cp")) use += " cp.async.wait_all; nanosleep.u32 50000;";
  if (spelt.Has("complete_tx"))
    use = "mbarrier.expect_tx.shared.b64 [bar], 48; SPELLING ADDRESS, 48;";
  if (spelt.Has("expect_tx")) use = "SPELLING ADDRESS, 48;";
  if (!spelt.Has("cp") && (spelt.Has("arrive") || spelt.Has("arrive_drop")))
    use = "SPELLING " + token + ", ADDRESS, " + (spelt.Has("expect_tx") ? "48;" : "2;");
  if (spelt.Has("expect_tx")) use += " mbarrier.complete_tx.relaxed.cta.shared.b64 [bar], 48;";
  if (spelt.Has("pending_count"))
    use = "mbarrier.arrive.noComplete.shared.b64 d0, [bar], 2; SPELLING w3, d0;";
  if (spelt.Has("test_wait") || spelt.Has("try_wait")) {
    const std::string test = std::string("SPELLING p, ADDRESS, ") +
                             (spelt.Has("parity") ? "0" : "d0") +
                             "; selp.b32 w2, 1, 0, p; mad.lo.u32 w3, w3, 2, w2;\n";
    use = "mbarrier.arrive.shared.b64 d0, [bar], 4;\n" + test + arrive + test;
  }
  const bool is_generic = ptx::Spelling(spelt.text).space() == ptx::Space::kGeneric;
  std::string body =
      "@!first bra done;\nmbarrier.inval.shared.b64 [bar]; mbarrier.init.shared.b64 [bar], 5;\n"
      "cvta.shared.u64 x0, barrier; mov.u32 w3, 1;\n" +
      Replace(Replace(use, "SPELLING", spelt.text), "ADDRESS", is_generic ? "[x0]" : "[bar]") +
      "\nnanosleep.u32 2000;\n";
  for (int i = 0; i < 12; ++i) body += arrive;
  return InBlocks(spelt.text, body + "st.global.u32 [mine], w3;\ndone:");
}

std::optional<Trial> BarrierTrial(const Spelt& spelt) {
  if ((!spelt.Has("bar") && !spelt.Has("barrier")) || spelt.Has("warp")) return std::nullopt;
  // Each thread writes a word, and after the barrier reads another warp's.
  std::string use = spelt.text + " 1;";
  if (spelt.Has("arrive"))
    use = "setp.lt.u32 p, t, 64; @p " + spelt.text + " 2, 128; @p bra done; bar.sync 2, 128;";
  if (spelt.Has("popc"))
    use = "setp.gt.u32 q, t, 40; " + spelt.text + " w3, 3, 128, !q; st.global.u32 [mine+4], w3;";
  if (spelt.Has("pred"))
    use = "mul.lo.u32 w3, t, rank; setp.eq.u32 q, w3, 0; " + spelt.text +
          " p, 3, q; @p st.global.u32 [mine+4], 1; " + spelt.text +
          " p, 4, !q; @p st.global.u32 [mine+8], 1;";
  if (spelt.Has("cluster"))
    use = spelt.Has("wait") ? "barrier.cluster.arrive; " + spelt.text + ";"
                            : "fence.acq_rel.cluster; " + spelt.text + "; barrier.cluster.wait;";
  return InBlocks(spelt.text, "mad.lo.u32 w1, t, 4, s; st.shared.u32 [w1], t;\n" + use +
                                  "\nxor.b32 w1, t, 64; mad.lo.u32 w1, w1, 4, s; ld.shared.u32 w2, "
                                  "[w1]; st.global.u32 [mine], w2;\ndone:");
}

// These have no result of their own. They must load, run and leave everything as it was.
std::optional<Trial> HintTrial(const Spelt& spelt) {
  const bool is_hint = spelt.form.action.role == ptx::Action::Role::kNothing ||
                       spelt.Has("fence") || spelt.Has("membar") || spelt.Has("createpolicy");
  if (!is_hint || spelt.Has("tensor") || spelt.Has("setmaxnreg")) return std::nullopt;
  const ptx::Space space = ptx::Spelling(spelt.text).space();
  if (spelt.Has("tensormap") || space == ptx::Space::kLocal ||
      (spelt.Has("tensormap::generic") && spelt.Has("acquire")))
    return std::nullopt;
  std::string operands;
  for (const ptx::Slot& slot : spelt.form.slots) {
    if (slot.is_left_out || slot.is_optional) continue;
    const char* size = spelt.Has("wait_group") || spelt.Has("pmevent") ? "1" : "128";
    operands += operands.empty() ? " " : ", ";
    operands += slot.kind == ptx::Slot::Kind::kAddress ? "[from]"
                : slot.is_result                       ? "d0"
                : slot.type == ptx::Type::kB64         ? "policy"
                                                       : size;
  }
  return InBlocks(spelt.text, spelt.text + operands + ";");
}

}  // namespace

Trial InBlocks(const std::string& name, const std::string& body, ptx::Type elements) {
  static std::map<ptx::Type, std::vector<std::byte>> inputs;
  std::vector<std::byte>& input = inputs[elements];
  if (input.empty()) input = ExactElements(elements, 6 * kTile + 1024, 1);
  const auto describe = [](std::size_t at) {
    const std::size_t offset = at % (6 * kTile);
    const std::string place = offset < kTile ? "to+" + std::to_string(offset)
                              : offset < 2 * kTile
                                  ? "tile+" + std::to_string(offset - kTile)
                                  : "thread " + std::to_string((offset - 2 * kTile) / 512) +
                                        "'s mine+" + std::to_string(offset % 512);
    return "block " + std::to_string(at / (6 * kTile)) + ", " + place;
  };
  return {.body = kStart + Replace(body, "AWAIT", kAwaitPhase) + kEnd,
          .blocks = 2,
          .threads = 128,
          .cluster = 2,
          .input = input,
          .parts = {{name, 12 * kTile, nullptr, describe}}};
}

std::vector<Trial> BlockTrials(const std::vector<Spelt>& spellings) {
  std::vector<Trial> trials;
  const auto keep = [&](std::optional<Trial> trial) {
    if (trial) trials.push_back(std::move(*trial));
    return trial.has_value();
  };
  // A row with few spellings has each tried in several ways.
  const unsigned variants = std::max<unsigned>(1, 16 / std::max<std::size_t>(spellings.size(), 1));
  unsigned variant = 0;
  for (const Spelt& spelt : spellings) {
    if (keep(HintTrial(spelt)) || keep(MbarrierTrial(spelt)) || keep(BarrierTrial(spelt)) ||
        keep(CopyTrial(spelt)))
      continue;
    for (unsigned i = 0; i < variants; ++i, ++variant) {
      if (!keep(TensorTrial(spelt, variant)) && (i == 0 || spelt.Has("wgmma")))
        keep(MatrixTrial(spelt, variant));
    }
  }
  return trials;
}

}  // namespace cuseam::test
