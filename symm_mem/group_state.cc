#include "cuseam/symm_mem/group_state.h"

#include <algorithm>

#include "cuseam/driver/check.h"
#include "cuseam/symm_mem/signature.h"

namespace cuseam::symm {

static_assert(sizeof(Workspace) <= GroupState::kScratchOffset);

Result<std::shared_ptr<GroupState>> GroupState::Create(
    IDriver& driver, std::unique_ptr<IBootstrap> bootstrap, const GroupOptions& options,
    const std::vector<std::optional<unsigned>>* nvlinks) {
  auto group = std::make_shared<GroupState>();
  group->options_ = options;
  // A bad timeout is refused by all ranks together, a step later.
  const bool is_usable =
      options.timeout.count() > 0 && options.timeout <= GroupOptions::kLongestTimeout;
  CUSEAM_ASSIGN_OR_RETURN(
      group->agreement_,
      Agreement::Meet(std::move(bootstrap), is_usable ? options.timeout : GroupOptions().timeout));
  CUSEAM_ASSIGN_OR_RETURN(group->survey_, TakeSurvey(driver, *group->agreement_, options));
  group->options_.context = group->place().context;
  group->options_.nvml = nullptr;
  if (nvlinks != nullptr) group->survey_.nvlinks = *nvlinks;
  CUSEAM_RETURN_IF_ERROR(group->Open());
  return group;
}

// In a forked child the watchdog is gone, and all of this is still the parent's.
GroupState::~GroupState() {
  if (launcher_ == nullptr) return;
  if (place().driver->InheritedByFork()) {
    [[maybe_unused]] const Launcher* abandoned = launcher_.release();
    return;
  }
  agreement_->Leave();
}

Result<> GroupState::Open() {
  const auto current = place().Enter();
  CUSEAM_RETURN_IF_ERROR(
      agreement_->Agree(current.and_then([&](auto&&) { return CreateStream(*place().driver); })
                            .map([&](OwnedStream&& stream) { stream_ = std::move(stream); })));
  CUSEAM_ASSIGN_OR_RETURN(workspace_, TakeSlice(kScratchOffset + kScratchSize));
  CUSEAM_RETURN_IF_ERROR(agreement_->Agree(
      Launcher::Create(survey_, *agreement_, workspace_.addresses, options_.timeout)
          .map([&](std::unique_ptr<Launcher>&& launcher) { launcher_ = std::move(launcher); })));
  if (survey_.multicast) survey_.multicast = TestMulticast();
  return agreement_->status();
}

Result<std::shared_ptr<Physical>> GroupState::NewZeros(std::size_t size) const {
  IDriver& driver = *place().driver;
  CUSEAM_ASSIGN_OR_RETURN(const auto current, place().Enter());
  CUSEAM_ASSIGN_OR_RETURN(
      Physical physical,
      Physical::Create(driver, place().device, size, survey_.granularity, survey_.handle_type));
  CUSEAM_CALL_OR_RETURN(driver, MemsetD8Async, physical.mapping.address(), 0, physical.size,
                        stream_.get());
  const Result<> cleared = CUSEAM_CALL(driver, StreamSynchronize, stream_.get());
  if (!cleared) place().Drain();
  return cleared.map([&] { return std::make_shared<Physical>(std::move(physical)); });
}

Result<Slice> GroupState::TakeSlice(std::size_t size) {
  constexpr std::size_t kAlignment = 512;
  if (slab_ == nullptr || size > slab_->ours().size - slab_used_) {
    CUSEAM_ASSIGN_OR_RETURN(slab_, SharedRegion::Create(survey_, *agreement_, NewZeros(size)));
    slab_used_ = 0;
  }
  Slice slice{slab_, slab_->addresses()};
  for (CUdeviceptr& address : slice.addresses) address += slab_used_;
  slab_used_ += (size + kAlignment - 1) / kAlignment * kAlignment;
  return slice;
}

Result<> GroupState::CopyToDevice(CUdeviceptr to, std::span<const std::byte> bytes) const {
  CUSEAM_ASSIGN_OR_RETURN(const auto current, place().Enter());
  CUSEAM_CALL_OR_RETURN(*place().driver, MemcpyHtoDAsync, to, bytes.data(), bytes.size(),
                        stream_.get());
  const Result<> copied = CUSEAM_CALL(*place().driver, StreamSynchronize, stream_.get());
  if (!copied) place().Drain();
  return copied;
}

// Each rank sums one vector through the switch, and stores it to all.
Result<> GroupState::TestMulticast() {
  constexpr std::size_t kLanes = 4;
  const int ranks = agreement_->size();
  CUSEAM_ASSIGN_OR_RETURN(const auto multicast,
                          MulticastMapping::Create(survey_, *agreement_, slab_->ours()));
  if (ranks > kMostCollectiveRanks) return {};  // No collective will use it.

  std::vector<float> values(kLanes * ranks);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>((i + 1) << agreement_->rank());
  CUSEAM_RETURN_IF_ERROR(
      agreement_->Agree(CopyToDevice(scratch(), std::as_bytes(std::span(values)))));

  const CUdeviceptr ours = multicast->address() + kScratchOffset + 16 * agreement_->rank();
  const Transfer transfer{
      .meeting = {.signature = Signature{Collective::kAllReduce, kLanes}.Encode()},
      .count = kLanes,
      .multicast_source = ours,
      .multicast_destination = ours};
  const Result<> ran =
      Enqueue([&]() -> Result<> {
        CUSEAM_RETURN_IF_ERROR(launcher_->Run(Kernel::kSumFloat32, transfer, 16, stream_.get()));
        CUSEAM_CALL_OR_RETURN(*place().driver, StreamSynchronize, stream_.get());
        return CUSEAM_CALL(*place().driver, MemcpyDtoHAsync, values.data(), scratch(),
                           4 * values.size(), stream_.get());
      }).and_then([&] { return Synchronize(stream_.get()); });
  if (!ran) place().Drain();
  CUSEAM_RETURN_IF_ERROR(ran);

  bool is_right = true;
  for (std::size_t i = 0; i < values.size(); ++i)
    is_right &= values[i] == static_cast<float>((i + 1) * ((1 << ranks) - 1));
  const Error wrong{ErrorKind::kDeviceLacksFeature, CUDA_ERROR_NOT_SUPPORTED,
                    "multimem gave wrong sums in its self-test"};
  return agreement_->Agree(is_right ? Result<>() : tl::unexpected(wrong));
}

std::uint64_t GroupState::NumberSubgroup(const std::vector<int>& ranks) {
  const std::lock_guard lock(mutex_);
  return ++subgroups_[ranks];
}

Result<> GroupState::EnqueueCopy(CUdeviceptr to, CUdeviceptr from, std::size_t size,
                                 CUstream stream) const {
  return Enqueue(
      [&] { return CUSEAM_CALL(*place().driver, MemcpyDtoDAsync, to, from, size, stream); });
}

Result<> GroupState::Synchronize(CUstream stream) const {
  const Result<> waited = place().Enter().and_then(
      [&](auto&& /*scope*/) { return CUSEAM_CALL(*place().driver, StreamSynchronize, stream); });
  if (!waited) agreement_->Break(BlameRank(agreement_->rank(), waited.error()));
  return Check();
}

Result<> GroupState::Check() const {
  launcher_->watchdog().Check();
  return agreement_->status();
}

MemoryState::~MemoryState() {
  if (!may_be_in_use || group->place().driver->InheritedByFork()) return;
  group->place().Drain();
  for (const CUdeviceptr address : pad.addresses)
    group->launcher().watchdog().Forget(address, group->options().pad_size);
}

BufferState::~BufferState() {
  if (physical.use_count() == 1) group->place().Drain();
}

}  // namespace cuseam::symm
