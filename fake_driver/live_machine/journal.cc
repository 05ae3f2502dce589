#include "cuseam/fake_driver/live_machine/journal.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <iterator>

#include "cuseam/fake_driver/base/arithmetic.h"

namespace cuseam::model {
namespace {

constexpr std::size_t kJournalSize = 64 * kMiB;

// Its subject follows it. All but the count is fixed once it is in a bucket.
struct Entry {
  std::atomic<std::uint64_t> count;
  NoteId next;   // In its bucket.
  NoteId older;  // Among all entries.
  std::uint32_t length;
  NoteKind kind;

  std::string_view subject() const { return {reinterpret_cast<const char*>(this + 1), length}; }
};

// Not std::hash, which may differ between the processes that share a journal.
std::size_t Hash(std::string_view text) {
  std::size_t hash = 0;
  for (const char letter : text) hash = hash * 131 + static_cast<unsigned char>(letter);
  return hash;
}

}  // namespace

// A hash table that only grows. A note's id is the offset of its entry, and all zeros is empty.
struct Journal::Table {
  std::atomic<std::uint64_t> used;  // Of what follows this header.
  std::atomic<NoteId> newest;       // For reading: each page of buckets costs a fault.
  std::atomic<bool> overflowed;
  std::atomic<bool> closed;
  std::atomic<NoteId> buckets[8191];

  Entry& At(NoteId id) { return *reinterpret_cast<Entry*>(reinterpret_cast<char*>(this) + id); }

  NoteId Search(NoteId first, NoteKind kind, std::string_view subject) {
    while (first != 0 && (At(first).kind != kind || At(first).subject() != subject)) {
      first = At(first).next;
    }
    return first;
  }

  NoteId Allocate(NoteKind kind, std::string_view subject) {
    const std::uint64_t size = RoundUp(sizeof(Entry) + subject.size(), alignof(Entry));
    const std::uint64_t start = sizeof(Table) + used.fetch_add(size);
    if (start + size > kJournalSize) {
      overflowed = true;
      return 0;
    }
    Entry& entry = At(start);
    entry.kind = kind;
    entry.length = subject.copy(reinterpret_cast<char*>(&entry + 1), subject.size());
    entry.older = newest;
    while (!newest.compare_exchange_weak(entry.older, start)) continue;
    return start;
  }

  NoteId FindOrAdd(NoteKind kind, std::string_view subject) {
    std::atomic<NoteId>& bucket = buckets[Hash(subject) % std::size(buckets)];
    NoteId added = 0;
    for (NoteId first = bucket;;) {
      if (const NoteId found = Search(first, kind, subject)) return found;
      if (added == 0) added = Allocate(kind, subject);
      if (added == 0) return 0;
      At(added).next = first;
      if (bucket.compare_exchange_strong(first, added)) return added;
    }
  }
};

Journal::Journal(const SharedFile& file)
    : table_(reinterpret_cast<Table*>(file.Map(kJournalStart, kJournalSize)),
             [](Table* table) { munmap(table, kJournalSize); }) {}

bool Journal::IsEmpty(const SharedFile& file) {
  std::uint64_t used = 0;
  return file.Read(kJournalStart + offsetof(Table, used), &used, sizeof used) && used == 0;
}

NoteId Journal::Append(NoteKind kind, std::string_view subject) const {
  const NoteId id = table_ != nullptr ? table_->FindOrAdd(kind, subject) : 0;
  if (id != 0) ++table_->At(id).count;
  return id;
}

void Journal::SetCount(NoteKind kind, std::string_view subject, std::uint64_t count) const {
  const NoteId id = table_ != nullptr ? table_->FindOrAdd(kind, subject) : 0;
  if (id != 0) table_->At(id).count = count;
}

void Journal::Retract(NoteId id) const {
  if (id != 0) --table_->At(id).count;
}

std::vector<Note> Journal::Read() const {
  std::vector<Note> notes;
  if (table_ == nullptr) return notes;
  for (NoteId id = table_->newest; id != 0; id = table_->At(id).older) {
    const Entry& entry = table_->At(id);
    if (const std::uint64_t count = entry.count) {
      notes.push_back({entry.kind, std::string(entry.subject()), count, id});
    }
  }
  std::ranges::sort(notes, {}, &Note::id);
  if (table_->overflowed) {
    notes.push_back({NoteKind::kIncomplete, "the run's different findings took more than " +
                                                std::to_string(kJournalSize / kMiB) + " MiB"});
  }
  return notes;
}

void Journal::Close() const {
  if (table_ != nullptr) table_->closed = true;
}

bool Journal::IsClosed() const { return table_ != nullptr && table_->closed; }

}  // namespace cuseam::model
