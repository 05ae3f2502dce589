#include "cuseam/tools/inspect/elf_file.h"

#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>

#include "cuseam/driver/descriptor.h"

namespace cuseam::inspect {
namespace {

// Each reader gives false for a section that is damaged.

bool ReadImports(Elf* elf, const GElf_Shdr& header, Elf_Data* data, ElfFile& file) {
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
    if (symbol.st_shndx != SHN_UNDEF || GELF_ST_BIND(symbol.st_info) != STB_GLOBAL) continue;
    const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
    if (name == nullptr) return false;
    file.imports.emplace(name);
  }
  return true;
}

bool ReadLibraries(Elf* elf, const GElf_Shdr& header, Elf_Data* data, ElfFile& file) {
  GElf_Dyn entry;
  for (int i = 0; gelf_getdyn(data, i, &entry) != nullptr && entry.d_tag != DT_NULL; ++i) {
    if (entry.d_tag != DT_NEEDED && entry.d_tag != DT_SONAME) continue;
    const char* name = elf_strptr(elf, header.sh_link, entry.d_un.d_val);
    if (name == nullptr) return false;
    if (entry.d_tag == DT_NEEDED) file.libraries.emplace(name);
    if (entry.d_tag == DT_SONAME) file.soname = name;
  }
  return true;
}

// The runtime describes its errors and loads the driver, and stripping keeps those texts. A
// program that links cuseam has them too, but not the path, which is put together here so that this
// one does not have it either.
bool HasTextsOfTheRuntime(const Elf_Data& data) {
  const auto has = [&](std::string_view text) {
    return memmem(data.d_buf, data.d_size, text.data(), text.size()) != nullptr;
  };
  return has("libcuda.so.1") && has("driver shutting down") && has("cudaErrorCudartUnloading") &&
         has(std::string("/proc/sys/vm/") + "mmap_min_addr");
}

bool ReadSection(Elf* elf, Elf_Scn* section, const GElf_Ehdr& elf_header, ElfFile& file) {
  GElf_Shdr header;
  std::size_t names = 0;
  if (gelf_getshdr(section, &header) == nullptr || elf_getshdrstrndx(elf, &names) != 0)
    return false;
  const char* name = elf_strptr(elf, names, header.sh_name);
  const bool has_imports =
      header.sh_type == (elf_header.e_type == ET_REL ? SHT_SYMTAB : SHT_DYNSYM);
  const bool has_texts =
      header.sh_type == SHT_PROGBITS && name != nullptr && std::strcmp(name, ".rodata") == 0;
  if (header.sh_size == 0 || (!has_imports && !has_texts && header.sh_type != SHT_DYNAMIC))
    return true;

  Elf_Data* data = elf_getdata(section, nullptr);
  if (data == nullptr) return false;
  if (!has_texts) return (has_imports ? ReadImports : ReadLibraries)(elf, header, data, file);
  file.has_runtime_inside = HasTextsOfTheRuntime(*data);
  return true;
}

Result<ElfFile> Read(const std::string& path, std::unique_ptr<Elf, int (*)(Elf*)> elf) {
  const auto refuse = [&](const std::string& reason) { return BadArgument(path + ": " + reason); };
  constexpr char kDamaged[] = "the ELF file is truncated or damaged";
  GElf_Ehdr header;
  if (elf == nullptr || gelf_getehdr(elf.get(), &header) == nullptr) return refuse(kDamaged);
  if (header.e_shoff == 0)
    return refuse("the ELF file has no section headers, so its imports cannot be read");
  if (elf_nextscn(elf.get(), nullptr) == nullptr) return refuse(kDamaged);

  ElfFile file;
  for (Elf_Scn* section = elf_nextscn(elf.get(), nullptr); section != nullptr;
       section = elf_nextscn(elf.get(), section)) {
    if (!ReadSection(elf.get(), section, header, file)) return refuse(kDamaged);
  }
  return file;
}

}  // namespace

bool StartsAsElf(const std::string& path) {
  char magic[SELFMAG] = {};
  std::ifstream(path, std::ios::binary).read(magic, sizeof magic);
  return std::memcmp(magic, ELFMAG, SELFMAG) == 0;
}

Result<ElfFile> ReadElfFile(const std::string& path) {
  const auto refuse = [&](const std::string& reason) { return BadArgument(path + ": " + reason); };
  const internal::Descriptor descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!descriptor || fstat(descriptor.get(), &status) != 0) return refuse(std::strerror(errno));
  if (!S_ISREG(status.st_mode) || !StartsAsElf(path)) return refuse("not an ELF file");

  elf_version(EV_CURRENT);
  return Read(path, {elf_begin(descriptor.get(), ELF_C_READ_MMAP, nullptr), elf_end});
}

Result<ElfFile> ReadElfImage(const std::string& path, std::span<char> image) {
  elf_version(EV_CURRENT);
  return Read(path, {elf_memory(image.data(), image.size()), elf_end});
}

}  // namespace cuseam::inspect
