#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <locale>
#include <memory>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/profiles/machine_file.h"

namespace cuseam {
namespace {

// Stops one byte past the limit, so that an endless file is refused quickly too.
Result<std::string> ReadUpToLimit(const std::string& path, const std::string& kind) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"));
  std::string text(kMaxMachineFileSize + 1, '\0');
  if (file != nullptr) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (file == nullptr || std::ferror(file.get()) != 0) {
    return BadArgument(path + ": " + std::strerror(errno));
  }
  if (text.size() > kMaxMachineFileSize) {
    return BadArgument(path + ": a " + kind + " file is at most 1 MiB");
  }
  return text;
}

// Windows PowerShell saves UTF-16. iconv is no help: slim containers lack its converters.
std::string ToUtf8(std::string bytes) {
  if (!bytes.starts_with("\xff\xfe") && !bytes.starts_with("\xfe\xff")) return bytes;
  std::u16string units(bytes.size() / 2, 0);
  std::memcpy(units.data(), bytes.data(), 2 * units.size());
  if (units.front() != u'\uFEFF') swab(bytes.data(), units.data(), 2 * std::ssize(units));

  const auto& utf16 =
      std::use_facet<std::codecvt<char16_t, char8_t, std::mbstate_t>>(std::locale::classic());
  std::u8string text(3 * units.size(), 0);
  char8_t* written = text.data();
  std::mbstate_t state{};
  const char16_t* const end = units.data() + units.size();
  // Each turn skips a unit: the byte-order mark, or half of a surrogate pair, as in a comment.
  for (const char16_t* read = units.data(); read != end;) {
    utf16.out(state, read + 1, end, read, written, text.data() + text.size(), written);
  }
  return {text.data(), written};
}

}  // namespace

Result<MachineDescription> LoadMachineFile(const std::string& path) {
  CUSEAM_ASSIGN_OR_RETURN(std::string bytes, ReadUpToLimit(path, "machine"));
  CUSEAM_ASSIGN_OR_RETURN(MachineDescription machine,
                          ParseMachineFile(ToUtf8(std::move(bytes)), path));
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  for (std::string& library : machine.stand_ins) library = folder / library;
  return machine;
}

Result<> LoadSuppressions(MachineDescription& machine, const std::string& path) {
  CUSEAM_ASSIGN_OR_RETURN(std::string bytes, ReadUpToLimit(path, "suppression"));
  std::string text = ToUtf8(std::move(bytes));
  if (text.starts_with("\uFEFF")) text.erase(0, 3);
  std::ranges::replace(text, '\t', ' ');
  const char line_end = text.find('\n') != std::string::npos ? '\n' : '\r';
  MachineDescription changed = machine;
  int number = 0;
  for (const std::string& line : internal::Split(text, line_end)) {
    ++number;
    const std::string rule = line.substr(0, line.find(" #"));
    if (const std::string folded = internal::Fold(rule); folded.empty() || folded.starts_with('#'))
      continue;
    if (const Result<> set = changed.Set("suppress", rule); !set)
      return BadArgument(path + ":" + std::to_string(number) + ": " + set.error().message);
  }
  machine = std::move(changed);
  return {};
}

}  // namespace cuseam
