#include "cuseam/fake_driver/checks/races/verdicts.h"

#include <string_view>

#include "cuseam/fake_driver/ptx/execution/warp.h"

namespace cuseam::checks {
namespace {

// Several sectors are always whole.
std::size_t DigestOf(Bytes sectors, ByteMask bytes) {
  char chosen[kSectorSize] = {};
  std::string_view text(reinterpret_cast<const char*>(sectors.data()), sectors.size());
  if (bytes != ~ByteMask{0}) {
    for (const int byte : ptx::LanesOf(bytes)) chosen[byte] = text[byte];
    text = {chosen, kSectorSize};
  }
  return std::hash<std::string_view>()(text);
}

model::NotedAccess DescribeAccess(const Operation& operation, std::uint64_t warp, Stamp stamp,
                                  bool is_asynchronous, int byte) {
  const ptx::Site* site = SiteOf(operation, stamp);
  const bool is_of_warp =
      is_asynchronous ||
      (site != nullptr && site->meaning.order == ptx::Meaning::Order::kAccessOfWarp);
  const char* kind = is_asynchronous ? (stamp.writes() ? "asynchronous write" : "asynchronous read")
                     : site != nullptr && site->meaning.modifies ? "atomic"
                     : stamp.writes()                            ? "write"
                                                                 : "read";
  return operation.actor.Describe(kind, site, warp,
                                  is_of_warp ? std::nullopt : std::optional(stamp.LaneAt(byte)));
}

std::string WaitFor(ptx::Queue queue) {
  const char* wait = queue == ptx::Queue::kCopies       ? "cp.async.wait_group"
                     : queue == ptx::Queue::kProducts   ? "wgmma.wait_group"
                     : queue == ptx::Queue::kByMbarrier ? "a wait on its mbarrier"
                                                        : "cp.async.bulk.wait_group";
  return wait + std::string(" for the asynchronous access, and then a barrier for other threads");
}

std::string WhatIsMissing(const Conflict& conflict, const Operation& later) {
  constexpr const char* kScopeNames[] = {"block", "cluster", "GPU", "system"};
  const Author& author = conflict.author;
  const std::string scope =
      kScopeNames[static_cast<int>(author.ScopeWith(later))] + std::string(" scope");
  if (conflict.cause == Conflict::Cause::kNarrowScope) return scope + " on both accesses";
  if (conflict.cause == Conflict::Cause::kNoAliasFence)
    return "fence.proxy.alias between the multicast address and the member's own";
  if (conflict.earlier.is_asynchronous() && author.distance <= Distance::kCluster)
    return WaitFor(static_cast<ptx::Queue>(conflict.earlier.lane()));
  const std::string flag = "a release and an acquire at " + scope;
  switch (author.distance) {
    case Distance::kWarp:
      return "__syncwarp() between the two lanes";
    case Distance::kBlock:
      return "__syncthreads() or another barrier between the two warps";
    case Distance::kCluster:
      return "a barrier of the cluster, or " + flag;
    case Distance::kLaunch:
      return "a barrier of the grid, or " + flag;
    default:
      const Actor& other = author.operation->actor;
      if (other.stream_id == later.actor.stream_id)
        return "an edge between the two nodes of the graph";
      return "an event or a synchronisation between the two streams" +
             (other.program && later.actor.program ? ", or " + flag : "");
  }
}

}  // namespace

Verdicts::Pair Verdicts::PairOf(const Conflict& conflict) {
  return {conflict.author.operation, conflict.earlier.site(), conflict.later.site()};
}

void Verdicts::Report(const Conflict& conflict) {
  const auto [other, its_site, own_site] = PairOf(conflict);
  if (!reported_.insert({other, its_site, own_site}).second) return;
  if (other == &operation_) reported_.insert({other, own_site, its_site});
  const int byte = std::countr_zero(conflict.bytes);
  Stamp earlier = conflict.earlier;
  Stamp later = conflict.later;
  if (conflict.author.distance == Distance::kWarp && !earlier.is_asynchronous() &&
      earlier.LaneAt(byte) == later.LaneAt(byte)) {
    Stamp& of_several = earlier.has_twins() ? earlier : later;
    of_several = of_several.OfATwin();
  }
  reporter_.Report(model::NotedRace{
      DescribeAccess(*other, conflict.author.warp, earlier, conflict.earlier.is_asynchronous(),
                     byte),
      DescribeAccess(operation_, conflict.warp, later, conflict.queue != ptx::Queue::kNone, byte),
      reporter_.DescribeMemory(conflict.address + byte, conflict.is_shared),
      WhatIsMissing(conflict, operation_)});
}

void Verdicts::ReportIfChanged(const Conflict& conflict, Bytes sectors) {
  if (!reported_.contains(PairOf(conflict)))
    suspects_.push_back({conflict, sectors, DigestOf(sectors, conflict.bytes)});
}

void Verdicts::ReportForgetting() const {
  reporter_.ReportGap(
      "one place had over 32768 accesses with no order, and the older were forgotten");
}

void Verdicts::SettleSome() {
  for (const auto& [conflict, sectors, digest] : suspects_) {
    if (DigestOf(sectors, conflict.bytes) != digest) Report(conflict);
  }
  suspects_.clear();
}

}  // namespace cuseam::checks
