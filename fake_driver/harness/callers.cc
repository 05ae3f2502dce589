#include "cuseam/fake_driver/harness/callers.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>

#include <filesystem>
#include <mutex>
#include <string_view>
#include <utility>

#include "cuseam/driver/descriptor.h"
#include "cuseam/driver/text.h"

namespace cuseam::model {
namespace {

// By mangled name, which has the namespace before any return type.
bool IsInNamespace(std::string_view symbol, std::string_view mangled_namespace) {
  const std::size_t name = symbol.find_first_not_of("_ZNK");
  return symbol.starts_with("_Z") && name != std::string_view::npos &&
         symbol.substr(name).starts_with(mangled_namespace);
}

bool IsCuseams(std::string_view symbol) { return IsInNamespace(symbol, "6cuseam"); }

// Such as std::make_unique, through which a program makes an owner.
bool IsStandard(std::string_view symbol) { return IsInNamespace(symbol, "St"); }

// Such as the template cudaMalloc<T>, which an unoptimised program has a copy of.
bool IsToolkitWrapper(const Caller& caller) {
  if (!caller.line.empty()) return caller.line.find("cuda_runtime.h:") != std::string::npos;
  // Only a template's name has its return type. The plain overloads are static.
  const char* start = caller.function.starts_with("_ZL") ? "cuda" : "cudaError cuda";
  return internal::Demangle(caller.function).starts_with(start);
}

std::string Line(const char* file, Dwarf_Word number) {
  return file != nullptr && number > 0 ? file + (":" + std::to_string(number)) : "";
}

const char* NameOf(Dwarf_Die& function) {
  Dwarf_Attribute attribute;
  for (const unsigned name : {DW_AT_linkage_name, DW_AT_name}) {
    if (const char* text = dwarf_formstring(dwarf_attr_integrate(&function, name, &attribute))) {
      return text;
    }
  }
  return "";
}

std::string LineThatCalls(Dwarf_Die& unit, Dwarf_Die& inlined) {
  Dwarf_Attribute attribute;
  Dwarf_Word file = 0;
  Dwarf_Word number = 0;
  Dwarf_Files* files = nullptr;
  if (dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_file, &attribute), &file) != 0 ||
      dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_line, &attribute), &number) != 0 ||
      dwarf_getsrcfiles(&unit, &files, nullptr) != 0) {
    return "";
  }
  return Line(dwarf_filesrc(files, file, nullptr, nullptr), number);
}

// Adds the inlined calls below `parent` that hold the address, innermost first. The code of a
// lambda or of a local class is described inside a function that does not hold it.
bool FindInlinedCalls(Dwarf_Die& parent, Dwarf_Addr address, std::vector<Dwarf_Die>& calls) {
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    if (!FindInlinedCalls(child, address, calls) && dwarf_haspc(&child, address) != 1) continue;
    if (dwarf_tag(&child) == DW_TAG_inlined_subroutine) calls.push_back(child);
    return true;
  }
  return false;
}

}  // namespace

class CallerFinder::Binary {
 public:
  explicit Binary(const Frame& frame)
      : name_(std::filesystem::path(frame.path).filename()),
        file_(open(frame.path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    struct stat status{};
    if (fstat(file_.get(), &status) != 0 || status.st_ino != frame.inode) return;
    elf_version(EV_CURRENT);
    elf_ = elf_begin(file_.get(), ELF_C_READ_MMAP_PRIVATE, nullptr);
    if (elf_ != nullptr) dwarf_ = dwarf_begin_elf(elf_, DWARF_C_READ, nullptr);
  }
  Binary(const Binary&) = delete;
  Binary& operator=(const Binary&) = delete;

  ~Binary() {
    dwarf_end(dwarf_);
    elf_end(elf_);
  }

  // The function at an address, after those that are inlined there. Names are mangled.
  std::vector<Caller> FunctionsAt(std::uint64_t address) const {
    std::vector<Caller> functions;
    std::string line;
    if (Dwarf_Die unit; FindUnit(address, unit)) {
      Dwarf_Line* row = dwarf_getsrc_die(&unit, address);
      if (int number = 0; dwarf_lineno(row, &number) == 0) {
        line = Line(dwarf_linesrc(row, nullptr, nullptr), number);
      }
      std::vector<Dwarf_Die> calls;
      FindInlinedCalls(unit, address, calls);
      for (Dwarf_Die& call : calls) {
        functions.push_back({NameOf(call), std::exchange(line, LineThatCalls(unit, call))});
      }
    }
    functions.push_back({SymbolAt(address), line});
    return functions;
  }

 private:
  // Not dwarf_addrdie, which needs an index that clang does not write.
  bool FindUnit(std::uint64_t address, Dwarf_Die& die) const {
    Dwarf_CU* unit = nullptr;
    while (dwarf_ != nullptr &&
           dwarf_get_units(dwarf_, unit, &unit, nullptr, nullptr, &die, nullptr) == 0) {
      if (dwarf_haspc(&die, address) == 1) return true;
    }
    return false;
  }

  std::string SymbolAt(std::uint64_t address) const {
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_, section)) != nullptr;) {
      GElf_Shdr header{};
      gelf_getshdr(section, &header);
      if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) continue;
      Elf_Data* symbols = elf_getdata(section, nullptr);
      GElf_Sym symbol;
      for (int i = 0; gelf_getsym(symbols, i, &symbol) != nullptr; ++i) {
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
        if (address - symbol.st_value >= symbol.st_size) continue;
        if (const char* name = elf_strptr(elf_, header.sh_link, symbol.st_name)) return name;
      }
    }
    return name_ + "+" + internal::Hex(address);
  }

  std::string name_;
  internal::Descriptor file_;
  Elf* elf_ = nullptr;
  Dwarf* dwarf_ = nullptr;
};

CallerFinder::CallerFinder() = default;
CallerFinder::~CallerFinder() = default;

const std::vector<Caller>& CallerFinder::FunctionsAt(const Frame& frame) {
  // Reading a large file takes a while, and each run of a sweep asks about the same places.
  struct Answers {
    std::mutex mutex;
    std::map<std::pair<Frame, std::filesystem::file_time_type>, std::vector<Caller>> by_place;
  };
  static auto* const kAnswers = new Answers;
  std::error_code ignored;
  const std::pair place(frame, std::filesystem::last_write_time(frame.path, ignored));
  {
    const std::lock_guard lock(kAnswers->mutex);
    if (const auto known = kAnswers->by_place.find(place); known != kAnswers->by_place.end())
      return known->second;
  }
  std::unique_ptr<Binary>& binary = binaries_[{frame.path, frame.inode}];
  if (binary == nullptr) binary = std::make_unique<Binary>(frame);
  std::vector<Caller> functions = binary->FunctionsAt(frame.address);
  const std::lock_guard lock(kAnswers->mutex);
  return kAnswers->by_place.emplace(place, std::move(functions)).first->second;
}

Frame CallerFinder::FindSite(const std::vector<Frame>& stack) {
  for (const Frame& frame : stack) {
    if (!IsToolkitWrapper(FunctionsAt(frame).back())) return frame;
  }
  return {};
}

Caller CallerFinder::Find(const std::vector<Frame>& stack) {
  for (const Frame& frame : stack) {
    const std::vector<Caller>& functions = FunctionsAt(frame);
    if (IsCuseams(functions.back().function)) continue;
    for (const Caller& caller : functions) {
      if (IsCuseams(caller.function) || IsStandard(caller.function) || IsToolkitWrapper(caller))
        continue;
      return {internal::Demangle(caller.function), caller.line};
    }
  }
  return {};
}

}  // namespace cuseam::model
