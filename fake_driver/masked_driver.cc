#include "cuseam/fake_driver/masked_driver.h"

#include "cuseam/fake_driver/passthrough/mask.h"
#include "cuseam/fake_driver/profiles/exports.h"

namespace cuseam {
namespace {

// A thread's latest call through any mask, if the mask refused it.
struct Refusal {
  const IDriver* by = nullptr;
  EntryPoint entry{};
  model::Failure failure;
};
thread_local Refusal last_refusal;

class MaskOverTarget final : public MaskedDriver {
 public:
  MaskOverTarget(IDriver& target, const Release& release)
      : MaskedDriver(target), release_(release), mask_(target, release, /*any_runtime=*/false) {}

  int Version() const override { return release_.version; }
  std::string Origin() const override { return target().Origin() + " as " + release_.name(); }

  Result<> Supports(EntryPoint entry) const override {
    if (!Has(entry)) return tl::unexpected(UnavailableError(entry, Version()));
    return target().Supports(entry);
  }

  std::string WhyRefused(EntryPoint entry, CUresult code) const override {
    const auto& [by, refused, failure] = last_refusal;
    if (by == this && refused == entry && failure.code == code) return failure.reason;
    return target().WhyRefused(entry, code);
  }

  FoundFunction FindFunction(const std::string& name, int version) const override {
    const auto selection = internal::SelectExport(Version(), name, version, StreamMode::kLegacy);
    if (version > Version() || selection.selected == nullptr) return {};
    return target().FindFunction(name, version);
  }

 private:
  bool Has(EntryPoint entry) const { return FirstDriverWith(entry) <= Version(); }

  CUresult Intercept(const Invocation& call, const Proceed& proceed) override {
    last_refusal.by = nullptr;
    CUresult result = CUDA_SUCCESS;
    std::optional<model::Failure> failure = model::Attempt([&] {
      model::Require(Has(call.entry()), CUDA_ERROR_NOT_SUPPORTED,
                     "this driver does not have the call");
      mask_.Admit(call);
    });
    if (!failure) result = proceed();
    if (!failure && result == CUDA_SUCCESS) failure = model::Attempt([&] { mask_.Amend(call); });
    if (!failure) return result;
    last_refusal = {this, call.entry(), *std::move(failure)};
    return last_refusal.failure.code;
  }

  const Release release_;
  passthrough::Mask mask_;
};

}  // namespace

Result<std::unique_ptr<MaskedDriver>> MaskedDriver::Create(IDriver& target,
                                                           std::string_view release) {
  CUSEAM_ASSIGN_OR_RETURN(const Release chosen, ParseRelease(release));
  if (chosen.version > target.Version()) {
    return tl::unexpected(
        internal::TooOldError("looking like " + chosen.name(), chosen.version, target.Version()));
  }
  return std::make_unique<MaskOverTarget>(target, chosen);
}

}  // namespace cuseam
