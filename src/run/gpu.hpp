#pragma once

#include <functional>

#include "run/context.hpp"

namespace kplab {

/// This rank's GPU, as a local kernel uses it. Construct it before anything else that calls CUDA.
class Gpu {
 public:
  /// Takes a card by the rank's place on its host, names it in the record, and asks for pinned buffers.
  explicit Gpu(Context& context);

  struct Steps {
    std::function<void()> copy_in;
    std::function<void()> compute;
    std::function<void()> copy_out;
  };
  /// Takes the steps in order, and gives their times to the timeline as the three phases.
  void run(const Steps& steps) const;
};

}  // namespace kplab
