// The rows of dated_arguments.inc, against the arguments of each modelled revision.

#include "cuseam/fake_driver/harness/dated_arguments.h"

#include <set>

#include <gmock/gmock.h>

#include "cuseam/driver/callees.h"
#include "cuseam/driver/text.h"

namespace cuseam::model {
namespace {

struct DatedArgument {
  std::string function, declaration, count;
};

const std::vector<DatedArgument>& DatedArguments() {
  static const std::vector<DatedArgument> kRows = {
#define CUSEAM_VALUE(function, declaration, ...) {#function, #declaration},
#define CUSEAM_POINTER(function, declaration, ...) {#function, #declaration},
#define CUSEAM_ARRAY(function, declaration, count, ...) {#function, #declaration, #count},
#include "cuseam/fake_driver/harness/dated_arguments.inc"
  };
  return kRows;
}

struct Revision {
  std::string function, parameters;

  std::vector<std::string> Declarations() const {
    std::vector<std::string> all =
        internal::Split(parameters.substr(1, parameters.size() - 2), ',');
    for (std::string& it : all) it.erase(0, it.find_first_not_of(' '));
    return all;
  }

  bool Declares(const std::string& it) const { return std::ranges::count(Declarations(), it) > 0; }
};

const std::vector<Revision>& Revisions() {
  static const std::vector<Revision> kRevisions = {
#define CUSEAM_ROW(method, name, version, symbol, parameters, arguments) {#name, #parameters},
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, parameters, ...) \
  {#name, #parameters},
#include "cuseam/fake_driver/model/all_entry_points.inc"
  };
  return kRevisions;
}

std::string TypeIn(std::string_view declaration) {
  if (declaration.starts_with("const ")) declaration.remove_prefix(6);
  return std::string(declaration.substr(0, declaration.find_first_of("* ")));
}

TEST(DatedArguments, EachRowFitsARevisionAndAFunctionsRowsAreTogether) {
  std::set<std::string> functions;
  std::string previous;
  for (const auto& [function, declaration, count] : DatedArguments()) {
    SCOPED_TRACE(function);
    EXPECT_TRUE(functions.insert(function).second || function == previous);
    previous = function;
    int fitting = 0;
    for (const Revision& it : Revisions()) {
      if (it.function != function || !it.Declares(declaration)) continue;
      ++fitting;
      EXPECT_TRUE(count.empty() || it.Declares("unsigned " + count) ||
                  it.Declares("size_t " + count));
    }
    EXPECT_GT(fitting, 0) << declaration;
  }
}

TEST(DatedArguments, ATypeThatOneCallJudgesIsJudgedInEveryCall) {
  const std::set<std::string> excused = {
      // The structure is an output.
      "cuArray3DGetDescriptor", "cuArrayGetDescriptor", "cuGraphBatchMemOpNodeGetParams",
      "cuGraphMemAllocNodeGetParams", "cuGraphMemsetNodeGetParams", "cuGraphNodeGetParams",
      "cuMemGetAllocationPropertiesFromHandle", "cuSurfObjectGetResourceDesc",
      "cuTexObjectGetResourceDesc", "cuTexObjectGetTextureDesc",
      // The driver ignores the properties.
      "cuMemGetAllocationGranularity",
      // A surface is of an array, whose format was judged.
      "cuSurfObjectCreate",
      // Only an update of an executable is dated.
      "cuGraphAddMemsetNode", "cuGraphMemsetNodeSetParams"};
  std::set<std::string> types;
  std::set<std::pair<std::string, std::string>> rows;
  for (const DatedArgument& row : DatedArguments()) {
    rows.emplace(row.function, row.declaration);
    if (row.declaration.find("CU") != std::string::npos) types.insert(TypeIn(row.declaration));
  }
  // These are mostly outputs, and a split's input came from the same driver.
  types.erase("CUdevResource");
  types.erase("CUkernelNodeAttrValue");
  for (const Revision& revision : Revisions()) {
    for (const std::string& declaration : revision.Declarations()) {
      if (!types.contains(TypeIn(declaration)) || excused.contains(revision.function)) continue;
      EXPECT_TRUE(rows.contains({revision.function, declaration}))
          << revision.function << " has no row for " << declaration;
    }
  }
}

std::optional<Failure> JudgePool(int release, const CUmemPoolProps* properties) {
  CUmemoryPool* const pool = nullptr;
  const auto arguments = internal::PackArguments(pool, properties);
  return JudgeArguments(release,
                        {internal::Callee::k_cuMemPoolCreate, "cuMemPoolCreate",
                         "(CUmemoryPool* pool, const CUmemPoolProps* properties)", arguments});
}

TEST(DatedArguments, TheNewestThingIsNamedAndANullPointerIsLeftToTheBackEnd) {
  const CUmemPoolProps properties = {.handleTypes = CU_MEM_HANDLE_TYPE_FABRIC, .maxSize = 1};
  EXPECT_EQ(JudgePool(12000, &properties).value_or(Failure{}).reason,
            "CU_MEM_HANDLE_TYPE_FABRIC needs driver 12.3");
  EXPECT_FALSE(JudgePool(12030, &properties));
  EXPECT_FALSE(JudgePool(12000, nullptr));
}

}  // namespace
}  // namespace cuseam::model
