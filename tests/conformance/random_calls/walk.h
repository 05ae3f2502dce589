// A seeded sequence of valid and invalid calls, and what a driver made of them.
//
// Each choice depends on the seed and on earlier results alone, so two drivers that agree give the
// same transcript. It keeps to calls that a real driver rejects cleanly: no stale handle, no
// address whose meaning depends on where the driver put things, and no race.

#ifndef CUSEAM_TESTS_CONFORMANCE_RANDOM_CALLS_WALK_H_
#define CUSEAM_TESTS_CONFORMANCE_RANDOM_CALLS_WALK_H_

#include <cstdint>
#include <initializer_list>
#include <random>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include "cuseam/driver/driver.h"

namespace cuseam::test {

using Transcript = std::vector<std::string>;  // A line for each call.

// Device 0's primary context must be current. Frees all that it made.
Transcript WalkRandomly(IDriver& driver, unsigned seed, std::size_t calls);

class Walk {
 public:
  Walk(IDriver& driver, unsigned seed);
  Transcript Run(std::size_t calls);

 private:
  static constexpr std::size_t kPage = 2 << 20;
  static constexpr std::size_t kLargest = 3 * kPage;

  struct Block {
    enum Kind { kDevice, kManaged, kPinned, kRegistered, kPooled, kVirtual };

    Kind kind;
    CUdeviceptr base;
    std::size_t size;
    std::size_t storage;  // Blocks with the same number hold the same bytes.
    CUmemAccess_flags access = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;

    std::string name() const;
  };
  struct Range {
    Block block;
    std::size_t offset;
    std::size_t size;

    CUdeviceptr address() const { return block.base + offset; }
    std::string name() const;
  };
  struct Reservation {
    CUdeviceptr base;
    std::size_t pages;  // The last is never mapped, so that no range reaches another reservation.
  };
  struct Handle {
    CUmemGenericAllocationHandle value;
    std::size_t size;
    std::size_t storage;
    int references;
  };

  // memory_steps.cc
  void Allocate();
  void AllocateOnHost();
  void Register();
  void Free();
  void DescribePointer();
  void Adopt(Block::Kind kind, CUdeviceptr base, std::size_t size);

  // transfer_steps.cc
  void Fill();
  void Copy();
  void CopyRows();
  void WriteAndWait();
  Range PickRange(bool write);

  // virtual_memory_steps.cc
  void Reserve();
  void Unreserve();
  void CreateHandle();
  void ReleaseHandle();
  void RetainHandle();
  void Map();
  void Unmap();
  void SetAccess();
  void ForgetDeadHandles();
  Range PickReservedRange();

  // stream_steps.cc
  void CreateStream();
  void DestroyStream();
  void QueryStream();
  void CreateEvent();
  void DestroyEvent();
  void UseEvent();
  CUstream PickStream();
  CUevent PickEvent();
  // Orders a stream behind all earlier work: by an event, by the legacy stream's rules, or by
  // waiting.
  CUstream Ordered(CUstream stream);
  void Settle();

  // split_steps.cc
  void Split();
  void UseGreenContext(CUdevResource& resource);

  void CleanUp();

  std::size_t Below(std::size_t bound) { return random_() % bound; }
  bool OneIn(std::size_t odds) { return Below(odds) == 0; }
  template <class T>
  T Any(std::initializer_list<T> values) {
    return values.begin()[Below(values.size())];
  }
  template <class T>
  T Mostly(T usual, std::initializer_list<std::type_identity_t<T>> others) {
    return OneIn(10) ? Any(others) : usual;
  }

  template <class... Parts>
  static std::string Words(const Parts&... parts) {
    std::ostringstream text;
    ((text << " " << parts), ...);
    return text.str();
  }
  // Adds a line, and says whether the call succeeded.
  bool Note(const char* method, const std::string& arguments, CUresult result);
  // Adds an output to the last line.
  void Observe(std::uint64_t value) { transcript_.back() += Words(value); }

  IDriver& cu_;
  std::mt19937 random_;
  Transcript transcript_;

  std::vector<unsigned char> pageable_ = std::vector<unsigned char>(2 * kLargest);
  std::vector<unsigned char> registrable_ = std::vector<unsigned char>(2 * kLargest);
  std::size_t storages_made_ = 0;
  std::vector<Block> blocks_;
  std::vector<Reservation> reservations_;
  std::vector<Handle> handles_;
  std::vector<CUstream> streams_;
  std::vector<CUevent> events_;
  std::vector<CUgreenCtx> greens_;
  CUevent link_ = nullptr;
  CUstream busy_ = nullptr;  // Null when all work is done.
};

}  // namespace cuseam::test

// CUSEAM_STEP(MemAlloc, (size), &address, size): calls, and notes the words in parentheses.
#define CUSEAM_STEP(method, words, ...) Note(#method, Words words, cu_.method(__VA_ARGS__))

#endif  // CUSEAM_TESTS_CONFORMANCE_RANDOM_CALLS_WALK_H_
