// The part of Warp that says where it is, for faults and hangs.

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/ptx/execution/block.h"

namespace cuseam::ptx {
namespace {

std::string Coordinates(const Extent& index) {
  return "(" + std::to_string(index[0]) + "," + std::to_string(index[1]) + "," +
         std::to_string(index[2]) + ")";
}

std::string DescribePoll(const Signs::Poll& poll) {
  if (poll.is_of_mbarrier)
    return "for the mbarrier at " + internal::Hex(poll.address) + " to finish its phase";
  if (poll.address == 0 && poll.space == Space::kCluster)
    return "for the rest of its cluster to arrive";
  return "for the word at " + internal::Hex(poll.address) +
         (poll.space == Space::kShared ? " of shared memory" : "") + " to change, and it is " +
         std::to_string(poll.value);
}

}  // namespace

std::string Line::ToString() const {
  const std::string_view file = unit->FileName(source_file);
  if (of_source == 0 || file.empty()) return "PTX line " + std::to_string(of_ptx);
  return std::string(file) + ":" + std::to_string(of_source);
}

std::string DescribeThread(const Extent& thread, const Extent& block) {
  return "thread " + Coordinates(thread) + " of block " + Coordinates(block);
}

void Fault(int lane, CUresult code, std::string what, std::string surroundings) {
  throw LaneFault{lane, code, std::move(what), std::move(surroundings)};
}

std::string Warp::Describe(const Path& path, int lane) const {
  Place place = block_.place();
  place.thread = index_ * kLanes + lane;
  const Routine& routine = *path.frame->routine;
  std::string text = DescribeThread(place.ThreadIndex(), place.block) + ", at PTX line " +
                     std::to_string(path.next->line);
  if (path.frame->caller != nullptr) text += " in " + internal::Demangle(std::string(routine.name));
  const std::string_view file = routine.unit->FileName(path.next->source_file);
  if (path.next->source_line != 0 && !file.empty())
    text += " (" + std::string(file) + ":" + std::to_string(path.next->source_line) + ")";
  return text;
}

Warp::Wait Warp::DescribeWait() const {
  Wait most_telling;
  for (Path path : is_alone_ ? std::span(&running_, 1) : std::span(paths_, path_count_)) {
    Wait wait;
    if (barrier_ != kNoBarrier) {
      --path.next;
      wait = {1, "waits " + block_.DescribeBarrier(barrier_)};
    } else if (path.state == Path::State::kGathering) {
      wait = {2, "waits for other lanes of its warp, with only " + internal::Hex(path.lanes) +
                     " there"};
    } else if (is_stuck_) {
      wait = {4, "is in a loop that changes nothing"};
    } else if (signs_.has_polled()) {
      wait = {3, "waits " + DescribePoll(signs_.last_poll())};
    }
    if (wait.weight > most_telling.weight)
      most_telling = {wait.weight, Describe(path, FirstLane(path.lanes)) + ", " + wait.text};
  }
  return most_telling;
}

}  // namespace cuseam::ptx
