#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "cuseam/fake_driver/profiles/machine_file.h"

namespace cuseam {
namespace {

// Stops one byte past the limit, so that an endless file is refused quickly too.
Result<std::string> ReadUpToLimit(const std::string& path) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"));
  std::string text(kMaxMachineFileSize + 1, '\0');
  if (file != nullptr) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (file == nullptr || std::ferror(file.get()) != 0) {
    return BadArgument(path + ": " + std::strerror(errno));
  }
  if (text.size() > kMaxMachineFileSize) {
    return BadArgument(path + ": a machine file is at most 1 MiB");
  }
  return text;
}

void AppendUtf8(std::string& text, char32_t point) {
  const int trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  constexpr char32_t kLead[] = {0x00, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(kLead[trailing] | point >> 6 * trailing);
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | (point >> 6 * i & 0x3f));
}

// Windows PowerShell saves UTF-16. iconv is no help: slim containers lack its converters.
std::string ToUtf8(std::string bytes) {
  const bool little_endian = bytes.starts_with("\xff\xfe");
  if (!little_endian && !bytes.starts_with("\xfe\xff")) return bytes;
  const auto unit_at = [&](std::size_t i) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[i]);
    const auto second = static_cast<unsigned char>(bytes[i + 1]);
    return little_endian ? second << 8 | first : first << 8 | second;
  };
  std::string text;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    char32_t point = unit_at(i);
    if ((point & 0xfc00) == 0xd800 && i + 3 < bytes.size()) {
      i += 2;
      point = 0x10000 + ((point & 0x3ff) << 10 | (unit_at(i) & 0x3ff));
    }
    AppendUtf8(text, point);
  }
  return text;
}

}  // namespace

Result<MachineDescription> LoadMachineFile(const std::string& path) {
  CUSEAM_ASSIGN_OR_RETURN(std::string bytes, ReadUpToLimit(path));
  CUSEAM_ASSIGN_OR_RETURN(MachineDescription machine,
                          ParseMachineFile(ToUtf8(std::move(bytes)), path));
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  for (std::string& library : machine.stand_ins) library = folder / library;
  return machine;
}

}  // namespace cuseam
