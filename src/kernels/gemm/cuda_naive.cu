// One thread for each element of C. Neighbouring threads read neighbouring elements of B, so their loads
// merge, but every multiply-add still waits for two loads. A block of fewer than 32 threads leaves part of a
// warp idle.

#include "cuda/kernel.cuh"
#include "kernels/gemm/device.hpp"

namespace kplab::cuda {
namespace {

__global__ void multiply_elements(ConstFloatView a, ConstFloatView b, FloatView c) {
  const auto [row, col] = place_of(thread_in_grid(), c.cols);
  if (row >= c.rows) return;
  float sum = 0;
  for (Index p = 0; p < a.cols; ++p) sum += at(a, row, p) * at(b, p, col);
  at(c, row, col) = sum;
}

}  // namespace

void gemm_naive(ConstFloatView a, ConstFloatView b, FloatView c, int threads_per_block) {
  multiply_elements<<<blocks_for(c.size(), threads_per_block), threads_per_block>>>(a, b, c);
  check_launch("gemm_naive");
}

}  // namespace kplab::cuda
