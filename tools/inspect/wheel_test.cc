// audit on wheels, sound and damaged.

#include <cstdint>
#include <filesystem>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cuseam/tests/support/processes.h"
#include "cuseam/tools/inspect/test_files.h"

namespace cuseam::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

std::string LittleEndian(std::uint64_t value, int bytes) {
  return {reinterpret_cast<const char*>(&value), static_cast<std::size_t>(bytes)};
}

// The fields of a zip entry. They are written as they are, so that a test can make them lie.
struct Entry {
  std::string name;
  std::string data;
  std::string checksum;
  std::uint64_t size;
  int method = 8;       // Deflate.
  int flags = 1 << 11;  // The name is UTF-8.
};

// gzip puts 10 bytes before the deflated data, and its checksum and size after.
Entry Deflated(const std::string& name, const std::string& content) {
  const std::string packed = Execute({"gzip", "-nc", WriteTemporary("entry", content)}).output;
  return {name, packed.substr(10, packed.size() - 18), packed.substr(packed.size() - 8, 4),
          content.size()};
}

// Sizes go in the zip64 field, as they do in the largest wheels.
std::string Zip(const std::vector<Entry>& entries) {
  std::string files;
  std::string directory;
  for (const Entry& entry : entries) {
    const std::string sizes = LittleEndian(1, 2) + LittleEndian(16, 2) +
                              LittleEndian(entry.size, 8) + LittleEndian(entry.data.size(), 8);
    const std::string header = LittleEndian(45, 2) + LittleEndian(entry.flags, 2) +
                               LittleEndian(entry.method, 2) + LittleEndian(0, 4) + entry.checksum +
                               std::string(8, '\xff') + LittleEndian(entry.name.size(), 2) +
                               LittleEndian(sizes.size(), 2);
    directory.append("PK\1\2").append(LittleEndian(45, 2)).append(header).append(10, '\0');
    directory.append(LittleEndian(files.size(), 4)).append(entry.name).append(sizes);
    files.append("PK\3\4").append(header).append(entry.name).append(sizes).append(entry.data);
  }
  const std::string count = LittleEndian(entries.size(), 2);
  return files + directory + "PK\5\6" + LittleEndian(0, 4) + count + count +
         LittleEndian(directory.size(), 4) + LittleEndian(files.size(), 4) + LittleEndian(0, 2);
}

TEST(AuditOfAWheel, FindsWhatItFindsInTheUnpackedFiles) {
  const std::string library = ReadFile(kFragile);
  Entry stored = Deflated("a/stored", library);
  stored.data = library;
  stored.method = 0;
  std::filesystem::create_directories(testing::TempDir() + "dist");
  const std::string wheel = WriteTemporary(
      "dist/a-1.0.whl", Zip({Deflated("a/", ""), Deflated("a/__init__.py", ""), stored,
                             Deflated("a/short.so", library.substr(0, 20)),
                             Deflated("a/\u00e9\n.so", library), Deflated("a/b.py", "import a")}));

  json alone = json::parse(Execute({kCuseam, "audit", "--json", kFragile}).output)["binaries"][0];
  for (const std::string& path : {wheel, testing::TempDir() + "dist"}) {
    const json report = json::parse(Execute({kCuseam, "audit", "--json", path, wheel}).output);
    EXPECT_EQ(report["read"], 3);
    EXPECT_EQ(report["unreadable"].size(), 1);
    ASSERT_EQ(report["binaries"].size(), 2);
    alone["path"] = wheel + "/a/stored";
    EXPECT_EQ(report["binaries"][0], alone);
    alone["path"] = wheel + "/a/\u00e9?.so";
    EXPECT_EQ(report["binaries"][1], alone);
  }
  EXPECT_EQ(Execute({kCuseam, "audit", "--min-driver", "12.4", wheel}).exit_code, 0);
  EXPECT_EQ(Execute({kCuseam, "audit", "--min-driver", "12.2", wheel}).exit_code, 1);
}

TEST(AuditOfAWheel, RefusesWhatItCannotReadWhole) {
  // Larger than one block of libarchive's, which would check the size before audit sees it.
  const Entry sound = Deflated("a/liba.so", ReadFile(kFragile) + std::string(1 << 20, '\0'));
  const auto with = [&](auto Entry::* field, const auto& value) {
    Entry changed = sound;
    changed.*field = value;
    return Zip({sound, changed});
  };
  const std::string whole = Zip({sound});
  const std::pair<std::string, const char*> cases[] = {
      {"", "not a wheel"},
      {"text", "not a wheel"},
      {whole.substr(0, whole.size() - 30), "truncated"},
      {Zip({Deflated("a/b.py", "import a")}), "there is no ELF file"},
      {with(&Entry::checksum, "1234"), "liba.so: cannot be unpacked"},
      {with(&Entry::data, sound.data.substr(0, 200)), "liba.so: cannot be unpacked"},
      {with(&Entry::size, sound.size - 1), "liba.so: cannot be unpacked"},
      {with(&Entry::size, sound.size + 1), "liba.so: cannot be unpacked"},
      {with(&Entry::method, 12), "liba.so: cannot be unpacked"},
      {with(&Entry::method, 14), "liba.so: cannot be unpacked"},
      {with(&Entry::method, 95), "liba.so: cannot be unpacked"},
      {with(&Entry::flags, 1), "liba.so: it is encrypted"},
      {with(&Entry::size, 256ULL << 20), "100 times the size of the wheel"},
      {with(&Entry::size, 1ULL << 40), "the most is 4 GiB"}};
  for (const auto& [content, reason] : cases) {
    const std::string wheel = WriteTemporary("bad.whl", content);
    const Finished finished = Execute({kCuseam, "audit", wheel});
    EXPECT_EQ(finished.exit_code, 2) << reason;
    EXPECT_THAT(finished.errors, AllOf(HasSubstr(wheel), HasSubstr(reason)));
    EXPECT_EQ(finished.output, "");
  }
}

}  // namespace
}  // namespace cuseam::test
