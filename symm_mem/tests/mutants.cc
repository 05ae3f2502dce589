#include "cuseam/symm_mem/tests/mutants.h"

#include <cstring>
#include <deque>
#include <map>
#include <string_view>

#include "cuseam/symm_mem/kernels/image.h"

namespace cuseam::test {
namespace {

constexpr std::pair<const char*, const char*> kWeakenings[] = {
    {"ld.acquire.sys", "ld.relaxed.sys"}, {"ld.acquire.sys", "ld.acquire.gpu"},
    {"ld.acquire.gpu", "ld.relaxed.gpu"}, {"ld.acquire.gpu", "ld.acquire.cta"},
    {"st.release.sys", "st.relaxed.sys"}, {"st.release.sys", "st.release.gpu"},
    {"st.release.gpu", "st.relaxed.gpu"}, {"st.release.gpu", "st.release.cta"},
    {"st.relaxed.sys", "st.relaxed.gpu"}};

// The image is not compressed, and its size is in its header.
std::string PtxForHopper() {
  std::uint64_t size = 0;
  std::memcpy(&size, symm::kKernelImage + 8, sizeof size);
  const std::string_view image(reinterpret_cast<const char*>(symm::kKernelImage), size);
  const std::size_t start = image.rfind(".version", image.find(".target sm_90\n"));
  return std::string(image.substr(start, image.find('\0', start) - start));
}

// Nothing, or for "bar.red.or.pred %p2, 0, %p1;" the thread's own vote.
std::string WithoutWaiting(std::string line) {
  if (!line.starts_with("bar.red")) return "";
  return line.erase(line.find(" 0,"), 3).replace(0, line.find(' '), "mov.pred");
}

std::string AddressIn(const std::string& line) {
  const std::size_t start = std::min(line.size(), line.find('['));
  return line.substr(start, line.find(']') - start);
}

// The last of a file must be made first.
struct Edit {
  std::size_t at;
  std::size_t length;
  std::string text;
};

}  // namespace

std::vector<Mutant> MutantsOf(const std::string& kernel) {
  const std::string ptx = PtxForHopper();
  const std::size_t start = ptx.find(".entry " + kernel + "(");
  const std::size_t end = std::min(ptx.size(), ptx.find(".entry ", start + 1));

  // By the change and the place. A collective's two waits have barriers between them, and a
  // signal's are at different addresses.
  int barriers = 0;
  std::map<std::pair<std::string, std::string>, std::deque<Edit>> sites;
  for (std::size_t at = start; at < end; at = ptx.find_first_not_of("\n\t {", ptx.find('\n', at))) {
    const std::string line = ptx.substr(at, ptx.find('\n', at) - at);
    if (line.find("//") != std::string::npos) continue;  // A look at the group's status.
    const std::string place =
        kernel == "cuseam_signal" ? AddressIn(line) : std::to_string(barriers);
    barriers += static_cast<int>(line.starts_with("bar."));
    for (const auto& [strong, weak] : kWeakenings) {
      if (!line.starts_with(strong)) continue;
      sites[{strong + std::string(" to ") + weak, place}].push_front(
          {at, std::strlen(strong), weak});
    }
    if (line.starts_with("bar.") || line.starts_with("fence.") || line.starts_with("membar.")) {
      sites[{"no " + line.substr(0, line.find_first_of(" ;")), std::to_string(at)}].push_front(
          {at, line.size(), WithoutWaiting(line)});
    }
  }

  std::vector<Mutant> mutants;
  for (const auto& [site, edits] : sites) {
    const std::string& change = site.first;
    Mutant& mutant = mutants.emplace_back(
        Mutant{kernel, change, change.find(".gpu to") != std::string::npos, ptx});
    for (const Edit& edit : edits) mutant.ptx.replace(edit.at, edit.length, edit.text);
  }
  return mutants;
}

}  // namespace cuseam::test
