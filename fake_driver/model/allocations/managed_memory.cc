// Advice about managed memory. It changes speed alone, so it is only checked and remembered.

#include <algorithm>
#include <bitset>
#include <map>
#include <span>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/streams/transfer.h"

namespace cuseam::model {

constexpr CUmemLocation kNoLocation = {CU_MEM_LOCATION_TYPE_INVALID, CU_DEVICE_INVALID};

struct PageAdvice {
  bool is_read_mostly = false;
  CUmemLocation preferred = kNoLocation;
  CUmemLocation prefetched = kNoLocation;
  std::bitset<kMaxGpus + 1> accessors;  // By ordinal, and then the host.
};

struct ManagedPages {
  std::map<CUdeviceptr, PageAdvice> runs;  // Each goes on until the next starts.
};

namespace {

constexpr std::size_t kManagedPage = 4 * kKiB;
constexpr CUmemLocation kAnyHost = {static_cast<CUmemLocationType>(kLocationHost), CU_DEVICE_CPU};

Allocation& RequireManaged(Call& call, CUdeviceptr address, std::size_t size) {
  Require(size > 0, "the size is 0");
  Require(RequireRange(call.process(), address, size, false).is_managed(),
          "the memory is not managed");
  return *call.process().memory.allocations.Find(address);
}

// The advice for each run of like pages that the range touches.
std::vector<PageAdvice*> AdviceOn(Allocation& allocation, CUdeviceptr address, std::size_t size) {
  if (allocation.pages == nullptr) {
    allocation.pages = std::make_shared<ManagedPages>();
    PageAdvice& all = allocation.pages->runs[0];
    const bool has_location =
        allocation.pool != nullptr &&
        allocation.pool->properties.location.type != CU_MEM_LOCATION_TYPE_INVALID;
    if (has_location) all.preferred = allocation.pool->properties.location;
  }
  std::map<CUdeviceptr, PageAdvice>& runs = allocation.pages->runs;
  const auto start_run = [&](CUdeviceptr page) {
    return runs.try_emplace(page, std::prev(runs.upper_bound(page))->second).first;
  };
  const auto end = start_run(RoundUp(address + size, kManagedPage));
  std::vector<PageAdvice*> touched;
  for (auto run = start_run(address / kManagedPage * kManagedPage); run != end; ++run)
    touched.push_back(&run->second);
  return touched;
}

// What holds for all of the range.
PageAdvice CommonAdvice(Call& call, CUdeviceptr address, std::size_t size) {
  CurrentContext(call);
  const std::vector<PageAdvice*> runs =
      AdviceOn(RequireManaged(call, address, size), address, size);
  PageAdvice common = *runs.front();
  for (const PageAdvice* run : runs) {
    common.is_read_mostly &= run->is_read_mostly;
    common.accessors &= run->accessors;
    for (const auto place : {&PageAdvice::preferred, &PageAdvice::prefetched}) {
      if ((common.*place).type != (run->*place).type || (common.*place).id != (run->*place).id)
        common.*place = kNoLocation;
    }
  }
  return common;
}

CUdevice ProcessorAt(const CUmemLocation& location) {
  return location.type == CU_MEM_LOCATION_TYPE_DEVICE ||
                 location.type == CU_MEM_LOCATION_TYPE_INVALID
             ? location.id
             : CU_DEVICE_CPU;
}

void Answer(const PageAdvice& advice, CUmem_range_attribute attribute, void* data,
            std::size_t size) {
  RequireOutput(data);
  const std::span values(static_cast<int*>(data), size / sizeof(int));
  Require(attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY ? size > 0 && size % sizeof(int) == 0
                                                          : size == sizeof(int),
          "the size of the data does not suit the attribute");
  if (attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY) {
    auto next = values.begin();
    for (std::size_t i = 0; i <= kMaxGpus && next != values.end(); ++i) {
      if (advice.accessors[i]) *next++ = i < kMaxGpus ? static_cast<int>(i) : CU_DEVICE_CPU;
    }
    return std::fill(next, values.end(), CU_DEVICE_INVALID);
  }
  // In the order of CUmem_range_attribute.
  const int answers[] = {
      advice.is_read_mostly,          ProcessorAt(advice.preferred), 0,
      ProcessorAt(advice.prefetched), advice.preferred.type,         advice.preferred.id,
      advice.prefetched.type,         advice.prefetched.id};
  const unsigned index = attribute - CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY;
  Require(index < std::size(answers), "this driver does not know the attribute");
  values.front() = answers[index];
}

bool NamesAPlace(CUmem_advise advice) {
  return advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY;
}

int TypeOf(const CUmemLocation& location) {
  const int type = location.type;
  Require(type > CU_MEM_LOCATION_TYPE_INVALID && type <= kLocationCurrentNuma,
          "the type of the location is invalid");
  return type;
}

// The CPU stands for any place on the host, which has one NUMA node.
CUdevice DeviceAt(Call& call, const CUmemLocation& location, CUresult if_no_such_device) {
  Require(TypeOf(location) != kLocationHostNuma || location.id == 0,
          "the host has only NUMA node 0");
  if (location.type != CU_MEM_LOCATION_TYPE_DEVICE) return CU_DEVICE_CPU;
  return FindDevice(call, location.id, if_no_such_device).ordinal;
}

// Pages move on demand only to and from such a device.
void RequirePaging(const Device& device) {
  RequireFeature(*device.model, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS,
                 CUDA_ERROR_INVALID_DEVICE);
}

CUmemLocation PlaceOfProcessor(Call& call, CUdevice device) {
  if (device == CU_DEVICE_CPU) return kAnyHost;
  const Device& found = FindDevice(call, device);
  RequirePaging(found);
  return LocationOf(found);
}

void NotePrefetch(Call& call, CUdeviceptr address, std::size_t size, CUmemLocation location) {
  if (location.type == kLocationCurrentNuma)
    location = {static_cast<CUmemLocationType>(kLocationHostNuma), 0};
  for (PageAdvice* run : AdviceOn(RequireManaged(call, address, size), address, size))
    run->prefetched = location;
}

void SubmitHint(Call& call, const StreamPtr& stream) {
  ForbidWhileCapturing(*stream);
  Submit(call, stream, op::Marker{});
}

StreamPtr CheckRangeBatch(Call& call, const CUdeviceptr* addresses, const size_t* sizes,
                          size_t count, unsigned long long flags, CUstream handle) {
  StreamPtr stream = FindStream(call, handle);
  Require(!stream->is_legacy(), "a batch cannot use the legacy stream");
  Require(addresses != nullptr && sizes != nullptr && count > 0,
          "an array is null, or the count is 0");
  RequireNoFlags(flags);
  for (const Device& device : call.process().contexts.devices) RequirePaging(device);
  for (size_t i = 0; i < count; ++i) RequireManaged(call, addresses[i], sizes[i]);
  return stream;
}

}  // namespace

void MemAdvise(Call& call, CUdeviceptr address, size_t size, CUmem_advise advice, CUdevice device) {
  CurrentContext(call);
  Allocation& allocation = RequireManaged(call, address, size);
  Require(advice >= CU_MEM_ADVISE_SET_READ_MOSTLY && advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY,
          "the advice is unknown");
  const CUmemLocation place = NamesAPlace(advice) ? PlaceOfProcessor(call, device) : kNoLocation;
  Require(allocation.pool == nullptr, CUDA_ERROR_NOT_SUPPORTED,
          "memory from a pool takes no advice");
  const bool sets = advice % 2 == 1;
  for (PageAdvice* run : AdviceOn(allocation, address, size)) {
    if (advice <= CU_MEM_ADVISE_UNSET_READ_MOSTLY) {
      run->is_read_mostly = sets;
    } else if (advice <= CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION) {
      run->preferred = place;
    } else {
      run->accessors[device == CU_DEVICE_CPU ? kMaxGpus : device] = sets;
    }
  }
}

void MemAdviseV2(Call& call, CUdeviceptr address, size_t size, CUmem_advise advice,
                 CUmemLocation location) {
  Require(TypeOf(location) < kLocationHostNuma || advice < CU_MEM_ADVISE_SET_ACCESSED_BY,
          "advice on who accesses memory cannot name a NUMA node");
  MemAdvise(
      call, address, size, advice,
      NamesAPlace(advice) ? DeviceAt(call, location, CUDA_ERROR_INVALID_VALUE) : CU_DEVICE_CPU);
}

void MemPrefetchAsync(Call& call, CUdeviceptr address, size_t size, CUdevice device,
                      CUstream stream) {
  const StreamPtr on = FindStream(call, stream);
  RequireManaged(call, address, size);
  const CUmemLocation place = PlaceOfProcessor(call, device);
  RequirePaging(*on->context->device);
  SubmitHint(call, on);
  NotePrefetch(call, address, size, place);
}

void MemPrefetchAsyncV2(Call& call, CUdeviceptr address, size_t size, CUmemLocation location,
                        unsigned flags, CUstream stream) {
  RequireNoFlags(flags);
  MemPrefetchAsync(call, address, size, DeviceAt(call, location, CUDA_ERROR_INVALID_DEVICE),
                   stream);
  if (location.type >= kLocationHostNuma) NotePrefetch(call, address, size, location);
}

void MemPrefetchBatchAsync(Call& call, CUdeviceptr* addresses, size_t* sizes, size_t count,
                           CUmemLocation* places, size_t* starts, size_t place_count,
                           unsigned long long flags, CUstream stream) {
  const StreamPtr on = CheckRangeBatch(call, addresses, sizes, count, flags, stream);
  Require(places != nullptr && starts != nullptr && place_count > 0 && place_count <= count,
          "an array is null, or the count of locations is not from 1 to that of the ranges");
  Require(starts[0] == 0 && starts[place_count - 1] < count &&
              std::is_sorted(starts, starts + place_count),
          "the indices of the locations do not rise from 0 to within the batch");
  for (const CUmemLocation& place : std::span(places, place_count))
    DeviceAt(call, place, CUDA_ERROR_INVALID_VALUE);
  SubmitHint(call, on);
  for (size_t i = 0; i < count; ++i)
    NotePrefetch(call, addresses[i], sizes[i],
                 places[std::upper_bound(starts, starts + place_count, i) - starts - 1]);
}

// The contents become undefined, so each range is given the garbage of a fresh allocation.
void MemDiscardBatchAsync(Call& call, CUdeviceptr* addresses, size_t* sizes, size_t count,
                          unsigned long long flags, CUstream stream) {
  constexpr std::uint32_t kGarbage = 0xcd;
  const StreamPtr on = CheckRangeBatch(call, addresses, sizes, count, flags, stream);
  ForbidWhileCapturing(*on);
  for (size_t i = 0; i < count; ++i) {
    op::Fill fill = DescribeFill(addresses[i], 0, {std::min(sizes[i], kManagedPage)}, kGarbage, 1);
    ClaimRange(call.process(), fill);
    Submit(call, on, fill);
  }
}

void MemDiscardAndPrefetchBatchAsync(Call& call, CUdeviceptr* addresses, size_t* sizes,
                                     size_t count, CUmemLocation* places, size_t* starts,
                                     size_t place_count, unsigned long long flags,
                                     CUstream stream) {
  MemPrefetchBatchAsync(call, addresses, sizes, count, places, starts, place_count, flags, stream);
  MemDiscardBatchAsync(call, addresses, sizes, count, flags, stream);
}

void MemRangeGetAttribute(Call& call, void* data, size_t data_size, CUmem_range_attribute attribute,
                          CUdeviceptr address, size_t size) {
  Answer(CommonAdvice(call, address, size), attribute, data, data_size);
}

void MemRangeGetAttributes(Call& call, void** data, size_t* data_sizes,
                           CUmem_range_attribute* attributes, size_t count, CUdeviceptr address,
                           size_t size) {
  const PageAdvice advice = CommonAdvice(call, address, size);
  Require(data != nullptr && data_sizes != nullptr && attributes != nullptr && count > 0,
          "an array is null, or the count is 0");
  for (size_t i = 0; i < count; ++i) Answer(advice, attributes[i], data[i], data_sizes[i]);
}

void StreamAttachMemAsync(Call& call, CUstream stream, CUdeviceptr address, size_t size,
                          unsigned flags) {
  const StreamPtr on = FindStream(call, stream);
  const Allocation* allocation = call.process().memory.allocations.FindBase(address);
  Require(allocation != nullptr, "no allocation starts at the address");
  Require(allocation->kind == Allocation::Kind::kManaged, "the memory is not managed");
  Require(size == 0 || size == allocation->size,
          "the size is neither 0 nor that of the whole allocation");
  Require(
      flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST || flags == CU_MEM_ATTACH_SINGLE,
      "the flags are unknown");
  Require(flags != CU_MEM_ATTACH_SINGLE || !on->is_legacy(),
          "memory cannot be attached to the legacy stream alone");
}

}  // namespace cuseam::model
