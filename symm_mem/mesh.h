// Internal: Unix sockets between all the ranks on one host.
//
// Each rank connects to every other, and sends on that connection. What comes back on it is the
// peer's last word, or its death. The names are abstract, so there are no files.

#ifndef CUSEAM_SYMM_MEM_MESH_H_
#define CUSEAM_SYMM_MEM_MESH_H_

#include <optional>
#include <string>
#include <vector>

#include "cuseam/driver/descriptor.h"
#include "cuseam/symm_mem/bootstrap.h"

namespace cuseam::symm {

using internal::Descriptor;

struct Letter {
  std::string text;
  Descriptor descriptor;
};

struct Departure {
  int rank;
  std::string last_word;  // Empty unless it gave up.
};

class Mesh final : public IBootstrap {
 public:
  static Result<std::unique_ptr<Mesh>> Listen(const std::string& name, int rank, int size);

  // While a peer is not listening yet, `may_come` says whether to keep trying. Without it, all are
  // known to be listening, and a refusal means that one is gone.
  using Hope = std::function<Result<>()>;
  Result<> Connect(const Hope& may_come, Deadline deadline);

  int rank() const override { return rank_; }
  int size() const override { return static_cast<int>(outgoing_.size()); }
  Result<std::vector<std::string>> AllGather(const std::string& message,
                                             Deadline deadline) override;

  // Every other rank gets a copy of the descriptor, unless it is negative.
  Result<std::vector<Letter>> Exchange(const std::string& message, int descriptor,
                                       Deadline deadline);

  // These two may be called while another thread exchanges, and do not block.
  std::vector<Departure> Departures() const;
  void Leave(const std::string& last_word) const;

 private:
  Mesh(std::string name, int rank, int size)
      : name_(std::move(name)), rank_(rank), outgoing_(size), incoming_(size) {}

  Result<> ConnectTo(int peer, const Hope& may_come, Deadline deadline);
  Result<> AcceptAll(Deadline deadline);
  std::optional<Departure> DepartureOf(int peer) const;
  tl::unexpected<Error> Lost(int peer) const;

  std::string name_;
  int rank_;
  Descriptor listener_;
  std::vector<Descriptor> outgoing_;
  std::vector<Descriptor> incoming_;
};

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_MESH_H_
