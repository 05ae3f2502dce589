#include "cuseam/green_context/partition.h"

#include <cstring>
#include <variant>

#include "cuseam/driver/check.h"
#include "cuseam/green_context/green_state.h"

namespace cuseam {
namespace {

using internal::CountOf;
using internal::GreenAccess;
using internal::SmSet;

// Sizes, or a number of equal parts.
using Request = std::variant<std::vector<unsigned>, unsigned>;

struct Plan {
  IDriver* driver = nullptr;
  CUdevice device = 0;
  unsigned total = 0;
  bool is_remainder = false;
  std::optional<CUdevResource> sms;  // None for a fallback.
  internal::Division division;
};

Result<> CheckOptions(const IDriver& driver, const GreenOptions& options) {
  if (options.split != SplitMode::kCoscheduled)
    CUSEAM_RETURN_IF_ERROR(RequireVersion(driver, 12050, "this split mode"));
  if (!options.workqueues) return {};
  if (options.workqueues->concurrency_limit == 0U)
    return BadArgument("asked for a concurrency limit of 0; the least is 1");
  return RequireVersion(driver, 13010, "choosing workqueues");
}

Result<> CheckRequest(const Request& request, unsigned total) {
  const std::string possible =
      "; there are " + std::to_string(total) + " SMs, and a part has at least one";
  const auto* sizes = std::get_if<std::vector<unsigned>>(&request);
  const std::size_t parts = sizes != nullptr ? sizes->size() : std::get<unsigned>(request);
  if (parts == 0 || parts > total)
    return BadArgument("asked for " + std::to_string(parts) + " parts" + possible);
  for (std::size_t i = 0; sizes != nullptr && i < parts; ++i) {
    const unsigned size = (*sizes)[i];
    if (size == 0 || size > total)
      return BadArgument("asked for " + std::to_string(size) + " SMs" + possible);
  }
  return {};
}

Result<Plan> OpenDevice(IDriver& driver, CUdevice device, const GreenOptions& options) {
  int total = 0;
  CUSEAM_RETURN_IF_ERROR(CheckDevice(driver, device));
  CUSEAM_CALL_OR_RETURN(driver, DeviceGetAttribute, &total,
                        CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);

  CUdevResource sms{};
  const Result<> found = driver.Supports(EntryPoint::kGreenCtxCreate).and_then([&] {
    return CUSEAM_CALL(driver, DeviceGetDevResource, device, &sms, CU_DEV_RESOURCE_TYPE_SM);
  });
  if (found) return Plan{&driver, device, sms.sm.smCount, false, sms};
  if (!options.allow_fallback || found.error().code != CUDA_ERROR_NOT_SUPPORTED)
    return tl::unexpected(found.error());
  return Plan{&driver, device, static_cast<unsigned>(total)};
}

Result<Plan> OpenParent(const GreenContext& context) {
  CUSEAM_ASSIGN_OR_RETURN(const auto parent, GreenAccess::StateOf(context));
  Plan plan{&parent->driver(), parent->device(), parent->sm_count(), parent->is_remainder()};
  if (!context.is_isolated()) return plan;
  CUSEAM_CALL_OR_RETURN(*plan.driver, GreenCtxGetDevResource, parent->handle(), &plan.sms.emplace(),
                        CU_DEV_RESOURCE_TYPE_SM);
  return plan;
}

Result<Plan> MakePlan(const SmSource& source, const Request& request, const GreenOptions& options) {
  if (options.streams_per_priority == 0 ||
      options.streams_per_priority > GreenOptions::kMostPooledStreams) {
    return BadArgument("asked for pools of " + std::to_string(options.streams_per_priority) +
                       " streams; a pool has 1 to " +
                       std::to_string(GreenOptions::kMostPooledStreams));
  }
  const GreenContext* parent = GreenAccess::ParentOf(source);
  CUSEAM_ASSIGN_OR_RETURN(Plan plan, parent != nullptr
                                         ? OpenParent(*parent)
                                         : OpenDevice(*GreenAccess::DriverOf(source),
                                                      GreenAccess::DeviceOf(source), options));
  CUSEAM_RETURN_IF_ERROR(CheckRequest(request, plan.total));

  const auto* sizes = std::get_if<std::vector<unsigned>>(&request);
  if (!plan.sms) {
    plan.division.parts.resize(sizes != nullptr ? sizes->size() : std::get<unsigned>(request));
    return plan;
  }
  CUSEAM_RETURN_IF_ERROR(CheckOptions(*plan.driver, options));
  const internal::SmSplitter splitter(*plan.driver, plan.device, *plan.sms, plan.is_remainder,
                                      options.split);
  CUSEAM_ASSIGN_OR_RETURN(plan.division, sizes != nullptr
                                             ? splitter.BySizes(*sizes)
                                             : splitter.Equally(std::get<unsigned>(request)));
  return plan;
}

unsigned Granted(const Plan& plan, const SmSet& sms) {
  return plan.sms ? CountOf(sms) : plan.total;
}

Layout LayoutOf(const Plan& plan) {
  Layout layout{.remainder = Granted(plan, plan.division.remainder),
                .is_isolated = plan.sms.has_value()};
  for (const SmSet& part : plan.division.parts) layout.granted.push_back(Granted(plan, part));
  return layout;
}

Result<CUdevResource> DescribeWorkqueues(const Plan& plan, const WorkqueueOptions& options) {
  // CUdevWorkqueueConfigResource, which toolkits before 13.1 lack.
  struct {
    CUdevice device;
    unsigned concurrency_limit;
    unsigned sharing_scope;
  } config{};
  CUdevResource resource{};
  CUSEAM_CALL_OR_RETURN(*plan.driver, DeviceGetDevResource, plan.device, &resource,
                        CU_DEV_RESOURCE_TYPE_WORKQUEUE_CONFIG);
  std::memcpy(&config, resource._oversize, sizeof config);
  config.concurrency_limit = options.concurrency_limit.value_or(config.concurrency_limit);
  config.sharing_scope = options.scope == WorkqueueOptions::Scope::kBalanced ? 1 : 0;
  std::memcpy(resource._oversize, &config, sizeof config);
  return resource;
}

Result<GreenContext> Build(const Plan& plan, const SmSet& sms, const GreenOptions& options) {
  const bool is_remainder = plan.is_remainder || &sms == &plan.division.remainder;
  internal::GreenState::Shape shape{plan.device, Granted(plan, sms), sms, is_remainder};
  if (plan.sms && options.workqueues) {
    CUSEAM_ASSIGN_OR_RETURN(shape.resources.emplace_back(),
                            DescribeWorkqueues(plan, *options.workqueues));
  }
  return internal::GreenState::Create(*plan.driver, shape, options.streams_per_priority)
      .map(GreenAccess::Wrap);
}

Result<Partition> BuildAll(const SmSource& source, const Request& request,
                           const GreenOptions& options) {
  CUSEAM_ASSIGN_OR_RETURN(const Plan plan, MakePlan(source, request, options));
  Partition partition;
  for (const SmSet& part : plan.division.parts) {
    CUSEAM_ASSIGN_OR_RETURN(partition.parts.emplace_back(), Build(plan, part, options));
  }
  if (Granted(plan, plan.division.remainder) > 0) {
    CUSEAM_ASSIGN_OR_RETURN(partition.remainder, Build(plan, plan.division.remainder, options));
  }
  return partition;
}

}  // namespace

Result<GreenContext> GreenContext::Create(IDriver& driver, CUdevice device, unsigned sms,
                                          const GreenOptions& options) {
  CUSEAM_ASSIGN_OR_RETURN(const Plan plan, MakePlan({driver, device}, std::vector{sms}, options));
  return Build(plan, plan.division.parts[0], options);
}

Result<Partition> PartitionBySizes(const SmSource& source, const std::vector<unsigned>& sizes,
                                   const GreenOptions& options) {
  return BuildAll(source, sizes, options);
}

Result<Partition> PartitionEqually(const SmSource& source, unsigned parts,
                                   const GreenOptions& options) {
  return BuildAll(source, parts, options);
}

Result<Layout> PlanBySizes(const SmSource& source, const std::vector<unsigned>& sizes,
                           const GreenOptions& options) {
  return MakePlan(source, sizes, options).map(LayoutOf);
}

Result<Layout> PlanEqually(const SmSource& source, unsigned parts, const GreenOptions& options) {
  return MakePlan(source, parts, options).map(LayoutOf);
}

}  // namespace cuseam
