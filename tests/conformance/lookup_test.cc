// The fake libraries against the recordings of real ones.

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <sstream>

#include <gmock/gmock.h>

#include "cuseam/driver/real_driver.h"
#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/tests/support/printers.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam::test {
namespace {

using internal::Split;

std::string Recording(const std::string& name) {
  return ReadFile("tests/conformance/recordings/" + name + ".tsv");
}

// The first release read that has each symbol.
std::map<std::string, int> RecordedExports() {
  std::map<std::string, int> exports;
  for (const std::string& line : Split(Recording("exports-libcuda"), '\n')) {
    if (!line.starts_with("cu")) continue;
    exports[Split(line, '\t')[0]] = ParseRelease(Split(line, '\t')[1])->version;
  }
  return exports;
}

int NextAfter(int version) {
  const auto next = std::ranges::upper_bound(Releases(), version, {}, &Release::version);
  return next != Releases().end() ? next->version : 0;
}

class Library {
 public:
  static constexpr int kUnwritten = 99;

  struct Answer {
    int result;
    int status = kUnwritten;
    void* function = nullptr;

    bool operator==(const Answer&) const = default;
  };

  // Under `cuseam run` it is the run's driver, which may be a real one under the mask.
  explicit Library(const std::string& release)
      : handle_(dlopen(std::getenv("CUSEAM_DRIVER") ? "libcuda.so.1" : FakeLibcuda(release).c_str(),
                       RTLD_NOW)) {
    if (handle_ == nullptr) throw std::runtime_error(dlerror());
    second_ = Symbol("cuGetProcAddress_v2");
  }

  void* Symbol(const std::string& name) const { return dlsym(handle_, name.c_str()); }

  template <class... Arguments>
  CUresult Call(const char* name, Arguments... arguments) const {
    return reinterpret_cast<CUresult (*)(Arguments...)>(Symbol(name))(arguments...);
  }

  Answer Ask(const char* name, int version, cuuint64_t flags = 0) const {
    Answer answer{};
    answer.result = second_ != nullptr
                        ? reinterpret_cast<int (*)(const char*, void**, int, cuuint64_t, int*)>(
                              second_)(name, &answer.function, version, flags, &answer.status)
                        : Call("cuGetProcAddress", name, &answer.function, version, flags);
    return answer;
  }

 private:
  void* handle_;
  void* second_;
};

// Asks for a recording's names and the library's own, and answers in the recording's format.
std::string Census(const Library& library, const std::vector<std::string>& recorded) {
  const std::map<int, std::string> statuses = {
      {0, "ok"}, {1, "not_found"}, {2, "version_not_sufficient"}, {Library::kUnwritten, "-"}};
  std::set<std::string> names;
  for (const std::string& line : recorded) {
    if (line.starts_with("cu")) names.insert(line.substr(0, line.find('\t')));
  }
  std::map<void*, std::string> symbols;
  for (const auto& [symbol, first] : RecordedExports()) {
    if (library.Symbol(symbol) != nullptr) names.insert(symbol.substr(0, symbol.find('_')));
    symbols[library.Symbol(symbol)] += symbol;
  }
  symbols[nullptr] = "null";

  int driver = 0;
  library.Call("cuDriverGetVersion", &driver);
  std::ostringstream census;
  census << "# cuDriverGetVersion=" << driver << "\n";
  for (const std::string& name : names) {
    for (const auto& [label, flags] : {std::pair("default", 0), {"legacy", 1}, {"per_thread", 2}}) {
      Library::Answer previous{.result = -1};
      for (int version = 2000; version < 14000; version += version % 1000 == 90 ? 910 : 10) {
        const Library::Answer answer = library.Ask(name.c_str(), version, flags);
        if (answer == std::exchange(previous, answer)) continue;
        census << name << "\t" << label << "\t" << version << "\t" << answer.result << "\t"
               << statuses.at(answer.status) << "\t" << symbols[answer.function] << "\n";
      }
    }
  }
  return census.str();
}

class EachRelease : public testing::TestWithParam<Release> {
 protected:
  const int version = GetParam().version;
  const Library library{GetParam().name()};
};

INSTANTIATE_TEST_SUITE_P(Lookup, EachRelease,
                         testing::ValuesIn(Releases().begin(), Releases().end()),
                         [](const auto& each) { return std::to_string(each.param.version); });

TEST_P(EachRelease, AnswersEveryLookupAsRecorded) {
  if (GetParam().evidence != Evidence::kLookups) GTEST_SKIP() << "this release has no recording";
  const std::vector<std::string> recorded = Split(Recording("lookup-" + GetParam().name()), '\n');
  const std::vector<std::string> actual = Split(Census(library, recorded), '\n');
  for (std::size_t i = 0; i < std::min(recorded.size(), actual.size()); ++i) {
    ASSERT_EQ(actual[i], recorded[i]) << "line " << i + 1;
  }
  EXPECT_EQ(actual.size(), recorded.size());
}

TEST_P(EachRelease, ExportsWhatItsReleaseDoes) {
  for (const auto& [symbol, first] : RecordedExports()) {
    // An inferred release may have what the next was the first to be seen with.
    if (GetParam().evidence == Evidence::kInferred && first == NextAfter(version)) continue;
    EXPECT_EQ(library.Symbol(symbol) != nullptr, first <= version) << symbol;
  }
  EXPECT_EQ(library.Symbol("CuseamCallUnlisted"), nullptr);
  EXPECT_EQ(library.Symbol("kCuseamAddresses"), nullptr);
}

TEST_P(EachRelease, DatesWhatArrivedInUnrecordedReleases) {
  EXPECT_EQ(library.Symbol("cuLaunchKernelEx") != nullptr, version >= 11080);
  EXPECT_EQ(library.Symbol("cuLibraryLoadData") != nullptr, version >= 12000);
  EXPECT_EQ(library.Symbol("cuFuncGetName") != nullptr, version >= 12030);
  EXPECT_EQ(library.Symbol("cuGreenCtxCreate") != nullptr, version >= 12040);
  EXPECT_EQ(library.Symbol("cuGreenCtxStreamCreate") != nullptr, version >= 12050);
  EXPECT_EQ(library.Symbol("cuStreamGetDevice") != nullptr, version >= 12080);
  EXPECT_EQ(library.Ask("cuStreamGetCtx", version).function,
            library.Symbol(version >= 12050 ? "cuStreamGetCtx_v2" : "cuStreamGetCtx"));
  EXPECT_EQ(library.Symbol("cuLogicalEndpointCreate") != nullptr, version >= 13030);
  EXPECT_EQ(library.Symbol("cuFabricCpyBatchAsync_ptsz") != nullptr, version >= 13050);
  EXPECT_EQ(library.Ask("cuGraphNodeSetParams", version).function,
            library.Symbol(version >= 13040 ? "cuGraphNodeSetParams_v2" : "cuGraphNodeSetParams"));
}

TEST_P(EachRelease, TheTableSelectsTheExportsThatItNames) {
  const auto real = ValueOrThrow(RealDriver::Open(FakeLibcuda(GetParam().name())));
  const FakeDriver fake({.release = GetParam()});
  for (std::size_t i = 0; i < kEntryPointCount; ++i) {
    const auto entry = static_cast<EntryPoint>(i);
    const EntryPointInfo& row = InfoOf(entry);
    const bool expected = FirstDriverWith(entry) <= version;
    EXPECT_EQ(real->Supports(entry).has_value(), expected) << row.name;
    EXPECT_EQ(fake.Supports(entry).has_value(), expected) << row.name;
    if (!expected) continue;
    EXPECT_EQ(library.Ask(row.name, row.version, 1).function, library.Symbol(row.symbol))
        << row.name;
    EXPECT_EQ(library.Ask(row.name, row.per_thread_version, 2).function,
              library.Symbol(row.per_thread_symbol))
        << row.name;
  }
}

TEST_P(EachRelease, TreatsOddRequestsAsRealDriversDo) {
  EXPECT_EQ(library.Ask("cuInit", 11000, 8), Library::Answer{CUDA_ERROR_INVALID_VALUE});
  EXPECT_EQ(library.Ask("cuInit", -1).function, library.Symbol("cuInit"));
  EXPECT_EQ(library.Ask("cuMemAlloc_v2", 11000).function, nullptr);
  EXPECT_EQ(library.Ask("cuInit", version + 1).result, version >= 13000 ? 1 : 0);

  void* untouched = &untouched;
  EXPECT_ERROR(library.Call("cuGetProcAddress", "cuNoSuchThing", &untouched, 11000, cuuint64_t{0}),
               NOT_FOUND);
  EXPECT_EQ(untouched, &untouched);
}

TEST(Lookup, AnUnmodelledCallNamesItselfOnce) {
  const Library library("13.0");
  testing::internal::CaptureStderr();
  EXPECT_ERROR(library.Call("cuGLInit"), NOT_SUPPORTED);
  EXPECT_ERROR(library.Call("cuGLInit"), NOT_SUPPORTED);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "cuseam: cuGLInit is not modelled, and returns \"not supported\"\n");
}

TEST(Lookup, EveryCallOfTheStubFails) {
  const Library stub("stub");
  for (const auto& [symbol, first] : RecordedExports()) {
    EXPECT_ERROR(stub.Call(symbol.c_str()), STUB_LIBRARY) << symbol;
  }
}

TEST(Exports, EachNvmlHasTheSymbolsOfItsRelease) {
  const std::vector<std::string> lines = Split(Recording("exports-libnvidia-ml"), '\n');
  for (const Release& release : Releases()) {
    if (lines.front().find(" " + release.name()) == std::string::npos) continue;
    void* library =
        dlopen(("fake_driver/abi/" + release.name() + "/libnvidia-ml.so.1").c_str(), RTLD_NOW);
    ASSERT_NE(library, nullptr) << dlerror();
    for (const std::string& line : lines) {
      if (!line.starts_with("nvml")) continue;
      const std::vector<std::string> row = Split(line, '\t');
      EXPECT_EQ(dlsym(library, row[0].c_str()) != nullptr,
                row[1] <= release.name() && (row[2] == "-" || release.name() <= row[2]))
          << row[0] << " on " << release.name();
    }
  }
}

}  // namespace
}  // namespace cuseam::test
