#include "cuseam/green_context/sm_splitter.h"

#include <algorithm>
#include <numeric>

#include "cuseam/driver/check.h"

namespace cuseam::internal {
namespace {

// Before it, a description holds one resource.
constexpr int kFirstToMergeResources = 12050;

unsigned FlagsOf(SplitMode mode) {
  if (mode == SplitMode::kIgnoreCoscheduling)
    return CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING;
  if (mode == SplitMode::kLargestClusters)
    return CU_DEV_SM_RESOURCE_SPLIT_MAX_POTENTIAL_CLUSTER_SIZE;
  return 0;
}

std::string Sum(const std::vector<unsigned>& sizes) {
  std::string text;
  for (const unsigned size : sizes) text += (text.empty() ? "" : " + ") + std::to_string(size);
  return text;
}

// A split can succeed with fewer groups than were asked for, or smaller ones.
unsigned GroupsOfSize(const Division& division, unsigned size) {
  return std::ranges::count(division.parts, size, CountOf);
}

}  // namespace

unsigned CountOf(const SmSet& sms) {
  unsigned count = 0;
  for (const CUdevResource& resource : sms) count += resource.sm.smCount;
  return count;
}

Result<OwnedGreenContext> CreateGreenHandle(IDriver& driver, CUdevice device,
                                            std::vector<CUdevResource> resources) {
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  CUSEAM_CALL_OR_RETURN(driver, DevResourceGenerateDesc, &description, resources.data(),
                        resources.size());
  CUSEAM_CALL_OR_RETURN(driver, GreenCtxCreate, &green, description, device,
                        CU_GREEN_CTX_DEFAULT_STREAM);
  return OwnedGreenContext(driver, green);
}

SmSplitter::SmSplitter(IDriver& driver, CUdevice device, const CUdevResource& whole,
                       bool is_remainder, SplitMode mode)
    : driver_(driver), device_(device), whole_(whole), is_remainder_(is_remainder), mode_(mode) {}

Result<Division> SmSplitter::BySizes(const std::vector<unsigned>& sizes) const {
  if (sizes.size() == 1) {
    CUSEAM_ASSIGN_OR_RETURN(Division division, Split(1, sizes[0]));
    if (!division.parts.empty() && CountOf(division.parts[0]) >= sizes[0]) return division;
    return DoesNotFit("asked for " + Sum(sizes) + " SMs", sizes[0]);
  }

  std::vector<unsigned> rounded;
  for (const unsigned size : sizes) {
    CUSEAM_ASSIGN_OR_RETURN(rounded.emplace_back(), RoundUp(size));
  }
  CUSEAM_ASSIGN_OR_RETURN(std::optional<Division> division, InSteps(rounded));
  if (division) return *std::move(division);
  return DoesNotFit("asked for " + Sum(sizes) + " SMs" +
                        (rounded != sizes ? ", which round up to " + Sum(rounded) : ""),
                    std::ranges::min(rounded));
}

Result<Division> SmSplitter::Equally(unsigned parts) const {
  CUSEAM_ASSIGN_OR_RETURN(const unsigned smallest, RoundUp(1));
  for (unsigned size = whole_.sm.smCount / parts; size >= smallest; --size) {
    CUSEAM_ASSIGN_OR_RETURN(const unsigned rounded, RoundUp(size));
    if (rounded != size) continue;
    CUSEAM_ASSIGN_OR_RETURN(std::optional<Division> division, InSteps(std::vector(parts, size)));
    if (division) return *std::move(division);
  }
  return DoesNotFit("asked for " + std::to_string(parts) + " equal parts", smallest);
}

Result<Division> SmSplitter::Split(unsigned count, unsigned size) const {
  std::vector<CUdevResource> groups(count);
  CUdevResource left{};
  CUSEAM_CALL_OR_RETURN(driver_, DevSmResourceSplitByCount, groups.data(), &count, &whole_, &left,
                        FlagsOf(mode_), size);
  Division division;
  for (unsigned i = 0; i < count; ++i) division.parts.push_back({groups[i]});
  if (left.type == CU_DEV_RESOURCE_TYPE_SM && left.sm.smCount > 0) division.remainder = {left};
  return division;
}

Result<unsigned> SmSplitter::RoundUp(unsigned size) const {
  CUSEAM_ASSIGN_OR_RETURN(const Division division, Split(1, size));
  return std::max(size, division.parts.empty() ? 0 : CountOf(division.parts[0]));
}

// Unequal parts are put together from equal groups, if the driver can do that.
SmSplitter::Attempt SmSplitter::InOneSplit(const std::vector<unsigned>& sizes) const {
  const unsigned unit = std::reduce(sizes.begin(), sizes.end(), 0U, std::gcd<unsigned, unsigned>);
  const unsigned units = std::reduce(sizes.begin(), sizes.end()) / unit;
  if (units > sizes.size() && driver_.Version() < kFirstToMergeResources) return std::nullopt;
  CUSEAM_ASSIGN_OR_RETURN(const Division split, Split(units, unit));
  if (GroupsOfSize(split, unit) < units) return std::nullopt;

  Division division{.remainder = split.remainder};
  auto next = split.parts.begin();
  for (const unsigned size : sizes) {
    SmSet& part = division.parts.emplace_back();
    while (CountOf(part) < size) part.push_back(next++->front());
  }
  return division;
}

// Failing one split, takes the smallest parts first, and the others from what is left.
SmSplitter::Attempt SmSplitter::InSteps(const std::vector<unsigned>& sizes) const {
  if (std::reduce(sizes.begin(), sizes.end(), std::size_t{0}) > whole_.sm.smCount)
    return std::nullopt;
  if (Attempt at_once = InOneSplit(sizes); !at_once || *at_once) return at_once;

  const unsigned smallest = std::ranges::min(sizes);
  const std::size_t taken = is_remainder_ ? 1 : std::ranges::count(sizes, smallest);
  if (taken == sizes.size()) return std::nullopt;  // A part from the rest could run no cluster.
  std::vector<unsigned> others = sizes;
  for (std::size_t i = 0; i < taken; ++i) others.erase(std::ranges::find(others, smallest));

  CUSEAM_ASSIGN_OR_RETURN(const std::optional<Division> first,
                          InOneSplit(std::vector(taken, smallest)));
  if (!first) return std::nullopt;
  CUSEAM_ASSIGN_OR_RETURN(const SmSplitter rest, ForRemainder(first->remainder));
  CUSEAM_ASSIGN_OR_RETURN(const std::optional<Division> second, rest.InSteps(others));
  if (!second) return std::nullopt;

  Division division{.remainder = second->remainder};
  auto early = first->parts.begin();
  auto late = second->parts.begin();
  for (const unsigned size : sizes) {
    division.parts.push_back(size == smallest && early != first->parts.end() ? *early++ : *late++);
  }
  return division;
}

// The result of a split can be split again only after it has been a context.
Result<SmSplitter> SmSplitter::ForRemainder(const SmSet& remainder) const {
  CUSEAM_ASSIGN_OR_RETURN(OwnedGreenContext temporary,
                          CreateGreenHandle(driver_, device_, remainder));
  CUdevResource sms{};
  CUSEAM_CALL_OR_RETURN(driver_, GreenCtxGetDevResource, temporary.get(), &sms,
                        CU_DEV_RESOURCE_TYPE_SM);
  CUSEAM_RETURN_IF_ERROR(temporary.Reset());
  return SmSplitter(driver_, device_, sms, true, mode_);
}

tl::unexpected<Error> SmSplitter::DoesNotFit(const std::string& asked, unsigned size) const {
  CUSEAM_ASSIGN_OR_RETURN(const Division most, Split(std::max(whole_.sm.smCount / size, 1U), size));
  return tl::unexpected(
      Error{.kind = ErrorKind::kBadArgument,
            .code = CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION,
            .message = asked + "; there are " + std::to_string(whole_.sm.smCount) +
                       " SMs, whose layout has room for " +
                       std::to_string(GroupsOfSize(most, size)) + " x " + std::to_string(size),
            .actual_version = driver_.Version()});
}

}  // namespace cuseam::internal
