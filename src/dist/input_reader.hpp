#pragma once

#include <functional>

#include "core/matrix.hpp"
#include "dist/computation.hpp"

namespace kplab {

/// Writes a block of an input into `target`.
using Loader = std::function<void(Block block, FloatView target)>;

/// How a check reads an input: from the part that the rank holds, or by making it again a piece at a time.
class InputReader {
 public:
  explicit InputReader(Part held) : held_(held) {}
  explicit InputReader(Loader loader) : loader_(std::move(loader)) {}

  /// The result lasts until `scratch` is used again. Threads need a `scratch` each.
  ConstFloatView read(Block block, std::vector<float>& scratch) const {
    if (!loader_) return held_.at(block);
    scratch.resize(block.rows.size() * block.cols.size());
    const FloatView target{scratch.data(), block.rows.size(), block.cols.size(), block.cols.size()};
    loader_(block, target);
    return target;
  }

 private:
  Part held_;
  Loader loader_;
};

}  // namespace kplab
