#include "cuseam/symm_mem/survey.h"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <random>

#include "cuseam/driver/check.h"
#include "cuseam/symm_mem/kernels/parameters.h"
#include "cuseam/symm_mem/nvlinks.h"
#include "cuseam/symm_mem/virtual_memory.h"

namespace cuseam::symm {
namespace {

// What one rank says of itself.
struct Card {
  std::array<char, 16> gpu;  // Its UUID, because ordinals differ from process to process.
  std::uint64_t process;
  std::uint64_t context;
  std::uint64_t granularity;
  std::uint64_t pad_size;
  std::uint32_t sms;
  std::uint32_t is_green;
  Links links;
};

std::uint64_t ThisProcess() {
  static const std::uint64_t kNonce = std::random_device()();  // Containers reuse process ids.
  return kNonce << 32 | getpid();
}

tl::unexpected<Error> Lacks(const std::string& reason) {
  return tl::unexpected(Error{ErrorKind::kDeviceLacksFeature, CUDA_ERROR_NOT_SUPPORTED, reason});
}

Result<int> Attribute(const Place& place, CUdevice_attribute attribute) {
  int value = 0;
  CUSEAM_CALL_OR_RETURN(*place.driver, DeviceGetAttribute, &value, attribute, place.device);
  return value;
}

Result<> CheckOptions(const GroupOptions& options, int ranks) {
  const std::size_t least = 4 * ranks;
  if (options.timeout <= std::chrono::milliseconds(0) ||
      options.timeout > GroupOptions::kLongestTimeout) {
    return BadArgument("asked for a timeout of " + std::to_string(options.timeout.count()) +
                       " ms; it is 1 ms to 24 hours");
  }
  if (options.pad_size >= least && options.pad_size <= GroupOptions::kLargestPad &&
      options.pad_size % 4 == 0)
    return {};
  return BadArgument("asked for a pad of " + std::to_string(options.pad_size) +
                     " bytes; it is a multiple of 4 from " + std::to_string(least) + " to " +
                     std::to_string(GroupOptions::kLargestPad));
}

Result<> CountSms(const Place& place, Card& card) {
  IDriver& driver = *place.driver;
  CUSEAM_ASSIGN_OR_RETURN(card.sms, Attribute(place, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
  if (!driver.Supports(EntryPoint::kStreamGetGreenCtx)) return {};
  CUgreenCtx green = nullptr;
  CUSEAM_ASSIGN_OR_RETURN(const OwnedStream stream, CreateStream(driver));
  CUSEAM_CALL_OR_RETURN(driver, StreamGetGreenCtx, stream.get(), &green);
  if (green == nullptr) return {};
  CUdevResource resource{};
  CUSEAM_CALL_OR_RETURN(driver, GreenCtxGetDevResource, green, &resource, CU_DEV_RESOURCE_TYPE_SM);
  card.sms = resource.sm.smCount;
  card.is_green = 1;
  return {};
}

Result<Card> Introduce(Place& place, const GroupOptions& options, int ranks) {
  IDriver& driver = *place.driver;
  CUSEAM_RETURN_IF_ERROR(CheckOptions(options, ranks));
  CUSEAM_RETURN_IF_ERROR(RequireVersion(driver, 12000, "symmetric memory"));
  if (place.context == nullptr) CUSEAM_CALL_OR_RETURN(driver, CtxGetCurrent, &place.context);
  if (place.context == nullptr)
    return BadArgument("no context is current, and the options name none");
  CUSEAM_ASSIGN_OR_RETURN(const auto current, place.Enter());
  CUSEAM_CALL_OR_RETURN(driver, CtxGetDevice, &place.device);

  Card card{.process = ThisProcess(),
            .context = reinterpret_cast<std::uintptr_t>(place.context),
            .pad_size = options.pad_size};
  CUuuid uuid{};
  CUSEAM_CALL_OR_RETURN(driver, DeviceGetUuid, &uuid, place.device);
  card.gpu = std::to_array(uuid.bytes);
  const CUmemAllocationProp properties =
      PropertiesOf(place.device, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
  CUSEAM_CALL_OR_RETURN(driver, MemGetAllocationGranularity, &card.granularity, &properties,
                        CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
  CUSEAM_RETURN_IF_ERROR(CountSms(place, card));
  if (options.nvml != nullptr) card.links = FindLinks(*options.nvml, uuid);
  return card;
}

// Every rank has the same cards, and so comes to the same answer.
Result<> CompareCards(const std::vector<Card>& cards, Survey& survey) {
  survey.on_one_gpu = true;
  survey.blocks = kMostBlocks;
  for (std::size_t i = 0; i < cards.size(); ++i) {
    const Card& card = cards[i];
    const std::string rank = std::to_string(i);
    if (card.pad_size != cards[0].pad_size) {
      return BadArgument("rank " + rank + " asked for a pad of " + std::to_string(card.pad_size) +
                         " bytes, and rank 0 for " + std::to_string(cards[0].pad_size));
    }
    if (!std::has_single_bit(card.granularity) || card.sms == 0)
      return BadArgument("rank " + rank + " sent a malformed message");
    survey.granularity = std::max(survey.granularity, card.granularity);
    survey.blocks = std::min(survey.blocks, 2 * card.sms);
    survey.on_one_gpu &= card.gpu == cards[0].gpu;
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      const Card& other = cards[earlier];
      if (other.gpu != card.gpu) continue;
      const std::string both = "ranks " + std::to_string(earlier) + " and " + rank;
      if (other.process == card.process && other.context == card.context) {
        return BadArgument(
            both + " have the same context. Give each its own GPU, green context or process");
      }
      survey.waits_in_streams |=
          other.process != card.process || card.is_green == 0 || other.is_green == 0;
      if (survey.multicast) survey.multicast = Lacks(both + " share a GPU");
    }
  }
  return {};
}

// The attribute alone is not enough: without an IMEX channel, creation fails.
Result<> TryFabric(const Survey& survey, Agreement& agreement) {
  IDriver& driver = *survey.place.driver;
  OwnedMemoryHandle memory;
  const auto offer = [&]() -> Result<FabricBytes> {
    CUSEAM_RETURN_IF_ERROR(RequireVersion(driver, 12030, "a fabric handle"));
    const CUmemAllocationProp properties =
        PropertiesOf(survey.place.device, CU_MEM_HANDLE_TYPE_FABRIC);
    CUmemGenericAllocationHandle handle = 0;
    CUSEAM_CALL_OR_RETURN(driver, MemCreate, &handle, survey.granularity, &properties, 0);
    memory = {driver, handle};
    return Export(driver, handle, CU_MEM_HANDLE_TYPE_FABRIC).map([](const Exported& it) {
      return it.fabric;
    });
  };
  CUSEAM_ASSIGN_OR_RETURN(const auto offers, agreement.Gather(Step::kFabricTrial, offer()));
  const FabricBytes& next = offers.values[(agreement.rank() + 1) % agreement.size()];
  return agreement.Agree(
      Import(driver, CU_MEM_HANDLE_TYPE_FABRIC, next, Descriptor()).map([](auto&&) {}));
}

Result<std::uint64_t> MulticastGranularity(const Survey& survey, const GroupOptions& options,
                                           int ranks) {
  IDriver& driver = *survey.place.driver;
  if (!options.multicast) return Lacks("the options turn it off");
  CUSEAM_RETURN_IF_ERROR(driver.Supports(EntryPoint::kMulticastCreate));
  CUSEAM_ASSIGN_OR_RETURN(const int supported,
                          Attribute(survey.place, CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED));
  if (supported == 0)
    return Lacks("the GPU has no multicast, which needs NVSwitch and compute capability 9.0");
  const CUmulticastObjectProp properties{static_cast<unsigned>(ranks), survey.granularity,
                                         survey.handle_type, 0};
  std::size_t granularity = 0;
  CUSEAM_CALL_OR_RETURN(driver, MulticastGetGranularity, &granularity, &properties,
                        CU_MULTICAST_GRANULARITY_MINIMUM);
  return granularity;
}

}  // namespace

Result<Survey> TakeSurvey(IDriver& driver, Agreement& agreement, const GroupOptions& options) {
  Survey survey{.place = {&driver, options.context}};
  CUSEAM_ASSIGN_OR_RETURN(
      const auto cards,
      agreement.Gather(Step::kSurvey, Introduce(survey.place, options, agreement.size())));
  if (agreement.size() == 1) survey.multicast = Lacks("the group has one rank");
  CUSEAM_RETURN_IF_ERROR(CompareCards(cards.values, survey));
  for (const Card& card : cards.values)
    survey.nvlinks.push_back(LinksBetween(cards.values[agreement.rank()].links, card.links));

  const Result<> fabric = TryFabric(survey, agreement);
  CUSEAM_RETURN_IF_ERROR(agreement.status());
  if (!fabric && !agreement.is_on_one_host()) {
    return Lacks("ranks on several hosts, or in several network namespaces, need fabric handles: " +
                 fabric.error().message);
  }
  survey.handle_type =
      fabric ? CU_MEM_HANDLE_TYPE_FABRIC : CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;

  if (!survey.multicast) return survey;
  const auto granularities =
      agreement.Gather(Step::kMulticast, MulticastGranularity(survey, options, agreement.size()));
  CUSEAM_RETURN_IF_ERROR(agreement.status());
  if (granularities)
    survey.granularity = std::max(survey.granularity, std::ranges::max(granularities->values));
  if (!granularities) survey.multicast = tl::unexpected(granularities.error());
  return survey;
}

}  // namespace cuseam::symm
