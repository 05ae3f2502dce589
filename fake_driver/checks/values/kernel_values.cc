#include "cuseam/fake_driver/checks/values/kernel_values.h"

#include <array>
#include <vector>

#include "cuseam/fake_driver/checks/values/taints.h"
#include "cuseam/fake_driver/ptx/execution/block.h"

namespace cuseam::checks {
namespace {

using Values = ptx::Meaning::Values;

// A narrow load is most often a part of a word that is being packed.
Taint::Form FormOf(const ptx::Meaning& meaning, const ptx::Operand& result, const Taint& taint) {
  using enum Taint::Form;
  if (meaning.elements > 0)
    return meaning.element_size >= std::max(4U, ptx::SizeOf(result.type)) ? kAsLoaded : kComputed;
  if (meaning.values == Values::kAnds) return kMasked;
  return meaning.values == Values::kOrs ? taint.form : kComputed;
}

class ValueObserver final : public ptx::Observer {
 public:
  ValueObserver(ValueSearch& search, ptx::Cluster& cluster)
      : search_(search),
        fresh_size_(cluster.BlockAt(0)->fresh_shared_size()),
        registers_(cluster.warps().size()) {
    for (unsigned rank = 0; ptx::Block* block = cluster.BlockAt(rank); ++rank)
      shared_.emplace_back(block->shared(), block->shared_size());
  }

  ValueObserver(const ValueObserver&) = delete;
  ValueObserver& operator=(const ValueObserver&) = delete;

  // The host will have other uses for those bytes.
  ~ValueObserver() override {
    for (const Bytes shared : shared_) search_.memory.Set(shared, Origin::kDefined);
  }

  void Start(std::uint64_t cluster) override {
    first_warp_ = cluster * registers_.size();
    for (RegisterTaints& registers : registers_) registers.Clear();
    for (const Bytes shared : shared_) {
      search_.memory.Set(shared.first(fresh_size_), Origin::kSharedMemory);
      search_.memory.Set(shared.subspan(fresh_size_), Origin::kDefined);
    }
  }

  void Before(ptx::Warp& warp, const ptx::Instruction& instruction, const ptx::Site& site,
              ptx::Mask lanes) override {
    taints_ = &registers_[NumberInCluster(warp)];
    has_work_ = !taints_->empty();
    if (!has_work_ && !site.meaning.touches_memory()) return;
    step_ = {&warp, &instruction, &site, lanes, &warp.frame()};
    computed_ = {};
    has_read_defined_ = 0;
    if (!has_work_) return;
    for (const ptx::Operand& operand : step_.operands()) {
      if (operand.is_address) ReportIfUndefined("address", taints_->Of(step_, operand));
    }
    if (site.meaning.values == Values::kDecides)
      ReportIfUndefined("branch", taints_->Of(step_, step_.operands()[0]));
    computed_ = taints_->OfResults(step_);
  }

  void Observe(std::span<const ptx::Touch> touches) override {
    for (const ptx::Touch& touch : touches) ObserveOne(touch);
  }

  void After() override {
    if (!has_work_) return;
    const ptx::Meaning& meaning = step_.site->meaning;
    if (meaning.values == Values::kReturns) return taints_->LeaveFrame(step_);
    const bool spans_lanes = meaning.values == Values::kSpansLanes;
    if (spans_lanes && loaded_[0].lanes != 0)
      loaded_[0].lanes = has_read_defined_ == 0 ? step_.lanes : 0;
    for (const ptx::Touch& touch : copied_) {
      const bool is_undefined =
          ((loaded_[0].lanes & ~has_read_defined_) >> touch.first_lane & 1) != 0;
      Write(touch, {touch.bytes, touch.size}, is_undefined ? loaded_[0] : Taint());
    }
    copied_.clear();
    std::size_t element = 0;
    for (const ptx::Operand& operand : step_.operands()) {
      if (!operand.is_result) continue;
      Taint taint = computed_;
      if (meaning.values != Values::kCalls)
        taint.Add(loaded_[meaning.elements > 0 ? element++ : 0]);
      taint.form = FormOf(meaning, operand, taint);
      // Whether a shuffle's lane is in range does not depend on the data.
      const bool is_range = meaning.values == Values::kShuffles && operand.type == ptx::Type::kPred;
      taints_->Set(step_, operand, is_range ? Taint() : taint);
    }
    if (std::exchange(has_loaded_, false)) loaded_ = {};
    step_.warp->shows_arithmetic = !taints_->empty();
  }

 private:
  void ObserveOne(const ptx::Touch& touch) {
    if (touch.kind != ptx::AccessKind::kWrite || step_.site->meaning.modifies) Load(touch);
    if (touch.kind == ptx::AccessKind::kRead) return;
    if (step_.site->meaning.values == Values::kCopiesMemory &&
        touch.kind == ptx::AccessKind::kWrite) {
      copied_.push_back(touch);
      has_work_ = true;
    } else {
      Store(touch);
    }
  }

  // Calls `visit(lane, element, bytes, address)`.
  template <class Visit>
  void ForEachElement(const ptx::Touch& touch, Visit visit) const {
    const unsigned elements = std::max<unsigned>(step_.site->meaning.elements, 1);
    const std::size_t size = touch.size / elements;
    for (unsigned i = 0; i < touch.lanes; ++i) {
      for (unsigned element = 0; element < elements; ++element) {
        const std::size_t offset = (touch.is_broadcast ? 0 : i * touch.size) + element * size;
        visit(touch.first_lane + i, element, Bytes(touch.bytes + offset, size),
              touch.address + offset);
      }
    }
  }

  void Load(const ptx::Touch& touch) {
    const ptx::Meaning& meaning = step_.site->meaning;
    const bool is_of_mbarrier = touch.kind == ptx::AccessKind::kAtomic &&
                                (meaning.values == Values::kCopiesMemory || !meaning.modifies);
    if (is_of_mbarrier) return;
    if (search_.memory.IsDefined({touch.bytes, touch.extent()})) [[likely]] {
      has_read_defined_ |= ptx::Mask{1} << touch.first_lane;
      return;
    }
    has_work_ = has_loaded_ = true;
    ForEachElement(touch, [&](int lane, unsigned element, Bytes bytes, std::uint64_t address) {
      const Origin origin = search_.memory.OriginOfWhole(bytes);
      if (origin == Origin::kDefined) {
        has_read_defined_ |= ptx::Mask{1} << lane;
      } else {
        loaded_[element].Add({ptx::Mask{1} << lane, origin, touch.is_shared, address, step_.site});
      }
    });
  }

  void Store(const ptx::Touch& touch) {
    const ptx::Meaning& meaning = step_.site->meaning;
    if (!has_work_) [[likely]]
      return search_.memory.Define({touch.bytes, touch.extent()});
    ForEachElement(touch, [&](int lane, unsigned element, Bytes bytes, std::uint64_t) {
      Taint taint =
          meaning.elements > 0 ? taints_->Of(step_, step_.operands()[1 + element]) : computed_;
      if (meaning.values == Values::kAccumulates) taint.Add(loaded_[0]);
      taint.lanes &= ptx::Mask{1} << lane;
      Write(touch, bytes, taint);
    });
  }

  // What the host stores is out of sight, so its memory never stays undefined.
  void Write(const ptx::Touch& touch, Bytes bytes, const Taint& taint) {
    if (taint.lanes != 0 && !touch.is_shared &&
        step_.warp->memory().Find(touch.address)->is_seen_by_host)
      return ReportIfUndefined("output", taint);
    search_.memory.Set(bytes, taint.lanes != 0 ? taint.origin : Origin::kDefined);
  }

  void ReportIfUndefined(const char* use, const Taint& taint) {
    if (taint.lanes == 0 || !search_.reported.insert(step_.site).second) return;
    search_.reporter.Report(model::NotedUse{
        search_.actor.Describe(use, step_.site, first_warp_ + NumberInCluster(*step_.warp),
                               ptx::FirstLane(taint.lanes)),
        search_.reporter.DescribeMemory(taint.address, taint.is_shared),
        search_.memory.Describe(taint.origin) + ", loaded at " + taint.load->line.ToString()});
  }

  ValueSearch& search_;
  std::vector<Bytes> shared_;
  const std::size_t fresh_size_;
  std::vector<RegisterTaints> registers_;
  std::uint64_t first_warp_ = 0;

  // Of the running instruction. It has no work while nothing that it meets is undefined.
  bool has_work_ = false;
  Step step_;
  RegisterTaints* taints_ = nullptr;
  Taint computed_;
  std::array<Taint, 8> loaded_;  // By element.
  bool has_loaded_ = false;
  ptx::Mask has_read_defined_ = 0;
  std::vector<ptx::Touch> copied_;
};

}  // namespace

std::unique_ptr<ptx::Observer> ObserveValues(ValueSearch& search, ptx::Cluster& cluster) {
  return std::make_unique<ValueObserver>(search, cluster);
}

}  // namespace cuseam::checks
