#include "cuseam/fake_driver/live_machine/call_stacks.h"

#include <link.h>
#include <sys/stat.h>
#include <unwind.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <sstream>

namespace cuseam::model {
namespace {

constexpr char kProgram[] = "/proc/self/exe";

// Calls `visit` with an address in each call instruction, innermost first, while it gives true.
template <class Visit>
void Unwind(Visit visit) {
  const auto step = [](_Unwind_Context* context, void* it) {
    return (*static_cast<Visit*>(it))(_Unwind_GetIP(context) - 1) ? _URC_NO_REASON
                                                                  : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(step, &visit);
}

// Not dladdr, whose lock is held while a library's constructor waits for the fake's.
std::optional<Frame> PlaceOf(std::uintptr_t address) {
  Frame frame{address};
  const auto holds_it = [](dl_phdr_info* object, std::size_t, void* data) {
    Frame& wanted = *static_cast<Frame*>(data);
    const std::uint64_t within = wanted.address - object->dlpi_addr;
    const bool found = std::ranges::any_of(
        std::span(object->dlpi_phdr, object->dlpi_phnum), [&](const ElfW(Phdr) & segment) {
          return segment.p_type == PT_LOAD && within - segment.p_vaddr < segment.p_memsz;
        });
    if (found) wanted = {within, 0, *object->dlpi_name != 0 ? object->dlpi_name : kProgram};
    return static_cast<int>(found);
  };
  return dl_iterate_phdr(holds_it, &frame) != 0 ? std::optional(frame) : std::nullopt;
}

bool IsFakeLibrary(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename();
  return name == "libcuseam_core.so" || name == "libcuseam_mask.so" ||
         name.starts_with("libcuda.so") || name.starts_with("libcudart.so") ||
         name.starts_with("libnccl.so");
}

// The start of a file, by a path that another process can open.
Frame Identify(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  struct stat status{};
  stat(path.c_str(), &status);
  return {0, status.st_ino,
          path == kProgram ? fs::read_symlink(path, ignored) : fs::absolute(path, ignored)};
}

}  // namespace

// Frames are "ADDRESS INODE PATH", and each ends with the one character that no path has.
std::vector<Frame> ParseStack(const std::string& subject) {
  std::vector<Frame> frames;
  std::istringstream text(subject);
  for (Frame frame;
       std::getline(text >> frame.address >> frame.inode >> std::ws, frame.path, '\0');) {
    frames.push_back(frame);
  }
  return frames;
}

NoteId CallStacks::Capture(std::size_t depth) {
  const std::lock_guard lock(mutex_);
  std::vector<const Frame*> stack;
  stack.reserve(depth);
  Unwind([&](std::uintptr_t address) {
    if (const Frame* frame = Locate(address)) stack.push_back(frame);
    return stack.size() < depth;
  });
  const auto [known, is_new] = stacks_.try_emplace(std::move(stack));
  if (is_new) {
    std::string subject;
    for (const Frame* frame : known->first) {
      subject += std::to_string(frame->address) + ' ' + std::to_string(frame->inode) + ' ' +
                 frame->path + '\0';
    }
    known->second = journal_.Append(NoteKind::kStack, subject);
  }
  return known->second;
}

const Frame* CallStacks::Locate(std::uintptr_t address) {
  const auto [known, is_new] = frames_.try_emplace(address);
  std::optional<Frame>& frame = known->second;
  if (is_new) frame = PlaceOf(address);
  if (is_new && frame && IsFakeLibrary(frame->path)) frame.reset();
  if (is_new && frame) {
    const auto [file, is_new_file] = files_.try_emplace(frame->path);
    if (is_new_file) file->second = Identify(frame->path);
    frame = {frame->address, file->second.inode, file->second.path};
  }
  return frame ? &*frame : nullptr;
}

}  // namespace cuseam::model
