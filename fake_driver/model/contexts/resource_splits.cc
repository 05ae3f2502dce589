// Dividing SM resources, and putting resources together into a description.

#include <algorithm>
#include <limits>
#include <span>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

constexpr unsigned kPair = 2;

void RequireFeasible(bool holds, const char* reason) {
  Require(holds, CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION, reason);
}

SmResource DecodeInput(const CUdevResource& input) {
  const SmResource sms = DecodeSms(input);
  RequireFeasible(
      !sms.from_split,
      "the resource came from a split, and cannot be split again until a context is made of it");
  return sms;
}

CUdevResource EncodePart(const Call& call, SmResource part) {
  part.from_split = true;
  return EncodeResource(part, call.version());
}

// A remainder has no structure, and an empty one has no type.
void WriteRemainder(const Call& call, CUdevResource* remainder, CUdevice device,
                    const TpcSet& left) {
  SetIfWanted(remainder,
              left.any() ? EncodePart(call, {device, left, kPair, kPair}) : CUdevResource{});
}

// Fills in the defaults.
CU_DEV_SM_RESOURCE_GROUP_PARAMS Complete(CU_DEV_SM_RESOURCE_GROUP_PARAMS request,
                                         const SmResource& input, const Chip& chip) {
  unsigned& coscheduled = request.coscheduledSmCount;
  unsigned& preferred = request.preferredCoscheduledSmCount;
  if (coscheduled == 0) coscheduled = input.alignment;
  if (preferred == 0) preferred = coscheduled;
  RequireFeasible(coscheduled >= kPair && coscheduled % kPair == 0,
                  "the co-scheduled count is not a positive multiple of 2");
  RequireFeasible(coscheduled <= chip.most_coscheduled(),
                  "the co-scheduled count is more than the GPU can co-schedule");
  RequireFeasible(preferred % coscheduled == 0,
                  "the preferred co-scheduled count is not a multiple of the co-scheduled count");
  RequireFeasible(request.flags <= CU_DEV_SM_RESOURCE_GROUP_BACKFILL,
                  "a group's flags are unknown");
  RequireFeasible(request.smCount % (request.flags != 0 ? kPair : coscheduled) == 0,
                  request.flags != 0
                      ? "a group's SM count is odd"
                      : "a group's SM count is not a multiple of its co-scheduled count");
  return request;
}

void Merge(const Call& call, std::optional<SmResource>& merged, const SmResource& part) {
  if (!merged) {
    merged = part;
    return;
  }
  RequireFeasible(part.device == merged->device, "the resources belong to different devices");
  RequireFeasible(
      part.alignment == merged->alignment || !call.Has(behaviour::kMergeNeedsOneAlignment),
      "the resources have different co-scheduled alignments");
  merged->tpcs |= part.tpcs;
  merged->alignment = std::min(merged->alignment, part.alignment);
  merged->min_partition = std::min(merged->min_partition, part.min_partition);
}

}  // namespace

void DevSmResourceSplitByCount(Call& call, CUdevResource* groups, unsigned* count,
                               const CUdevResource* input, CUdevResource* remainder, unsigned flags,
                               unsigned min_count) {
  constexpr unsigned kIgnore = CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING;
  constexpr unsigned kBothFlags = kIgnore | CU_DEV_SM_RESOURCE_SPLIT_MAX_POTENTIAL_CLUSTER_SIZE;
  call.process();
  Require(count != nullptr, "the pointer to the count is null");
  Require(input != nullptr, "the input is null");
  Require(groups == nullptr || *count > 0, "the count of groups is 0");

  SmResource part = DecodeInput(*input);
  const TpcSet all = part.tpcs;
  Require((flags & kBothFlags) != kBothFlags, "the two flags exclude each other");
  RequireFeasible(min_count <= SmCountOf(all), "the input has fewer SMs than one group is to have");
  RequireFeasible(part.alignment >= kPair && all.any(), "the input has no SMs to split");
  if ((flags & kIgnore) != 0) part.min_partition = part.alignment = kPair;
  part.for_large_clusters = (flags & CU_DEV_SM_RESOURCE_SPLIT_MAX_POTENTIAL_CLUSTER_SIZE) != 0;

  const auto size = std::min<unsigned>(
      RoundUp(std::max(min_count, part.min_partition), part.alignment), SmCountOf(all));
  const Chip chip(*FindDevice(call, part.device).model);
  const unsigned most = groups != nullptr ? *count : std::numeric_limits<unsigned>::max();
  const std::vector<TpcSet> parts = part.alignment == kPair && (flags & kIgnore) == 0
                                        ? chip.SplitAcrossGpcs(all, most, size)
                                        : chip.SplitEvenly(all, most, size, part.alignment);
  *count = parts.size();
  if (groups == nullptr) return;

  TpcSet left = all;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    part.tpcs = parts[i];
    groups[i] = EncodePart(call, part);
    left &= ~parts[i];
  }
  WriteRemainder(call, remainder, part.device, left);
}

void DevSmResourceSplit(Call& call, CUdevResource* groups, unsigned count,
                        const CUdevResource* input, CUdevResource* remainder, unsigned flags,
                        CU_DEV_SM_RESOURCE_GROUP_PARAMS* requests) {
  call.process();
  Require(count > 0, "the count of groups is 0");
  Require(input != nullptr, "the input is null");
  Require(requests != nullptr, "the array of group parameters is null");
  RequireNoFlags(flags);
  const SmResource whole = DecodeInput(*input);
  const Chip chip(*FindDevice(call, whole.device).model);

  TpcSet left = whole.tpcs;
  for (unsigned i = 0; i < count; ++i) {
    CU_DEV_SM_RESOURCE_GROUP_PARAMS request = Complete(requests[i], whole, chip);
    const std::optional<TpcSet> group =
        chip.TakeGroup(left, request.smCount, request.coscheduledSmCount, request.flags != 0);
    // With no groups to write, the caller is only finding out, and may be told of none.
    RequireFeasible(group && (group->any() || groups == nullptr),
                    "the SMs that are left cannot form a group as asked");
    request.smCount = SmCountOf(*group);
    requests[i] = request;
    left &= ~*group;
    if (groups == nullptr) continue;
    groups[i] =
        EncodePart(call, {whole.device, *group, kPair, request.coscheduledSmCount, request.flags});
  }
  WriteRemainder(call, remainder, whole.device, left);
}

// The documentation asks for the parts of one split. The driver does not check.
void DevResourceGenerateDesc(Call& call, CUdevResourceDesc* description, CUdevResource* resources,
                             unsigned count) {
  Process& process = call.process();
  RequireOutput(description);
  Require(resources != nullptr, "the array of resources is null");
  if (count == 0) call.Misuse(CUDA_ERROR_INVALID_VALUE, "was given no resources");
  const auto made = std::make_shared<ResourceDescription>();
  for (const CUdevResource& resource : std::span(resources, count)) {
    if (resource.type == CU_DEV_RESOURCE_TYPE_SM) {
      Merge(call, made->sms, DecodeSms(resource));
    } else {
      const WorkqueueConfig workqueues = DecodeWorkqueues(resource);
      RequireFeasible(!made->workqueues, "there is more than one resource of work queues");
      made->workqueues = workqueues;
    }
  }
  *description = process.contexts.descriptions.Add(made);
}

}  // namespace cuseam::model
