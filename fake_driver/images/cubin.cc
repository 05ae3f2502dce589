// A cubin is an ELF file. Its symbols and its .nv.info sections describe the kernels.

#include <gelf.h>

#include <algorithm>
#include <map>
#include <memory>

#include "cuseam/fake_driver/images/formats.h"

namespace cuseam::images {
namespace {

constexpr unsigned char kEntrySymbol = 0x10;
constexpr unsigned char kManagedSymbol = 0x04;

enum Attribute : unsigned char {
  kMaxThreads = 0x05,
  kRequiredThreads = 0x10,
  kFrameSize = 0x11,
  kParameter = 0x17,
  kRegisters = 0x2f,
  kToolkit = 0x37,
  kClusterSize = 0x3d,
  kExplicitCluster = 0x3e,
  kLargeParameter = 0x45,
};

struct Section {
  std::string_view name;
  GElf_Shdr header{};
  std::string_view content;
};

class Cubin {
 public:
  explicit Cubin(std::string_view bytes) : bytes_(bytes) {
    static const unsigned kVersion = elf_version(EV_CURRENT);
    elf_.reset(kVersion != EV_NONE ? elf_memory(bytes_.data(), bytes_.size()) : nullptr);
    std::size_t names = 0;
    Expect(gelf_getehdr(elf_.get(), &header_) != nullptr && header_.e_machine == EM_CUDA &&
               header_.e_ident[EI_CLASS] == ELFCLASS64 && header_.e_ident[EI_DATA] == ELFDATA2LSB &&
               elf_getshdrstrndx(elf_.get(), &names) == 0,
           "the ELF file is not a cubin");
    sections_.emplace_back();
    for (Elf_Scn* each = nullptr; (each = elf_nextscn(elf_.get(), each)) != nullptr;) {
      Section& section = sections_.emplace_back();
      Expect(gelf_getshdr(each, &section.header) != nullptr, "a section's header is corrupt");
      section.name = String(names, section.header.sh_name);
      if (HasContent(section)) {
        section.content = Slice(bytes_, section.header.sh_offset, section.header.sh_size);
      }
      by_name_[section.name] = sections_.size() - 1;
    }
    Expect(sections_.size() > 1, "the cubin is truncated");
  }

  // The second layout, from toolkit 12.8 on, moved the architecture and dropped the toolkit.
  bool has_second_layout() const { return header_.e_ident[EI_ABIVERSION] >= 8; }
  const GElf_Ehdr& header() const { return header_; }

  // Empty if there is none.
  const Section& Named(const std::string& name) const {
    const auto found = by_name_.find(name);
    return sections_[found != by_name_.end() ? found->second : 0];
  }

  const std::vector<Section>& sections() const { return sections_; }

  const Section& At(std::size_t index) const {
    return sections_[index < sections_.size() ? index : 0];
  }

  std::string_view String(std::size_t table, std::size_t offset) const {
    const char* text = elf_strptr(elf_.get(), table, offset);
    Expect(text != nullptr, "a name is outside its table");
    return text;
  }

 private:
  // Relocatable cubins give their empty sections types of NVIDIA's own.
  static bool HasContent(const Section& section) {
    return section.header.sh_type != SHT_NOBITS && section.name != ".nv.global" &&
           !section.name.starts_with(".nv.shared") && !section.name.starts_with(".nv.local");
  }

  struct End {
    void operator()(Elf* elf) const { elf_end(elf); }
  };

  std::string bytes_;  // libelf wants them writable.
  std::unique_ptr<Elf, End> elf_;
  GElf_Ehdr header_{};
  std::vector<Section> sections_;
  std::map<std::string_view, std::size_t, std::less<>> by_name_;
};

// A record is a format, an attribute and two bytes. In format 4 those give the size of a payload.
template <class Visit>
void ForEachAttribute(std::string_view records, Visit visit) {
  while (!records.empty()) {
    const std::string_view head = Slice(records, 0, 4);
    const std::string_view payload =
        Slice(records, 4, head[0] == 4 ? Read<std::uint16_t>(head, 2) : 0);
    visit(static_cast<unsigned char>(head[1]), payload);
    records.remove_prefix(head.size() + payload.size());
  }
}

void RequireToolkitFits(std::uint32_t toolkit, Target target) {
  Expect(toolkit / 10 <= static_cast<std::uint32_t>(target.driver_version / 1000),
         "the cubin is from a newer major toolkit than the driver");
}

Kernel ReadKernel(const Cubin& cubin, const std::string& name, Target target) {
  Kernel kernel{.name = name, .shared_size = cubin.Named(".nv.shared." + name).header.sh_size};
  // From sm_90 on, the section also holds the driver's reserved kilobyte.
  if (target.compute_capability >= 90)
    kernel.shared_size -= std::min<std::size_t>(kernel.shared_size, 1024);
  Expect(kernel.shared_size <= kLargestImage, "a kernel has an impossible amount of shared memory");

  std::map<std::uint16_t, Parameter> parameters;
  ForEachAttribute(cubin.Named(".nv.info." + name).content,
                   [&](int attribute, std::string_view payload) {
                     if (attribute == kToolkit)
                       RequireToolkitFits(Read<std::uint32_t>(payload), target);
                     if (attribute == kRequiredThreads)
                       kernel.required_block = Read<Extent>(payload);
                     if (attribute == kClusterSize) kernel.required_cluster = Read<Extent>(payload);
                     if (attribute == kExplicitCluster) kernel.needs_cluster = true;
                     if (attribute == kMaxThreads) {
                       const auto [x, y, z] = Read<Extent>(payload);
                       kernel.max_threads = x * y * z;
                     }
                     if (attribute == kParameter || attribute == kLargeParameter) {
                       const auto packed = Read<std::uint32_t>(payload, 8);
                       parameters[Read<std::uint16_t>(payload, 4)] = {
                           Read<std::uint16_t>(payload, 6),
                           attribute == kParameter ? packed >> 18 : packed & 0xffff};
                     }
                   });
  for (const auto& [ordinal, parameter] : parameters) {
    Expect(parameter.offset >= kernel.ParameterBytes(), "a kernel's parameters overlap");
    kernel.parameters.push_back(parameter);
  }
  return kernel;
}

Variable ReadVariable(const Section& section, const Elf64_Sym& symbol, std::string_view name) {
  using enum Variable::Space;
  Variable variable{.name = std::string(name),
                    .size = symbol.st_size,
                    .is_private = ELF64_ST_BIND(symbol.st_info) == STB_LOCAL};
  variable.space = (symbol.st_other & kManagedSymbol) != 0    ? kManaged
                   : section.name.starts_with(".nv.constant") ? kConstant
                                                              : kGlobal;
  if (!section.content.empty())
    variable.initial = Slice(section.content, symbol.st_value, symbol.st_size);
  return variable;
}

// Where a variable's initial value has the address of another.
void ReadAddresses(const Cubin& cubin, const Elf64_Sym& of, Variable& variable) {
  const Section& symbols = cubin.Named(".symtab");
  const std::string section(cubin.At(of.st_shndx).name);
  for (const bool has_addends : {false, true}) {
    const std::string_view records =
        cubin.Named((has_addends ? ".rela" : ".rel") + section).content;
    for (std::size_t at = 0; at < records.size();
         at += has_addends ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel)) {
      const auto record = Read<Elf64_Rel>(records, at);
      const std::size_t offset = record.r_offset - of.st_value;
      if (offset >= variable.initial.size() ||
          variable.initial.size() - offset < sizeof(std::uint64_t))
        continue;
      const auto target =
          Read<Elf64_Sym>(symbols.content, ELF64_R_SYM(record.r_info) * sizeof(Elf64_Sym));
      variable.addresses.push_back(
          {offset, std::string(cubin.String(symbols.header.sh_link, target.st_name)),
           has_addends ? Read<Elf64_Rela>(records, at).r_addend
                       : Read<std::int64_t>(variable.initial, offset)});
    }
  }
}

// With line information, a cubin has the text of each unit that it was made from, with a NUL for
// each newline and without comments.
Source SourceInLineInformation(const Cubin& cubin) {
  constexpr std::string_view kStart = "\n.version ";
  Source source;
  for (const Section& section : cubin.sections()) {
    if (!section.name.starts_with(".nv_debug_ptx_txt")) continue;
    std::string text = "\n" + std::string(section.content);
    std::ranges::replace(text, '\0', '\n');
    for (std::size_t from = 1, start = text.find(kStart); start != std::string::npos;
         from = start) {
      start = text.find(kStart, start + 1);
      source.units.emplace_back([part = text.substr(from, start - from)] {
        return std::make_shared<const ptx::Unit>(part);
      });
    }
  }
  return source;
}

}  // namespace

Image ParseCubin(std::string_view bytes, Target target) {
  const Cubin cubin(bytes);
  const GElf_Ehdr& header = cubin.header();
  const auto flags_at = [&](int shift) { return static_cast<int>(header.e_flags >> shift & 0xff); };
  Image image{.source_architecture = flags_at(cubin.has_second_layout() ? 8 : 16),
              .binary_architecture = flags_at(cubin.has_second_layout() ? 8 : 0),
              .linkable = header.e_type == ET_REL,
              .source = SourceInLineInformation(cubin)};
  if (!cubin.has_second_layout()) RequireToolkitFits(header.e_version, target);
  Expect(Architecture{image.binary_architecture}.RunsOn(target.compute_capability, false),
         "the cubin is for another GPU", CUDA_ERROR_NO_BINARY_FOR_GPU);

  const Section& symbols = cubin.Named(".symtab");
  std::map<std::size_t, std::size_t> kernel_of_symbol;
  for (std::size_t i = 0; i < symbols.content.size() / sizeof(Elf64_Sym); ++i) {
    const auto symbol = Read<Elf64_Sym>(symbols.content, i * sizeof(Elf64_Sym));
    const Section& section = cubin.At(symbol.st_shndx);
    const std::string_view name = cubin.String(symbols.header.sh_link, symbol.st_name);
    const int type = ELF64_ST_TYPE(symbol.st_info);
    if (type == STT_FUNC && (symbol.st_other & kEntrySymbol) != 0 && !section.name.empty()) {
      kernel_of_symbol[i] = image.kernels.size();
      image.kernels.push_back(ReadKernel(cubin, std::string(name), target));
    } else if (type != STT_SECTION && symbol.st_size > 0 &&
               (section.name.starts_with(".nv.global") || section.name == ".nv.constant3")) {
      ReadAddresses(cubin, symbol,
                    image.variables.emplace_back(ReadVariable(section, symbol, name)));
    }
    if (ELF64_ST_BIND(symbol.st_info) != STB_LOCAL && symbol.st_shndx != SHN_UNDEF)
      image.exports.emplace_back(name);
  }
  ForEachAttribute(cubin.Named(".nv.info").content, [&](int attribute, std::string_view payload) {
    if (attribute != kRegisters && attribute != kFrameSize) return;
    const auto found = kernel_of_symbol.find(Read<std::uint32_t>(payload));
    if (found == kernel_of_symbol.end()) return;
    Kernel& kernel = image.kernels[found->second];
    if (attribute == kRegisters) kernel.registers = Read<std::uint8_t>(payload, 4);
    if (attribute == kFrameSize) kernel.local_size = Read<std::uint32_t>(payload, 4);
  });
  return image;
}

}  // namespace cuseam::images
