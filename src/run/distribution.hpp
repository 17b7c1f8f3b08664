#pragma once

#include <functional>
#include <vector>

#include "core/computation.hpp"
#include "core/matrix.hpp"
#include "run/context.hpp"

namespace kplab {

/// A dense problem's buffers on one rank, and the algorithm that runs over them. Every method is collective.
struct Distribution {
  virtual ~Distribution() = default;

  /// Memory for each block, which lasts as long as the distribution. Refuses what does not fit.
  std::vector<Part> allocate(const std::vector<Block>& blocks, const Context& context);
  /// Fills the result, and every buffer that a message should fill, with NaN: a run cannot reuse the last.
  virtual void fill_with_nan();
  /// As Job::replan.
  virtual bool replan() { return false; }

  std::function<void()> run;
  /// Every rank's blocks of the result.
  std::vector<Share> shares;
  /// For each input, the part that starts on this rank. The job fills it, and it must never change.
  std::vector<Part> given;
  /// For each input, what this rank holds after a run under `--data root`.
  std::vector<Part> inputs;
  /// Holds this rank's shares; on rank 0 under `--data root`, the whole result.
  Part output;
  /// The buffers that messages fill.
  std::vector<Part> received;

 private:
  std::vector<Matrix<float>> storage_;
  /// After the storage, so that they end before it is freed.
  std::vector<std::shared_ptr<void>> pins_;
};

/// Refuses, on every rank, a problem whose blocks on some host do not fit in its memory.
void require_room_for(const std::vector<Block>& blocks, const Context& context);

}  // namespace kplab
