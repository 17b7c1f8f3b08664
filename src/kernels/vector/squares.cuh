#pragma once

#include "cuda/kernel.cuh"

namespace kplab::cuda {

/// This thread's share of the sum of squares. The threads take elements in turn, not in runs, so that a
/// warp's 32 loads are adjacent and merge into one. The sum is a double, since a float stops counting ones at
/// 2^24.
__device__ inline double own_squares(const float* a, Index n) {
  double sum = 0;
  for (Index i = thread_in_grid(); i < n; i += threads_in_grid()) sum += double{a[i]} * a[i];
  return sum;
}

}  // namespace kplab::cuda
