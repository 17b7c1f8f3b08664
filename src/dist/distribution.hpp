#pragma once

#include <memory>
#include <vector>

#include "core/matrix.hpp"
#include "dist/computation.hpp"
#include "run/context.hpp"

namespace kplab {

/// A schedule with its buffers: who holds what, and who sends what when. Every method is collective.
class Distribution {
 public:
  virtual ~Distribution() = default;

  /// Fills the result, and every buffer that a message should fill, with NaN: a run cannot live off the last.
  virtual void poison() = 0;
  virtual void execute() = 0;

  /// Every rank's blocks of the result.
  std::vector<Share> shares;
  /// For each input, the part that starts on this rank. The job fills it, and it must never change.
  std::vector<Part> given;
  /// For each input, what this rank holds after a run under `--data root`.
  std::vector<Part> inputs;
  /// Holds this rank's shares; on rank 0 under `--data root`, the whole result.
  Part output;

 protected:
  /// Memory for `where` that lasts as long as the distribution.
  Part allocate(Block where) {
    if (where.empty()) return {};
    return {where, storage_.emplace_back(where.shape()).view()};
  }

 private:
  std::vector<Matrix<float>> storage_;
};

/// Refuses, on every rank, a problem whose blocks on some host do not fit in its memory.
void require_room_for(const std::vector<Block>& blocks, const Context& context);

void fill_with_nan(const Part& part);

/// `--data root --schedule phases`: scatter, compute, gather.
std::unique_ptr<Distribution> make_scatter_gather(const Computation& computation, Context& context);

/// `Schedule::own`: every rank calls the kernel on the whole problem, which only rank 0 holds.
std::unique_ptr<Distribution> make_hand_over(const Computation& computation, Context& context);

/// Brings every share of the result to `whole_result`, which matters on rank 0 only.
void gather_shares(const std::vector<Share>& shares, const Part& mine, const Part& whole_result,
                   const mpi::Comm& world);

}  // namespace kplab
