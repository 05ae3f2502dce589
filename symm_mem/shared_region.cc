#include "cuseam/symm_mem/shared_region.h"

#include "cuseam/driver/check.h"

namespace cuseam::symm {
namespace {

Result<Gathered<FabricBytes>> Offer(Agreement& agreement, const Result<Exported>& ours) {
  return agreement.Gather(Step::kShare, ours.map([](const Exported& it) { return it.fabric; }),
                          ours ? ours->descriptor.get() : -1);
}

}  // namespace

Result<std::unique_ptr<MulticastMapping>> MulticastMapping::Create(const Survey& survey,
                                                                   Agreement& agreement,
                                                                   const Physical& ours) {
  IDriver& driver = *survey.place.driver;
  const CUdevice device = survey.place.device;
  std::unique_ptr<MulticastMapping> multicast(new MulticastMapping(device, ours.size));
  OwnedMemoryHandle& handle = multicast->handle_;

  const auto create = [&]() -> Result<Exported> {
    const CUmulticastObjectProp properties{static_cast<unsigned>(agreement.size()), ours.size,
                                           ours.type, 0};
    CUmemGenericAllocationHandle created = 0;
    CUSEAM_CALL_OR_RETURN(driver, MulticastCreate, &created, &properties);
    handle = {driver, created};
    return Export(driver, created, ours.type);
  };
  CUSEAM_ASSIGN_OR_RETURN(const auto offers,
                          Offer(agreement, agreement.rank() == 0 ? create() : Exported()));

  const auto join = [&]() -> Result<> {
    if (!handle) {
      CUSEAM_ASSIGN_OR_RETURN(handle,
                              Import(driver, ours.type, offers.values[0], offers.descriptors[0]));
    }
    return CUSEAM_CALL(driver, MulticastAddDevice, handle.get(), device);
  };
  CUSEAM_RETURN_IF_ERROR(agreement.Agree(join()));

  const Result<> bound =
      CUSEAM_CALL(driver, MulticastBindMem, handle.get(), 0, ours.handle.get(), 0, ours.size, 0);
  if (bound) multicast->binding_ = internal::Provenance(driver);
  CUSEAM_RETURN_IF_ERROR(agreement.Agree(bound));

  CUSEAM_RETURN_IF_ERROR(agreement.Agree(
      Mapping::Create(driver, device, handle.get(), ours.size, survey.granularity)
          .map([&](Mapping&& mapping) { multicast->mapping_ = std::move(mapping); })));
  return multicast;
}

MulticastMapping::~MulticastMapping() {
  mapping_ = Mapping();
  if (IDriver* driver = binding_.DriverForCleanUp()) {
    internal::WarnIfFailed(
        internal::CheckRelease(*driver, EntryPoint::kMulticastUnbind,
                               driver->MulticastUnbind(handle_.get(), device_, 0, size_)));
  }
}

Result<std::shared_ptr<SharedRegion>> SharedRegion::Create(
    const Survey& survey, Agreement& agreement, const Result<std::shared_ptr<Physical>>& ours) {
  IDriver& driver = *survey.place.driver;
  CUSEAM_ASSIGN_OR_RETURN(const auto offers,
                          Offer(agreement, ours.and_then([&](const auto& physical) {
                            return Export(driver, physical->handle.get(), physical->type);
                          })));

  auto region = std::make_shared<SharedRegion>();
  region->ours_ = *ours;
  const auto map_all = [&]() -> Result<> {
    const Physical& physical = region->ours();
    for (int peer = 0; peer < agreement.size(); ++peer) {
      if (peer != agreement.rank()) {
        CUSEAM_ASSIGN_OR_RETURN(
            const OwnedMemoryHandle handle,
            Import(driver, physical.type, offers.values[peer], offers.descriptors[peer]));
        CUSEAM_ASSIGN_OR_RETURN(
            region->theirs_.emplace_back(),
            Mapping::Create(driver, survey.place.device, handle.get(), physical.size, 0));
      }
      region->addresses_.push_back(
          (peer != agreement.rank() ? region->theirs_.back() : physical.mapping).address());
    }
    return {};
  };
  CUSEAM_RETURN_IF_ERROR(agreement.Agree(map_all()));
  return region;
}

}  // namespace cuseam::symm
