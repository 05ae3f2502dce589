// --query-gpu and --query-compute-apps.

#include <algorithm>
#include <vector>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/smi/dates.h"
#include "cuseam/fake_driver/smi/ending.h"
#include "cuseam/fake_driver/smi/fields.h"
#include "cuseam/fake_driver/smi/outputs.h"

namespace cuseam::smi {
namespace {

// A family of fields was renamed, and answers to both names since.
constexpr std::string_view kOldReasons = "clocks_throttle_reasons.";
constexpr std::string_view kNewReasons = "clocks_event_reasons.";

std::string WithPrefix(std::string name, std::string_view from, std::string_view to) {
  const bool is_renamed = name.starts_with(from) && OwnBranch() >= branch::kEventReasons;
  return is_renamed ? name.replace(0, from.size(), to) : name;
}

template <class Subject>
const Field<Subject>& FindField(std::span<const Field<Subject>> fields, const std::string& name) {
  const std::string wanted = WithPrefix(name, kNewReasons, kOldReasons);
  for (const Field<Subject>& field : fields) {
    if (std::ranges::count(internal::Split(field.names, ' '), wanted) == 0) continue;
    if (field.first_branch <= OwnBranch()) return field;
  }
  if (std::is_same_v<Subject, nvmlDevice_t> && IsUnmodelledField(name))
    throw NotModelled{"--query-gpu=" + name};
  throw Ending{Status::kBadArgument, "Field \"" + name + "\" is not a valid field to query.\n\n"};
}

template <class Subject>
std::string Heading(const Field<Subject>& field) {
  const std::string name =
      WithPrefix(internal::Split(field.names, ' ').front(), kOldReasons, kNewReasons);
  return field.unit.empty() ? name : name + " [" + std::string(field.unit) + "]";
}

template <class Subject>
std::string Cell(const Field<Subject>& field, std::type_identity_t<Subject> subject,
                 bool has_units) {
  try {
    return field.read(subject) +
           (has_units && !field.unit.empty() ? " " + std::string(field.unit) : "");
  } catch (const NvmlError& error) {
    if (error.code != NVML_ERROR_NOT_SUPPORTED) return "[" + Describe(error) + "]";
    return field.names == "temperature.memory" ? "N/A" : "[N/A]";
  }
}

template <class Subject, class Subjects>
std::string FormatCsv(const Request& request, std::span<const Field<Subject>> known,
                      const Subjects& subjects) {
  std::vector<const Field<Subject>*> fields;
  for (const std::string& name : internal::Split(request.fields, ',')) {
    if (!name.empty()) fields.push_back(&FindField(known, name));
  }
  if (!request.format.is_valid)
    throw Ending{Status::kBadArgument, "Format modifier is not recognized.\n"};
  const auto line = [&](auto cell) {
    std::vector<std::string> cells(fields.size());
    std::ranges::transform(fields, cells.begin(), cell);
    return internal::Join(cells) + "\n";
  };
  std::string text;
  if (request.format.has_header) text = line([](const auto* field) { return Heading(*field); });
  for (const auto& subject : subjects) {
    text +=
        line([&](const auto* field) { return Cell(*field, subject, request.format.has_units); });
  }
  return text;
}

}  // namespace

std::string FormatQuery(const Request& request, const Gpus& gpus) {
  return request.kind == Request::Kind::kQueryGpus
             ? FormatCsv(request, GpuFields(), gpus)
             : FormatCsv(request, ProcessFields(), ProcessesOn(gpus));
}

std::string ReadField(nvmlDevice_t gpu, std::string_view name) {
  return FindField(GpuFields(), std::string(name)).read(gpu);
}

}  // namespace cuseam::smi
