#include "cuseam/fake_driver/profiles/machine_file.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <map>
#include <sstream>

// With assertions on, toml++ aborts on some malformed files; in a release build it assumes them.
#define TOML_ASSERT(condition) static_cast<void>(0)
#undef NDEBUG

#include <toml++/toml.h>

#include "cuseam/driver/text.h"
#include "cuseam/driver/version.h"
#include "cuseam/fake_driver/profiles/gpu_settings.h"
#include "cuseam/fake_driver/profiles/settings.h"

namespace cuseam {
namespace {

using internal::FoldKey;
using internal::Quote;

tl::unexpected<Error> ErrorAt(const toml::source_region& place, const std::string& message) {
  return BadArgument(std::to_string(place.begin.line) + ":" + std::to_string(place.begin.column) +
                     ": " + message);
}

// The characters of a value that is on one line. Columns count characters, and not bytes.
std::string_view AsWritten(const toml::source_region& place, std::string_view document) {
  for (auto line = place.begin.line; line > 1; --line) {
    document.remove_prefix(document.find('\n') + 1);
  }
  const auto is_inside_character = [&] { return (document.front() & 0xc0) == 0x80; };
  for (auto column = place.begin.column; column > 1 && !document.empty(); --column) {
    do {
      document.remove_prefix(1);
    } while (!document.empty() && is_inside_character());
  }
  return document.substr(0, place.end.column - place.begin.column);
}

// `driver = 12.2` and `driver = "12.2"` both become "12.2", and 12.10 does not become 12.1.
Result<std::string> AsText(const toml::node& node, std::string_view document) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  if (const auto* real = node.as_floating_point()) {
    const std::string_view written = AsWritten(node.source(), document);
    if (written.find_first_not_of("0123456789.") == std::string_view::npos) {
      return std::string(written);
    }
    char digits[32];
    const std::string text(digits, std::to_chars(digits, std::end(digits), real->get()).ptr);
    return internal::ParseCount(text) ? text + ".0" : text;
  }
  return BadArgument("expected text or a number");
}

struct Entry {
  const toml::key* key;
  const toml::node* value;
  std::string_view document;

  std::string_view name() const { return key->str(); }

  // Hands the value to `set` as text, and gives any error its place. The items of an array go
  // one at a time if `one_at_a_time`, and otherwise joined by commas.
  template <class Setter>
  Result<> Apply(Setter set, bool one_at_a_time = false) const {
    const auto apply = [&](const toml::node& node, const Result<std::string>& text) -> Result<> {
      const Result<> applied = text.and_then(set);
      if (applied) return {};
      return ErrorAt(node.source(), Quote(name()) + ": " + applied.error().message);
    };
    const toml::array* array = value->as_array();
    // A table is never a valid value, but the key's own error says more.
    if (array == nullptr)
      return apply(*value, value->is_table() ? "[a table]" : AsText(*value, document));
    std::vector<std::string> items;
    for (const toml::node& item : *array) {
      const Result<std::string> text = AsText(item, document);
      if (one_at_a_time || !text) CUSEAM_RETURN_IF_ERROR(apply(item, text));
      items.push_back(*text);
    }
    return one_at_a_time ? Result<>() : apply(*value, internal::Join(items, ","));
  }
};

using Entries = std::map<std::string, Entry>;  // By folded key.

Result<Entries> EntriesOf(const toml::node& node, std::string_view document,
                          std::string_view example) {
  const toml::table* table = node.as_table();
  if (table == nullptr) return ErrorAt(node.source(), "expected a table: " + std::string(example));
  Entries entries;
  for (const auto& [key, value] : *table) {
    if (!entries.emplace(FoldKey(key.str()), Entry{&key, &value, document}).second) {
      return ErrorAt(key.source(), Quote(key.str()) + " is given twice");
    }
  }
  return entries;
}

std::optional<Entry> Take(Entries& entries, const std::string& key) {
  auto taken = entries.extract(key);
  return taken ? std::optional(taken.mapped()) : std::nullopt;
}

Result<GpuModel> ReadGpu(const Entry& definition) {
  CUSEAM_ASSIGN_OR_RETURN(Entries entries,
                          EntriesOf(*definition.value, definition.document, "[gpu.NAME]"));
  const std::optional<Entry> base = Take(entries, "base");
  Result<GpuModel> gpu = internal::DeriveGpu(
      definition.name(), base ? AsText(*base->value, base->document).value_or("") : "H100");
  if (!gpu) return ErrorAt(definition.key->source(), gpu.error().message);

  const auto set = [&](const Entry& entry, auto setter) {
    return entry.Apply([&](const std::string& text) { return setter(*gpu, entry.name(), text); });
  };
  const std::optional<Entry> gpcs = Take(entries, "gpcs");  // Last: it must fit the SM count.
  if (const std::optional<Entry> table = Take(entries, "attributes")) {
    CUSEAM_ASSIGN_OR_RETURN(const Entries attributes,
                            EntriesOf(*table->value, table->document, "[gpu.NAME.attributes]"));
    for (const auto& [key, entry] : attributes) {
      CUSEAM_RETURN_IF_ERROR(set(entry, internal::SetGpuAttribute));
    }
  }
  for (const auto& [key, entry] : entries) {
    CUSEAM_RETURN_IF_ERROR(set(entry, internal::SetGpuSetting));
  }
  if (gpcs) CUSEAM_RETURN_IF_ERROR(set(*gpcs, internal::SetGpuSetting));
  return gpu;
}

Result<> CheckFormat(const std::string& text) {
  if (internal::Fold(text) == std::to_string(kMachineFileFormat)) return {};
  return BadArgument("this cuseam reads format " + std::to_string(kMachineFileFormat) + ", not " +
                     Quote(text));
}

Result<MachineDescription> ReadMachine(std::string_view document) {
  const toml::table table = toml::parse(document);
  if (document.starts_with("\uFEFF")) document.remove_prefix(3);  // It takes no column.
  MachineDescription machine;
  CUSEAM_ASSIGN_OR_RETURN(Entries entries, EntriesOf(table, document, ""));
  if (const std::optional<Entry> format = Take(entries, "format")) {
    CUSEAM_RETURN_IF_ERROR(format->Apply(CheckFormat));
  }
  if (const std::optional<Entry> gpus = Take(entries, "gpu")) {
    CUSEAM_ASSIGN_OR_RETURN(
        const Entries definitions,
        EntriesOf(*gpus->value, document,
                  "[gpu.NAME] defines a GPU, and gpus = \"8xH100\" lists them"));
    if (definitions.size() > kMaxGpus) {
      return ErrorAt(gpus->key->source(), "a file defines at most 72 GPUs");
    }
    for (const auto& [key, definition] : definitions) {
      CUSEAM_ASSIGN_OR_RETURN(GpuModel gpu, ReadGpu(definition));
      machine.custom_gpus.push_back(std::move(gpu));
    }
  }
  const auto apply = [&](const std::string& key, const Entry& entry) {
    const auto set = [&](const std::string& text) { return machine.Set(entry.name(), text); };
    return entry.Apply(set, internal::IsListSetting(key));
  };
  const std::optional<Entry> faults = Take(entries, "fail");  // Last: some override other keys.
  for (const auto& [key, entry] : entries) CUSEAM_RETURN_IF_ERROR(apply(key, entry));
  if (faults) CUSEAM_RETURN_IF_ERROR(apply("fail", *faults));
  return machine;
}

// toml++ recurses once for each part of a dotted key, with no limit of its own.
Result<> CheckNesting(std::string_view text) {
  constexpr int kMostDots = 64;
  int line = 1;
  int dots = 0;
  for (const char letter : text) {
    if (letter == '\n') ++line;
    dots = letter == '\n' ? 0 : dots + static_cast<int>(letter == '.');
    if (dots > kMostDots)
      return BadArgument(std::to_string(line) + ":1: more than 64 dots in a line");
  }
  return {};
}

Result<MachineDescription> Parse(std::string_view text) {
  if (text.size() > kMaxMachineFileSize) return BadArgument("1:1: a machine file is at most 1 MiB");
  CUSEAM_RETURN_IF_ERROR(CheckNesting(text));
  try {
    return ReadMachine(text);
  } catch (const toml::parse_error& error) {
    return ErrorAt(error.source(), std::string(error.description()) +
                                       ". The file is TOML, as in gpus = \"8xH100\"");
  }
}

template <class Items>
void WriteList(std::ostream& out, const char* key, const Items& items) {
  if (items.empty()) return;
  out << key << " = [\n";
  for (const std::string& item : items) out << "  " << toml::value(item) << ",\n";
  out << "]\n";
}

void WriteGpu(std::ostream& out, const GpuModel& gpu) {
  out << "\n[gpu." << toml::value(gpu.key) << "]\nbase = " << toml::value(gpu.base)
      << "\nname = " << toml::value(gpu.name) << "\nmemory = " << gpu.memory
      << "\nnvlinks = " << gpu.nvlinks << "\n";
  // What is as its base has it is left out, so that an older cuseam reads the file too.
  const GpuModel base = internal::DeriveGpu(gpu.key, gpu.base).value_or(GpuModel());
  if (gpu.peer_access != base.peer_access) out << "peer_access = " << gpu.peer_access << "\n";
  const bool is_like_base = gpu.compute_capability() == base.compute_capability();
  if (gpu.first_driver && (gpu.first_driver != base.first_driver || !is_like_base))
    out << "first_driver = \"" << FormatVersion(*gpu.first_driver) << "\"\n";
  if (gpu.last_driver) out << "last_driver = \"" << FormatVersion(*gpu.last_driver) << "\"\n";
  out << "gpcs = [";
  for (const int& sms : gpu.gpcs) out << (&sms == gpu.gpcs.data() ? "" : ", ") << sms;
  out << "]\n\n[gpu." << toml::value(gpu.key) << ".attributes]\n";
  for (const internal::DeviceAttribute& attribute : internal::DeviceAttributes()) {
    if (gpu.attributes.contains(attribute.id)) {
      out << attribute.name << " = " << gpu.Attribute(attribute.id) << "\n";
    }
  }
}

// The GPUs in use that are not built in, once each.
std::vector<const GpuModel*> CustomGpusOf(const MachineDescription& machine) {
  std::vector<const GpuModel*> custom;
  for (const GpuModel& gpu : machine.gpus) {
    const auto same_key = [&](const GpuModel* other) { return other->key == gpu.key; };
    if (gpu.key != gpu.base && std::ranges::none_of(custom, same_key)) custom.push_back(&gpu);
  }
  return custom;
}

}  // namespace

Result<MachineDescription> ParseMachineFile(std::string_view text, const std::string& source) {
  Result<MachineDescription> machine = Parse(text);
  if (!machine) return BadArgument(source + ":" + machine.error().message);
  return machine;
}

std::string FormatMachineFile(const MachineDescription& machine) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << std::boolalpha << "format = " << kMachineFileFormat << "\ndriver = \""
      << FormatDriver(machine) << "\"\ngpus = " << toml::value(FormatGpus(machine))
      << "\ntopology = \"" << internal::NameOf(machine.topology)
      << "\"\nmulticast_slots = " << machine.multicast_slots << "\nkernels = \""
      << internal::NameOf(machine.kernels) << "\"\n";
  if (machine.imex_channel) out << "imex = " << *machine.imex_channel << "\n";
  if (machine.init_error != CUDA_SUCCESS) out << "init_error = " << machine.init_error << "\n";
  if (machine.nvml_init_error != 0) out << "nvml_init_error = " << machine.nvml_init_error << "\n";
  if (machine.peer_access) out << "peer_access = " << *machine.peer_access << "\n";
  if (machine.nvidia_smi) out << "nvidia_smi = " << *machine.nvidia_smi << "\n";
  if (!machine.unversioned_libraries) out << "unversioned_libraries = false\n";
  if (machine.runtime) out << "runtime = \"" << machine.runtime->name() << "\"\n";
  if (!machine.has_nvml) {
    out << "nvml = \"absent\"\n";
  } else if (machine.nvml) {
    out << "nvml = \"" << machine.nvml->name() << "\"\n";
  }
  if (machine.timeout_seconds) out << "timeout = " << toml::value(*machine.timeout_seconds) << "\n";
  const MachineDescription usual;
  if (machine.schedule != usual.schedule)
    out << "schedule = \"" << FormatSchedule(machine) << "\"\n";
  if (machine.flush_after_seconds != usual.flush_after_seconds) {
    out << "flush_after = " << toml::value(machine.flush_after_seconds) << "\n";
  }
  if (machine.hang_after_seconds != usual.hang_after_seconds) {
    out << "hang_after = " << toml::value(machine.hang_after_seconds) << "\n";
  }
  std::vector<std::string> faults;
  std::ranges::transform(machine.faults, std::back_inserter(faults), &FaultRule::ToString);
  std::ranges::transform(machine.lost_gpus, std::back_inserter(faults), &LostGpu::ToString);
  WriteList(out, "fail", faults);
  WriteList(out, "hide", machine.hidden);
  WriteList(out, "stand_ins", machine.stand_ins);
  if (machine.checks_races || machine.checks_uninitialized) {
    out << "check = \"" << (machine.checks_races ? "races" : "")
        << (machine.checks_races && machine.checks_uninitialized ? "," : "")
        << (machine.checks_uninitialized ? "uninitialized" : "") << "\"\n";
  }
  std::vector<std::string> suppressions;
  std::ranges::transform(machine.suppressions, std::back_inserter(suppressions),
                         &Suppression::ToString);
  WriteList(out, "suppress", suppressions);
  for (const GpuModel* gpu : CustomGpusOf(machine)) WriteGpu(out, *gpu);
  return out.str();
}

}  // namespace cuseam
