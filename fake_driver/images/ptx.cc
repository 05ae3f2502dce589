// PTX that the driver would compile, and so checks in full.

#include "cuseam/fake_driver/images/formats.h"
#include "cuseam/fake_driver/images/ptx_versions.h"
#include "cuseam/fake_driver/ptx/check.h"

namespace cuseam::images {
namespace {

Kernel DescribeKernel(const ptx::KernelNeeds& needs) {
  const ptx::Function& declared = *needs.kernel;
  Kernel kernel{.name = std::string(declared.name),
                .shared_size = needs.shared_bytes,
                .local_size = needs.local_bytes,
                .max_threads = declared.max_threads,
                .required_block = declared.required_block,
                .required_cluster = declared.required_cluster,
                .needs_cluster = declared.needs_cluster,
                .is_exported = declared.linkage == ptx::Linkage::kVisible};
  for (const ptx::Variable& parameter : declared.parameters)
    kernel.parameters.push_back({parameter.offset, parameter.size});
  return kernel;
}

}  // namespace

Image ParsePtx(std::string_view text, Target target) {
  text = text.substr(0, text.find('\0'));
  const std::optional<ptx::Header> header = ptx::ReadHeader(text);
  Expect(header.has_value(), "the image is not PTX, a cubin or a fatbin");
  const int version = ParsePtxVersion(header->version, target.driver_version);
  const Architecture architecture = ParsePtxTarget(header->target, version);
  Expect(architecture.RunsOn(target.compute_capability, true), "the PTX is for another GPU",
         CUDA_ERROR_INVALID_PTX);

  auto unit = std::make_shared<const ptx::Unit>(std::string(text));
  ptx::Findings findings = ptx::Check(*unit);
  Image image{.variables = unit->Globals(),
              .source_architecture = architecture.number,
              .binary_architecture = target.compute_capability,
              .linkable = true,
              .imports = std::move(findings.imports),
              .exports = std::move(findings.exports),
              .source = {{[unit] { return unit; }}}};
  for (const ptx::KernelNeeds& needs : findings.kernels) {
    if (needs.shared_bytes > target.shared_memory)
      ptx::Refuse(needs.kernel->line,
                  "the kernel declares more shared memory than a block can have");
    const std::size_t most = MostParameterBytes(version, architecture);
    if (image.kernels.emplace_back(DescribeKernel(needs)).ParameterBytes() > most) {
      ptx::Refuse(needs.kernel->line,
                  "the kernel uses too much parameter space: this version and target allow " +
                      std::to_string(most) + " bytes");
    }
  }
  return image;
}

}  // namespace cuseam::images
