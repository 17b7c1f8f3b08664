#pragma once

#include "core/matrix.hpp"

namespace kplab::gemm {

/// Room for copies. It grows and is kept, because a schedule calls a kernel many times and fresh pages are
/// slow.
class Workspace {
 public:
  float* reserve(Index count) {
    constexpr Index huge_page = 1 << 19;  // Scattered small pages would collide in the cache.
    if (memory_.size() < count) memory_ = Matrix<float>(1, std::max(count, huge_page));
    return memory_.data();
  }

 private:
  Matrix<float> memory_;
};

}  // namespace kplab::gemm
