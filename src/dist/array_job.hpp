#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "dist/distribution.hpp"
#include "dist/input_reader.hpp"
#include "io/array_file.hpp"
#include "run/job.hpp"

namespace kplab {

/// A dense float32 problem, whichever schedule runs it.
struct ArrayProblem {
  std::shared_ptr<const Computation> computation;
  /// One for each input.
  std::vector<Loader> loaders;
  /// Judges one share of the result.
  std::function<Verdict(const std::vector<InputReader>& inputs, ConstFloatView result, const Share& share)>
      check;
  io::ArrayShape output_shape;
};

using MakeDistribution = std::function<std::unique_ptr<Distribution>()>;

/// Makes the distribution, loads the inputs into it, and returns the job that runs and checks it. Collective.
std::unique_ptr<Job> make_array_job(ArrayProblem problem, const MakeDistribution& distribute,
                                    Context& context);

/// Settles `--schedule` for an implementation that can, or cannot, overlap, and records the choice.
bool use_overlap(const Computation& computation, bool implementation_overlaps, Context& context);

}  // namespace kplab
